//! A running solution, and making sure that nothing of it is left.
//!
//! A solution leads its own process group, which is killed when it ends. Its descendants become our
//! children at that moment, because we are a subreaper. So a child of ours that is outside our own
//! group, and that we did not start, is an orphan, and is killed too.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::os::fd::{AsFd, AsRawFd, OwnedFd, RawFd};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError, RwLock};
use std::time::Duration;

use karel_model::Limits;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{StatVfsMountFlags, statvfs};
use rustix::io::Errno;
use rustix::process::{self as system, Pid, PidfdFlags, Signal};

use super::isolation::Listener;
use super::spawn::{Child, spawn};
use super::streams::Streams;
use super::tree;
use crate::command_line::CommandLine;
use crate::error::RunnerError;
use crate::os::running::{Exit, Running, Usage};
use crate::os::unix::{allow_waiting, kill_and_wait};
use crate::workspace::Workspace;

/// The children that we started and have not waited for.
static STARTED: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

/// Shared while a child is being started and is not yet in `STARTED`; exclusive while all children are dealt with.
pub(super) static STARTING: RwLock<()> = RwLock::new(());

/// The feature that this system lacks, if any. The first use also prepares us to have children.
static MISSING_FEATURE: LazyLock<Option<&str>> = LazyLock::new(|| {
    let _ = system::set_child_subreaper(Some(system::getpid()));
    allow_waiting();
    if system::pidfd_open(system::getpid(), PidfdFlags::empty()).is_err() {
        Some("the system call pidfd_open, which Linux has from 5.3 on, unless a container forbids it")
    } else if tree::list_main_thread_children().is_none() {
        Some("/proc/PID/task/TID/children, to watch what they start (a kernel with CONFIG_PROC_CHILDREN)")
    } else {
        None
    }
});

/// Writes an executable in one piece. Linux then caches it in large blocks, which a fork maps and
/// unmaps far sooner than the single pages that a linker leaves: a small execution takes a fifth less.
pub fn write_executable(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A child that was started meanwhile would hold the file open, and it could then not be executed.
    let _no_new_children = STARTING.write();
    OpenOptions::new().write(true).create(true).truncate(true).mode(0o700).open(path)?.write_all(bytes)
}

/// Dropping it kills it.
pub struct Process {
    pub(super) pid: Pid,
    /// Opened by the first wait.
    handle: Option<OwnedFd>,
    is_reaped: bool,
    listener: Option<Listener>,
}

/// The paths that a process accesses, which are known once it has ended.
pub struct PathReports(Option<Listener>);

impl PathReports {
    pub fn into_denied_paths(self, workspace: &Workspace) -> Vec<PathBuf> {
        let accesses = self.0.map(Listener::into_accesses).unwrap_or_default();
        accesses.iter().filter_map(|access| workspace.isolation.as_ref()?.find_denied_path(access)).collect()
    }
}

impl Process {
    pub fn start(
        command: &CommandLine,
        limits: Limits,
        workspace: &Workspace,
        streams: &Streams,
    ) -> Result<Self, RunnerError> {
        Self::start_with_descriptors(command, limits, workspace, streams, &[])
    }

    /// `extra_descriptors` has ours, each with its number in the child.
    pub(super) fn start_with_descriptors(
        command: &CommandLine,
        limits: Limits,
        workspace: &Workspace,
        streams: &Streams,
        extra_descriptors: &[(RawFd, RawFd)],
    ) -> Result<Self, RunnerError> {
        if let Some(feature) = *MISSING_FEATURE {
            return Err(RunnerError::Unsupported(feature));
        }
        let standard = [&streams.stdin, &streams.stdout, &streams.stderr].map(AsRawFd::as_raw_fd);
        let descriptors: Vec<_> = standard.into_iter().zip(0..).chain(extra_descriptors.iter().copied()).collect();
        let Child { pid, exec_error, notifications } = {
            let _starting = STARTING.read();
            let child = spawn(command, limits, workspace, &descriptors)?;
            lock_started().push(child.pid);
            child
        };
        let mut process = Self { pid, handle: None, is_reaped: false, listener: None };
        if let Some(error) = exec_error {
            return Err(describe_exec_error(Path::new(&command.arguments[0]), error));
        }
        process.listener = notifications.map(|descriptor| Listener::spawn(descriptor, pid)).transpose()?;
        Ok(process)
    }

    pub fn take_path_reports(&mut self) -> PathReports {
        PathReports(self.listener.take())
    }

    fn reap(&mut self) -> io::Result<Exit> {
        self.is_reaped = true;
        let exit = {
            let _starting = STARTING.read();
            let exit = kill_and_wait(self.pid);
            lock_started().retain(|&pid| pid != self.pid);
            exit
        };
        kill_orphans();
        exit
    }
}

fn describe_exec_error(program: &Path, error: io::Error) -> RunnerError {
    let temporary_directory = std::env::temp_dir();
    let is_ours = temporary_directory.canonicalize().is_ok_and(|directory| program.starts_with(directory));
    if is_ours && statvfs(program).is_ok_and(|mount| mount.f_flag.contains(StatVfsMountFlags::NOEXEC)) {
        return RunnerError::TemporaryDirectoryNoexec(temporary_directory);
    }
    RunnerError::Start { program: program.display().to_string(), error }
}

impl Running for Process {
    fn wait(&mut self, timeout: Duration) -> io::Result<bool> {
        let handle = match &mut self.handle {
            Some(handle) => handle,
            empty => empty.insert(system::pidfd_open(self.pid, PidfdFlags::empty())?),
        };
        wait_until_readable(handle, timeout)
    }

    fn measure_usage(&mut self) -> Usage {
        tree::measure_usage(self.pid)
    }

    fn set_suspended(&mut self, is_suspended: bool) {
        let _ = system::kill_process_group(self.pid, if is_suspended { Signal::STOP } else { Signal::CONT });
    }

    fn finish(mut self) -> io::Result<Exit> {
        self.reap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if !self.is_reaped {
            drop(self.reap());
        }
    }
}

/// Returns whether `descriptor` became readable within `timeout`.
pub(super) fn wait_until_readable(descriptor: impl AsFd, timeout: Duration) -> io::Result<bool> {
    match poll(&mut [PollFd::new(&descriptor, PollFlags::IN)], Timespec::try_from(timeout).ok().as_ref()) {
        Err(Errno::INTR) => Ok(false),
        ready_count => Ok(ready_count? > 0),
    }
}

fn lock_started() -> MutexGuard<'static, Vec<Pid>> {
    STARTED.lock().unwrap_or_else(PoisonError::into_inner)
}

fn kill_orphans() {
    let list_orphans = || {
        let mut children = tree::list_main_thread_children().unwrap_or_default();
        children.retain(|pid| {
            !lock_started().contains(pid) && system::getpgid(Some(*pid)).is_ok_and(|group| group != system::getpgrp())
        });
        children
    };
    // Killing an orphan hands us its own children.
    while !list_orphans().is_empty() {
        let _exclusive = STARTING.write();
        for pid in list_orphans() {
            drop(kill_and_wait(pid));
        }
    }
}
