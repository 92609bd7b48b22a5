//! Enforcing the sandbox, without root. There are three layers:
//!
//! - [`ruleset`]: Landlock decides which files a process may read and write.
//! - [`filter`]: seccomp denies the network, and the other effects that Landlock does not cover.
//! - [`namespace`]: where the system allows one, a mount namespace adds a private `/tmp`.
//!
//! The first two are safe without the third. All three are prepared once for an executor, so that
//! confining a process takes only a few system calls.
#![allow(unsafe_code)]

mod filter;
mod listener;
mod namespace;
mod ruleset;

use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::path::{Path, PathBuf};

use filter::{Filter, FilterOptions};
pub use listener::{FileAccess, Listener};
use namespace::Namespace;
use procfs::{Current, LoadAverage};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use rustix::thread::{CapabilitySet, CapabilitySets, capabilities, set_capabilities, set_no_new_privs};

use super::spawn::run_in_child;
use crate::sandbox::{Access, Sandbox};
use crate::workspace::{TEMPORARY_DIRECTORY, WORKING_DIRECTORY, create_subdirectories, create_temporary_directory};

/// Polling enforces the limit on tasks. Between two polls, the kernel stops a user other than root at this many.
const MAX_TASKS_BETWEEN_POLLS: u64 = 4096;

pub struct Isolation {
    access: Access,
    /// The workspace, as the process names it.
    directory: PathBuf,
    namespace: Option<Namespace>,
    ruleset: OwnedFd,
    filter_options: FilterOptions,
    filter: Filter,
    max_user_tasks: u64,
}

/// Tries each layer in a child process.
pub fn detect_sandbox() -> Sandbox {
    let landlock_version = ruleset::get_kernel_version();
    if landlock_version == 0 || !filter::IS_SUPPORTED {
        return Sandbox::Unavailable;
    }
    let is_usable = |&sandbox: &Sandbox| {
        let directory = create_temporary_directory("karel-probe-");
        // Without a temporary directory nothing can be built either, and that error names the cause.
        let Some(directory) = directory.ok().filter(|it| create_subdirectories(it.path()).is_ok()) else { return true };
        let isolation = Isolation::new(sandbox, &Access::Submission { readable: Vec::new() }, directory.path());
        isolation.ok().flatten().is_some_and(|it| run_in_child(0, || it.confine_current_process().map(drop)).is_ok())
    };
    let candidates = [true, false].map(|has_namespaces| Sandbox::Enabled { landlock_version, has_namespaces });
    candidates.into_iter().find(is_usable).unwrap_or(Sandbox::Unavailable)
}

impl Isolation {
    /// Prepares `sandbox` for the workspace in `directory`. Returns `None` unless it is enabled.
    pub fn new(sandbox: Sandbox, access: &Access, directory: &Path) -> io::Result<Option<Self>> {
        let Sandbox::Enabled { landlock_version, has_namespaces } = sandbox else { return Ok(None) };
        let namespace = has_namespaces.then(|| Namespace::create(directory, access)).transpose()?;
        let root = namespace.as_ref().map_or(directory.to_owned(), Namespace::get_root);
        let writable = [WORKING_DIRECTORY, TEMPORARY_DIRECTORY].map(|name| root.join(name));
        let readable = match access {
            Access::Submission { readable } | Access::Build { readable, .. } => &readable[..],
            Access::Command { .. } => &[PathBuf::from("/")],
        };
        let ruleset = ruleset::create(landlock_version, readable, writable.iter().chain(access.output_directory()))?;
        let filter_options = FilterOptions {
            // A linker sets its output's mode. Compilers execute no submitted code.
            ignores_metadata_changes: !has_namespaces && !matches!(access, Access::Build { .. }),
            denies_truncation: landlock_version < ruleset::TRUNCATION_VERSION,
            reports_signals: landlock_version < ruleset::SIGNAL_VERSION,
            reports_paths: false,
        };
        // The kernel counts all tasks of the user, of which there are at most as many as the system has.
        let system_task_count = LoadAverage::current().map_or(u32::MAX, |load| load.max);
        Ok(Some(Self {
            access: access.clone(),
            directory: directory.to_owned(),
            namespace,
            ruleset,
            filter_options,
            filter: Filter::new(filter_options),
            max_user_tasks: u64::from(system_task_count) + MAX_TASKS_BETWEEN_POLLS,
        }))
    }

    /// Makes later processes report the paths that they access, which slows them down.
    pub fn enable_path_reports(&mut self) {
        self.filter_options.reports_paths = true;
        self.filter = Filter::new(self.filter_options);
    }

    /// Confines the calling process for good. Returns the descriptor for a [`Listener`], if the filter needs one.
    pub fn confine_current_process(&self) -> io::Result<Option<RawFd>> {
        self.namespace.iter().try_for_each(Namespace::enter)?;
        let max_tasks = Some(self.max_user_tasks.min(getrlimit(Resource::Nproc).current.unwrap_or(u64::MAX)));
        setrlimit(Resource::Nproc, Rlimit { current: max_tasks, maximum: max_tasks })?;
        // Root keeps only its access to other users' files, which Landlock still restricts.
        let kept = capabilities(None)?.permitted & (CapabilitySet::DAC_OVERRIDE | CapabilitySet::DAC_READ_SEARCH);
        set_capabilities(
            None,
            CapabilitySets { effective: kept, permitted: kept, inheritable: CapabilitySet::empty() },
        )?;
        set_no_new_privs(true)?;
        // SAFETY: the call takes an open descriptor and flags, and accesses no memory.
        if unsafe { libc::syscall(libc::SYS_landlock_restrict_self, self.ruleset.as_raw_fd(), 0) } != 0 {
            return Err(io::Error::last_os_error());
        }
        self.filter.install()
    }

    /// The path by which we reach the workspace, if it is a private file system.
    pub fn get_private_root(&self) -> Option<PathBuf> {
        self.namespace.as_ref().map(Namespace::get_root)
    }

    /// A mount point at or under `relative_path` in the temporary directory.
    pub fn find_mount_point(&self, relative_path: &Path) -> Option<&Path> {
        self.namespace.as_ref()?.find_mount_point(relative_path)
    }

    pub fn count_mount_points(&self) -> usize {
        self.namespace.as_ref().map_or(0, Namespace::count_mount_points)
    }

    /// The user's file that an access refers to, if the sandbox denies what would otherwise succeed.
    pub fn find_denied_path(&self, FileAccess { path, is_write }: &FileAccess) -> Option<PathBuf> {
        let path = self.follow_mirror_link(path).unwrap_or_else(|| path.clone());
        let resolve_new_file = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        let resolved = path.canonicalize().ok().or_else(|| is_write.then(resolve_new_file).flatten())?;
        // Runtimes probe the system's files and write bytecode caches, and do not depend on either.
        let is_incidental = ["/proc", "/sys", "/dev", "/etc"].iter().any(|root| path.starts_with(root))
            || path.iter().any(|name| name == "__pycache__");
        let is_allowed = match &self.access {
            _ if resolved.starts_with(&self.directory) => true,
            _ if *is_write => self.namespace.as_ref().is_some_and(|namespace| namespace.is_private(&resolved)),
            Access::Submission { readable } | Access::Build { readable, .. } => {
                readable.iter().any(|root| resolved.starts_with(root))
            }
            Access::Command { .. } => true,
        };
        (!is_allowed && !is_incidental).then_some(resolved)
    }

    fn follow_mirror_link(&self, path: &Path) -> Option<PathBuf> {
        let Access::Command { mirror } = &self.access else { return None };
        let inside = path.strip_prefix(&self.directory).ok()?;
        let inside = if self.namespace.is_some() { inside } else { inside.strip_prefix(WORKING_DIRECTORY).ok()? };
        mirror.is_link(inside.iter().next()?).then(|| mirror.directory.join(inside))
    }
}
