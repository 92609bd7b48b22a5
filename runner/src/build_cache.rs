//! A cache of build steps, shared by all of a user's jobs.
//!
//! A step's key is a digest of everything that it reads: its command, the toolchain's programs, the
//! source, and the output directory. Its entry is what it printed and the files that it changed.
//! Only this process accesses the cache: the sandbox lets no compiler or solution write to it, and no submission read it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use karel_model::{Execution, ExitKind};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::command_line::CommandLine;
use crate::os;
use crate::toolchain::BuildJob;

/// A failure with one of these in its message may be the system's, and may not recur.
#[rustfmt::skip]
const TRANSIENT_ERRORS: &[&str] = &[
    "No such file", "not found", "No space left", "quota exceeded", "Permission denied", "temporarily unavailable", "memory",
];

/// A directory of cached build steps. The least recently used are deleted when it exceeds its size.
#[derive(Clone, Debug)]
pub struct BuildCache {
    directory: PathBuf,
    max_bytes: u64,
}

/// The first line of an entry. The contents of `files` follow it.
#[derive(Serialize, Deserialize)]
struct EntryHeader {
    status: i32,
    stdout: String,
    stderr: String,
    /// Each path relative to the output directory, its size, and whether it is executable.
    files: Vec<(PathBuf, usize, bool)>,
}

/// One step of a job, which may be in the cache.
pub(crate) struct CachedStep<'a> {
    cache: &'a BuildCache,
    job: &'a BuildJob<'a>,
    entry_path: PathBuf,
    /// The output directory before the step.
    initial_files: BTreeMap<PathBuf, Vec<u8>>,
}

impl BuildCache {
    /// The size of the user's cache.
    pub const DEFAULT_MAX_BYTES: u64 = 512 << 20;

    /// Opens or creates the cache in `directory`, which holds at most `max_bytes`.
    pub fn open(directory: &Path, max_bytes: u64) -> io::Result<Self> {
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(directory)?;
        Ok(Self { directory: directory.canonicalize()?, max_bytes })
    }

    /// Opens `karel/builds` under `$XDG_CACHE_HOME` or `~/.cache`. Returns `None` if that cannot be created.
    pub fn open_default() -> Option<Self> {
        let configured = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
        let parent = configured.or_else(|| Some(std::env::home_dir()?.join(".cache")))?;
        Self::open(&parent.join("karel/builds"), Self::DEFAULT_MAX_BYTES).ok()
    }

    pub(crate) fn directory(&self) -> &Path {
        &self.directory
    }

    /// Identifies the step of `job` that runs `command`, with the programs among `toolchain_paths`.
    pub(crate) fn identify_step<'a>(
        &'a self,
        job: &'a BuildJob<'a>,
        command: &CommandLine,
        toolchain_paths: &[PathBuf],
    ) -> io::Result<CachedStep<'a>> {
        let mut hasher = Sha256::new();
        let mut add = |bytes: &[u8]| {
            hasher.update(bytes.len().to_le_bytes());
            hasher.update(bytes);
        };
        let search_paths = ["PATH", "LD_LIBRARY_PATH"].map(std::env::var_os);
        let context = (env!("CARGO_PKG_VERSION"), &command.arguments, &command.environment, search_paths);
        add(&mask_directories(job, format!("{context:?}").into()));
        for path in toolchain_paths.iter().filter(|path| path.is_file()) {
            let metadata = path.metadata()?;
            add(format!("{:?}", (path, metadata.len(), metadata.modified()?)).as_bytes());
        }
        let initial_files = read_output_files(job)?;
        let sources = job.source.relative_paths.iter().zip(job.source.files.iter().map(|file| &file.bytes));
        for (path, bytes) in sources.chain(&initial_files) {
            add(path.as_os_str().as_encoded_bytes());
            add(bytes);
        }
        let key: String = hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
        Ok(CachedStep { cache: self, job, entry_path: self.directory.join(key), initial_files })
    }

    fn evict_entries(&self) -> io::Result<()> {
        let describe = |entry: fs::DirEntry| {
            let metadata = entry.metadata().ok()?;
            Some((std::cmp::Reverse(metadata.modified().ok()?), metadata.len(), entry.path()))
        };
        let mut entries: Vec<_> = self.directory.read_dir()?.flatten().filter_map(describe).collect();
        entries.sort();
        let mut total_bytes = 0;
        for (_, size, path) in entries {
            total_bytes += size;
            if total_bytes > self.max_bytes {
                // Another job may have deleted it.
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

impl CachedStep<'_> {
    /// Writes the step's files into the output directory, and returns its execution. `None` unless it has a valid entry.
    pub fn restore(&self) -> io::Result<Option<Execution>> {
        let Some(entry) = fs::read(&self.entry_path).ok().and_then(strip_checksum) else { return Ok(None) };
        let entry = list_masks(self.job).iter().fold(entry, |bytes, (name, mask)| replace_bytes(bytes, mask, name));
        let (header, mut contents) = entry.split_at(memchr::memchr(b'\n', &entry).map_or(0, |index| index + 1));
        let Ok(EntryHeader { status, stdout, stderr, files }) = serde_json::from_slice(header) else { return Ok(None) };
        for (relative_path, size, is_executable) in files {
            let (path, Some(bytes)) = (self.job.output_directory.join(relative_path), contents.split_off(..size))
            else {
                return Ok(None);
            };
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            if is_executable { os::write_executable(&path, bytes) } else { fs::write(&path, bytes) }?;
        }
        // The modification time orders entries for eviction. A read-only cache still serves.
        let _ = File::open(&self.entry_path).and_then(|file| file.set_modified(SystemTime::now()));
        Ok(Some(Execution { stdout, stderr, ..Execution::from_exit_kind(ExitKind::Exit(status)) }))
    }

    /// Records the step's `execution`, if it succeeded or rejected the source.
    pub fn store(&self, Execution { exit_kind, stdout, stderr, .. }: &Execution) -> io::Result<()> {
        let ExitKind::Exit(status) = *exit_kind else { return Ok(()) };
        let names_source = self
            .job
            .source
            .relative_paths
            .iter()
            .any(|path| stderr.contains(&*path.file_name().unwrap_or_default().to_string_lossy()));
        if status != 0 && (!names_source || TRANSIENT_ERRORS.iter().any(|error| stderr.contains(error))) {
            return Ok(());
        }
        let mut files = read_output_files(self.job)?;
        files.retain(|path, bytes| self.initial_files.get(path) != Some(bytes));
        let describe = |(path, bytes): (&PathBuf, &Vec<u8>)| {
            (path.clone(), bytes.len(), os::is_executable(&self.job.output_directory.join(path)))
        };
        let header = EntryHeader {
            status,
            stdout: stdout.clone(),
            stderr: stderr.clone(),
            files: files.iter().map(describe).collect(),
        };
        let mut entry = mask_directories(self.job, serde_json::to_vec(&header)?);
        entry.push(b'\n');
        files.values().for_each(|bytes| entry.extend(bytes));
        entry.extend(Sha256::digest(&entry));
        let mut file = tempfile::NamedTempFile::new_in(&self.cache.directory)?;
        file.write_all(&entry)?;
        file.persist(&self.entry_path)?;
        self.cache.evict_entries()
    }
}

/// Returns `entry` without the digest at its end, unless that does not match.
fn strip_checksum(mut entry: Vec<u8>) -> Option<Vec<u8>> {
    let checksum = entry.split_off(entry.len().checked_sub(Sha256::output_size())?);
    (Sha256::digest(&entry)[..] == checksum[..]).then_some(entry)
}

/// The regular files in the output directory, masked, by relative path. A compiler's links are not followed.
fn read_output_files(job: &BuildJob) -> io::Result<BTreeMap<PathBuf, Vec<u8>>> {
    let mut files = BTreeMap::new();
    for entry in WalkDir::new(&job.output_directory) {
        let entry = entry?;
        if let (true, Ok(path)) = (entry.file_type().is_file(), entry.path().strip_prefix(&job.output_directory)) {
            files.insert(path.to_owned(), mask_directories(job, fs::read(entry.path())?));
        }
    }
    Ok(files)
}

/// The random names of the job's two directories, each with a fixed name of the same length. Executables
/// embed these paths for their panics and assertions, and equal lengths keep their offsets valid.
fn list_masks(job: &BuildJob) -> [(Vec<u8>, Vec<u8>); 2] {
    [(job.readable_directory, b"karel@source"), (job.output_directory.as_path(), b"karel@output")].map(
        |(directory, mask)| {
            let name = directory.file_name().unwrap_or_default().as_encoded_bytes();
            (name.to_vec(), mask.iter().copied().cycle().take(name.len()).collect())
        },
    )
}

fn mask_directories(job: &BuildJob, bytes: Vec<u8>) -> Vec<u8> {
    list_masks(job).iter().fold(bytes, |bytes, (name, mask)| replace_bytes(bytes, name, mask))
}

/// Replaces each `old` in `bytes` by `new`, which has the same length.
fn replace_bytes(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    for start in memchr::memmem::find_iter(&bytes, old).collect::<Vec<_>>() {
        bytes[start..start + new.len()].copy_from_slice(new);
    }
    bytes
}
