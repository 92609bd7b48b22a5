//! What Linux and macOS do alike.

use std::io;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

use karel_model::ExitKind;
use rustix::process::{self as system, Pid, Resource, Signal, getrlimit};

use super::running::Exit;

/// The bytes in a unit of `ru_maxrss`.
const MAX_RSS_UNIT_BYTES: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.permissions().mode() & 0o111 != 0)
}

pub fn create_link(original: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(original, link)
}

/// Gives the owner full access to `directory` again, after a solution has changed its mode.
pub fn unlock_directory(directory: &Path) {
    let is_locked = |metadata: std::fs::Metadata| metadata.is_dir() && metadata.permissions().mode() & 0o700 != 0o700;
    if directory.symlink_metadata().is_ok_and(is_locked) {
        let _ = std::fs::set_permissions(directory, std::fs::Permissions::from_mode(0o700));
    }
}

/// Not rustix's, which cannot return the 0 of a kernel thread.
#[allow(unsafe_code)]
pub fn get_process_group(pid: libc::pid_t) -> libc::pid_t {
    // SAFETY: it takes any number, and accesses no memory.
    unsafe { libc::getpgid(pid) }
}

/// The largest stack that this system gives a process, if it has a limit.
pub fn get_max_stack_mib() -> Option<u64> {
    // A size that is linked in is not held to that limit.
    getrlimit(Resource::Stack).maximum.filter(|_| super::LINKED_STACK_MIB.is_none()).map(|bytes| bytes >> 20)
}

/// Decodes a `status` from `wait`.
pub fn parse_wait_status(status: i32) -> ExitKind {
    let status = ExitStatus::from_raw(status);
    status.code().map_or_else(|| ExitKind::Signal(karel_model::Signal(status.signal().unwrap_or(0))), ExitKind::Exit)
}

/// Kills a child and its process group. Returns how the child ended.
#[allow(unsafe_code)]
pub fn kill_and_wait(pid: Pid) -> io::Result<Exit> {
    // Either may be gone already. Until the child is waited for, its number cannot be another's.
    let _ = system::kill_process_group(pid, Signal::KILL);
    let _ = system::kill_process(pid, Signal::KILL);
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, for which zero is valid.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live locals.
    while unsafe { libc::wait4(pid.as_raw_pid(), &mut status, 0, &mut usage) } < 0 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    let to_duration = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let cpu_time = to_duration(usage.ru_utime) + to_duration(usage.ru_stime);
    let exit = Exit::new(parse_wait_status(status), cpu_time, usage.ru_maxrss as u64 * MAX_RSS_UNIT_BYTES);
    Ok(Exit { is_memory_upper_bound: usage.ru_maxrss <= read_own_peak(), ..exit })
}

#[allow(unsafe_code)]
fn read_own_peak() -> libc::c_long {
    // SAFETY: zero is a valid `rusage`, and the pointer is to a live local.
    unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage.ru_maxrss
    }
}

#[allow(unsafe_code)]
pub fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: zero is a valid `sigaction`, and with no new action the call only reads.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

/// Where SIGCHLD is ignored, as some supervisors leave it, children vanish without a status.
#[allow(unsafe_code)]
pub fn allow_waiting() {
    if is_ignored(libc::SIGCHLD) {
        // SAFETY: the default action runs no code of ours.
        unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
    }
}

/// For a child before `exec`. Ignoring would be inherited: Rust ignores SIGPIPE, and a shell more in a background job.
#[allow(unsafe_code)]
pub fn restore_default_signals() {
    const BELOW_REAL_TIME: std::ops::Range<libc::c_int> = 1..32;
    for signal in BELOW_REAL_TIME {
        // SAFETY: the default action needs no handler. It is refused for signals that cannot be caught.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
}
