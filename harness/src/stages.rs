//! The stages of `stress`, in order: [`replay`], [`generate`], [`mutate`] and [`sanitize`].

pub mod generate;
mod mutate;
mod replay;
pub mod sanitize;

use std::time::Duration;

use karel_model::{Completion, SolutionResult, Stage, Verdict};
use karel_runner::{Instrumentation, Solution};

use crate::campaign::Campaign;
use crate::error::Error;
use crate::options::SearchOptions;
use crate::sources::Source;
use crate::targets::SolutionTarget;

/// The timeouts of stages are for this many jobs. With fewer they are longer.
const REFERENCE_JOB_COUNT: u32 = 2;

/// Which stages follow generation.
#[derive(Clone, Copy)]
pub struct StagePlan {
    pub mutates: bool,
    pub sanitizes: bool,
}

impl StagePlan {
    /// `--cases` asks for those cases alone. A choice of a few families rules mutation out, as it leaves them.
    pub fn new(options: &SearchOptions) -> Self {
        let mutates = options.cases.is_none() && options.families.is_majority();
        let has_spare_time = mutates || (options.cases.is_none() && options.time.is_none());
        Self { mutates, sanitizes: has_spare_time && !options.ignored.contains(&Verdict::UndefinedBehaviour) }
    }

    /// The builds that those stages need.
    pub fn list_builds(self) -> impl Iterator<Item = Instrumentation> {
        let builds = [(self.mutates, Instrumentation::Coverage), (self.sanitizes, Instrumentation::Sanitizers)];
        builds.into_iter().filter_map(|(is_needed, instrumentation)| is_needed.then_some(instrumentation))
    }
}

/// What every stage works on.
pub struct StageContext<'a, 'campaign, 'target> {
    pub campaign: &'a mut Campaign<'campaign>,
    pub target: &'target SolutionTarget<'target>,
    pub result: &'a mut SolutionResult,
    /// The part of each default timeout that this search gets. It is less than 1 in a batch.
    pub time_share: f64,
}

impl StageContext<'_, '_, '_> {
    /// Scales a stage's `default_timeout` to this search's part of the machine.
    fn scale_timeout(&self, default_timeout: Duration) -> Duration {
        let job_count = (self.target.solution.host.job_count().get() as u32).min(REFERENCE_JOB_COUNT);
        (default_timeout * REFERENCE_JOB_COUNT / job_count).mul_f64(self.time_share)
    }

    fn has_time(&self) -> bool {
        !self.campaign.is_over() && !self.campaign.deadline.is_expired()
    }

    /// Records that `stage` did not run. If it `was_planned`, the search is not complete.
    fn record_skipped_stage(&mut self, stage: Stage, was_planned: bool) {
        if self.campaign.is_over() {
            return;
        }
        self.result.skipped_stages.push(stage);
        if was_planned {
            (self.campaign.summary.completion, self.campaign.summary.full_pass) = (Completion::TimedOut, false);
        }
    }
}

pub fn run_stages(context: &mut StageContext, schedule: &dyn Source) -> Result<(), Error> {
    let options = context.campaign.options;
    let plan = StagePlan::new(options);
    // Shards share a directory, and each has its own cases to answer for.
    if options.shard.is_none() && options.replays_findings {
        replay::replay_findings(context)?;
    }
    generate::run_stage(context, schedule)?;

    let corpus = if plan.mutates && context.has_time() { mutate::run_stage(context)? } else { Vec::new() };
    if context.result.mutation_stage.is_none() {
        context.record_skipped_stage(Stage::Mutation, plan.mutates);
    }
    if supports_sanitizers(context.target.solution) {
        if plan.sanitizes && context.has_time() {
            sanitize::run_stage(context, corpus)?;
        }
        if context.result.sanitized_cases.is_none() && !context.result.lacks_sanitizers {
            context.record_skipped_stage(Stage::Sanitizers, plan.sanitizes);
        }
    }
    Ok(())
}

fn supports_sanitizers(solution: &Solution) -> bool {
    solution.source().is_some_and(|source| source.language().instrumentations.contains(&Instrumentation::Sanitizers))
}
