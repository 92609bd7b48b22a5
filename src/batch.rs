//! Building the solutions that a command names.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::bail;
use karel_report::format_skipped_files;
use karel_runner::{Batch, Host, Monitor};

/// Builds every solution among `paths`, and `command` unless it is empty. It is an error if `paths` has only other files.
pub fn build_batch(
    paths: &[PathBuf],
    command: &[OsString],
    mut host: Host,
    monitor: &dyn Monitor,
) -> anyhow::Result<Batch> {
    host.protected_paths.extend_from_slice(paths);
    build_batch_on(paths, command, host.into(), monitor)
}

/// [`build_batch`] on a shared `host`, which already protects `paths`.
pub fn build_batch_on(
    paths: &[PathBuf],
    command: &[OsString],
    host: Arc<Host>,
    monitor: &dyn Monitor,
) -> anyhow::Result<Batch> {
    let batch = Batch::build(paths, command, host, monitor)?;
    if let ([], [path, ..]) = (&batch.entries[..], paths) {
        bail!("there is no solution in {}\n{}", path.display(), format_skipped_files(&batch.skipped).join("\n"));
    }
    Ok(batch)
}
