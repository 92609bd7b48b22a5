//! What the runs of a case do, as plain data. `karel_oracle::explain` computes it, and `karel_report` renders it.

mod comparison;
pub mod playback;

use std::collections::BTreeSet;

use karel_language::{Answer, Fragment, Owner, Pose, Steps};

pub use comparison::AnswerComparison;

/// The explanation of every run of a case.
pub struct CaseExplanation {
    /// The answer of each run.
    pub answers: Vec<Answer>,
    /// The first runs, as many as the work budget allowed.
    pub runs: Vec<RunExplanation>,
}

/// The engines' results that the report of a finding shows.
pub struct FindingExplanation {
    /// The expected answers. Empty if the engine panicked, which may be the finding itself.
    pub expected: Vec<Answer>,
    /// The failing run, if its path is relevant to the failure.
    pub failing_run: Option<Result<RunExplanation, ExplainError>>,
}

/// Why a run has no explanation.
#[derive(Debug, PartialEq, Eq)]
pub enum ExplainError {
    /// The run with this index exceeds the work budget.
    TooLarge(usize),
    /// The interpreter panicked, with this message.
    Panic(String),
}

/// The outcome and the path of one run.
pub struct RunExplanation {
    /// The index of the run.
    pub run_index: usize,
    /// Where it halts, or why it does not.
    pub outcome: RunOutcome,
    /// The cells that it visits.
    pub path: RunPath,
    /// The commands on its cycle. Empty if it halts.
    pub cycle_sites: CycleSites,
}

/// Where a run halts, or why it does not.
#[derive(Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each variant documents its fields")]
pub enum RunOutcome {
    /// It halts at `pose` after `steps`, with at most `call_depth` nested calls.
    Halts { pose: Pose, steps: Steps, call_depth: u32 },
    /// It repeats this cycle forever.
    Inf(Cycle),
}

impl RunOutcome {
    /// The answer of the run.
    pub fn to_answer(&self) -> Answer {
        match *self {
            Self::Halts { pose, .. } => Answer::Halts(pose),
            Self::Inf(_) => Answer::Inf,
        }
    }
}

/// A cyclic chain of links. A link is a call or a loop iteration that never returns.
#[derive(Debug, PartialEq, Eq)]
pub struct Cycle {
    /// The steps from the start of the run to the first link.
    pub steps_before: Steps,
    /// The steps of one period.
    pub period: Steps,
    /// The number of links in one period.
    pub link_count: usize,
    /// How many of those links are calls.
    pub call_count: usize,
    /// The code and the start pose of the first few links. Never empty.
    pub first_links: Vec<(Fragment, Pose)>,
}

/// The commands at which one link of a cycle enters the next.
pub struct CycleSites {
    /// Each program with the offsets of its commands, in the order of the cycle.
    pub programs: Vec<(Owner, BTreeSet<usize>)>,
    /// False if `programs` may omit some commands.
    pub is_complete: bool,
}

/// The cells that a run visits. Each layer has a bit mask for each cell, in row-major order: 1 if the
/// robot visits the cell, 2 if it crosses the cell's east side, and 4 if it crosses the south side.
pub struct RunPath {
    /// The whole of a halting run, or an infinite run up to its cycle.
    pub lead_in: Vec<u8>,
    /// One period of the cycle.
    pub cycle: Vec<u8>,
    /// False if the work budget ran out, so that cells may be missing.
    pub is_complete: bool,
}

/// The calls and loops of one run, in the order in which they start.
pub struct CallTrace {
    /// The run's answer.
    pub answer: Answer,
    /// The first of them, if there are too many.
    pub calls: Vec<TracedCall>,
    /// Whether `calls` lacks later ones.
    pub is_truncated: bool,
}

/// One call, or one loop with all its rounds.
pub struct TracedCall {
    /// The number of calls and loops that enclose it.
    pub depth: usize,
    /// The procedure or the loop.
    pub fragment: Fragment,
    /// The pose before it.
    pub start: Pose,
    /// The pose after it.
    pub end: Answer,
    /// Whether the run has entered it from the same pose before. What it contains is then not listed again.
    pub is_repeated: bool,
}
