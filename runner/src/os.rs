//! Everything that is specific to the operating system, and all unsafe code.
//!
//! There are two backends. `linux` has fork servers and the sandbox, and needs Linux 5.3 or later.
//! `portable` serves Windows and macOS, and Linux too under the feature of that name.

mod running;
#[cfg(unix)]
mod unix;

pub use running::{Running, Usage};
#[cfg(unix)]
pub use unix::{create_link, get_max_stack_mib, is_executable, unlock_directory};

cfg_select! {
    all(target_os = "linux", not(feature = "portable")) => {
        mod linux;
        pub use linux::*;
    }
    _ => {
        mod portable;
        pub use portable::*;
    }
}

/// Whether this backend has fork servers. Coverage needs them too.
pub const HAS_FORK_SERVER: bool = cfg!(all(target_os = "linux", not(feature = "portable")));

/// On systems where linking fixes an executable's stack size, the size that we link with.
/// It is the maximum on macOS.
pub const LINKED_STACK_MIB: Option<u64> = if cfg!(any(windows, target_os = "macos")) { Some(512) } else { None };
