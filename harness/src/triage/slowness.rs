//! Why a solution runs out of time or memory, from how it fares on inputs that separate the kinds of work.

use karel_generator::{Ending, Family, SeededChoices, Variant};
use karel_language::{Case, Program, Run, Steps};
use karel_model::{Cause, Measure};
use karel_oracle::{MeasureExt, create_test, has_little_work};
use karel_runner::{Executor, LaunchMode, Timeouts};

/// A control input with more distinct calls than a tower has, and few steps.
const CONTROL_DEPTH: usize = 200;

/// A tower of this size has about 10^12 steps.
const TOWER_SIZE: usize = 40;

/// A memo is missing only if it would have saved this factor of the work.
const MIN_LOG_SAVING: f64 = 1.0;

/// `input` is one on which the solution of `executor` exceeds a limit.
pub fn explain_slowness(executor: &mut Executor, input: &Case) -> Option<Cause> {
    let timeout = Timeouts::EXPENSIVE_EXECUTION.max(executor.solution.timeouts().suspicion_timeout());
    let mut is_slow = |case: &Case| {
        Some(executor.execute_within(&create_test(case), LaunchMode::ForkServer, timeout).ok()?.is_cut_off)
    };
    let generate = |family: Family, size| {
        family.generate(&mut SeededChoices::new(0, 0), Variant { size: Some(size), ending: Some(Ending::Halts) })
    };

    if is_slow(&generate(Family::Depth, CONTROL_DEPTH))? {
        return None;
    }
    let run = Run { start: input.runs[0].start, program: Program::new("l").expect("it is a program") };
    if !input.procedures.is_empty() && is_slow(&Case { runs: vec![run], ..input.clone() })? {
        return Some(Cause::SlowPreprocessing);
    }
    let has_saving = |work: Steps, distinct: Steps| work.log10() - (distinct + 1.into()).log10() > MIN_LOG_SAVING;
    let (steps, distinct_calls) = (Measure::Steps.evaluate(input), Measure::Pairs.evaluate(input));
    if has_little_work(input) {
        return None;
    } else if is_slow(&generate(Family::Tower, TOWER_SIZE))? {
        return has_saving(steps, distinct_calls).then_some(Cause::MissingCallMemo { steps, distinct_calls });
    }
    let (rounds, distinct_rounds) = (Measure::Reentry.evaluate(input), Measure::LoopPairs.evaluate(input));
    has_saving(rounds, distinct_rounds).then_some(Cause::MissingLoopMemo { rounds, distinct_rounds })
}
