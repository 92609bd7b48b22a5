//! Linux: cheap process creation, fork servers, the sandbox, and `/proc`.

mod isolation;
mod memory;
mod process;
mod server;
mod signals;
mod spawn;
mod streams;
mod table;
mod tree;

pub use isolation::{Isolation, detect_sandbox};
pub use memory::get_available_memory_mib;
pub use process::{Process, write_executable};
pub use server::{COVERAGE_DESCRIPTOR, REPLY_DESCRIPTOR, REQUEST_DESCRIPTOR, Server};
pub use signals::handle_signals;
pub use streams::Streams;
pub use table::CoverageTable;
