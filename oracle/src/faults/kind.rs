//! The faults that the faulty engine can inject. The catalog names and describes each.

use karel_language::{Answer, Case};

use karel_model::{ExitKind, Signal};

use super::program::Graph;

pub const HANG: ExitKind = ExitKind::CpuTimeout;
pub const CRASH: ExitKind = ExitKind::Signal(Signal::SEGMENTATION_FAULT);

#[derive(Clone, Copy)]
pub enum FaultKind {
    Board(BoardFault),
    Syntax(SyntaxFault),
    /// Exits abnormally when a count of the case exceeds a fixed capacity.
    Capacity(fn(&Case) -> usize, usize, ExitKind),
    /// Exits abnormally on a cycle that satisfies the predicate, as it does not detect it.
    UndetectedCycle(fn(&Cycle) -> bool, ExitKind),
    /// Detects an infinite run, but does not propagate the result correctly.
    LostInfinity(InfinityFault),
    /// Misclassifies a terminating repetition as a cycle.
    FalseCycle(Repetition),
    Memo(MemoFault),
    /// Stops when a counter exceeds the limit: with the abnormal exit if there is one, and otherwise with `inf`.
    CounterLimit(Counter, u64, Option<ExitKind>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum BoardFault {
    EntersBarriers,
    LeavesBoard,
    WrapsRows,
    EdgeIsNotBlocked,
    BarrierIsNotBlocked,
    TurnsRight,
    HeadingNeverHolds,
    EastForWest,
    BoundsSwapped,
    LosesFortiethLine,
    OneDigitStart,
}

#[derive(Clone, Copy, PartialEq)]
pub enum SyntaxFault {
    DropsThen,
    DropsAfterBranch,
    StopsAtInnerBracket,
    TestsAgainForElse,
    LoopRunsFirst,
    LoopRunsOnce,
    NoForwardCalls,
    NamesByPosition,
    LosesZ,
    LosesHundredthCharacter,
    LosesTenthRun,
}

#[derive(Clone, Copy, PartialEq)]
pub enum InfinityFault {
    InBranch,
    LeavesLoop,
    /// Open entries of an infinite run later read as "ends where it starts".
    InLaterRuns,
    /// The same, for loops that were waiting for their bodies.
    InLaterLoops,
    /// The flag that a run was infinite is never cleared.
    FlagNotReset,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Repetition {
    Call,
    LoopRound,
    InnerRound,
    Pose,
    OpenProcedure,
}

#[derive(Clone, Copy, PartialEq)]
pub enum MemoFault {
    KeepsMain,
    SharesRunLoops,
    CallKeyWithoutHeading,
    LoopKeyWithoutHeading,
    KeyJoinsDigits,
    KeyStridesByRows,
    /// Keys are taken modulo this, with no check for collisions.
    Hashed(usize),
    /// Results keep only this many bits.
    ResultBits(u32),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Counter {
    /// Steps, counting again whatever the memo saves.
    Steps,
    /// Steps, counting again what the memo saves on loops only.
    StepsWithoutLoopMemo,
    /// Steps actually taken.
    Work,
    Depth,
    /// Open calls, and the brackets around each.
    Blocks,
    /// Open calls, and the commands before each in its body.
    Commands,
    Rounds,
    CallEntries,
    LoopEntries,
}

/// What repeats in an infinite run.
pub struct Cycle {
    /// Distinct procedures called in one turn.
    pub procedures: usize,
    /// Calls and rounds in one turn.
    pub length: usize,
    /// Rounds of the same loop before the cycle.
    pub tail: usize,
    pub has_empty_body: bool,
}

impl FaultKind {
    /// False only if the engine is certain to be correct on `case`, so that it need not run.
    pub fn can_affect_answers(self, case: &Case, expected: &[Answer]) -> bool {
        match self {
            Self::Capacity(count, capacity, _) => count(case) > capacity,
            Self::UndetectedCycle(..) | Self::LostInfinity(_) => expected.contains(&Answer::Inf),
            Self::Syntax(_) => Graph::is_changed_by(case, self),
            _ => true,
        }
    }

    /// Whether it may end an execution abnormally.
    pub fn can_exit(self) -> bool {
        matches!(self, Self::Capacity(..) | Self::UndetectedCycle(..) | Self::CounterLimit(.., Some(_)))
    }
}
