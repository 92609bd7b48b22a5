//! Starting a confined process with its own limits, as cheaply as a bare start.
//!
//! `std::process::Command` can set limits only after a full `fork`, which copies our page tables
//! and takes longer than a small solution runs. So this does what `posix_spawn` does: the child
//! borrows our memory, while this thread waits, until it calls `exec`. A signal handler that ran
//! in the child would run on our memory, so signals are blocked until it has dropped the handlers.
#![allow(unsafe_code)]

use std::convert::Infallible;
use std::ffi::{CString, OsStr, OsString, c_char, c_int, c_void};
use std::mem::MaybeUninit;
use std::os::fd::{FromRawFd, OwnedFd, RawFd};
use std::{io, ptr};

use karel_model::Limits;
use rustix::io::retry_on_intr;
use rustix::process::{self as system, Pid, Resource, Rlimit, Signal, WaitOptions};

use super::process::STARTING;
use crate::command_line::CommandLine;
use crate::error::RunnerError;
use crate::os::unix::restore_default_signals;
use crate::workspace::Workspace;

/// Enough for the child's calls, and for `execvpe` to build a path and an argument list.
const CHILD_STACK_BYTES: usize = 256 << 10;

/// A child that has to be waited for, even if it could not execute its program.
pub struct Child {
    pub pid: Pid,
    pub exec_error: Option<io::Error>,
    /// Receives the system calls that the child's seccomp filter reports.
    pub notifications: Option<OwnedFd>,
}

/// Starts `command` as the leader of a new process group. `descriptors` has ours, each with its number in the child.
pub fn spawn(
    command: &CommandLine,
    limits: Limits,
    workspace: &Workspace,
    descriptors: &[(RawFd, RawFd)],
) -> Result<Child, RunnerError> {
    let maximum = system::getrlimit(Resource::Stack).maximum;
    let current = limits.stack_mib.map(|mib| mib.saturating_mul(1 << 20)).or(maximum);
    if let Some(maximum) = maximum.filter(|_| current > maximum) {
        return Err(RunnerError::StackUnavailable(maximum >> 20));
    }
    let variables =
        workspace.get_environment(command).into_iter().map(|(name, value)| [name, value].join(OsStr::new("=")));
    let (arguments, variables) = (to_c_strings(command.resolve_arguments(limits))?, to_c_strings(variables)?);
    let (argument_pointers, variable_pointers) = (to_pointers(&arguments), to_pointers(&variables));

    let (mut notifications, mut exec_error) = (None, None);
    let mut execute = || -> io::Result<Infallible> {
        system::setpgid(None, None)?;
        // Its orphans stay in its tree, where they are measured.
        system::set_child_subreaper(Some(system::getpid()))?;
        system::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
        system::setrlimit(Resource::Stack, Rlimit { current, maximum })?;
        if let Some(isolation) = &workspace.isolation {
            // SAFETY: the descriptor is new, and the table that holds it is still ours.
            notifications = isolation.confine_current_process()?.map(|raw| unsafe { OwnedFd::from_raw_fd(raw) });
        }
        // Entering a user namespace can clear this, so it comes afterwards.
        system::set_parent_process_death_signal(Some(Signal::KILL))?;
        system::chdir(&workspace.working_directory)?;
        inherit_only(descriptors)?;
        restore_default_signals();
        // SAFETY: the signal set is filled before it is read, and both lists are C strings followed by a null.
        unsafe {
            let mut no_signals = MaybeUninit::uninit();
            libc::sigemptyset(no_signals.as_mut_ptr());
            libc::sigprocmask(libc::SIG_SETMASK, no_signals.as_ptr(), ptr::null_mut());
            if command.has_fixed_addresses {
                libc::personality(libc::ADDR_NO_RANDOMIZE as _);
            }
            libc::execvpe(argument_pointers[0], argument_pointers.as_ptr(), variable_pointers.as_ptr());
        }
        Err(io::Error::last_os_error())
    };
    let pid = clone_and_wait(libc::CLONE_FILES, &mut || exec_error = execute().err())?;
    Ok(Child { pid, exec_error, notifications })
}

/// Calls `task` in a child process that is created with `clone_flags`, shares our memory, and then exits.
pub fn run_in_child(clone_flags: c_int, mut task: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    let _starting = STARTING.read();
    let mut result = Err(io::Error::other("the child process was killed"));
    let pid = clone_and_wait(clone_flags, &mut || result = task())?;
    // The result is in hand, so it does not matter if an ignored SIGCHLD has reaped the child.
    let _ = retry_on_intr(|| system::waitpid(Some(pid), WaitOptions::empty()));
    result
}

/// Returns once the child has called `exec` or finished `task`. Until then it stands in for this thread.
fn clone_and_wait(clone_flags: c_int, mut task: &mut dyn FnMut()) -> io::Result<Pid> {
    extern "C" fn run_task(task: *mut c_void) -> c_int {
        // SAFETY: `task` points to the live, otherwise unused closure that `clone_and_wait` passed.
        unsafe {
            (*task.cast::<&mut dyn FnMut()>())();
            libc::_exit(127)
        }
    }
    let mut stack = Vec::<u128>::with_capacity(CHILD_STACK_BYTES / size_of::<u128>());
    let stack_top = stack.spare_capacity_mut().as_mut_ptr_range().end;
    let flags = clone_flags | libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    let (mut all_signals, mut previous_mask) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    // SAFETY: each signal set is filled before it is read. `stack_top` is the aligned end of an unused
    // buffer. CLONE_VFORK holds this thread until the child has called exec or exited, so the stack
    // and the closure outlive its use of them, and this thread's local state has one user at a time.
    unsafe {
        libc::sigfillset(all_signals.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_SETMASK, all_signals.as_ptr(), previous_mask.as_mut_ptr());
        let pid = libc::clone(run_task, stack_top.cast(), flags, (&raw mut task).cast());
        let pid = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error);
        libc::pthread_sigmask(libc::SIG_SETMASK, previous_mask.as_ptr(), ptr::null_mut());
        pid
    }
}

/// Gives the child a descriptor table of its own, in which only `descriptors` survive `exec`.
fn inherit_only(descriptors: &[(RawFd, RawFd)]) -> io::Result<()> {
    const FLAGS: libc::c_uint = libc::CLOSE_RANGE_UNSHARE | libc::CLOSE_RANGE_CLOEXEC;
    // SAFETY: only the child calls this, and it changes no descriptor before it has its own table.
    let is_done = unsafe {
        // Kernels before 5.11 lack the first call, and have no sandbox that would deny the second.
        (libc::syscall(libc::SYS_close_range, 3, u32::MAX, FLAGS) == 0 || libc::unshare(libc::CLONE_FILES) == 0)
            && descriptors
                .iter()
                .all(|&(ours, theirs)| libc::dup2(ours, theirs) >= 0 && libc::fcntl(theirs, libc::F_SETFD, 0) >= 0)
    };
    if is_done { Ok(()) } else { Err(io::Error::last_os_error()) }
}

fn to_c_strings(strings: impl IntoIterator<Item = OsString>) -> io::Result<Vec<CString>> {
    strings.into_iter().map(|string| Ok(CString::new(string.into_encoded_bytes())?)).collect()
}

fn to_pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings.iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect()
}
