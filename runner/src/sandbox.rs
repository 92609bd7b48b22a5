//! What confines a solution, and what it may access. `os/linux/isolation.rs` enforces it.

mod readable;

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

pub use readable::{find_installation, find_program, list_readable_paths, split_path_variable};

use crate::os;
use crate::workspace::Mirror;

/// How builds and executions are confined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sandbox {
    /// Landlock and seccomp.
    Enabled {
        /// The version of Landlock to use. Seccomp covers what early versions lack.
        landlock_version: u8,
        /// Whether a mount namespace adds a private `/tmp` and makes everything else read-only.
        has_namespaces: bool,
    },
    /// This system has no means to confine a process.
    Unavailable,
    /// The user passed `--no-sandbox`.
    Disabled,
}

impl Sandbox {
    /// The strongest sandbox that this system allows.
    pub fn detect() -> Self {
        static DETECTED: LazyLock<Sandbox> = LazyLock::new(os::detect_sandbox);
        *DETECTED
    }

    /// Whether it confines anything.
    pub fn is_enabled(self) -> bool {
        matches!(self, Self::Enabled { .. })
    }

    /// Whether to execute code that the user cannot have read: mutants, or many solutions.
    pub fn allows_unreviewed_code(self) -> bool {
        self != Self::Unavailable
    }
}

/// What a process may access besides its own working and temporary directories.
#[derive(Clone)]
#[allow(dead_code, reason = "the portable backend has no sandbox")]
pub enum Access {
    /// A submission reads these canonical paths.
    Submission { readable: Vec<PathBuf> },
    /// A compiler reads these canonical paths, and also writes to its output directory.
    Build { readable: Vec<PathBuf>, output_directory: PathBuf },
    /// The user's own command reads everything, keeps the environment, and works in a mirror of the current directory.
    Command { mirror: Arc<Mirror> },
}

impl Access {
    /// The bytes that the process may keep in the directories that it can write to.
    pub fn max_file_bytes(&self) -> u64 {
        karel_model::Limits::MAX_FILE_BYTES * if matches!(self, Self::Build { .. }) { 16 } else { 1 }
    }

    pub fn output_directory(&self) -> Option<&PathBuf> {
        match self {
            Self::Build { output_directory, .. } => Some(output_directory),
            _ => None,
        }
    }
}
