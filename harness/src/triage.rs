//! From a case that seems to fail to a finding, or to none.

mod cause;
mod diagnose;
mod machine;
mod minimize;
mod slowness;

pub use diagnose::collect_stderr_tail;
use karel_language::Case;
use karel_model::FailureSignature;
use karel_oracle::has_little_work;
use karel_runner::{ExecutionResult, Sample};
pub use machine::{TriageResult, triage_failure};
pub use minimize::{ProbeResult, minimize_case};

/// A failure that is ready to be reported.
struct ConfirmedFailure {
    minimized: minimize::Minimized,
    /// The execution to report, which is one of `sample`.
    result: ExecutionResult,
    sample: Sample,
}

/// What a quick execution showed on one case, if it ran to its end or hung on little work.
struct Observation {
    case: Case,
    signature: Option<FailureSignature>,
}

impl Observation {
    /// `None` if the execution was cut off where real work may have been the reason.
    fn from_result(case: &Case, result: &ExecutionResult) -> Option<Self> {
        let is_conclusive = !result.is_cut_off || has_little_work(case);
        (is_conclusive && case.is_valid()).then(|| Self { case: case.clone(), signature: result.signature.clone() })
    }
}
