//! The known faults by name.

use super::Fault;
use super::kind::{BoardFault, CRASH, Counter, FaultKind, HANG, InfinityFault, MemoFault, Repetition, SyntaxFault};
use crate::measure::{self, count_occurrences};

const fn define_fault(name: &'static str, cause: &'static str, kind: FaultKind) -> Fault {
    Fault { name, cause, kind }
}

/// The approximate step count of a compiled solution within the time limit.
const STEPS_PER_TIME_LIMIT: u64 = 5_000_000_000;

/// The same for one that puts each round of a loop in a set, to look for a cycle.
const STEPS_PER_TIME_LIMIT_WITH_SETS: u64 = 100_000_000;

/// Every known fault.
#[rustfmt::skip]
pub static FAULTS: &[Fault] = {
    use FaultKind::{CounterLimit, Capacity, FalseCycle, UndetectedCycle};
    &[
        define_fault("move-into-wall", "the robot walks into barriers", FaultKind::Board(BoardFault::EntersBarriers)),
        define_fault("move-off-board", "the robot walks off the board", FaultKind::Board(BoardFault::LeavesBoard)),
        define_fault("row-wrap", "the east edge leads on to the next row", FaultKind::Board(BoardFault::WrapsRows)),
        define_fault("edge-not-blocked", "`b` is false at the board's edge", FaultKind::Board(BoardFault::EdgeIsNotBlocked)),
        define_fault("wall-not-blocked", "`b` is false in front of a barrier", FaultKind::Board(BoardFault::BarrierIsNotBlocked)),
        define_fault("turn-right", "`l` turns right", FaultKind::Board(BoardFault::TurnsRight)),
        define_fault("heading-if", "a heading test is never true", FaultKind::Board(BoardFault::HeadingNeverHolds)),
        define_fault("east-west", "the tests for east and west are swapped", FaultKind::Board(BoardFault::EastForWest)),
        define_fault("bounds-swapped", "rows and columns are mixed up in the bounds check", FaultKind::Board(BoardFault::BoundsSwapped)),
        define_fault("side-39", "row and column 40 are out of bounds", FaultKind::Board(BoardFault::LosesFortiethLine)),
        define_fault("start-one-digit", "only one digit of the start's row and column is read", FaultKind::Board(BoardFault::OneDigitStart)),

        define_fault("if-parse", "the parser hangs on `i`", Capacity(|case| count_occurrences(case, "i"), 0, HANG)),
        define_fault("empty-brackets", "the parser crashes on `()`", Capacity(|case| count_occurrences(case, "()"), 0, CRASH)),
        define_fault("then-branch", "the first branch of `i` is dropped", FaultKind::Syntax(SyntaxFault::DropsThen)),
        define_fault("after-branch", "what follows an `i` is dropped", FaultKind::Syntax(SyntaxFault::DropsAfterBranch)),
        define_fault("nested-brackets", "the parser loses count of nested brackets", FaultKind::Syntax(SyntaxFault::StopsAtInnerBracket)),
        define_fault("both-branches", "the condition is tested again for the second branch", FaultKind::Syntax(SyntaxFault::TestsAgainForElse)),
        define_fault("do-while", "a loop's body runs before its first test", FaultKind::Syntax(SyntaxFault::LoopRunsFirst)),
        define_fault("loop-once", "a loop runs at most one round", FaultKind::Syntax(SyntaxFault::LoopRunsOnce)),
        define_fault("forward-call", "a call of a procedure defined later does nothing", FaultKind::Syntax(SyntaxFault::NoForwardCalls)),
        define_fault("names-in-order", "procedures are taken to be named A, B, C in order", FaultKind::Syntax(SyntaxFault::NamesByPosition)),
        define_fault("name-z", "the name Z is out of range", FaultKind::Syntax(SyntaxFault::LosesZ)),
        define_fault("line-99", "the hundredth character of a program is lost", FaultKind::Syntax(SyntaxFault::LosesHundredthCharacter)),
        define_fault("nine-runs", "the tenth run is lost", FaultKind::Syntax(SyntaxFault::LosesTenthRun)),
        define_fault("nesting-20", "the parser has room for 20 levels of brackets", Capacity(measure::find_max_nesting, 20, CRASH)),
        define_fault("nodes-3000", "there is room for 3,000 syntax nodes", Capacity(measure::count_commands, 3000, CRASH)),
        define_fault("loops-512", "there is room for 512 loops", Capacity(measure::count_loops, 512, CRASH)),

        define_fault("until-fixpoint", "loops are not checked for cycles", UndetectedCycle(|cycle| cycle.procedures == 0, HANG)),
        define_fault("until-empty-body", "a loop with an empty body is not checked for cycles", UndetectedCycle(|cycle| cycle.has_empty_body, HANG)),
        define_fault("until-period-2", "a loop is endless only if a round leaves the pose as it was", UndetectedCycle(|cycle| cycle.procedures == 0 && cycle.length > 1, HANG)),
        define_fault("until-start-only", "a loop is endless only if it comes back to its first pose", UndetectedCycle(|cycle| cycle.procedures == 0 && cycle.tail > 0, HANG)),
        define_fault("until-history-4096", "a loop remembers only its last 4,096 poses", UndetectedCycle(|cycle| cycle.procedures == 0 && cycle.length > 4096, HANG)),
        define_fault("self-recursion", "recursion is not checked for cycles, so the stack overflows", UndetectedCycle(|cycle| cycle.procedures > 0, CRASH)),
        define_fault("mutual-recursion", "only a procedure that calls itself is checked for cycles", UndetectedCycle(|cycle| cycle.procedures > 1, CRASH)),
        define_fault("inf-inside-if", "`inf` is lost inside a branch", FaultKind::LostInfinity(InfinityFault::InBranch)),
        define_fault("cycle-ends-loop", "a loop that repeats a pose is left, not reported", FaultKind::LostInfinity(InfinityFault::LeavesLoop)),
        define_fault("stale-after-inf", "an endless run leaves unfinished memo entries for later runs", FaultKind::LostInfinity(InfinityFault::InLaterRuns)),
        define_fault("stale-loop-after-inf", "a loop whose body never returns is memoized as if it had ended", FaultKind::LostInfinity(InfinityFault::InLaterLoops)),
        define_fault("inf-not-reset", "the `inf` flag is not cleared between runs", FaultKind::LostInfinity(InfinityFault::FlagNotReset)),
        define_fault("repeat-call", "a repeated call is taken for a cycle, though the first has returned", FalseCycle(Repetition::Call)),
        define_fault("repeat-loop", "a loop's visited poses are kept after it ends", FalseCycle(Repetition::LoopRound)),
        define_fault("reentered-loop", "a loop takes the poses of an inner, recursive entry of itself for its own", FalseCycle(Repetition::InnerRound)),
        define_fault("repeat-pose", "coming back to a pose is taken for a cycle", FalseCycle(Repetition::Pose)),
        define_fault("any-recursion", "any recursion is taken for a cycle, whatever the pose", FalseCycle(Repetition::OpenProcedure)),

        define_fault("main-memoised", "one run's memo answers the next run's program", FaultKind::Memo(MemoFault::KeepsMain)),
        define_fault("run-loops-shared", "loops of different runs share their memo entries", FaultKind::Memo(MemoFault::SharesRunLoops)),
        define_fault("call-key-heading", "the memo key of a call leaves out the heading", FaultKind::Memo(MemoFault::CallKeyWithoutHeading)),
        define_fault("loop-key-heading", "a loop remembers cells, not poses", FaultKind::Memo(MemoFault::LoopKeyWithoutHeading)),
        define_fault("key-digits", "memo keys join row and column as text, and collide at two digits", FaultKind::Memo(MemoFault::KeyJoinsDigits)),
        define_fault("key-stride", "the memo index multiplies the row by the number of rows", FaultKind::Memo(MemoFault::KeyStridesByRows)),
        define_fault("key-hash", "memo keys are hashed, and collisions are not checked", FaultKind::Memo(MemoFault::Hashed(131_071))),
        define_fault("result-8-bits", "memoized poses are kept in 8 bits", FaultKind::Memo(MemoFault::ResultBits(8))),
        define_fault("result-12-bits", "memoized poses are kept in 12 bits", FaultKind::Memo(MemoFault::ResultBits(12))),
        define_fault("no-memo", "nothing is memoized, so time is exponential", CounterLimit(Counter::Steps, STEPS_PER_TIME_LIMIT, Some(HANG))),
        define_fault("no-loop-memo", "calls are memoized, but loops are run again each time", CounterLimit(Counter::StepsWithoutLoopMemo, STEPS_PER_TIME_LIMIT_WITH_SETS, Some(HANG))),
        define_fault("entries-163840", "the memo has room for 163,840 calls", CounterLimit(Counter::CallEntries, 163_840, Some(CRASH))),
        define_fault("loop-entries-1e6", "the memo has room for a million rounds of loops", CounterLimit(Counter::LoopEntries, 1_000_000, Some(CRASH))),

        define_fault("steps-1e3", "more than 1,000 steps is taken for `inf`", CounterLimit(Counter::Steps, 1000, None)),
        define_fault("steps-1e6", "more than a million steps is taken for `inf`", CounterLimit(Counter::Steps, 1_000_000, None)),
        define_fault("steps-1e9", "more than a billion steps is taken for `inf`", CounterLimit(Counter::Steps, 1_000_000_000, None)),
        define_fault("steps-1e18", "more than 10^18 steps is taken for `inf`", CounterLimit(Counter::Steps, 1_000_000_000_000_000_000, None)),
        define_fault("work-1e7", "more than ten million memoized steps is taken for `inf`", CounterLimit(Counter::Work, 10_000_000, None)),
        define_fault("rounds-100", "more than 100 rounds of a loop is taken for `inf`", CounterLimit(Counter::Rounds, 100, None)),
        define_fault("rounds-6000", "more than 6,000 rounds of a loop is taken for `inf`", CounterLimit(Counter::Rounds, 6000, None)),
        define_fault("depth-1000", "the stack overflows 1,000 calls deep", CounterLimit(Counter::Depth, 1000, Some(CRASH))),
        define_fault("depth-6400", "more than 6,400 open calls is taken for `inf`", CounterLimit(Counter::Depth, 6400, None)),
        define_fault("depth-150000", "more than 150,000 open calls is taken for `inf`", CounterLimit(Counter::Depth, 150_000, None)),
        define_fault("blocks-1e6", "the stack has room for a million open calls, branches and loops", CounterLimit(Counter::Blocks, 1_000_000, Some(CRASH))),
        define_fault("frames-1e7", "the stack has a frame for each command, and room for ten million", CounterLimit(Counter::Commands, 10_000_000, Some(CRASH))),
    ]
};
