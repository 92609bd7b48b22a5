//! Measuring and tracing runs, within a work budget.

use karel_interpreter::{Analysis, Event, Lasso, Outcome};
use karel_language::{Answer, Case, Fragment};
use karel_model::{Cycle, RunOutcome, RunPath};

use super::trace::{BATCH_SIZE, Tracer};

/// The number of events that one explanation may replay: more than any input within the contest's
/// limits needs. It is a count and not a timeout, so that explanations are deterministic.
const EVENT_BUDGET: usize = 120_000_000;

/// The maximum length of [`Cycle::first_links`].
const MAX_LISTED_LINKS: usize = 4;

/// The interpreter's results for one run.
pub struct MeasuredRun {
    pub index: usize,
    pub outcome: Outcome,
    /// `None` if the run halts.
    pub lasso: Option<Lasso>,
    /// The events of the run's own program.
    pub events: Vec<Event>,
}

impl MeasuredRun {
    pub fn to_outcome(&self) -> RunOutcome {
        let Outcome { answer, cost, .. } = self.outcome;
        if let Answer::Halts(pose) = answer {
            return RunOutcome::Halts { pose, steps: cost.steps, call_depth: cost.depth };
        }
        let lasso = self.lasso.as_ref().expect("an infinite run has a lasso");
        RunOutcome::Inf(Cycle {
            steps_before: lasso.steps_before,
            period: lasso.period,
            link_count: lasso.cycle.len(),
            call_count: lasso.cycle.iter().filter(|link| matches!(link.fragment, Fragment::Procedure(_))).count(),
            first_links: lasso.cycle.iter().take(MAX_LISTED_LINKS).map(|link| (link.fragment, link.start)).collect(),
        })
    }
}

/// Calls `visit` on each of `run_indices` while it is the analysis's current run, and pairs the
/// result with the run's path. Stops early when the budget is exhausted, when a run is too large
/// to measure, or when `visit` returns `None`.
pub fn analyze_runs<T>(
    case: &Case,
    run_indices: &[usize],
    mut visit: impl FnMut(&mut Analysis, &MeasuredRun) -> Option<T>,
) -> Vec<(T, RunPath)> {
    let mut analysis = Analysis::new(case);
    let mut budget = EVENT_BUDGET;
    let mut results = Vec::new();
    for batch in run_indices.chunks(BATCH_SIZE) {
        let mut tracer = Tracer::new(&case.board, &mut budget);
        let mut batch_results = Vec::new();
        for &index in batch {
            if tracer.is_exhausted() {
                break;
            }
            let start = case.runs[index].start;
            let Ok(outcome) = analysis.try_measure(index, start) else { break };
            let (lasso, replayed_before) = (analysis.lasso(), analysis.replayed());
            let run = MeasuredRun { index, outcome, lasso, events: analysis.replay_run(index, start) };
            let Some(result) = visit(&mut analysis, &run) else { break };
            batch_results.push(result);
            tracer.consume_budget(analysis.replayed() - replayed_before + outcome.cost.depth as usize);
            tracer.add_run(&mut analysis, &run.events, run.lasso.as_ref());
        }
        let has_stopped = batch_results.len() < batch.len();
        results.extend(batch_results.into_iter().zip(tracer.finish(&mut analysis)));
        if has_stopped {
            break;
        }
    }
    results
}
