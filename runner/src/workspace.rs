//! The working and temporary directories of an executor, which every execution finds in their initial state.

mod mirror;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

pub use mirror::Mirror;
use tempfile::TempDir;

use crate::command_line::CommandLine;
use crate::error::RunnerError;
use crate::os::{self, Isolation};
use crate::sandbox::{Access, Sandbox};

/// The names of the two directories inside a workspace.
pub const WORKING_DIRECTORY: &str = "work";
pub const TEMPORARY_DIRECTORY: &str = "tmp";

/// What a file counts as, however small it is. This bounds the number of files too.
pub const MIN_FILE_BYTES: u64 = 8 << 10;

/// The variables that a confined process inherits: those that locate programs and libraries.
const INHERITED_VARIABLES: [&str; 3] = ["PATH", "LD_LIBRARY_PATH", "PYENV_VERSION"];

pub struct Workspace {
    /// `None` without a sandbox.
    pub isolation: Option<Isolation>,
    /// The working directory, as the process names it.
    pub working_directory: PathBuf,
    /// The directory that holds both directories, as we name it.
    root: PathBuf,
    environment: BTreeMap<OsString, OsString>,
    access: Access,
    directory: TempDir,
}

/// What an execution left behind.
#[derive(Default)]
pub struct Leftovers {
    /// The names in its working directory, sorted.
    pub file_names: Vec<String>,
    total_bytes: u64,
}

impl Workspace {
    pub fn new(sandbox: Sandbox, access: Access) -> Result<Self, RunnerError> {
        let directory = create_temporary_directory("karel-run-")?;
        let path = directory.path();
        create_subdirectories(path)?;
        let isolation = Isolation::new(sandbox, &access, path)?;
        let (root, working_directory, temporary_directory) =
            match isolation.as_ref().and_then(Isolation::get_private_root) {
                Some(root) => (root, path.to_owned(), PathBuf::from("/tmp")),
                None => (path.to_owned(), path.join(WORKING_DIRECTORY), path.join(TEMPORARY_DIRECTORY)),
            };
        let environment = create_environment(sandbox, &access, &temporary_directory);
        let workspace = Self { isolation, working_directory, root, environment, access, directory };
        workspace.restore()?;
        Ok(workspace)
    }

    /// The whole environment of a process that runs `command` here.
    pub fn get_environment(&self, command: &CommandLine) -> BTreeMap<OsString, OsString> {
        let mut environment = self.environment.clone();
        environment.extend(command.environment.iter().map(|(name, value)| (name.into(), value.clone())));
        environment
    }

    /// Whether the files here, with `unlinked_bytes` of deleted files that are still open, exceed the sandbox's bound.
    pub fn exceeds_file_limit(&self, unlinked_bytes: u64) -> bool {
        let Some(isolation) = &self.isolation else { return false };
        let initial_bytes =
            self.get_mirror().map_or(0, Mirror::count_bytes) + MIN_FILE_BYTES * isolation.count_mount_points() as u64;
        let limit = self.access.max_file_bytes() + initial_bytes;
        let own_directories = [WORKING_DIRECTORY, TEMPORARY_DIRECTORY].map(|name| self.root.join(name));
        let directories = own_directories.iter().chain(self.access.output_directory());
        directories.fold(unlinked_bytes, |total_bytes, directory| add_file_sizes(directory, total_bytes, limit)) > limit
    }

    /// Whether an execution that left `leftovers` had exceeded that bound.
    pub fn did_exceed_file_limit(&self, leftovers: &Leftovers) -> bool {
        self.isolation.is_some() && leftovers.total_bytes > self.access.max_file_bytes()
    }

    fn get_mirror(&self) -> Option<&Mirror> {
        match &self.access {
            Access::Command { mirror } => Some(mirror),
            _ => None,
        }
    }

    /// Undoes what an execution did to both directories.
    pub fn restore(&self) -> io::Result<Leftovers> {
        let mut leftovers = Leftovers::default();
        let directory = self.root.join(WORKING_DIRECTORY);
        let mut unchanged_count = 0;
        for entry in list_directory(&directory)? {
            if self.get_mirror().is_some_and(|mirror| mirror.is_unchanged(&entry)) {
                unchanged_count += 1;
            } else {
                leftovers.file_names.push(entry.file_name().to_string_lossy().into_owned());
                self.remove_leftover(&entry, &mut leftovers)?;
            }
        }
        leftovers.file_names.sort();
        if let Some(mirror) = self.get_mirror().filter(|mirror| unchanged_count < mirror.count_entries()) {
            mirror.add_missing_entries(&directory)?;
        }
        self.clean_temporary_directory(Path::new(""), &mut leftovers)?;
        Ok(leftovers)
    }

    /// Keeps only the mount points under `relative_path`, and the directories that lead to them.
    fn clean_temporary_directory(&self, relative_path: &Path, leftovers: &mut Leftovers) -> io::Result<()> {
        for entry in list_directory(&self.root.join(TEMPORARY_DIRECTORY).join(relative_path))? {
            let path = relative_path.join(entry.file_name());
            match self.isolation.as_ref().and_then(|isolation| isolation.find_mount_point(&path)) {
                Some(mount_point) if mount_point == path => {}
                Some(_) if entry.file_type()?.is_dir() => self.clean_temporary_directory(&path, leftovers)?,
                _ => self.remove_leftover(&entry, leftovers)?,
            }
        }
        Ok(())
    }

    fn remove_leftover(&self, entry: &fs::DirEntry, leftovers: &mut Leftovers) -> io::Result<()> {
        let path = entry.path();
        path.parent().into_iter().for_each(os::unlock_directory);
        leftovers.total_bytes = add_file_sizes(&path, leftovers.total_bytes, u64::MAX);
        if entry.file_type()?.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }
    }
}

impl Drop for Workspace {
    /// `TempDir` alone could not remove a directory whose permissions a solution has changed.
    fn drop(&mut self) {
        add_file_sizes(self.directory.path(), 0, u64::MAX);
    }
}

/// Creates a directory whose path is canonical, as the sandbox's rules and mounts need.
pub fn create_temporary_directory(prefix: &str) -> io::Result<TempDir> {
    let parent = if cfg!(windows) { env::temp_dir() } else { env::temp_dir().canonicalize()? };
    tempfile::Builder::new().prefix(prefix).tempdir_in(parent)
}

pub fn create_subdirectories(workspace: &Path) -> io::Result<()> {
    [WORKING_DIRECTORY, TEMPORARY_DIRECTORY].iter().try_for_each(|name| fs::create_dir(workspace.join(name)))
}

fn create_environment(sandbox: Sandbox, access: &Access, temporary_directory: &Path) -> BTreeMap<OsString, OsString> {
    let is_minimal = sandbox.is_enabled() && !matches!(access, Access::Command { .. });
    let is_inherited = |name: &OsString| !is_minimal || INHERITED_VARIABLES.iter().any(|inherited| name == inherited);
    let mut environment: BTreeMap<_, _> = env::vars_os().filter(|(name, _)| is_inherited(name)).collect();
    if is_minimal {
        environment.insert("HOME".into(), temporary_directory.into());
        environment.insert("LANG".into(), "C.UTF-8".into());
    }
    environment.insert("TMPDIR".into(), temporary_directory.into());
    environment
}

/// The entries of one of our directories, which a solution may have locked or removed.
fn list_directory(directory: &Path) -> io::Result<Vec<fs::DirEntry>> {
    let entries = fs::read_dir(directory).or_else(|_| {
        os::unlock_directory(directory);
        fs::create_dir_all(directory)?;
        fs::read_dir(directory)
    });
    entries?.collect()
}

/// Adds the size of everything under `path` to `total_bytes`, until that exceeds `limit`. Each directory
/// is unlocked on the way, since it could otherwise hide its contents or keep them from being removed.
fn add_file_sizes(path: &Path, mut total_bytes: u64, limit: u64) -> u64 {
    let mut pending = vec![path.to_owned()];
    while let Some(path) = pending.pop().filter(|_| total_bytes <= limit) {
        let Ok(metadata) = path.symlink_metadata() else { continue };
        total_bytes = total_bytes.saturating_add(metadata.len().max(MIN_FILE_BYTES));
        if metadata.is_dir() {
            os::unlock_directory(&path);
            pending.extend(fs::read_dir(&path).into_iter().flatten().flatten().map(|entry| entry.path()));
        }
    }
    total_bytes
}
