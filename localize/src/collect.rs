//! Collecting the observations on one failure, cheapest first, until an edit is confirmed or the time is up.

use karel_model::{DiagnosticKind, Finding, FindingKind, LocalizationObstacle, Verdict};
use karel_mutation::{Mutant, Program, create_outline, limit_mutants};
use karel_oracle::{get_stack_depth, is_tiny};
use karel_runner::{Deadline, Monitor, RunnerError, Solution, VariantProfile};

use crate::observations::{Line, Observations};
use crate::spectrum::{Sample, collect_sample};
use crate::{capacity, reports, trials};

/// Each makes the one compilation a little longer.
const MAX_SCHEMA_MUTANTS: usize = 1000;

/// No stack is too small for calls this deep.
const SHALLOW_DEPTH: u32 = 20;

/// A failure of a solution whose source has been parsed.
pub struct Context<'a> {
    pub program: &'a Program<'a>,
    pub finding: &'a Finding,
    pub verdict: Verdict,
    pub deadline: Deadline<'a>,
    pub monitor: &'a dyn Monitor,
}

/// Observes how `solution` and its mutants behave on the input of `finding` and on others, until the `deadline`.
pub fn collect_observations(
    solution: &Solution,
    finding: &Finding,
    deadline: Deadline,
    monitor: &dyn Monitor,
) -> Observations {
    let mut observations = Observations { is_input_tiny: is_tiny(&finding.input), ..Observations::default() };
    let result = match (Program::parse(solution, deadline), &finding.kind) {
        (Some(program), &FindingKind::Verdict(verdict)) => {
            observe_program(&Context { program: &program, finding, verdict, deadline, monitor }, &mut observations)
        }
        _ => Err(LocalizationObstacle::NoGrammar),
    };
    observations.obstacle = match result {
        _ if monitor.is_interrupted() => Some(LocalizationObstacle::Interrupted),
        _ if deadline.is_expired() => Some(LocalizationObstacle::TimedOut),
        result => result.err(),
    };
    observations
}

fn observe_program(context: &Context, observations: &mut Observations) -> Result<(), LocalizationObstacle> {
    let Context { program, deadline, verdict, .. } = *context;
    observations.outlines = program.trees.iter().map(|tree| create_outline(tree, &|| deadline.should_stop())).collect();
    observations.warnings = reports::list_warnings(program);
    observations.reports.extend(reports::read_own_report(context));
    let (mutants, standalone): (Vec<Mutant>, Vec<Mutant>) =
        program.generate_mutants(deadline).into_iter().partition(|it| it.site.is_some());
    let capacity_mutants: Vec<&Mutant> = standalone.iter().filter(|mutant| mutant.operator.adds_capacity()).collect();
    observations.capacities =
        capacity_mutants.iter().map(|it| (Line { file: it.file, number: it.line }, it.operator)).collect();

    // The frames of a native crash need the sanitizers, whose build can overlap the schema's.
    let needs_frames = !verdict.is_wrong_answer() && verdict != Verdict::TimeLimit && observations.reports.is_empty();
    let (sample, sanitizer_report) = std::thread::scope(|scope| {
        let sanitizer = needs_frames.then(|| scope.spawn(|| reports::run_sanitizers(context)));
        let sample = observe_schema(context, mutants, observations);
        (sample, sanitizer.and_then(|thread| thread.join().expect("a sanitized execution does not panic")))
    });
    observations.reports.extend(sanitizer_report);
    if !observations.trials.iter().any(trials::is_final) {
        if !needs_frames && observations.reports.is_empty() {
            observations.reports.extend(reports::run_sanitizers(context));
        }
        let is_undefined = observations.reports.iter().any(|report| report.kind == DiagnosticKind::UndefinedBehaviour);
        if (is_undefined || !observations.is_input_tiny) && verdict != Verdict::Nondeterministic {
            let profile = if is_undefined { VariantProfile::Sanitized } else { VariantProfile::Unoptimized };
            observations.capacity_fix =
                capacity::find_fix(context, &capacity_mutants, profile, sample.as_ref().ok(), observations);
        }
    }
    sample.map(drop)
}

/// Collects the spectrum and the trials.
fn observe_schema(
    context: &Context,
    mut mutants: Vec<Mutant>,
    observations: &mut Observations,
) -> Result<Sample, LocalizationObstacle> {
    let Context { program, deadline, verdict, .. } = *context;
    let profile = match verdict {
        Verdict::Nondeterministic => return Err(LocalizationObstacle::Flaky),
        Verdict::UndefinedBehaviour => VariantProfile::Sanitized,
        _ => VariantProfile::Unoptimized,
    };
    limit_mutants(&mut mutants, MAX_SCHEMA_MUTANTS);
    let build = program.build_schema(mutants, profile, deadline).map_err(|error| match error {
        RunnerError::SandboxUnavailable => LocalizationObstacle::NoSandbox,
        _ => LocalizationObstacle::BuildFailed,
    })?;
    let sample = collect_sample(context, &build).ok_or(LocalizationObstacle::NotReproduced)?;
    let find_line = |site: &karel_mutation::Site| Line {
        file: site.file,
        number: program.trees[site.file].find_line(site.bytes.start),
    };
    observations.site_lines = build.schema.sites.iter().map(find_line).collect();
    (observations.executions, observations.is_hang) = (sample.list_executions(), sample.is_hang);

    // Shrinking ends at the very edge of a stack, where any edit that saves a frame seems to be a fix.
    let is_at_stack_limit = observations.reports.iter().any(|report| report.kind.is_recursion_overflow())
        && get_stack_depth(&karel_interpreter::profile(&context.finding.input)) > SHALLOW_DEPTH;
    if !is_at_stack_limit {
        // A large input may fail for lack of capacity, and those builds need their share of the time.
        let needs_builds = !observations.is_input_tiny && !observations.capacities.is_empty();
        let share = deadline.remaining() / if needs_builds { 2 } else { 1 };
        let context = Context { deadline: deadline.with_timeout(deadline.elapsed() + share), ..*context };
        observations.trials = trials::run_trials(&context, &build, &sample, observations);
    }
    Ok(sample)
}
