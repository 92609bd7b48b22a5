//! What every backend reports about an execution.

use std::io;
use std::time::Duration;

use karel_model::ExitKind;

/// Bytes kept from each end of standard error.
pub const STDERR_END_BYTES: u64 = 4 << 20;

/// Joins the two ends of standard error, with a note of the `omitted_bytes` between them.
pub fn join_stderr(head: &[u8], omitted_bytes: u64, tail: &[u8]) -> Vec<u8> {
    let gap = if omitted_bytes == 0 { String::new() } else { format!("\n[{omitted_bytes} bytes omitted]\n") };
    [head, gap.as_bytes(), tail].concat()
}

/// An execution in progress. Dropping it kills it.
pub trait Running {
    /// Returns whether it ended within `timeout`.
    fn wait(&mut self, timeout: Duration) -> io::Result<bool>;

    fn measure_usage(&mut self) -> Usage;

    /// Stops or continues all its processes, where the backend can.
    fn set_suspended(&mut self, _is_suspended: bool) {}

    /// Kills whatever still runs.
    fn finish(self) -> io::Result<Exit>;
}

/// What a process and its descendants use at one moment.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub cpu_time: Duration,
    /// Resident memory.
    pub memory_bytes: u64,
    /// The part of it that is the stacks of main threads.
    pub stack_bytes: u64,
    /// Whether any thread is running, or waiting for a processor or a disk.
    pub is_busy: bool,
    /// Processes and threads.
    pub task_count: usize,
    /// The size of the deleted files that are still open.
    pub unlinked_file_bytes: u64,
}

/// How an execution ended, and what it used in total.
pub struct Exit {
    pub kind: ExitKind,
    pub cpu_time: Duration,
    /// Peak resident memory.
    pub memory_bytes: u64,
    /// A child starts with our own peak as its peak, so a smaller one cannot be measured.
    pub is_memory_upper_bound: bool,
    /// The length of standard output when the solution exited, if its process lives on and may write more.
    pub stdout_length: Option<usize>,
}

impl Exit {
    pub fn new(kind: ExitKind, cpu_time: Duration, memory_bytes: u64) -> Self {
        Self { kind, cpu_time, memory_bytes, is_memory_upper_bound: false, stdout_length: None }
    }
}
