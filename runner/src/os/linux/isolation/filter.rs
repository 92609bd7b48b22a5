//! The seccomp filter: the system calls that reach outside the sandbox in ways that Landlock does not restrict.

use std::io;
use std::os::fd::RawFd;

use libc::{BPF_ABS, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_JSET, BPF_LD, BPF_RET, BPF_W, c_long, sock_filter};

use super::listener::{PATH_CALLS, SIGNAL_CALLS};

/// `AUDIT_ARCH_*`. The numbers of system calls differ by architecture, so any other one is denied.
const ARCHITECTURE: u32 = if cfg!(target_arch = "x86_64") { 0xc000_003e } else { 0xc000_00b7 };
pub const IS_SUPPORTED: bool = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"));

/// Offsets in `seccomp_data`. An argument's low half comes first.
const NUMBER_OFFSET: u32 = 0;
const ARCHITECTURE_OFFSET: u32 = 4;
const ARGUMENTS_OFFSET: u32 = 16;

/// `fchmodat2`. Calls from this number on are too recent for programs to require, and are not reviewed.
const FIRST_UNKNOWN_CALL: u32 = 452;

const ALLOW: u32 = libc::SECCOMP_RET_ALLOW;
const NOTIFY: u32 = libc::SECCOMP_RET_USER_NOTIF;
const DENY: u32 = libc::SECCOMP_RET_ERRNO | libc::EACCES as u32;
const UNIMPLEMENTED: u32 = libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32;
/// Reports success, and does nothing.
const IGNORE: u32 = libc::SECCOMP_RET_ERRNO;

#[rustfmt::skip]
const UNIMPLEMENTED_CALLS: &[c_long] = &[
    // These bypass this filter, or take their flags in memory that it cannot read.
    libc::SYS_io_uring_setup, libc::SYS_openat2, libc::SYS_open_by_handle_at, libc::SYS_pidfd_send_signal,
    // These reach other processes, or keep data after the execution.
    libc::SYS_shmget, libc::SYS_shmat, libc::SYS_shmctl, libc::SYS_msgget, libc::SYS_msgsnd, libc::SYS_msgrcv,
    libc::SYS_msgctl, libc::SYS_semget, libc::SYS_semop, libc::SYS_semtimedop, libc::SYS_semctl, libc::SYS_mq_open,
    libc::SYS_mq_unlink, libc::SYS_add_key, libc::SYS_request_key, libc::SYS_keyctl,
    // This takes memory that neither the resident size nor a directory shows.
    libc::SYS_memfd_create,
    // These would give a process capabilities again.
    libc::SYS_unshare, libc::SYS_setns, libc::SYS_clone3,
];

/// Landlock does not restrict changes of a file's mode, owner, times and attributes.
#[rustfmt::skip]
const METADATA_CALLS: &[c_long] = &[
    libc::SYS_fchmod, libc::SYS_fchmodat, libc::SYS_fchown, libc::SYS_fchownat, libc::SYS_utimensat,
    libc::SYS_setxattr, libc::SYS_lsetxattr, libc::SYS_fsetxattr,
    libc::SYS_removexattr, libc::SYS_lremovexattr, libc::SYS_fremovexattr,
    #[cfg(target_arch = "x86_64")] libc::SYS_chmod,
    #[cfg(target_arch = "x86_64")] libc::SYS_chown,
    #[cfg(target_arch = "x86_64")] libc::SYS_lchown,
    #[cfg(target_arch = "x86_64")] libc::SYS_utime,
    #[cfg(target_arch = "x86_64")] libc::SYS_utimes,
    #[cfg(target_arch = "x86_64")] libc::SYS_futimesat,
];

/// `TIOCSTI` and `TIOCLINUX` type into the user's terminal. `FIOSETOWN` and `SIOCSPGRP` choose the receiver of
/// a signal. `FS_IOC_SETFLAGS` and `FS_IOC_FSSETXATTR` change a file's attributes.
const DENIED_IOCTLS: &[u32] = &[0x5412, 0x541c, 0x8901, 0x8902, 0x4008_6602, 0x401c_5820];

/// `F_SETOWN` and `F_SETOWN_EX`, which choose the receiver of a signal.
const DENIED_FCNTLS: &[u32] = &[8, 15];

#[derive(Clone, Copy)]
pub struct FilterOptions {
    pub ignores_metadata_changes: bool,
    pub denies_truncation: bool,
    /// Whether a listener decides on each signal.
    pub reports_signals: bool,
    /// Whether a listener is told of each path.
    pub reports_paths: bool,
}

/// A classic BPF program. Between two rules, the accumulator holds the number of the call.
pub struct Filter {
    instructions: Vec<sock_filter>,
    needs_listener: bool,
}

/// A test of one argument, by its index.
#[derive(Clone, Copy)]
enum Condition {
    Equals(u32, u32),
    HasAnyBit(u32, u32),
    HasNoBit(u32, u32),
}

impl Filter {
    pub fn new(options: FilterOptions) -> Self {
        use Condition::{Equals, HasAnyBit, HasNoBit};

        let instructions = vec![
            load_field(ARCHITECTURE_OFFSET),
            jump_if(BPF_JEQ, ARCHITECTURE, 1, 0),
            return_action(libc::SECCOMP_RET_KILL_PROCESS),
            load_field(NUMBER_OFFSET),
            jump_if(BPF_JGE, FIRST_UNKNOWN_CALL, 0, 1),
            return_action(UNIMPLEMENTED),
        ];
        let mut filter = Self { instructions, needs_listener: options.reports_signals || options.reports_paths };
        filter.add_rule(libc::SYS_socket, &[], DENY);
        // A datagram socket can send to any address, even as one of a pair.
        filter.add_rule(libc::SYS_socketpair, &[HasAnyBit(1, libc::SOCK_DGRAM as u32)], DENY);
        filter.add_rule(libc::SYS_clone, &[HasAnyBit(0, (libc::CLONE_NEWUSER | libc::CLONE_PARENT) as u32)], DENY);
        filter.add_rule(libc::SYS_prlimit64, &[HasAnyBit(0, u32::MAX)], DENY);
        // It could fill a disk between two polls. The C library writes the blocks instead.
        filter.add_rule(libc::SYS_fallocate, &[], libc::SECCOMP_RET_ERRNO | libc::EOPNOTSUPP as u32);
        // All processes stay in one group, so that one signal kills them however fast they fork.
        filter.add_rules(&[libc::SYS_setsid, libc::SYS_setpgid], IGNORE);
        filter.add_rules(UNIMPLEMENTED_CALLS, UNIMPLEMENTED);
        for (call, requests) in [(libc::SYS_ioctl, DENIED_IOCTLS), (libc::SYS_fcntl, DENIED_FCNTLS)] {
            for &request in requests {
                filter.add_rule(call, &[Equals(1, request)], DENY);
            }
        }
        if options.ignores_metadata_changes {
            filter.add_rules(METADATA_CALLS, IGNORE);
        }
        if options.denies_truncation {
            filter.add_rule(libc::SYS_truncate, &[], DENY);
            for (call, flags) in PATH_CALLS.iter().filter_map(|call| Some((call.number, call.flags_index? as u32))) {
                // Access modes 0 and 3 need no right to write, and still truncate.
                let (truncates, [write_only, read_write]) = (HasAnyBit(flags, libc::O_TRUNC as u32), [1, 2]);
                filter.add_rule(call, &[truncates, HasNoBit(flags, write_only | read_write)], DENY);
                filter.add_rule(call, &[truncates, HasAnyBit(flags, write_only), HasAnyBit(flags, read_write)], DENY);
            }
        }
        if options.reports_signals {
            filter.add_rules(SIGNAL_CALLS, NOTIFY);
        }
        if options.reports_paths {
            filter.add_rules(&Vec::from_iter(PATH_CALLS.iter().map(|call| call.number)), NOTIFY);
        }
        filter.instructions.push(return_action(ALLOW));
        filter
    }

    fn add_rules(&mut self, calls: &[c_long], action: u32) {
        for &call in calls {
            self.add_rule(call, &[], action);
        }
    }

    /// Answers `call` with `action` if all `conditions` hold.
    fn add_rule(&mut self, call: c_long, conditions: &[Condition], action: u32) {
        let restore_number = (!conditions.is_empty()).then(|| load_field(NUMBER_OFFSET));
        let body_length = 2 * conditions.len() + 1 + usize::from(restore_number.is_some());
        self.instructions.push(jump_if(BPF_JEQ, call as u32, 0, body_length as u8));
        for (index, &condition) in conditions.iter().enumerate() {
            let to_end = (2 * (conditions.len() - index) - 1) as u8;
            let (argument, test) = match condition {
                Condition::Equals(argument, value) => (argument, jump_if(BPF_JEQ, value, 0, to_end)),
                Condition::HasAnyBit(argument, bits) => (argument, jump_if(BPF_JSET, bits, 0, to_end)),
                Condition::HasNoBit(argument, bits) => (argument, jump_if(BPF_JSET, bits, to_end, 0)),
            };
            self.instructions.extend([load_field(ARGUMENTS_OFFSET + 8 * argument), test]);
        }
        self.instructions.extend([return_action(action)].into_iter().chain(restore_number));
    }

    /// Applies the filter to the calling process. Returns the listener's descriptor, if it needs one.
    pub fn install(&self) -> io::Result<Option<RawFd>> {
        let program =
            libc::sock_fprog { len: self.instructions.len() as u16, filter: self.instructions.as_ptr().cast_mut() };
        // Older kernels would otherwise turn on mitigations that slow the solution down.
        let mut flags = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        if self.needs_listener {
            flags |= libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
        }
        // SAFETY: `program` describes live instructions, which the kernel only copies.
        match unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program) } {
            ..0 => Err(io::Error::last_os_error()),
            descriptor => Ok(self.needs_listener.then_some(descriptor as RawFd)),
        }
    }
}

fn load_field(offset: u32) -> sock_filter {
    sock_filter { code: (BPF_LD | BPF_W | BPF_ABS) as u16, jt: 0, jf: 0, k: offset }
}

fn jump_if(test: u32, operand: u32, skip_if_true: u8, skip_if_false: u8) -> sock_filter {
    sock_filter { code: (BPF_JMP | test) as u16, jt: skip_if_true, jf: skip_if_false, k: operand }
}

fn return_action(action: u32) -> sock_filter {
    sock_filter { code: BPF_RET as u16, jt: 0, jf: 0, k: action }
}
