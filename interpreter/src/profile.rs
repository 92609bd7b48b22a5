//! How far a whole case drives each quantity of an execution.

use karel_language::{Answer, Case, Fragment, Steps};

use crate::analysis::Analysis;
use crate::budget::TooLarge;
use crate::solve::solve;

/// A case's answers, and the most that any of its runs reaches.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    /// The answer of every run.
    pub answers: Vec<Answer>,
    /// Steps of a halting run.
    pub steps: Steps,
    /// Calls open at once in a halting run.
    pub depth: u32,
    /// Calls, and branches and loops around them, open at once in a halting run.
    pub open_blocks: u32,
    /// Rounds of one loop in a halting run.
    pub longest_loop: u32,
    /// Steps of an endless run before it starts to repeat.
    pub steps_before_cycle: Steps,
    /// Calls open at once in an endless run, before its cycle has turned once.
    pub endless_depth: u32,
    /// Calls and rounds that an endless run opens before it starts to repeat.
    pub tail: usize,
    /// Calls and rounds in one turn of an endless run's cycle.
    pub cycle: usize,
    /// Distinct (procedure, pose) pairs, over all runs.
    pub call_pairs: usize,
    /// Distinct (loop, pose) pairs, over all runs.
    pub loop_pairs: usize,
    /// Rounds of loops run by an interpreter that memoizes calls but not loops, saturating.
    pub unshared_rounds: u64,
    /// Set if measuring stopped early. The answers are whole, and the case reaches at least the rest.
    pub stopped: Option<TooLarge>,
}

/// Measures every run from its own start.
pub fn profile(case: &Case) -> Profile {
    let mut profile = measure_runs(case);
    if profile.stopped.is_some() {
        profile.answers = solve(case);
    }
    profile
}

fn measure_runs(case: &Case) -> Profile {
    let mut analysis = Analysis::new(case);
    let mut profile = Profile::default();
    for (index, run) in case.runs.iter().enumerate() {
        let outcome = match analysis.try_measure(index, run.start) {
            Ok(outcome) => outcome,
            Err(too_large) => {
                // Whether the run halts is not known, but it took these steps without repeating itself.
                profile.steps_before_cycle = profile.steps_before_cycle.max(analysis.ledger.cost.steps);
                profile.stopped = Some(too_large);
                break;
            }
        };
        profile.answers.push(outcome.answer);
        profile.unshared_rounds = profile.unshared_rounds.saturating_add(outcome.cost.own_rounds);
        if let Some(lasso) = analysis.lasso() {
            profile.steps_before_cycle = profile.steps_before_cycle.max(lasso.steps_before);
            profile.endless_depth = profile.endless_depth.max(lasso.depth);
            profile.tail = profile.tail.max(lasso.tail.len());
            profile.cycle = profile.cycle.max(lasso.cycle.len());
        } else {
            profile.steps = profile.steps.max(outcome.cost.steps);
            profile.depth = profile.depth.max(outcome.cost.depth);
            profile.open_blocks = profile.open_blocks.max(outcome.cost.open_blocks);
            profile.longest_loop = profile.longest_loop.max(outcome.cost.longest_loop);
        }
    }
    for entry in &analysis.ledger.entries {
        match entry.name.fragment() {
            Fragment::Procedure(_) => {
                profile.call_pairs += 1;
                profile.unshared_rounds = profile.unshared_rounds.saturating_add(entry.cost.own_rounds);
            }
            Fragment::Loop(_) => profile.loop_pairs += 1,
        }
    }
    profile
}
