//! A thread that answers the system calls that the seccomp filter reports.
//!
//! It confines signals where Landlock is too old to, and records paths so that a denied one can be named.
//! Recording only observes: Landlock still decides.

use std::ffi::{CStr, OsStr};
use std::fs::{self, File};
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::thread::JoinHandle;

use libc::{c_long, seccomp_notif};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;
use rustix::process::Pid;

use crate::os::unix::get_process_group;

const MAX_RECORDED_ACCESSES: usize = 10_000;

/// The first argument of each is the receiving process or thread.
pub const SIGNAL_CALLS: &[c_long] =
    &[libc::SYS_kill, libc::SYS_tkill, libc::SYS_tgkill, libc::SYS_rt_sigqueueinfo, libc::SYS_rt_tgsigqueueinfo];

/// A system call that takes a path. If that is not its first argument, a directory's descriptor precedes it.
pub struct PathCall {
    pub number: c_long,
    path_index: usize,
    /// The argument with the flags of `open`. A call without one always writes.
    pub flags_index: Option<usize>,
}

const fn describe_call(number: c_long, path_index: usize, flags_index: Option<usize>) -> PathCall {
    PathCall { number, path_index, flags_index }
}

#[rustfmt::skip]
pub const PATH_CALLS: &[PathCall] = &[
    describe_call(libc::SYS_openat, 1, Some(2)),
    describe_call(libc::SYS_mkdirat, 1, None),
    describe_call(libc::SYS_unlinkat, 1, None),
    describe_call(libc::SYS_renameat2, 1, None),
    describe_call(libc::SYS_truncate, 0, None),
    #[cfg(target_arch = "x86_64")] describe_call(libc::SYS_open, 0, Some(1)),
    #[cfg(target_arch = "x86_64")] describe_call(libc::SYS_creat, 0, None),
    #[cfg(target_arch = "x86_64")] describe_call(libc::SYS_mkdir, 0, None),
    #[cfg(target_arch = "x86_64")] describe_call(libc::SYS_rmdir, 0, None),
    #[cfg(target_arch = "x86_64")] describe_call(libc::SYS_unlink, 0, None),
    #[cfg(target_arch = "x86_64")] describe_call(libc::SYS_rename, 0, None),
];

/// An attempt to access a file.
pub struct FileAccess {
    /// Absolute, as the process names it.
    pub path: PathBuf,
    pub is_write: bool,
}

/// Dropping it ends the thread.
pub struct Listener {
    stop_signal: PipeWriter,
    thread: JoinHandle<Vec<FileAccess>>,
}

impl Listener {
    /// Answers the notifications on `descriptor`, for the processes of `group`.
    pub fn spawn(descriptor: OwnedFd, group: Pid) -> io::Result<Self> {
        let (stop_receiver, stop_signal) = io::pipe()?;
        let thread =
            std::thread::Builder::new().spawn(move || answer_notifications(&descriptor, &stop_receiver, group))?;
        Ok(Self { stop_signal, thread })
    }

    pub fn into_accesses(self) -> Vec<FileAccess> {
        drop(self.stop_signal);
        self.thread.join().unwrap_or_default()
    }
}

fn answer_notifications(descriptor: &OwnedFd, stop_receiver: &PipeReader, group: Pid) -> Vec<FileAccess> {
    let mut accesses = Vec::new();
    loop {
        let mut watched = [PollFd::new(descriptor, PollFlags::IN), PollFd::new(stop_receiver, PollFlags::IN)];
        if retry_on_intr(|| poll(&mut watched, None)).is_err() || !watched[0].revents().contains(PollFlags::IN) {
            return accesses;
        }
        // SAFETY: the structure is plain integers, and the kernel requires it to be zeroed.
        let mut notification: seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: the pointer is to a live structure of the type that this request fills.
        if unsafe { libc::ioctl(descriptor.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut notification) } != 0 {
            continue;
        }
        let is_signal = SIGNAL_CALLS.contains(&notification.data.nr.into());
        if !is_signal && accesses.len() < MAX_RECORDED_ACCESSES {
            accesses.extend(read_file_access(&notification));
        }
        let (error, flags) = match !is_signal || is_in_group(notification.data.args[0] as i32, group) {
            true => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            false => (-libc::EPERM, 0),
        };
        let mut response = libc::seccomp_notif_resp { id: notification.id, val: 0, error, flags };
        // SAFETY: the pointer is to a live structure of the type that this request reads.
        unsafe { libc::ioctl(descriptor.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut response) };
    }
}

/// `receiver` is as `kill` takes it: 0 is the caller's group, and a negative number names a group.
fn is_in_group(receiver: i32, group: Pid) -> bool {
    match receiver {
        ..=0 => receiver == 0 || receiver == -group.as_raw_pid(),
        _ => get_process_group(receiver) == group.as_raw_pid(),
    }
}

fn read_file_access(seccomp_notif { pid, data, .. }: &seccomp_notif) -> Option<FileAccess> {
    let call = PATH_CALLS.iter().find(|call| call.number == c_long::from(data.nr))?;
    let mut buffer = [0; libc::PATH_MAX as usize];
    File::open(format!("/proc/{pid}/mem")).ok()?.read_at(&mut buffer, data.args[call.path_index]).ok()?;
    let path = OsStr::from_bytes(CStr::from_bytes_until_nul(&buffer).ok()?.to_bytes());
    let base = match data.args[0] as i32 {
        descriptor @ 0.. if call.path_index > 0 => format!("/proc/{pid}/fd/{descriptor}"),
        _ => format!("/proc/{pid}/cwd"),
    };
    let write_flags = (libc::O_WRONLY | libc::O_RDWR | libc::O_TRUNC) as u64;
    let is_write = call.flags_index.is_none_or(|index| data.args[index] & write_flags != 0);
    Some(FileAccess { path: fs::read_link(base).ok()?.join(path), is_write })
}
