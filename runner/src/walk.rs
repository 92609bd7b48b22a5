//! Listing a user's directory, so that every file in it is either listed or named as skipped.

use std::path::{Path, PathBuf};

use karel_model::{SkipReason, SkippedFile};
use walkdir::WalkDir;

use crate::error::RunnerError;

/// A directory with more than this was given by mistake.
pub(crate) const MAX_ENTRIES: usize = 100_000;

/// What a directory holds at any depth, by paths relative to it.
#[derive(Debug, Default)]
pub struct DirectoryListing {
    /// Its files, and links to files, in the order of their names.
    pub files: Vec<PathBuf>,
    /// Links to nothing, and directories that cannot be opened.
    pub unreadable: Vec<PathBuf>,
    /// What is hidden, empty, or leads in a circle.
    pub skipped: Vec<SkippedFile>,
}

/// Whether a file or directory of this name is some tool's own.
pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || ["__MACOSX", "__pycache__"].contains(&name)
}

/// Why a directory of this `name` holds no solutions, if a tool fills it.
pub(crate) fn classify_directory_name(name: &str) -> Option<SkipReason> {
    match name {
        "venv" | "site-packages" | "node_modules" => Some(SkipReason::InstalledPackages),
        "build" | "CMakeFiles" | "dist" | "obj" | "out" | "target" => Some(SkipReason::BuildDirectory),
        _ => name.starts_with("cmake-build-").then_some(SkipReason::BuildDirectory),
    }
}

/// Why the directory at `path` holds no solutions, if a tool fills it.
pub(crate) fn classify_directory(path: &Path) -> Option<SkipReason> {
    if ["pyvenv.cfg", "conda-meta"].iter().any(|marker| path.join(marker).exists()) {
        return Some(SkipReason::InstalledPackages);
    }
    classify_directory_name(path.file_name()?.to_str()?)
}

/// Lists a directory, following links.
pub fn list_directory(directory: &Path) -> Result<DirectoryListing, RunnerError> {
    list_directory_with(directory, |_| None)
}

/// Lists a directory, except the directories in it for which `find_skip_reason` has a reason.
pub(crate) fn list_directory_with(
    directory: &Path,
    find_skip_reason: fn(&Path) -> Option<SkipReason>,
) -> Result<DirectoryListing, RunnerError> {
    let unreadable = |error| RunnerError::Unreadable { path: directory.to_owned(), error };
    let canonical_directory = directory.canonicalize().map_err(unreadable)?;
    directory.read_dir().map_err(unreadable)?;
    let make_relative = |path: &Path| path.strip_prefix(directory).unwrap_or(path).to_owned();
    let create_skipped = |path: &Path, reason| SkippedFile::new(make_relative(path).to_string_lossy(), reason);
    let mut listing = DirectoryListing::default();
    let mut entries = WalkDir::new(directory).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    for _ in 0..MAX_ENTRIES {
        let entry = match entries.next() {
            None => return Ok(listing),
            Some(Ok(entry)) => entry,
            Some(Err(error)) => {
                let path = error.path().unwrap_or(directory);
                if error.loop_ancestor().is_some() {
                    listing.skipped.push(create_skipped(path, SkipReason::LinkLoop));
                } else if is_hidden(&path.file_name().unwrap_or_default().to_string_lossy()) {
                    listing.skipped.push(create_skipped(path, SkipReason::Hidden));
                } else {
                    listing.unreadable.push(make_relative(path));
                }
                continue;
            }
        };
        let (path, is_directory) = (entry.path(), entry.file_type().is_dir());
        let reason = if is_hidden(&entry.file_name().to_string_lossy()) {
            SkipReason::Hidden
        } else if entry.file_type().is_file() {
            listing.files.push(make_relative(path));
            continue;
        } else if !is_directory {
            // Reading a pipe or a device might never end.
            SkipReason::Unreadable
        } else if let Some(reason) = find_skip_reason(path) {
            reason
        } else if path.canonicalize().is_ok_and(|real| canonical_directory.starts_with(real)) {
            SkipReason::LinkLoop
        } else if path.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
            SkipReason::EmptyDirectory
        } else {
            continue;
        };
        listing.skipped.push(create_skipped(path, reason));
        if is_directory {
            entries.skip_current_dir();
        }
    }
    Err(RunnerError::TooManyFiles(directory.to_owned()))
}
