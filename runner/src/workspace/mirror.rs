//! A snapshot of the current directory, in which a user's command finds the files that it names.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::MIN_FILE_BYTES;
use crate::os;

/// Files are copied, smallest first, up to this total. The rest are linked.
const MAX_COPIED_BYTES: u64 = 4 << 20;

#[derive(Default)]
pub struct Mirror {
    /// The directory that is mirrored.
    pub directory: PathBuf,
    entries: BTreeMap<OsString, Entry>,
}

enum Entry {
    /// A command may overwrite it. Each copy gets this modification time, so that a write is detected.
    Copy {
        bytes: Vec<u8>,
        modified: SystemTime,
    },
    Link,
}

impl Mirror {
    /// Reads `directory` once. Later changes to its small files have no effect.
    pub fn read(directory: PathBuf) -> Self {
        let listing = fs::read_dir(&directory).into_iter().flatten().flatten();
        let mut listing: Vec<_> = listing.filter_map(|entry| Some((entry.metadata().ok()?, entry))).collect();
        listing.sort_by_key(|(metadata, _)| metadata.len());

        let (mut entries, mut copied_bytes) = (BTreeMap::new(), 0);
        for (metadata, entry) in listing {
            let is_data = metadata.is_file() && !os::is_executable(&entry.path());
            copied_bytes += if is_data { metadata.len().max(MIN_FILE_BYTES) } else { 0 };
            let read_copy =
                || Some(Entry::Copy { bytes: fs::read(entry.path()).ok()?, modified: metadata.modified().ok()? });
            let copy = (is_data && copied_bytes <= MAX_COPIED_BYTES).then(read_copy).flatten();
            entries.insert(entry.file_name(), copy.unwrap_or(Entry::Link));
        }
        Self { directory, entries }
    }

    pub fn count_entries(&self) -> usize {
        self.entries.len()
    }

    /// An upper bound on what its entries count as.
    pub fn count_bytes(&self) -> u64 {
        MAX_COPIED_BYTES + MIN_FILE_BYTES * self.entries.len() as u64
    }

    /// Whether the entry called `name` leads to the user's own file.
    #[allow(dead_code, reason = "the portable backend has no sandbox")]
    pub fn is_link(&self, name: &OsStr) -> bool {
        matches!(self.entries.get(name), Some(Entry::Link))
    }

    /// Whether `entry` is ours, and still as it was created.
    pub fn is_unchanged(&self, entry: &fs::DirEntry) -> bool {
        match self.entries.get(&entry.file_name()) {
            Some(Entry::Copy { bytes, modified }) => entry.metadata().is_ok_and(|metadata| {
                metadata.len() == bytes.len() as u64 && metadata.modified().is_ok_and(|time| time == *modified)
            }),
            Some(Entry::Link) => entry.file_type().is_ok_and(|file_type| file_type.is_symlink()),
            None => false,
        }
    }

    pub fn add_missing_entries(&self, working_directory: &Path) -> io::Result<()> {
        for (name, entry) in &self.entries {
            let path = working_directory.join(name);
            match entry {
                _ if path.symlink_metadata().is_ok() => {}
                Entry::Link => os::create_link(&self.directory.join(name), &path)?,
                Entry::Copy { bytes, modified } => {
                    let mut file = File::create_new(path)?;
                    file.write_all(bytes)?;
                    file.set_modified(*modified)?;
                }
            }
        }
        Ok(())
    }
}
