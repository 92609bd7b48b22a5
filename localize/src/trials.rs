//! Trying the mutants that the failing input reaches, those of the likeliest lines first.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use karel_mutation::{Mutant, Operator, Outcome, SchemaBuild, SchemaExecutor, map_with_state};

use crate::collect::Context;
use crate::observations::{Confirmation, Line, Observations, Screening, Trial};
use crate::spectrum::{Class, Sample, SampledInput, list_contrasts};

/// The failing and the passing inputs that screen a mutant, for native code and for the rest.
const SCREENING_SIZES: [[usize; 2]; 2] = [[16, 32], [6, 10]];

/// Screening ends once a mutant has broken this many passing inputs.
const MAX_BROKEN: u64 = 3;

/// Whether `operator` switches code off. That can hide a fault on another line, so it ends no search.
pub fn is_disabling(operator: Operator) -> bool {
    matches!(operator, Operator::ForceCondition | Operator::DeleteStatement | Operator::DeleteCase)
}

/// Whether `trial` is a confirmed edit that ends localization.
pub fn is_final(trial: &Trial) -> bool {
    !is_disabling(trial.operator) && trial.screening.is_some_and(|screening| screening.confirmation.is_confirmed())
}

struct Tester<'a> {
    build: &'a SchemaBuild<'a>,
    sample: &'a Sample,
    executor: SchemaExecutor<'a>,
}

/// Returns the trials that were completed before one was final, or before the deadline.
pub fn run_trials(context: &Context, build: &SchemaBuild, sample: &Sample, observations: &Observations) -> Vec<Trial> {
    let job_count = context.program.solution.host.job_count();
    let create_tester = || {
        Some(Tester { build, sample, executor: SchemaExecutor::new(build, context.deadline, context.monitor).ok()? })
    };
    let is_done = AtomicBool::new(false);
    let mut trials =
        map_with_state(&order_mutants(build, sample, observations), job_count, create_tester, |tester, &index| {
            let trial = (!is_done.load(Relaxed)).then(|| tester.try_mutant(index))??;
            is_done.fetch_or(is_final(&trial), Relaxed);
            Some((index, trial))
        });

    // Confirming is expensive, so each line that is left has only its first clean edit confirmed.
    let mut lines = BTreeSet::new();
    let is_pending =
        |trial: &Trial| trial.screening.is_some_and(|it| it.is_clean() && it.confirmation == Confirmation::Untried);
    let pending: Vec<usize> = (0..trials.len())
        .filter(|&it| !is_done.load(Relaxed) && is_pending(&trials[it].1) && lines.insert(trials[it].1.line))
        .collect();
    let confirm = |tester: &mut Tester, &position: &usize| Some((position, tester.confirm_mutant(trials[position].0)?));
    for (position, confirmation) in map_with_state(&pending, job_count, create_tester, confirm) {
        trials[position].1.screening.iter_mut().for_each(|screening| screening.confirmation = confirmation);
    }
    trials.into_iter().map(|(_, trial)| trial).collect()
}

/// The indices of the mutants that the failing input reaches, in the order in which to try them.
fn order_mutants(build: &SchemaBuild, sample: &Sample, observations: &Observations) -> Vec<usize> {
    let mut scores = vec![0.0_f64; build.schema.sites.len()];
    list_contrasts(observations)
        .iter()
        .for_each(|contrast| scores[contrast.site] = scores[contrast.site].max(contrast.score));
    let get_priority = |&index: &usize| {
        // Forcing a condition is the likeliest to show something, and another variable the least.
        let bias = match build.mutants[index].operator {
            Operator::ForceCondition => 1.0,
            Operator::SimilarVariable => -0.5,
            _ => 0.0,
        };
        scores[build.site_numbers[index]] + bias
    };
    let mut indices: Vec<usize> =
        (0..build.mutants.len()).filter(|&it| sample.inputs[0].reach.has_visited(build.site_numbers[it])).collect();
    indices.sort_by(|first, second| get_priority(second).total_cmp(&get_priority(first)));
    indices
}

/// Each method returns `None` at the deadline.
impl Tester<'_> {
    fn try_mutant(&mut self, index: usize) -> Option<Trial> {
        let mutant = &self.build.mutants[index];
        let mut screening =
            if self.passes_input(index, &self.sample.inputs[0])? { Some(self.screen_mutant(index)?) } else { None };
        if let Some(screening) = screening.as_mut().filter(|it| it.is_clean() && !is_disabling(mutant.operator)) {
            screening.confirmation = self.confirm_mutant(index).unwrap_or(Confirmation::Untried);
        }
        let (line, edited) = if screening.is_some() {
            self.describe_edit(mutant)
        } else {
            (Line { file: mutant.file, number: mutant.line }, String::new())
        };
        Some(Trial { line, operator: mutant.operator, before: mutant.before.clone(), edited, screening })
    }

    /// The line that `mutant` edits and its new text. A statement is inserted on the blank line above, if there is one.
    fn describe_edit(&self, mutant: &Mutant) -> (Line, String) {
        let (tree, line) = (&self.build.program.trees[mutant.file], Line { file: mutant.file, number: mutant.line });
        if !mutant.operator.is_insertion() {
            return (line, mutant.format_edited_line(tree));
        }
        let is_below_blank = mutant.line > 1 && tree.get_line_text(mutant.line - 1).trim().is_empty();
        (Line { number: mutant.line - u32::from(is_below_blank), ..line }, mutant.after.trim().to_owned())
    }

    /// A mutant that `input` does not reach does what the original does.
    fn passes_input(&mut self, index: usize, input: &SampledInput) -> Option<bool> {
        if !input.reach.has_visited(self.build.site_numbers[index]) {
            return Some(input.class == Class::Passing);
        }
        Some(self.executor.execute_mutant(index, &input.test, input.fuel).ok()? == Outcome::Passed)
    }

    fn screen_mutant(&mut self, index: usize) -> Option<Screening> {
        let [failing_size, passing_size] = SCREENING_SIZES[usize::from(!self.build.program.is_native())];
        let sample = self.sample;
        let spread = |class, size: usize| {
            let inputs: Vec<_> = sample.inputs[1..].iter().filter(|input| input.class == class).collect();
            let step = inputs.len().div_ceil(size).max(1);
            inputs.into_iter().step_by(step)
        };
        let mut screening = Screening { fixed: [1, 1], broken: [0, 0], confirmation: Confirmation::Untried };
        for input in spread(Class::Passing, passing_size) {
            screening.broken[0] += u64::from(!self.passes_input(index, input)?);
            screening.broken[1] += 1;
            if screening.broken[0] == MAX_BROKEN {
                break;
            }
        }
        for input in
            spread(Class::Failing, if screening.broken[0] == MAX_BROKEN { failing_size / 3 } else { failing_size })
        {
            screening.fixed[0] += u64::from(self.passes_input(index, input)?);
            screening.fixed[1] += 1;
        }
        Some(screening)
    }

    fn confirm_mutant(&mut self, index: usize) -> Option<Confirmation> {
        let sample = self.sample;
        // The largest inputs are the likeliest to refute it.
        let mut inputs: Vec<&SampledInput> = sample.inputs.iter().collect();
        inputs.sort_by_key(|input| std::cmp::Reverse(input.test.input.len()));
        for input in inputs {
            if !self.passes_input(index, input)? {
                return Some(Confirmation::Refuted);
            }
        }
        let passing = sample.count_passing();
        Some(Confirmation::Confirmed { failing: sample.inputs.len() as u64 - passing, passing })
    }
}
