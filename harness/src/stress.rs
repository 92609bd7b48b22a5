//! The searches that test one solution: `stress`, `exhaust` and `shrink`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use karel_generator::{Family, SeededChoices, Variant};
use karel_language::Case;
use karel_model::{ExitKind, Limits, Note, ProgressEvent, SearchKind, Settings, SolutionResult, Summary};
use karel_oracle::{create_minimal_case, create_test};
use karel_runner::{
    Control, ExecutionResult, Executor, Host, Instrumentation, LaunchMode, Monitor, Solution, Submission, Timeouts,
};

use crate::atomic_fs::{self, compute_digest};
use crate::campaign::Campaign;
use crate::error::Error;
use crate::options::SearchOptions;
use crate::shrink::shrink_input;
use crate::sources::{EveryRun, GeneratedInput, Schedule, Scope, SharedCases, Source};
use crate::stages::{StageContext, StagePlan, generate, run_stages};
use crate::targets::SolutionTarget;
use crate::triage::collect_stderr_tail;

/// Which inputs to try on a solution.
#[derive(Clone, Copy)]
pub enum Task<'a> {
    /// Earlier findings, generated cases, mutations of those, and then the sanitizers.
    Stress,
    /// Every case of a scope.
    Exhaust(Scope),
    /// One case, which is shrunk if it fails.
    Shrink {
        /// The case.
        case: &'a Case,
        /// The file that it was read from.
        file_bytes: &'a [u8],
    },
}

/// What a search shares with the others of its batch.
#[derive(Clone, Copy)]
pub struct BatchShare<'a> {
    pub cases: &'a SharedCases,
    /// Its part of each default timeout.
    pub time_share: f64,
}

/// Builds `submission`, and searches for inputs that break it. A shard counts as unfinished from before the build.
pub fn search_submission(
    submission: Submission,
    host: Arc<Host>,
    task: Task,
    options: &SearchOptions,
    monitor: &dyn Monitor,
) -> Result<Summary, Error> {
    let (campaign, source) = start_campaign(&submission, host.limits, task, options, monitor)?;
    run_campaign(campaign, &Solution::build(submission, host, monitor)?, task, &*source, None)
}

/// Searches for inputs that break a `solution` that has been built.
pub fn search_solution(
    solution: &Solution,
    task: Task,
    options: &SearchOptions,
    monitor: &dyn Monitor,
) -> Result<Summary, Error> {
    let (campaign, source) = start_campaign(&solution.submission, solution.host.limits, task, options, monitor)?;
    run_campaign(campaign, solution, task, &*source, None)
}

/// Stresses one `solution` of a batch.
pub fn stress_in_batch(
    solution: &Solution,
    share: BatchShare,
    options: &SearchOptions,
    monitor: &dyn Monitor,
) -> Result<Summary, Error> {
    let (campaign, _) = start_campaign(&solution.submission, solution.host.limits, Task::Stress, options, monitor)?;
    run_campaign(campaign, solution, Task::Stress, share.cases, Some(share))
}

/// Returns the campaign, and the source of its numbered cases.
fn start_campaign<'a>(
    submission: &Submission,
    limits: Limits,
    task: Task,
    options: &'a SearchOptions,
    monitor: &'a dyn Monitor,
) -> Result<(Campaign<'a>, Box<dyn Source>), Error> {
    let (kind, settings, source): (_, _, Box<dyn Source>) = match task {
        Task::Stress => {
            options.corpus.as_deref().map(atomic_fs::check_writable).transpose()?;
            let schedule = Schedule::new(options)?;
            (SearchKind::Stress, options.to_settings(generate::count_cases(options, &schedule)), Box::new(schedule))
        }
        Task::Exhaust(scope) => {
            let source = EveryRun::new(scope)?;
            monitor.notify(ProgressEvent::Scope(&scope, source.pass_length()));
            let settings = options.to_settings(Some(options.limit_case_count(&source)));
            (SearchKind::Exhaust, Settings { scope: Some(scope.to_string()), ..settings }, Box::new(source))
        }
        Task::Shrink { case, .. } => {
            let settings =
                Settings { input: Some(compute_digest(case.to_string().as_bytes())), ..options.to_settings(Some(1)) };
            (SearchKind::Shrink, settings, Box::new(vec![GeneratedInput::from(case.clone())]))
        }
    };
    let stack = limits.stack_mib.map_or("the judges' stack".to_owned(), |mib| format!("{mib} MiB of stack"));
    let contents = submission.concatenate_files();
    let settings = Settings {
        subject: Some(submission.name.clone()),
        limits: Some(format!("{} s, {} MiB, {stack}", limits.time.as_secs_f64(), limits.memory_mib)),
        source: (!contents.is_empty()).then(|| compute_digest(&contents)),
        ..settings
    };
    Ok((Campaign::start(kind, settings, options, monitor)?, source))
}

fn run_campaign(
    mut campaign: Campaign,
    solution: &Solution,
    task: Task,
    source: &dyn Source,
    share: Option<BatchShare>,
) -> Result<Summary, Error> {
    let (options, monitor, limits) = (campaign.options, campaign.monitor, solution.host.limits);
    campaign.restart_clock();
    campaign.thread_count = options.jobs.min(solution.host.job_count());
    campaign.summary.settings.toolchain.clone_from(&solution.build_info().toolchain);
    let is_external = solution.submission.is_external();
    let mut result = SolutionResult {
        name: solution.name().to_owned(),
        toolchain: solution.build_info().toolchain.clone(),
        time_limit: limits.time.as_secs_f64(),
        memory_limit: limits.memory_mib,
        lacks_fork_server: is_external && !karel_runner::HAS_FORK_SERVER,
        linked_stack_mib: karel_runner::LINKED_STACK_MIB.filter(|_| is_external),
        ..SolutionResult::default()
    };
    let outcome = calibrate(solution, monitor).and_then(|calibration| {
        let target = &SolutionTarget::new(solution, &calibration, options, share.map(|share| share.cases), monitor);
        let time_share = share.map_or(1.0, |share| share.time_share);
        let outcome = run_task(
            &mut StageContext { campaign: &mut campaign, target, result: &mut result, time_share },
            task,
            source,
        );
        result.skipped_cases = target.count_skipped_cases();
        let peaks = target.get_peaks();
        result.slowest_seconds = peaks.time.as_secs_f64();
        result.slowest_case = peaks.slowest_case.map(|recipe| recipe.to_command());
        result.peak_memory_mib = peaks.memory_bytes.div_ceil(1 << 20);
        outcome
    });
    match outcome {
        Err(error) if !error.is_interruption() => return Err(error),
        _ => campaign.summary.solutions.push(result),
    }
    campaign.finish()
}

/// Measures the solution's start-up time. A command that cannot even start, as when it names a missing file, is an error.
fn calibrate(solution: &Solution, monitor: &dyn Monitor) -> Result<ExecutionResult, Error> {
    let minimal_test = create_test(&create_minimal_case());
    let calibration = solution.calibrate(&minimal_test, monitor)?;
    let fails_to_start = |result: &ExecutionResult| {
        let execution = &result.execution;
        matches!(execution.exit_kind, ExitKind::Exit(_))
            && !execution.has_read_stdin
            && execution.stdout.is_empty()
            && !execution.stderr.is_empty()
    };
    if !solution.submission.is_command() || !fails_to_start(&calibration) {
        return Ok(calibration);
    }
    let mut executor = Executor::new(solution, Instrumentation::Plain, monitor);
    for (index, family) in (0..).zip([Family::Tiny, Family::Small, Family::Medium]) {
        let test = create_test(&family.generate(&mut SeededChoices::new(0, index), Variant::default()));
        if !fails_to_start(&executor.execute_within(&test, LaunchMode::NewProcess, Timeouts::PROBE)?) {
            return Ok(calibration);
        }
    }
    let notes = collect_stderr_tail(&calibration.execution)
        .into_iter()
        .chain(Note::from_denied_paths(&executor.find_denied_paths(&minimal_test)?));
    let details = Vec::from_iter(notes.map(|note| karel_report::format_note(&note))).join("\n");
    Err(Error::FailsOnEveryInput { command: solution.name().to_owned(), details })
}

fn run_task(context: &mut StageContext, task: Task, source: &dyn Source) -> Result<(), Error> {
    match task {
        Task::Stress => with_background_builds(context, |context| run_stages(context, source)),
        Task::Exhaust(_) => {
            let end = context.campaign.options.limit_case_count(source);
            context.campaign.scan_numbered_cases(context.target, source, Some(end)).map(drop)
        }
        Task::Shrink { case, file_bytes } => shrink_input(context, source, case, file_bytes),
    }
}

/// Makes the instrumented builds while `search` runs, so that an easy fault need not wait for them.
/// With one thread they would only delay it, so each stage then makes its own.
fn with_background_builds(
    context: &mut StageContext,
    search: impl FnOnce(&mut StageContext) -> Result<(), Error>,
) -> Result<(), Error> {
    let (solution, monitor, is_finished) = (context.target.solution, context.campaign.monitor, AtomicBool::new(false));
    let has_spare_thread = context.campaign.thread_count.get() > 1;
    let builds = StagePlan::new(context.campaign.options).list_builds().filter(|_| has_spare_thread);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for instrumentation in builds {
                // The stage that needs a build that failed here meets the same error.
                let _ = solution.prepare_build(instrumentation, &|_| {
                    Control::cancel_if(is_finished.load(Relaxed) || monitor.is_interrupted())
                });
            }
        });
        let outcome = search(context);
        is_finished.store(true, Relaxed);
        outcome
    })
}
