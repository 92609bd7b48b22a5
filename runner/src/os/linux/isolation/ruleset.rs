//! The Landlock ruleset: which files a process may read and write.

use std::io;
use std::os::fd::OwnedFd;
use std::path::PathBuf;

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};

/// The versions from which Landlock restricts `truncate` (Linux 6.2) and signals (Linux 6.12).
pub const TRUNCATION_VERSION: u8 = 3;
pub const SIGNAL_VERSION: u8 = 6;

/// Later versions restrict only sockets, which the seccomp filter denies altogether.
const MAX_VERSION: u8 = 6;

const WRITABLE_DEVICES: [&str; 3] = ["/dev/null", "/dev/zero", "/dev/full"];

/// The version to use on this kernel, or 0 if it has no Landlock.
pub fn get_kernel_version() -> u8 {
    const QUERY_VERSION: libc::c_uint = 1;
    // SAFETY: with this flag the call takes a null pointer, and only returns a number.
    let version = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0_usize, 0_usize, QUERY_VERSION) };
    version.clamp(0, MAX_VERSION.into()) as u8
}

pub fn create<'a>(
    version: u8,
    readable: &[PathBuf],
    writable: impl Iterator<Item = &'a PathBuf>,
) -> io::Result<OwnedFd> {
    let abi = ABI::from(i32::from(version));
    let create_ruleset = || -> Result<Option<OwnedFd>, RulesetError> {
        let mut ruleset = Ruleset::default().handle_access(AccessFs::from_all(abi))?;
        if version >= SIGNAL_VERSION {
            ruleset = ruleset.scope(Scope::from_all(abi))?;
        }
        let write_access = AccessFs::from_all(abi) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
        let ruleset = ruleset
            .create()?
            .add_rules(path_beneath_rules(readable, AccessFs::from_read(abi)))?
            .add_rules(path_beneath_rules(WRITABLE_DEVICES, AccessFs::from_file(abi)))?
            .add_rules(path_beneath_rules(writable, write_access))?;
        Ok(ruleset.into())
    };
    create_ruleset().map_err(io::Error::other)?.ok_or_else(|| io::ErrorKind::Unsupported.into())
}
