//! A zip file whose bytes depend on nothing but the files in it.

use std::collections::BTreeSet;
use std::io::{self, Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use super::Files;

/// The zip file's name if the destination is a directory. DOMjudge takes the problem's identifier from it.
pub const DEFAULT_FILE_NAME: &str = "karel.zip";

/// Packs `files` uncompressed: they are small, and compressors change their output between versions.
pub(super) fn create_zip(files: &Files) -> io::Result<Vec<u8>> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Stored)
        .last_modified_time(DateTime::default())
        .system(System::Unix);
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let mut directories = BTreeSet::new();
    for (path, contents) in files.iter() {
        // DOMjudge finds a submission that is a directory only by the directory's own entry.
        for (end, _) in path.match_indices('/') {
            if directories.insert(&path[..end]) {
                writer.add_directory(&path[..end], options.unix_permissions(0o755))?;
            }
        }
        writer.start_file(path, options.unix_permissions(0o644))?;
        writer.write_all(contents)?;
    }
    Ok(writer.finish()?.into_inner())
}
