//! The mutation stage: keep the cases that make a solution do something new or something more, and mutate those.

mod corpus;
mod cost_model;
mod interpreter_trace;
mod source;
mod target;
mod uncovered;

use std::path::Path;
use std::time::Duration;

use cost_model::CostModel;
use karel_language::Case;
use karel_model::{Guide, MutationStageResult, Shard};
use karel_runner::{Deadline, Instrumentation, Runtime, Timeouts};
use source::MutationSource;
use target::TracedTarget;

use super::{StageContext, supports_sanitizers};
use crate::atomic_fs::{self, compute_digest};
use crate::error::Error;
use crate::scheduler::CaseRange;

/// The stage gets at least one part in this many of a default search, however long generation took.
const MIN_TIME_DIVISOR: u32 = 3;

/// Of `--time`, the sanitizers get one part in this many.
const SANITIZER_TIME_DIVISOR: u32 = 6;

/// A default search executes this many cases however slow the machine is.
const MIN_CASE_COUNT: u64 = 200;

/// Returns the corpus.
pub fn run_stage(context: &mut StageContext) -> Result<Vec<Case>, Error> {
    let (options, solution) = (context.campaign.options, context.target.solution);
    let language = solution.source().map(|source| source.language());
    let mut cost_model = CostModel::new(language.map(|language| language.runtime));
    if options.time.is_some() {
        cost_model.budget = u64::MAX;
    }
    let target = TracedTarget::new(context.target, cost_model)?;
    let sites = if target.has_coverage() { solution.sites() } else { &[] };
    let supports_coverage = language.is_some_and(|it| it.instrumentations.contains(&Instrumentation::Coverage));
    context.result.lacks_coverage = supports_coverage && !target.has_coverage();

    // Each shard mutates in its own way, and none generates the schedule's cases again.
    let seed = options.seed.wrapping_add(context.campaign.summary.shard.number << 32);
    let initial_cases = options.corpus.as_deref().map(load_corpus).transpose()?.unwrap_or_default();
    let source = MutationSource::new(seed, initial_cases, options, sites, cost_model);
    let deadline = Deadline::after(compute_timeout(context), context.campaign.monitor);
    let min_count = if options.time.is_none() { MIN_CASE_COUNT } else { 0 };
    let range = CaseRange { label: "mutated cases", shard: Shard::WHOLE, end: None, deadline, min_count };
    let progress = context.campaign.scan_cases(&target, &source, range)?;

    let corpus = source.into_corpus();
    let cases: Vec<Case> = corpus.list_entries().iter().map(|entry| entry.case.clone()).collect();
    let guide = match solution.source().filter(|_| target.has_coverage()) {
        Some(source) => {
            Guide::Coverage(uncovered::find_uncovered_code(source.main_file(), sites, &corpus.is_site_reached))
        }
        None => Guide::Features,
    };
    let executed_count = progress.statistics.case_count - progress.skipped_count;
    context.result.mutation_stage = (executed_count > 0).then(|| MutationStageResult {
        guide,
        cases: executed_count,
        corpus_size: cases.len() as u64,
        last_gain: corpus.last_gain.min(executed_count),
        is_timed_out: !progress.is_finished && !context.campaign.is_over(),
    });
    options.corpus.as_deref().map(|directory| save_corpus(directory, &cases)).transpose()?;
    Ok(cases)
}

/// The time from now after which the clock ends the stage, if its budget has not.
fn compute_timeout(context: &StageContext) -> Duration {
    let (solution, deadline) = (context.target.solution, context.campaign.deadline);
    match context.campaign.options.time {
        Some(time) if supports_sanitizers(solution) => {
            deadline.remaining().saturating_sub(time / SANITIZER_TIME_DIVISOR)
        }
        Some(_) => deadline.remaining(),
        None => {
            let is_native = solution.source().is_none_or(|source| source.language().runtime == Runtime::Native);
            let total =
                context.scale_timeout(if is_native { Timeouts::NATIVE_SEARCH } else { Timeouts::MANAGED_SEARCH });
            deadline.with_timeout(total).remaining().max(total / MIN_TIME_DIVISOR)
        }
    }
}

/// Every valid input in `directory`. Other files are ignored.
fn load_corpus(directory: &Path) -> Result<Vec<Case>, Error> {
    let paths = if directory.exists() { atomic_fs::list_entries(directory)? } else { Vec::new() };
    let read_case = |path: &Path| karel_language::read(&atomic_fs::read_input(path).ok()?).ok().filter(Case::is_valid);
    Ok(paths.iter().filter_map(|path| read_case(path)).collect())
}

/// Each case is named for its contents, so shards can share `directory` and nothing is replaced.
fn save_corpus(directory: &Path, cases: &[Case]) -> Result<(), Error> {
    let to_file = |text: String| (format!("{}.in", compute_digest(text.as_bytes())), text.into_bytes());
    atomic_fs::add_files(directory, cases.iter().map(Case::to_string).map(to_file))
}
