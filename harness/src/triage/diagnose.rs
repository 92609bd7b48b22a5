//! What can be said about a confirmed failure. Each note rests on an execution that was made.

use karel_language::{Answer, Case, print_answers};
use karel_model::{
    Conditions, Diagnostic, DiagnosticKind, Execution, ExitKind, Finding, FindingKind, Limits, Note, PrintedAnswer,
    ReplayCommand, Signal, Verdict, compare_output, judge_execution,
};
use karel_oracle::{create_test, has_little_work};
use karel_runner::{ExecutionResult, Executor, LaunchMode, Solution, Timeouts};

use super::cause::find_likely_cause;
use super::{ConfirmedFailure, Observation};
use crate::atomic_fs::compute_digest;

/// Lines shown from the end of standard error, and characters of each.
const STDERR_TAIL_LINES: usize = 6;
const MAX_LINE_CHARS: usize = 160;

/// A single failure among more passes than this is reported as not reproduced, and not as a rate.
const MAX_PASSES_FOR_RATE: u64 = 100;

/// The finding, with the shrunk input as its original. `was_original_flaky` is about the real original.
pub fn diagnose_failure(
    executor: &mut Executor,
    confirmed: &ConfirmedFailure,
    expected: &[Answer],
    was_original_flaky: bool,
    observations: Vec<Observation>,
) -> Finding {
    let ConfirmedFailure { minimized, result, sample } = confirmed;
    let (solution, input, execution) = (executor.solution, &minimized.case, &result.execution);
    let observed = result.verdict().expect("a confirmed failure has a verdict");
    // Shrinking ends at the very edge of a stack or a limit, where a deterministic crash may come and go.
    let is_flaky = sample.is_flaky(executor.limits) || (was_original_flaky && sample.pass_count == 0);
    let verdict = if is_flaky && (was_original_flaky || observed.is_wrong_answer()) {
        Verdict::Nondeterministic
    } else {
        observed
    };
    let run = judge_execution(execution, expected)
        .and_then(|failure| failure.run)
        .or_else(|| find_failing_run(executor, input, result));

    let mut notes = Vec::new();
    if is_flaky && sample.pass_count > 0 {
        notes.push(match sample.failure_count {
            1 if sample.pass_count > MAX_PASSES_FOR_RATE => {
                Note::NotReproduced { execution_count: sample.pass_count, verdict: observed }
            }
            failure_count => {
                Note::Flaky { execution_count: failure_count + sample.pass_count, failure_count, verdict: observed }
            }
        });
    }
    if observed.is_wrong_answer() {
        notes.extend(describe_output(execution, expected));
    } else {
        notes.extend(describe_exit(executor, input, execution, observed));
        notes.extend(run.is_none().then_some(Note::RunUnknown));
    }
    notes.extend(Note::from_denied_paths(&executor.find_denied_paths(&create_test(input)).unwrap_or_default()));
    notes.extend((sample.signatures.len() > 1).then_some(Note::VaryingSignature));
    // Sizes that were tried under a short timeout say nothing about the full limit.
    let is_conclusive =
        !is_flaky && observations.iter().any(|it| it.signature == result.signature) && observed != Verdict::TimeLimit;
    notes.extend(minimized.list_notes(is_conclusive.then_some(observed)));
    if !is_flaky && observed != Verdict::UndefinedBehaviour {
        notes.extend(find_likely_cause(executor, confirmed, observations).map(Note::Cause));
    }
    let source_digest = compute_digest(&solution.submission.concatenate_files());
    Finding {
        run,
        stdout: execution.stdout.chars().take(Finding::MAX_STDOUT_CHARS).collect(),
        stderr: execution.stderr.clone(),
        notes,
        replay: create_replay_command(solution),
        conditions: Some(Conditions { source_digest, limits: solution.host.limits }),
        ..Finding::new(solution.name(), FindingKind::Verdict(verdict), input.clone(), input.clone(), None)
    }
}

/// The command that executes `solution` on a file again. One that we cannot start can only be explained.
fn create_replay_command(solution: &Solution) -> ReplayCommand {
    let (submission, limits, default) = (&solution.submission, solution.host.limits, Limits::default());
    if !submission.is_external() {
        return ReplayCommand::new::<_, &str>(&["explain"], &[]);
    }
    let options = [
        ("--time-limit", (limits.time != default.time).then(|| limits.time.as_secs_f64().to_string())),
        ("--memory-limit", (limits.memory_mib != default.memory_mib).then(|| limits.memory_mib.to_string())),
        ("--stack-limit", limits.stack_mib.map(|mib| mib.to_string())),
    ];
    let mut arguments = vec!["shrink".to_owned()];
    arguments.extend(options.into_iter().filter_map(|(option, value)| Some([option.to_owned(), value?])).flatten());
    arguments.extend((solution.host.sandbox == karel_runner::Sandbox::Disabled).then(|| "--no-sandbox".to_owned()));
    arguments.extend(karel_runner::get_languages_path().map(|path| format!("--languages={}", path.display())));
    let replay = ReplayCommand::new(&arguments, &submission.arguments);
    submission.list_build_variables().iter().fold(replay, |replay, (variable, value)| replay.with_env(variable, value))
}

/// The last run, if it is the only one or the solution passes without it.
fn find_failing_run(executor: &mut Executor, case: &Case, failure: &ExecutionResult) -> Option<usize> {
    let last = case.runs.len() - 1;
    if last == 0 || failure.verdict() == Some(Verdict::MalformedOutput) {
        return (last == 0).then_some(0);
    }
    let shorter = create_test(&Case { runs: case.runs[..last].to_vec(), ..case.clone() });
    executor.execute_within(&shorter, LaunchMode::NewProcess, Timeouts::DIAGNOSIS).ok()?.is_pass().then_some(last)
}

/// What is easy to overlook in an output.
fn describe_output(execution: &Execution, expected: &[Answer]) -> Option<Note> {
    let output = &execution.stdout;
    if output.starts_with('\u{feff}') {
        return Some(Note::ByteOrderMark);
    } else if output.is_empty() && !execution.created_files.is_empty() {
        return Some(Note::CreatedFiles(execution.created_files.clone()));
    }
    let (index, printed) = compare_output(output, expected).next()?;
    match printed.filter(|_| index == expected.len()) {
        Some(first) => Some(Note::ExtraOutput {
            first_line: first.text().to_owned(),
            line_count: count_extra_lines(output, expected),
        }),
        None => find_unexpected_line(output, expected).map(Note::UnexpectedLine),
    }
}

/// The first line that is no answer, if the answers are correct without such lines.
fn find_unexpected_line(output: &str, expected: &[Answer]) -> Option<String> {
    let has_only_answers =
        |line: &&str| PrintedAnswer::parse_all(line).all(|printed| !matches!(printed, PrintedAnswer::Other(_)));
    let (answers, others): (Vec<&str>, Vec<&str>) = output.lines().partition(has_only_answers);
    let are_answers_correct = compare_output(&answers.join("\n"), expected).next().is_none();
    others.first().filter(|_| are_answers_correct).map(|line| line.chars().take(MAX_LINE_CHARS).collect())
}

/// The lines that hold more than the `answers` with which `output` starts.
fn count_extra_lines(output: &str, answers: &[Answer]) -> u64 {
    let mut remaining_tokens = print_answers(answers).split_whitespace().count();
    let has_extra_tokens = |line: &&str| {
        let token_count = line.split_whitespace().count();
        let answer_token_count = token_count.min(remaining_tokens);
        remaining_tokens -= answer_token_count;
        token_count > answer_token_count
    };
    output.lines().filter(has_extra_tokens).count() as u64
}

/// How an execution that did not end normally ended, and what its runtime and toolchain say of that.
fn describe_exit(executor: &mut Executor, input: &Case, execution: &Execution, verdict: Verdict) -> Vec<Note> {
    let (solution, diagnostic) = (executor.solution, Diagnostic::parse(&execution.stderr));
    let termination = Note::Terminated { exit_kind: execution.exit_kind, limits: executor.limits };
    let report = diagnostic.as_ref().map(|Diagnostic { kind, headline, frames, .. }| Note::Diagnostic {
        kind: *kind,
        headline: headline.clone(),
        location: frames.iter().find_map(|frame| solution.find_own_location(frame)),
    });
    let toolchain_note = match diagnostic.as_ref().map(|diagnostic| diagnostic.kind) {
        Some(DiagnosticKind::RecursionLimit) => solution.build_info().recursion_note.clone(),
        _ if execution.exit_kind == ExitKind::CpuTimeout && !has_little_work(input) => {
            solution.build_info().timeout_note.clone()
        }
        _ => None,
    };
    let notes = [
        (verdict != Verdict::UndefinedBehaviour).then_some(termination),
        report.or_else(|| collect_stderr_tail(execution)),
        try_larger_stack(executor, input, execution, diagnostic.as_ref()),
        toolchain_note,
    ];
    notes.into_iter().flatten().collect()
}

/// The last lines of standard error, if it has any.
pub fn collect_stderr_tail(execution: &Execution) -> Option<Note> {
    let lines = execution.stderr.lines().rev().filter(|line| !line.trim().is_empty()).take(STDERR_TAIL_LINES);
    let mut lines: Vec<String> = lines.map(|line| line.chars().take(MAX_LINE_CHARS).collect()).collect();
    lines.reverse();
    (!lines.is_empty()).then_some(Note::StderrTail(lines))
}

/// Tries a larger stack where an overflow may be the cause. It is mentioned if the solution then passes,
/// or if the stack is known to have overflowed.
fn try_larger_stack(
    executor: &mut Executor,
    case: &Case,
    execution: &Execution,
    diagnostic: Option<&Diagnostic>,
) -> Option<Note> {
    let has_overflowed = diagnostic.is_some_and(|diagnostic| diagnostic.kind == DiagnosticKind::StackOverflow);
    let may_have_overflowed = has_overflowed || execution.exit_kind == ExitKind::Signal(Signal::SEGMENTATION_FAULT);
    if !may_have_overflowed || karel_runner::LINKED_STACK_MIB.is_some() {
        return None;
    }
    let original = executor.limits;
    // Half the memory is also the maximum that a JVM accepts.
    let mib = (original.memory_mib / 2).max(2 * original.stack_mib.unwrap_or(0));
    executor.limits = Limits { stack_mib: Some(mib), memory_mib: original.memory_mib.max(mib), ..original };
    let result = executor.execute_within(&create_test(case), LaunchMode::NewProcess, Timeouts::DIAGNOSIS);
    executor.limits = original;
    let passes = result.ok().filter(|result| !result.is_cut_off)?.is_pass();
    (passes || has_overflowed).then_some(Note::LargerStack { mib, passes })
}
