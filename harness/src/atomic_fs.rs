//! Atomic writes that never overwrite an unrelated file.
//!
//! Whatever is saved is first written to a hidden directory on its destination's file system, and
//! then renamed. So a failure, a full disk or Ctrl-C leaves nothing behind.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use karel_runner::{Monitor, Quiet};
use sha2::{Digest, Sha256};
use tempfile::{TempDir, TempPath};
use walkdir::{DirEntry, WalkDir};

use crate::error::Error;

/// The first 16 hexadecimal digits of the SHA-256 of `bytes`.
pub fn compute_digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Returns an error if `directory` is not writable, before any time is spent on a search.
pub fn check_writable(directory: &Path) -> Result<(), Error> {
    if directory.to_str().is_none() {
        return Err(Error::NonUtf8Path(directory.to_owned()));
    }
    Staging::create_in(directory, directory).map(drop)
}

/// Returns an error for a `path` at which [`replace_file`] would fail.
pub fn check_replaceable(path: &Path) -> Result<(), Error> {
    let names_directory = path.file_name().is_none() || path.as_os_str().as_encoded_bytes().ends_with(b"/");
    match path.metadata() {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(Error::for_path(path)(error)),
        Err(_) if !names_directory => Staging::create_beside(path).map(drop),
        Ok(metadata) if metadata.is_file() => Staging::create_beside(path).map(drop),
        _ => Err(Error::for_path(path)(io::Error::other("it is not an ordinary file"))),
    }
}

/// Returns an error for a `path` at which [`create_new_directory`] or [`create_new_file`] would fail.
pub fn check_new(path: &Path) -> Result<(), Error> {
    Staging::create_for_new(&trim_path(path)).map(drop)
}

/// Creates or replaces one file.
pub fn replace_file(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let staging = Staging::create_beside(path)?;
    staging.write(&staging.get_staged_path(), bytes)?;
    staging.finish(|new| fs::rename(new, path))
}

/// Creates a directory of files. If one of that name is there already, it is left as it is.
pub fn create_directory(path: &Path, files: &[(&str, Vec<u8>)]) -> Result<(), Error> {
    let staging = Staging::create_beside(path)?;
    staging.write_all(files, &Quiet)?;
    // A rename never replaces a directory that has files in it.
    staging.finish(|new| fs::rename(new, path).or_else(|error| if path.is_dir() { Ok(()) } else { Err(error) }))
}

/// Creates a directory of files, whose names may have `/` in them, where nothing is yet. An empty
/// directory is filled and not replaced, since it may be a shell's working directory or a mount point.
pub fn create_new_directory(path: &Path, files: &[(&str, Vec<u8>)], monitor: &dyn Monitor) -> Result<(), Error> {
    let path = &trim_path(path);
    let (staging, exists) = (Staging::create_for_new(path)?, path.is_dir());
    staging.write_all(files, monitor)?;
    staging.finish(|new| if exists { move_entries(new, path) } else { fs::rename(new, path) })
}

/// Creates a file where nothing is yet.
pub fn create_new_file(path: &Path, bytes: &[u8], monitor: &dyn Monitor) -> Result<(), Error> {
    let path = &trim_path(path);
    let staging = Staging::create_for_new(path)?;
    staging.write(&staging.get_staged_path(), bytes)?;
    monitor.check_interruption()?;
    staging.finish(|new| Ok(TempPath::try_from_path(new)?.persist_noclobber(path)?))
}

/// Without a trailing `/` or `/.`, so that `file/` is the same as `file`.
fn trim_path(path: &Path) -> PathBuf {
    path.components().collect()
}

/// The hidden directory in which a result is prepared. Dropping it removes whatever is still there.
struct Staging<'a> {
    destination: &'a Path,
    directory: TempDir,
}

impl<'a> Staging<'a> {
    /// In `directory`, or in the nearest of its ancestors that exists.
    fn create_in(directory: &Path, destination: &'a Path) -> Result<Self, Error> {
        let nearest = directory.ancestors().find(|directory| !is_missing(directory)).unwrap_or(Path::new("."));
        let created = tempfile::Builder::new().prefix(".unfinished-").tempdir_in(nearest);
        // The kind alone, because tempfile's message names a directory that the user never asked for.
        Ok(Self { destination, directory: created.map_err(|error| Error::for_path(destination)(error.kind().into()))? })
    }

    fn create_beside(destination: &'a Path) -> Result<Self, Error> {
        Self::create_in(destination.parent().unwrap_or(destination), destination)
    }

    /// Inside the destination if that is an empty directory, whose parent may be read-only.
    fn create_for_new(destination: &'a Path) -> Result<Self, Error> {
        match destination.symlink_metadata() {
            Ok(_) if destination.read_dir().is_ok_and(|mut entries| entries.next().is_none()) => {}
            Ok(_) => return Err(create_exists_error(destination)),
            Err(error) if error.kind() == ErrorKind::NotFound && destination.file_name().is_some() => {}
            Err(error) => return Err(Error::for_path(destination)(error)),
        }
        Self::create_in(destination, destination)
    }

    /// The staging directory is private to its owner. What is inside it gets ordinary permissions.
    fn get_staged_path(&self) -> PathBuf {
        self.directory.path().join("new")
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        let file = create_parents(path).and_then(|()| fs::File::create(path));
        file.and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_data()))
            .map_err(Error::for_path(self.destination))
    }

    fn write_all(&self, files: &[(&str, Vec<u8>)], monitor: &dyn Monitor) -> Result<(), Error> {
        for (name, bytes) in files {
            self.write(&self.get_staged_path().join(name), bytes)?;
            monitor.check_interruption()?;
        }
        Ok(())
    }

    /// Creates the destination's missing parents for `publish`, and removes them again if that fails.
    fn finish(self, publish: impl FnOnce(&Path) -> io::Result<()>) -> Result<(), Error> {
        let missing: Vec<&Path> = self.destination.ancestors().skip(1).take_while(|path| is_missing(path)).collect();
        let Err(error) = create_parents(self.destination).and_then(|()| publish(&self.get_staged_path())) else {
            return Ok(());
        };
        for directory in missing {
            let _ = fs::remove_dir(directory);
        }
        Err(match error.kind() {
            ErrorKind::AlreadyExists | ErrorKind::DirectoryNotEmpty => create_exists_error(self.destination),
            _ => Error::for_path(self.destination)(error),
        })
    }
}

fn create_exists_error(path: &Path) -> Error {
    let advice = "it already exists and is not an empty directory; choose another path, or remove it";
    Error::for_path(path)(io::Error::new(ErrorKind::AlreadyExists, advice))
}

fn is_missing(path: &Path) -> bool {
    path.symlink_metadata().is_err()
}

fn create_parents(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

/// Moves everything in `staged` to `directory`, which must still hold only the staging directory.
fn move_entries(staged: &Path, directory: &Path) -> io::Result<()> {
    if fs::read_dir(directory)?.nth(1).is_some() {
        return Err(ErrorKind::DirectoryNotEmpty.into());
    }
    let names = fs::read_dir(staged)?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
    for (moved, name) in names.iter().enumerate() {
        fs::rename(staged.join(name), directory.join(name)).inspect_err(|_| {
            for name in &names[..moved] {
                let _ = fs::rename(directory.join(name), staged.join(name));
            }
        })?;
    }
    Ok(())
}

/// A file's bytes, up to just past the size of the largest input.
pub fn read_input(path: &Path) -> Result<Vec<u8>, Error> {
    fs::File::open(path).and_then(karel_language::read_bytes).map_err(Error::for_path(path))
}

/// The entries of `directory`, sorted by name.
pub(crate) fn list_entries(directory: &Path) -> Result<Vec<PathBuf>, Error> {
    let walk = WalkDir::new(directory).min_depth(1).max_depth(1).sort_by_file_name();
    walk.into_iter()
        .map(|entry| entry.map(DirEntry::into_path).map_err(|error| Error::for_path(directory)(error.into())))
        .collect()
}

/// Adds `files` to `directory`, each atomically. An existing file is left unchanged.
pub(crate) fn add_files(directory: &Path, files: impl Iterator<Item = (String, Vec<u8>)>) -> Result<(), Error> {
    fs::create_dir_all(directory).map_err(Error::for_path(directory))?;
    let staging = Staging::create_in(directory, directory)?;
    let staged = staging.get_staged_path();
    for (path, bytes) in files.map(|(name, bytes)| (directory.join(name), bytes)).filter(|(path, _)| !path.exists()) {
        fs::write(&staged, bytes).and_then(|()| fs::rename(&staged, &path)).map_err(Error::for_path(&path))?;
    }
    Ok(())
}
