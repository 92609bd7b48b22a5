//! The resource limits of one execution of a solution, and its outcome.

use std::time::Duration;

use karel_language::{Answer, Case};
use serde::{Deserialize, Serialize};

/// What a solution may use on one input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time, over all threads and processes. The solution may also sleep or be blocked
    /// this long. Time spent waiting for a busy processor or disk counts as neither.
    pub time: Duration,
    /// Resident memory over all processes. Address space is not limited, or no JVM would start.
    pub memory_mib: u64,
    /// The stack size, or `None` for what judges give: no limit of its own, and 64 MiB in Java.
    pub stack_mib: Option<u64>,
}

impl Limits {
    /// Bytes of standard output. Standard error may be any length.
    pub const MAX_OUTPUT_BYTES: u64 = 8 << 20;

    /// Bytes of files in a sandboxed execution's working and temporary directories.
    pub const MAX_FILE_BYTES: u64 = 64 << 20;

    /// Processes and threads of a sandboxed execution.
    pub const MAX_TASKS: usize = 512;

    /// Whether a passing execution with this `time` and `memory_bytes` is so near the limit that
    /// `exit_kind` reports that machine load explains the difference.
    pub fn is_near(self, exit_kind: ExitKind, time: Duration, memory_bytes: u64) -> bool {
        match exit_kind {
            ExitKind::CpuTimeout | ExitKind::IdleTimeout => 3 * time > self.time,
            ExitKind::OutOfMemory | ExitKind::StackOverflow => 2 * memory_bytes > self.memory_mib << 20,
            _ => false,
        }
    }
}

/// The limits of the World Finals.
impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(10), memory_mib: 2048, stack_mib: None }
    }
}

/// A signal, by its number on Linux.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Signal(pub i32);

impl Signal {
    /// An invalid memory access, which includes a stack overflow.
    pub const SEGMENTATION_FAULT: Self = Self(11);
    /// A division by zero.
    pub const ARITHMETIC: Self = Self(8);
    /// What the system sends when it is out of memory.
    pub const KILL: Self = Self(9);
}

/// Why an execution ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ExitKind {
    /// It exited with this status.
    Exit(i32),
    /// This signal killed it.
    Signal(Signal),
    /// Its stack filled the memory limit, or the system reported a stack overflow.
    StackOverflow,
    /// It exceeded the limit on CPU time.
    #[serde(rename = "out-of-time")]
    CpuTimeout,
    /// It slept or was blocked for longer than the time limit.
    #[serde(rename = "asleep")]
    IdleTimeout,
    /// It exceeded the memory limit.
    OutOfMemory,
    /// It exceeded [`Limits::MAX_OUTPUT_BYTES`].
    #[serde(rename = "too-much-output")]
    OutputLimit,
    /// It exceeded [`Limits::MAX_FILE_BYTES`].
    FileLimit,
    /// It exceeded [`Limits::MAX_TASKS`].
    ProcessLimit,
}

impl ExitKind {
    /// Whether the execution was stopped for its CPU time or its idle time.
    pub fn is_timeout(self) -> bool {
        matches!(self, Self::CpuTimeout | Self::IdleTimeout)
    }

    /// Whether the execution ended without being stopped at a limit.
    pub fn is_voluntary_or_signal(self) -> bool {
        matches!(self, Self::Exit(_) | Self::Signal(_))
    }
}

/// An input with its expected answers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Test {
    /// What the solution reads.
    pub input: Vec<u8>,
    /// One answer for each run.
    pub expected: Vec<Answer>,
}

impl Test {
    /// The test whose input is `case` in the contest's format.
    pub fn new(case: &Case, expected: Vec<Answer>) -> Self {
        Self { input: case.to_string().into_bytes(), expected }
    }
}

/// What a solution did on one input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Execution {
    /// Why it ended.
    pub exit_kind: ExitKind,
    /// Its standard output. Bytes that are not UTF-8 are replaced.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
    /// Its CPU time, or its idle time if that was longer.
    pub time: Duration,
    /// Its peak resident memory, or 0 where that is unknown.
    pub memory_bytes: u64,
    /// Whether it ended before it could be measured, so that `memory_bytes` includes our own memory.
    pub is_memory_upper_bound: bool,
    /// `false` only if it is known to have read none of its input.
    pub has_read_stdin: bool,
    /// The names of the files that it created in its working directory.
    pub created_files: Vec<String>,
}

impl Execution {
    /// An execution that ended with `exit_kind` immediately, and printed nothing.
    pub fn from_exit_kind(exit_kind: ExitKind) -> Self {
        Self {
            exit_kind,
            stdout: String::new(),
            stderr: String::new(),
            time: Duration::ZERO,
            memory_bytes: 0,
            is_memory_upper_bound: false,
            has_read_stdin: true,
            created_files: Vec::new(),
        }
    }

    /// An execution that printed `stdout` and exited with status 0 immediately.
    pub fn from_stdout(stdout: impl Into<String>) -> Self {
        Self { stdout: stdout.into(), ..Self::from_exit_kind(ExitKind::Exit(0)) }
    }
}
