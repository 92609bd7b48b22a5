//! The files of submissions, on disk or in zip files.
//!
//! A zip file is treated as a directory of the same name, so `class.zip/ada.zip/main.c` is a path.
//! Entries are kept in memory and never extracted, so their names cannot reach the file system.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use karel_model::SkipReason;
use zip::ZipArchive;

use super::source::{SourceFile, normalize};
use crate::error::RunnerError;
use crate::walk::{MAX_ENTRIES, classify_directory, classify_directory_name, is_hidden, list_directory_with};

/// A larger file is neither read from a zip file nor taken as a dependency.
pub const MAX_FILE_BYTES: u64 = 16 << 20;

/// The expanded size of all zip files under one argument, and of each zip file that is found there.
const MAX_TOTAL_BYTES: u64 = 1 << 30;
const MAX_INNER_ZIP_BYTES: u64 = 128 << 20;

/// What an entry counts as, however small it is. This bounds the number of entries too.
const MIN_ENTRY_BYTES: u64 = MAX_TOTAL_BYTES / MAX_ENTRIES as u64;

/// The number of zip files that may enclose a file.
const MAX_ZIP_DEPTH: usize = 3;

/// The file system, with the contents of the zip files that have been listed.
#[derive(Default)]
pub struct FileTree {
    /// By normalized path.
    zip_entries: BTreeMap<PathBuf, Vec<u8>>,
}

/// What a directory or a zip file holds at any depth. Each path starts with the one that was listed.
#[derive(Default)]
pub struct Listing {
    pub files: Vec<PathBuf>,
    pub skipped: Vec<(PathBuf, SkipReason)>,
}

/// The contents of one zip file, with those of the zip files in it.
#[derive(Default)]
struct Expansion {
    files: BTreeMap<PathBuf, Vec<u8>>,
    skipped: Vec<(PathBuf, SkipReason)>,
}

impl FileTree {
    /// Lists `path`: a directory, a zip file, or a path inside a zip file.
    pub fn list(&mut self, path: &Path) -> Result<Listing, RunnerError> {
        let (mut expansion, mut remaining_bytes) = (Expansion::default(), MAX_TOTAL_BYTES);
        let mut listing = Listing::default();
        if let Some(zip_path) = find_enclosing_zip(path) {
            expansion = File::open(zip_path)
                .and_then(|file| expand_zip(BufReader::new(file), zip_path, 1, &mut remaining_bytes))
                .map_err(|error| RunnerError::Unreadable { path: zip_path.to_owned(), error })?;
        } else {
            let directory = list_directory_with(path, classify_directory)?;
            listing.skipped.extend(directory.skipped.into_iter().map(|file| (path.join(file.path), file.reason)));
            listing.skipped.extend(directory.unreadable.iter().map(|file| (path.join(file), SkipReason::Unreadable)));
            for file in directory.files.iter().map(|file| path.join(file)) {
                match has_zip_extension(&file) {
                    true => expansion.add_zip(File::open(&file).map(BufReader::new), file, 1, &mut remaining_bytes),
                    false => listing.files.push(file),
                }
            }
        }
        listing.files.extend(expansion.files.keys().filter(|file| file.starts_with(path)).cloned());
        listing.files.sort();
        listing.skipped.extend(expansion.skipped.into_iter().filter(|(file, _)| file.starts_with(path)));
        listing.skipped.sort();
        listing.skipped.dedup();
        self.zip_entries.extend(expansion.files.into_iter().map(|(file, bytes)| (normalize(&file), bytes)));
        Ok(listing)
    }

    pub fn is_zip_entry(&self, path: &Path) -> bool {
        self.zip_entries.contains_key(&normalize(path))
    }

    /// Whether `path` is a regular file of at most [`MAX_FILE_BYTES`].
    pub fn is_small_file(&self, path: &Path) -> bool {
        self.is_zip_entry(path) || path.metadata().is_ok_and(|it| it.is_file() && it.len() <= MAX_FILE_BYTES)
    }

    pub fn read(&self, path: &Path) -> Result<SourceFile, RunnerError> {
        let bytes = self.zip_entries.get(&normalize(path)).map_or_else(|| fs::read(path), |bytes| Ok(bytes.clone()));
        let bytes = bytes.map_err(|error| RunnerError::Unreadable { path: path.to_owned(), error })?;
        Ok(SourceFile { path: path.to_owned(), bytes })
    }

    /// Some file systems mark every file as executable, and zip files often mark none, so the header decides.
    pub fn is_executable(&self, path: &Path) -> bool {
        let mut header = [0; 4];
        let is_read = match self.zip_entries.get(&normalize(path)) {
            Some(bytes) => bytes.as_slice().read_exact(&mut header).is_ok(),
            None => {
                crate::os::is_executable(path) && File::open(path).and_then(|mut it| it.read_exact(&mut header)).is_ok()
            }
        };
        is_read && (header.starts_with(b"#!") || header == *b"\x7fELF")
    }
}

impl Expansion {
    /// Adds a zip file that was found among other files. If it cannot be read, only that file is skipped.
    fn add_zip(
        &mut self,
        reader: io::Result<impl Read + Seek>,
        path: PathBuf,
        depth: usize,
        remaining_bytes: &mut u64,
    ) {
        let allowed_bytes = MAX_INNER_ZIP_BYTES.min(*remaining_bytes);
        let mut unused_bytes = allowed_bytes;
        match reader.and_then(|reader| expand_zip(reader, &path, depth, &mut unused_bytes)) {
            Ok(inner) if inner.files.is_empty() && inner.skipped.is_empty() => {
                self.skipped.push((path, SkipReason::EmptyDirectory));
            }
            Ok(inner) => {
                self.files.extend(inner.files);
                self.skipped.extend(inner.skipped);
            }
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
                self.skipped.push((path, SkipReason::TooLarge))
            }
            Err(_) => self.skipped.push((path, SkipReason::InvalidZip)),
        }
        *remaining_bytes -= allowed_bytes - unused_bytes;
    }
}

/// Reads the zip file at `zip_path`, which is the `depth`th to enclose its entries, and subtracts their size.
fn expand_zip(
    reader: impl Read + Seek,
    zip_path: &Path,
    depth: usize,
    remaining_bytes: &mut u64,
) -> io::Result<Expansion> {
    let create_limit_error = || {
        let message = format!("it expands to over {} MiB or {MAX_ENTRIES} files", MAX_TOTAL_BYTES >> 20);
        io::Error::new(io::ErrorKind::FileTooLarge, message)
    };
    if depth > MAX_ZIP_DEPTH {
        return Err(create_limit_error());
    }
    let (mut archive, mut expansion) = (ZipArchive::new(reader)?, Expansion::default());
    let mut paths = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        let name = entry.name()?;
        // Some Windows tools write backslashes. A drive letter would make the path absolute there.
        let components = name.split(['/', '\\']).filter(|it| !["", ".", ".."].contains(it) && !it.ends_with(':'));
        paths.push((components.collect::<PathBuf>(), name.ends_with(['/', '\\']), entry.is_symlink()));
    }
    let markers = paths.iter().map(|(path, ..)| path).filter(|path| path.ends_with("pyvenv.cfg"));
    let environments: BTreeSet<&Path> = markers.filter_map(|path| path.parent()).collect();
    let parents: BTreeSet<&Path> = paths.iter().flat_map(|(path, ..)| path.ancestors().skip(1)).collect();

    for (index, (relative_path, is_directory, is_symlink)) in paths.iter().enumerate() {
        let classify_ancestor = |ancestor: &Path| {
            let name = ancestor.file_name()?.to_string_lossy();
            let reason = match () {
                _ if is_hidden(&name) => SkipReason::Hidden,
                _ if ancestor == relative_path && !is_directory => return None,
                _ if environments.contains(ancestor) => SkipReason::InstalledPackages,
                _ => classify_directory_name(&name)?,
            };
            Some((zip_path.join(ancestor), reason))
        };
        let path = zip_path.join(relative_path);
        if let Some(outermost) = relative_path.ancestors().filter_map(classify_ancestor).last() {
            if expansion.skipped.last() != Some(&outermost) {
                expansion.skipped.push(outermost);
            }
        } else if *is_directory || relative_path.as_os_str().is_empty() {
            let is_empty = !parents.contains(relative_path.as_path());
            expansion.skipped.extend(is_empty.then_some((path, SkipReason::EmptyDirectory)));
        } else if *is_symlink {
            expansion.skipped.push((path, SkipReason::Unreadable));
        } else {
            let max_bytes = if has_zip_extension(&path) { MAX_INNER_ZIP_BYTES } else { MAX_FILE_BYTES };
            let mut bytes = Vec::new();
            // The stated size saves reading a large entry, and is not trusted for a small one.
            let is_small = archive.by_index(index).map_err(io::Error::from).and_then(|entry| {
                Ok(entry.size() <= max_bytes && entry.take(max_bytes + 1).read_to_end(&mut bytes)? as u64 <= max_bytes)
            });
            let cost = MIN_ENTRY_BYTES.max(bytes.len() as u64);
            *remaining_bytes = remaining_bytes.checked_sub(cost).ok_or_else(create_limit_error)?;
            match is_small {
                Err(_) => expansion.skipped.push((path, SkipReason::Unreadable)),
                Ok(false) => expansion.skipped.push((path, SkipReason::TooLarge)),
                Ok(true) if has_zip_extension(&path) => {
                    expansion.add_zip(Ok(Cursor::new(bytes)), path, depth + 1, remaining_bytes);
                }
                Ok(true) => _ = expansion.files.insert(path, bytes),
            }
        }
    }
    Ok(expansion)
}

pub fn has_zip_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// The zip file on disk that `path` is, or is inside.
pub fn find_enclosing_zip(path: &Path) -> Option<&Path> {
    path.ancestors().find(|ancestor| has_zip_extension(ancestor) && ancestor.is_file())
}

/// Like [`Path::canonicalize`], also for a path inside a zip file.
pub fn resolve_path(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(Path::new(".").join(path))?;
    let on_disk = find_enclosing_zip(&path).unwrap_or(&path);
    Ok(normalize(&on_disk.canonicalize()?.join(path.strip_prefix(on_disk).unwrap_or(Path::new("")))))
}
