//! The sanitizer stage: the corpus and the extreme cases, on the build that reports undefined behaviour.

use karel_generator::{Ending, Family, FamilyKind, Variant};
use karel_language::Case;
use karel_model::{Finding, Recipe, Shard, judge_execution};
use karel_oracle::{RecipeExt, create_minimal_case, create_test};
use karel_runner::{Control, Deadline, ExecutionResult, Executor, Instrumentation, LaunchMode, Monitor, Timeouts};

use super::StageContext;
use crate::error::Error;
use crate::options::SearchOptions;
use crate::scheduler::CaseRange;
use crate::sources::{GeneratedInput, Source};
use crate::targets::{Candidate, CheckResult, Outcome, SolutionTarget, Target, Trial};

/// The cases of each random family.
const RANDOM_CASE_COUNT: u64 = 10;

/// A default search executes this many cases however slow the machine is.
const MIN_CASE_COUNT: u64 = 50;

pub fn run_stage(context: &mut StageContext, corpus: Vec<Case>) -> Result<(), Error> {
    if !is_available(context.target)? {
        context.result.lacks_sanitizers = true;
        return Ok(());
    }
    let (options, monitor) = (context.campaign.options, context.campaign.monitor);
    let (timeout, min_count) = match options.time {
        Some(_) => (context.campaign.deadline.remaining(), 0),
        None => (context.scale_timeout(Timeouts::SANITIZER_STAGE), MIN_CASE_COUNT),
    };
    let source = list_inputs(options, corpus);
    let (deadline, end) = (Deadline::after(timeout, monitor), Some(source.pass_length()));
    let range = CaseRange { label: "cases under the sanitizers", shard: Shard::WHOLE, end, deadline, min_count };
    let progress = context.campaign.scan_cases(&SanitizedTarget { plain: context.target, deadline }, &source, range)?;
    context.result.sanitized_cases =
        Some(progress.statistics.case_count - progress.skipped_count).filter(|&count| count > 0);
    Ok(())
}

/// Builds the solution with the sanitizers, and returns whether that build runs at all.
pub fn is_available(target: &SolutionTarget) -> Result<bool, Error> {
    let supervisor = |_| Control::cancel_if(target.monitor.is_interrupted());
    if !target.solution.prepare_build(Instrumentation::Sanitizers, &supervisor)? {
        return Ok(false);
    }
    let test = create_test(&create_minimal_case());
    let mut executor = Executor::new(target.solution, Instrumentation::Sanitizers, target.monitor);
    let result = executor.execute(&test, LaunchMode::NewProcess, &supervisor)?;
    Ok(result.signature.is_some() || judge_execution(&result.execution, &test.expected).is_none())
}

/// The cheap extremes first, then the corpus with the heavy extremes spread through it, so that
/// a short time sees some of each.
fn list_inputs(options: &SearchOptions, corpus: Vec<Case>) -> Vec<GeneratedInput> {
    let generate_extremes = |is_selected: fn(FamilyKind) -> bool, ending: Ending| {
        let count_cases = |family: Family| match family.kind() {
            FamilyKind::Random if family == Family::Packed => 6 * RANDOM_CASE_COUNT,
            FamilyKind::Random if matches!(family, Family::Collisions | Family::Counts) => 1,
            FamilyKind::Random => RANDOM_CASE_COUNT,
            _ => 1,
        };
        let families = options.families.iter().filter(move |family| is_selected(family.kind()));
        families.flat_map(move |family| {
            let variant = Variant { size: Some(family.max_size()), ending: Some(ending) };
            let recipes = (0..count_cases(family)).map(move |index| Recipe::new(family, variant, options.seed, index));
            recipes.filter_map(|recipe| recipe.fit_to_bounds(options.bounds)).map(GeneratedInput::from)
        })
    };
    let mut inputs: Vec<GeneratedInput> = generate_extremes(|kind| kind != FamilyKind::Heavy, Ending::Halts).collect();
    inputs.extend(generate_extremes(|kind| matches!(kind, FamilyKind::Format | FamilyKind::Execution), Ending::Inf));
    let heavy: Vec<GeneratedInput> = generate_extremes(|kind| kind == FamilyKind::Heavy, Ending::Halts).collect();
    let mut chunks = corpus.chunks(corpus.len().div_ceil(heavy.len().max(1)).max(1));
    for extreme in heavy {
        inputs.extend(chunks.next().into_iter().flatten().cloned().map(GeneratedInput::from).chain([extreme]));
    }
    inputs.extend(chunks.flatten().cloned().map(GeneratedInput::from));
    inputs.extend(generate_extremes(|kind| kind == FamilyKind::Heavy, Ending::Inf));
    inputs
}

struct SanitizedTarget<'a> {
    plain: &'a SolutionTarget<'a>,
    deadline: Deadline<'a>,
}

impl<'a> Target for SanitizedTarget<'a> {
    type Worker = Executor<'a>;
    type Failure = ExecutionResult;

    fn create_worker(&self) -> Self::Worker {
        Executor::new(self.plain.solution, Instrumentation::Sanitizers, self.plain.monitor)
    }

    fn check_case(&self, sanitized: &mut Self::Worker, trial: Trial) -> Result<CheckResult<ExecutionResult>, Error> {
        let test = create_test(trial.case);
        let supervisor = |time| match time > Timeouts::GRACE_PERIOD && self.deadline.is_expired() {
            true => Control::CutOff,
            false => Control::cancel_if((trial.is_cancelled)()),
        };
        let result = sanitized.execute(&test, LaunchMode::ForkServer, &supervisor)?;
        let outcome = match result.signature {
            Some(_) => Outcome::Failed(result),
            None if result.execution.exit_kind.is_timeout() => Outcome::Skipped,
            None => Outcome::Passed,
        };
        Ok(CheckResult::from_outcome(outcome, &test))
    }

    fn triage(&self, candidate: Candidate<ExecutionResult>, monitor: &dyn Monitor) -> Result<Option<Finding>, Error> {
        self.plain.triage(candidate, monitor)
    }

    fn localize(&self, finding: &mut Finding, monitor: &dyn Monitor) {
        self.plain.localize(finding, monitor);
    }
}
