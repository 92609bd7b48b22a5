//! Events that a command reports while it is running.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use karel_language::{Answer, Case};

use crate::{Finding, FindingExplanation, FindingKind, FindingRecord, Verdict};

/// An event that the user is told about immediately.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "each variant documents its fields")]
pub enum ProgressEvent<'a> {
    /// The seed of a search.
    Seed(u64),
    /// The scope of an exhaustive search, and its number of cases.
    Scope(&'a dyn fmt::Display, u64),
    /// Compiling this source file is slow.
    StillCompiling(&'a Path),
    /// The `toolchain` of `subject`, and why that is not the one that judges use.
    Toolchain { subject: &'a str, toolchain: &'a str, fallback: Option<ToolchainFallback> },
    /// The system limits the stack to this many MiB.
    StackClamped(u64),
    /// The fork server changes the solution's behaviour, so each execution now starts a process.
    ForkServerDisabled,
    /// The fork server did not start, so each execution starts a process.
    ForkServerUnavailable,
    /// This system cannot confine a process.
    SandboxUnavailable,
    /// Only `job_count` executions at the memory limit fit in the available `memory_mib`.
    JobsReduced { job_count: usize, memory_mib: u64 },
    /// The saved finding in `directory` passes, but the solution is not known to have changed under the same limits.
    PassesNow { directory: &'a Path, verdict: &'a str },
    /// The saved finding in `directory` is not replayed, because of `error`.
    UnreadableFinding { directory: &'a Path, error: &'a dyn fmt::Display },
    /// The search was interrupted while it was confirming a timeout on the input at this path.
    UnconfirmedInputKept(&'a Path),
    /// The saved finding in `directory`, with `verdict`, no longer fails, and only the solution has changed.
    Fixed { directory: &'a Path, verdict: &'a str },
    /// The saved finding in this directory still fails.
    StillFails(&'a Path),
    /// A failure is confirmed, and is being shrunk.
    Shrinking(&'a FindingKind),
    /// The execution on `input` exceeded `timeout`, and is retried with the full time `limit`.
    Hanging { input: &'a Case, timeout: Duration, limit: Duration },
    /// An execution that timed out passed on the retry, after this time.
    OnlySlow(Duration),
    /// An execution got this verdict once, which machine load explains.
    FalsePositive(Verdict),
    /// Shrinking ended with this error.
    ShrinkingFailed(&'a dyn fmt::Display),
    /// `finding` has its final input, with the `expected` answers, and is being localized.
    Shrunk { finding: &'a Finding, expected: &'a [Answer] },
    /// A finding is complete.
    Found { record: &'a FindingRecord, explanation: &'a FindingExplanation },
    /// The directory of that finding already existed.
    AlreadySaved,
    /// One solution of a batch has this finding.
    SolutionFailed(&'a FindingRecord),
    /// This solution passes every given test, so a search for a failing input starts.
    Survives(&'a str),
}

/// Why a source is not built as judges build it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolchainFallback {
    /// It compiles only under an older language standard.
    OlderStandard,
    /// It compiles only under a newer language standard.
    NewerStandard,
    /// PyPy is installed, but cannot load it.
    CPython,
}
