//! Windows: a solution and all that it starts, as a job object. The job is killed even if we are.
#![allow(unsafe_code)]

use std::any::Any;
use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, BorrowedHandle, HandleOrNull, OwnedHandle};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use karel_model::{ExitKind, Limits, Signal};
use process_wrap::std::{ChildWrapper, CommandWrap, CreationFlags, JobObject, JobObjectChild, KillOnDrop};
use windows_sys::Win32::Foundation::{
    STATUS_ACCESS_VIOLATION, STATUS_INTEGER_DIVIDE_BY_ZERO, STATUS_STACK_OVERFLOW, WAIT_FAILED, WAIT_TIMEOUT,
};
use windows_sys::Win32::System::Diagnostics::Debug::{SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode};
use windows_sys::Win32::System::JobObjects::{
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation,
    JobObjectBasicProcessIdList, QueryInformationJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION, WaitForSingleObject,
};

use crate::os::running::{Exit, Running, Usage};

/// Dropping it kills it.
pub struct Group(Box<JobObjectChild>);

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with capacity for more processes than a solution has.
#[repr(C)]
#[derive(Default)]
struct Members {
    assigned: u32,
    listed: u32,
    ids: [usize; 32],
}

impl Group {
    /// No limit can be set here: the stack is the one that the executable was linked with.
    pub fn start(command: Command, _: Limits) -> io::Result<Self> {
        // SAFETY: it takes plain flags. A child inherits them, so that its crash waits on no dialog.
        unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
        // In a group of its own it gets no Ctrl-C, which would look like a crash.
        let flags = CreationFlags(CREATE_NEW_PROCESS_GROUP);
        let child: Box<dyn Any> = CommandWrap::from(command).wrap(flags).wrap(KillOnDrop).wrap(JobObject).spawn()?;
        Ok(Self(child.downcast().expect("the job is the outermost wrapper")))
    }

    fn get_leader(&self) -> BorrowedHandle<'_> {
        self.0.process_handle().expect("it is an ordinary process")
    }

    /// What the job tells, or zeros.
    ///
    /// # Safety
    ///
    /// `T` has to be the structure of that class.
    unsafe fn query<T: Default>(&self, class: JOBOBJECTINFOCLASS) -> T {
        let (job, mut answer) = (self.0.job_handle().as_handle().as_raw_handle(), T::default());
        // SAFETY: the job is open, and the pointer is to a live local of the size given.
        unsafe {
            QueryInformationJobObject(job, class, (&raw mut answer).cast(), size_of::<T>() as u32, std::ptr::null_mut())
        };
        answer
    }

    /// That of all processes which are or were in the job.
    fn read_cpu_time(&self) -> Duration {
        // SAFETY: this is the structure of that class.
        let used: JOBOBJECT_BASIC_ACCOUNTING_INFORMATION = unsafe { self.query(JobObjectBasicAccountingInformation) };
        Duration::from_nanos(100 * (used.TotalUserTime + used.TotalKernelTime) as u64)
    }

    fn list_members(&self) -> impl Iterator<Item = OwnedHandle> {
        // SAFETY: this is the structure of that class.
        let members: Members = unsafe { self.query(JobObjectBasicProcessIdList) };
        members.ids.into_iter().take(members.listed as usize).filter_map(|id| {
            // SAFETY: the call gives null, or a new handle that nothing else owns.
            unsafe { HandleOrNull::from_raw_handle(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, id as u32)) }
                .try_into()
                .ok()
        })
    }

    fn kill_and_wait(&mut self) -> io::Result<i32> {
        self.0.start_kill()?;
        Ok(self.0.wait()?.code().expect("on Windows every end has a code"))
    }
}

/// Zeros if the system does not tell.
fn read_memory_counters(process: BorrowedHandle) -> PROCESS_MEMORY_COUNTERS {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    // SAFETY: the handle is open, and the pointer is to a live local of the size given.
    unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size_of_val(&counters) as u32) };
    counters
}

impl Running for Group {
    fn wait(&mut self, timeout: Duration) -> io::Result<bool> {
        // SAFETY: the handle is open.
        match unsafe { WaitForSingleObject(self.get_leader().as_raw_handle(), timeout.as_millis() as u32) } {
            WAIT_FAILED => Err(io::Error::last_os_error()),
            outcome => Ok(outcome != WAIT_TIMEOUT),
        }
    }

    fn measure_usage(&mut self) -> Usage {
        let memory =
            self.list_members().map(|member| read_memory_counters(member.as_handle()).WorkingSetSize as u64).sum();
        Usage { cpu_time: self.read_cpu_time(), memory_bytes: memory, ..Usage::default() }
    }

    fn finish(mut self) -> io::Result<Exit> {
        let exit_kind = match self.kill_and_wait()? {
            STATUS_STACK_OVERFLOW => ExitKind::StackOverflow,
            STATUS_ACCESS_VIOLATION => ExitKind::Signal(Signal::SEGMENTATION_FAULT),
            STATUS_INTEGER_DIVIDE_BY_ZERO => ExitKind::Signal(Signal::ARITHMETIC),
            code => ExitKind::Exit(code),
        };
        let memory = read_memory_counters(self.get_leader()).PeakWorkingSetSize as u64;
        Ok(Exit::new(exit_kind, self.read_cpu_time(), memory))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // Until they are gone, its processes keep their directory from being removed.
        drop(self.kill_and_wait());
    }
}

/// From here on, Ctrl-C and Ctrl-Break call `on_stop`, which is told that it was by hand.
pub fn handle_signals(on_stop: fn(bool)) -> io::Result<()> {
    match ctrlc::set_handler(move || on_stop(true)) {
        Err(ctrlc::Error::MultipleHandlers) => Ok(()),
        result => result.map_err(io::Error::other),
    }
}

/// The machine's memory.
pub fn get_available_memory_mib() -> Option<u64> {
    let mut status = MEMORYSTATUSEX { dwLength: size_of::<MEMORYSTATUSEX>() as u32, ..Default::default() };
    // SAFETY: the pointer is to a live local that says how large it is.
    (unsafe { GlobalMemoryStatusEx(&mut status) } != 0).then_some(status.ullTotalPhys >> 20)
}

/// Windows sets no limit of its own.
pub fn get_max_stack_mib() -> Option<u64> {
    None
}

pub fn is_executable(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    path.is_file() && ["exe", "com", "bat", "cmd"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Nothing to do: a solution has no mode bits to change here.
pub fn unlock_directory(_directory: &Path) {}

/// Makes none, since links need a privilege. A command's arguments are made absolute instead.
pub fn create_link(_original: &Path, _link: &Path) -> io::Result<()> {
    Ok(())
}
