//! The files of a directory or a zip file, behind one interface. Nothing is extracted to disk.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::iter;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use karel_language::read_bytes;
use karel_model::{SkipReason, SkippedFile};
use karel_runner::{is_hidden, list_directory};
use zip::ZipArchive;

use crate::error::Error;

/// The files in some test data.
#[derive(Default)]
pub struct Listing {
    pub files: Vec<ListedFile>,
    pub skipped: Vec<SkippedFile>,
    /// Whether the root is a sibling of a package's `problem.yaml`, as `data/` is.
    pub is_in_package: bool,
    archive: Option<Mutex<ZipArchive<File>>>,
}

#[derive(Clone, Debug)]
pub struct ListedFile {
    /// Relative to the root of the data, with `/` as the separator.
    pub path: String,
    pub location: Location,
    /// Whether `path` contains a symbolic link.
    pub is_symlinked: bool,
}

/// Where a file's contents are stored. Links to the same file have equal locations.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    Disk(PathBuf),
    /// An index into the archive's entries.
    Archive(usize),
}

/// Whether `path` is a regular file that starts with a zip signature.
pub fn is_zip(path: &Path) -> bool {
    let mut signature = [0; 4];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut signature)).is_ok()
        && [*b"PK\x03\x04", *b"PK\x05\x06"].contains(&signature)
}

impl Listing {
    /// Lists `data_path`: a directory, a zip file, or one input next to its answer.
    pub fn open(data_path: &Path) -> Result<Self, Error> {
        if data_path.metadata().map_err(Error::wrap_io("read", data_path))?.is_dir() {
            Self::from_directory(data_path)
        } else if is_zip(data_path) {
            Self::from_zip(data_path).map_err(Error::wrap_io("read the zip file", data_path))
        } else {
            Ok(Self::from_input(data_path))
        }
    }

    fn from_directory(directory: &Path) -> Result<Self, Error> {
        let entries = list_directory(directory)?;
        let root = directory.canonicalize().map_err(Error::wrap_io("resolve", directory))?;
        let list_file = |relative_path: &PathBuf| {
            let path = root.join(relative_path);
            let canonical_path = path.canonicalize().unwrap_or_else(|_| path.clone());
            let components: Vec<_> = relative_path.iter().map(|component| component.to_string_lossy()).collect();
            let is_symlinked = canonical_path != path;
            ListedFile { path: components.join("/"), is_symlinked, location: Location::Disk(canonical_path) }
        };
        Ok(Self {
            // A broken link may be named like a test, and is then reported as a defect of that test.
            files: entries.files.iter().chain(&entries.unreadable).map(list_file).collect(),
            skipped: entries.skipped,
            is_in_package: root.with_file_name("problem.yaml").exists(),
            archive: None,
        })
    }

    fn from_zip(zip_path: &Path) -> io::Result<Self> {
        let mut archive = ZipArchive::new(File::open(zip_path)?)?;
        let (mut index_by_path, mut skipped) = (BTreeMap::new(), Vec::new());
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index)?;
            let name = entry.name()?;
            let components = split_entry_name(&name);
            if let Some(hidden_index) = components.iter().position(|component| is_hidden(component)) {
                skipped.push(SkippedFile::new(components[..=hidden_index].join("/"), SkipReason::Hidden));
            } else if entry.is_symlink() {
                skipped.push(SkippedFile::new(components.join("/"), SkipReason::Unreadable));
            } else if !name.ends_with(SEPARATORS) {
                index_by_path.insert(components.join("/"), index);
            }
        }
        // The last entry with a path is read, as it is the one that extraction leaves on disk.
        let repeated_paths = find_repeated_paths(zip_path)?.into_iter();
        let shadowed_paths = repeated_paths.filter(|path| !path.split('/').any(is_hidden));
        skipped.extend(shadowed_paths.map(|path| SkippedFile::new(path, SkipReason::RepeatedZipEntry)));
        skipped.sort();
        skipped.dedup();
        let list_file = |(path, index)| ListedFile { path, location: Location::Archive(index), is_symlinked: false };
        let files = index_by_path.into_iter().map(list_file).collect();
        Ok(Self { files, skipped, is_in_package: false, archive: Some(Mutex::new(archive)) })
    }

    fn from_input(input_path: &Path) -> Self {
        let answer_paths = ["ans", "out", "a"].map(|extension| input_path.with_extension(extension));
        let answer_paths = answer_paths.into_iter().filter(|path| path.is_file() && path != input_path);
        let list_file = |path: PathBuf| ListedFile {
            path: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            location: Location::Disk(path),
            is_symlinked: false,
        };
        let files = iter::once(input_path.to_owned()).chain(answer_paths).map(list_file).collect();
        Self { files, ..Self::default() }
    }

    /// Reads `file`, stopping just past the maximum size of an input.
    pub fn read(&self, file: &ListedFile) -> io::Result<Vec<u8>> {
        match &file.location {
            Location::Disk(path) => read_bytes(File::open(path)?),
            Location::Archive(index) => {
                let archive = self.archive.as_ref().expect("`file` belongs to this listing");
                read_bytes(archive.lock().unwrap_or_else(PoisonError::into_inner).by_index(*index)?)
            }
        }
    }
}

/// Some Windows tools write backslashes in the names of zip entries.
const SEPARATORS: [char; 2] = ['/', '\\'];

fn split_entry_name(name: &str) -> Vec<&str> {
    name.split(SEPARATORS).filter(|component| !["", ".", ".."].contains(component)).collect()
}

/// Returns the path of each file entry that has the same path as an earlier one. [`ZipArchive`]
/// keeps only one entry for each name, so this reads the central directory itself.
fn find_repeated_paths(zip_path: &Path) -> io::Result<Vec<String>> {
    let reader = BufReader::new(File::open(zip_path)?);
    let mut archive = zip::unstable::read::ZipIterable::try_new(reader, zip::read::Config::default())?;
    let (mut seen_paths, mut repeated_paths) = (HashSet::new(), Vec::new());
    for entry in archive.files()? {
        let entry = entry?;
        let name = entry.name()?;
        if !name.ends_with(SEPARATORS) {
            repeated_paths.extend(seen_paths.replace(split_entry_name(&name).join("/")));
        }
    }
    Ok(repeated_paths)
}
