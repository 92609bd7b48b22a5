//! Executing solutions with what every system has: a new process for each execution, in a process
//! group or a job object that is measured and killed as a whole.

#[cfg_attr(unix, path = "portable/process_group.rs")]
#[cfg_attr(windows, path = "portable/job_object.rs")]
mod group;
mod process;
mod streams;
mod unsupported;

use std::path::Path;
use std::{fs, io};

#[cfg(windows)]
pub use group::{create_link, get_max_stack_mib, is_executable, unlock_directory};
pub use group::{get_available_memory_mib, handle_signals};
pub use process::Process;
pub use streams::Streams;
pub use unsupported::*;

pub fn write_executable(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::write(path, bytes)?;
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    Ok(())
}
