//! Evaluation of a [`Measure`] on a case.

use std::cell::LazyCell;

use karel_interpreter::{Profile, profile, situations};
use karel_language::{Case, Program, Steps};
use karel_model::Measure;

/// The operations on a [`Measure`] that need the interpreter.
pub trait MeasureExt {
    /// The value for `case`, which is interpreted only if the measure is not static.
    fn evaluate(self, case: &Case) -> Steps;

    /// The value for `case`, given its `profile`. Depth counts only halting runs, where every return affects the answer.
    fn evaluate_with_profile(self, case: &Case, profile: &Profile) -> Steps;

    /// The value that a bound limits and a grade reports: as [`Self::evaluate_with_profile`], but depth includes infinite runs.
    fn evaluate_for_bound(self, case: &Case, profile: &Profile) -> Steps;
}

impl MeasureExt for Measure {
    fn evaluate(self, case: &Case) -> Steps {
        let profile = LazyCell::new(|| profile(case));
        evaluate_lazily(self, case, || &profile)
    }

    fn evaluate_with_profile(self, case: &Case, profile: &Profile) -> Steps {
        evaluate_lazily(self, case, || profile)
    }

    fn evaluate_for_bound(self, case: &Case, profile: &Profile) -> Steps {
        match self {
            Self::Depth => u64::from(get_stack_depth(profile)).into(),
            _ => self.evaluate_with_profile(case, profile),
        }
    }
}

fn evaluate_lazily<'a>(measure: Measure, case: &Case, get_profile: impl FnOnce() -> &'a Profile) -> Steps {
    let count = match measure {
        Measure::Steps => return get_max_steps(get_profile()),
        Measure::Reentry => return get_profile().unshared_rounds.into(),
        Measure::Depth => get_profile().depth as usize,
        Measure::Rounds => get_profile().longest_loop as usize,
        Measure::Pairs => get_profile().call_pairs,
        Measure::LoopPairs => get_profile().loop_pairs,
        Measure::Blocks => get_profile().open_blocks as usize,
        Measure::Cycle => get_profile().cycle,
        Measure::Tail => get_profile().tail,
        Measure::Rows => case.board.rows(),
        Measure::Columns => case.board.columns(),
        Measure::Procedures => case.procedures.len(),
        Measure::Runs => case.runs.len(),
        Measure::Length => find_max_over_programs(case, |program| program.text().len()),
        Measure::Nesting => find_max_nesting(case),
        Measure::Commands => count_commands(case),
        Measure::Loops => count_loops(case),
        Measure::Branches => count_occurrences(case, "i"),
        Measure::Intricacy => situations(case).iter().map(|situation| situation.rarity()).sum(),
    };
    (count as u64).into()
}

/// The maximum call depth of a memoized solution, including infinite runs up to their first repetition.
pub fn get_stack_depth(profile: &Profile) -> u32 {
    profile.depth.max(profile.endless_depth)
}

/// The step count of the longest run. An infinite run counts up to its first repetition.
fn get_max_steps(profile: &Profile) -> Steps {
    profile.steps.max(profile.steps_before_cycle)
}

fn find_max_over_programs(case: &Case, evaluate: impl Fn(&Program) -> usize) -> usize {
    case.programs().map(|(_, program)| evaluate(program)).max().unwrap_or(0)
}

pub(crate) fn count_occurrences(case: &Case, pattern: &str) -> usize {
    case.programs().map(|(_, program)| program.text().matches(pattern).count()).sum()
}

pub(crate) fn find_max_nesting(case: &Case) -> usize {
    find_max_over_programs(case, |program| program.block().nesting())
}

pub(crate) fn count_commands(case: &Case) -> usize {
    case.programs().map(|(_, program)| program.nodes().count()).sum()
}

pub(crate) fn count_loops(case: &Case) -> usize {
    count_occurrences(case, "u")
}

/// The step count of the longest run of `case`. An infinite run counts up to its first repetition.
pub fn count_max_steps(case: &Case) -> Steps {
    Measure::Steps.evaluate(case)
}
