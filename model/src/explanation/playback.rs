//! The data from which a page's script plays runs. `report/assets/data.js` documents the serialized form.

use std::ops::Range;

use karel_language::{Answer, Steps};
use serde::{Serialize, Serializer};

use super::{RunOutcome, RunPath};

/// The index that means no pose, no frame, no loop or no procedure.
pub const NO_INDEX: i32 = -1;

/// An index into [`CasePlayback::frames`].
pub type FrameId = usize;

/// The answers of a case, and the runs that fit on its page.
pub struct CasePlayback {
    /// The answer of each run.
    pub answers: Vec<Answer>,
    /// Each distinct frame once. The runs share them.
    pub frames: Vec<Frame>,
    /// By descending relevance. The page opens on the first.
    pub runs: Vec<RunPlayback>,
}

/// One playable run.
pub struct RunPlayback {
    /// The index of the run.
    pub run_index: usize,
    /// Where it halts, or why it does not.
    pub outcome: RunOutcome,
    /// Its steps.
    pub timeline: Timeline,
    /// The owner index, start offset and end offset of each command on the cycle, sorted.
    pub cycle_spans: Vec<(i32, usize, usize)>,
    /// The cells that it visits.
    pub path: RunPath,
    /// For each cell, a bit mask of the headings from which the program halts. `None` if that exceeds the work budget.
    pub halting_headings: Option<Vec<u8>>,
}

/// The steps of one run that a page can play.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Timeline {
    /// The included links that occur once. The first is the run's program.
    pub lead_in: Vec<Checkpoint>,
    /// The included links that repeat.
    pub cycle: Vec<Checkpoint>,
    /// The numbers of links, calls and loops in one period of the cycle.
    #[serde(rename = "turn")]
    pub period_counts: [usize; 3],
    /// Whether every step can be played.
    #[serde(rename = "complete")]
    pub is_complete: bool,
}

/// A link of the run's final chain of calls and iterations, with its position in the run. It is serialized as an
/// array, to save space.
pub struct Checkpoint {
    /// The link's frame.
    pub frame: FrameId,
    /// The number of links omitted immediately before this one.
    pub skipped: usize,
    /// The number of open calls at the first visit.
    pub calls: usize,
    /// The number of open loops at the first visit.
    pub loops: usize,
    /// The iteration number of its loop at the first visit.
    pub iteration: usize,
    /// The steps since the start of the run, or of the cycle if the link is in it.
    pub before: StepCount,
    /// The steps from the next link to the end of the run, of the lead-in, or of the cycle.
    pub after: StepCount,
}

impl Serialize for Checkpoint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.frame, self.skipped, self.calls, self.loops, self.iteration, self.before, self.after)
            .serialize(serializer)
    }
}

/// One level of a run's program, of a call or of a loop iteration.
#[derive(Serialize)]
pub struct Frame {
    /// The index of the procedure, or [`NO_INDEX`] for a run's program.
    #[serde(rename = "o")]
    pub owner_index: i32,
    /// The offset of the loop, if the frame is an iteration.
    #[serde(rename = "l")]
    pub loop_offset: i32,
    /// The index of the start pose.
    #[serde(rename = "p")]
    pub start_pose: usize,
    /// Its steps, in order.
    #[serde(rename = "s")]
    pub steps: Vec<Step>,
}

/// One step. It is serialized as an array, to save space.
pub struct Step {
    /// What it does.
    pub kind: StepKind,
    /// Its command, in the owner's text.
    pub span: Range<usize>,
    /// The index of the pose after it.
    pub end_pose: i32,
    /// Its step count, including the code that it enters.
    pub count: StepCount,
    /// The frame that it enters.
    pub callee_frame: i32,
}

impl Serialize for Step {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.kind as u8, self.span.start, self.span.end, self.end_pose, self.count, self.callee_frame)
            .serialize(serializer)
    }
}

/// What a step does. The discriminants match `Kind` in the script.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum StepKind {
    Move,
    Left,
    Then,
    Else,
    LoopExit,
    Call,
    FirstIteration,
    NextIteration,
}

/// Serializes as a JavaScript number: the count if that is exact, or else its negated logarithm.
#[derive(Clone, Copy, Default)]
pub struct StepCount(pub Steps);

impl Serialize for StepCount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.exact() {
            Some(count) if count < 1 << f64::MANTISSA_DIGITS => serializer.serialize_u64(count),
            _ => serializer.serialize_f64((self.0.log10() * -1e6).round() / 1e6),
        }
    }
}
