//! The message of each note about a failure.

use karel_language::{Case, grouped};
use karel_model::{
    Cause, DiagnosticKind, ExitKind, Limits, LocalizationObstacle, Note, SourceLocation, Threshold, Verdict,
};

use crate::format::{format_count, format_time_limit, format_violations, indent_lines};

/// Formats `note` as a sentence, which quoted lines may follow.
pub fn format_note(note: &Note) -> String {
    match note {
        Note::Terminated { exit_kind, limits } => format_exit(*exit_kind, *limits),
        Note::Diagnostic { kind, headline, location } => format_diagnostic(*kind, headline, location.as_ref()),
        Note::StderrTail(lines) => format!("Its standard error ends:\n{}", indent_lines(&lines.join("\n")).trim_end()),
        Note::LargerStack { mib, passes } => {
            format!("A larger stack ({} MiB) {} it.", grouped(*mib), if *passes { "fixes" } else { "does not fix" })
        }
        Note::CreatedFiles(names) => {
            format!("It wrote to {} and never to standard output, which is all that a judge reads.", names.join(", "))
        }
        Note::ByteOrderMark => {
            "Its output starts with a byte-order mark, which a judge takes for part of the first answer.".to_owned()
        }
        Note::ExtraOutput { first_line, line_count } => {
            let length = match line_count {
                ..2 => String::new(),
                _ => format!(", and goes on for {}", format_count(*line_count, "line")),
            };
            format!(
                "Its answers are correct, but it then prints `{first_line:.60}`{length}. \
                 Nothing may follow the last answer."
            )
        }
        Note::UnexpectedLine(line) => format!(
            "Its answers are correct, but it also prints `{line:.60}`. Debugging output belongs on standard error."
        ),
        Note::CPythonTimeout => "This is CPython. The World Finals use PyPy, which may be fast enough.".to_owned(),
        Note::RecursionLimitTooLow => {
            "Valid inputs nest calls up to 166,400 deep; see `sys.setrecursionlimit`.".to_owned()
        }
        Note::RecursionCapped => "Valid inputs nest calls up to 166,400 deep. Besides `sys.setrecursionlimit`, this \
             CPython has a fixed cap on recursion through native code such as `functools.lru_cache`. \
             PyPy, which the World Finals use, has none."
            .to_owned(),
        Note::DeniedPaths(paths) => {
            format!("The sandbox denied it access to {}. `--no-sandbox` runs it with your rights.", paths.join(", "))
        }
        Note::Flaky { execution_count, failure_count, verdict } => format!(
            "On this same input it got `{verdict}` in {failure_count} of {}, and passed in the others. Look for \
             uninitialized memory, an index out of bounds, an address or the time used as a value, or a race.",
            format_count(*execution_count, "execution")
        ),
        Note::NotReproduced { execution_count, verdict } => format!(
            "It got `{verdict}` once on this input, and then passed in {}. The replay may well pass.",
            format_count(*execution_count, "more execution")
        ),
        Note::VaryingSignature => "It failed on this input every time, but not always in this way.".to_owned(),
        Note::RunUnknown => "Which run fails is not known.".to_owned(),
        Note::Threshold(threshold) => format_threshold(*threshold),
        Note::NearestPassing(failing, passing) => format_difference(failing, passing),
        Note::ContestBounds(violations) if violations.is_empty() => {
            "The input is within what the World Finals data reaches.".to_owned()
        }
        Note::ContestBounds(violations) => format!(
            "The input is beyond what the World Finals data reaches: {}. `--like contest` stays within it.",
            format_violations(violations)
        ),
        Note::NoSuspect(obstacle) => format!("No suspect line: {}.", format_obstacle(*obstacle)),
        Note::ShrinkingStopped => "Shrinking stopped early, so a smaller input may fail too.".to_owned(),
        Note::Cause(Cause::KnownFault { name, description }) => {
            format!("Likely cause: {description} (it behaves like the known fault `{name}`).")
        }
        Note::Cause(Cause::Bound { measure, max_passing, min_failing }) => format!(
            "Likely cause: a fixed bound. It passed every input tried up to {max_passing} {}, \
             and failed from {min_failing}.",
            measure.unit()
        ),
        Note::Cause(Cause::MissingCallMemo { steps, distinct_calls }) => format!(
            "Likely cause: time grows with steps ({steps}), not with distinct calls ({distinct_calls}), \
             so calls are not memoized."
        ),
        Note::Cause(Cause::MissingLoopMemo { rounds, distinct_rounds }) => format!(
            "Likely cause: time grows with rounds of loops ({rounds}), not with distinct rounds ({distinct_rounds}), \
             so calls are memoized but loops are not."
        ),
        Note::Cause(Cause::SlowPreprocessing) => {
            "Likely cause: preprocessing of the definitions. It is slow even if no run calls them.".to_owned()
        }
        Note::InjectedFault(description) => format!("This fault was injected: {description}."),
        Note::Divergence(description) => description.clone(),
        Note::NeedsEarlierCases => {
            "Fresh engines agree on this input. Earlier cases matter: repeat the search with its seed.".to_owned()
        }
    }
}

fn format_diagnostic(kind: DiagnosticKind, headline: &str, location: Option<&SourceLocation>) -> String {
    let event = if kind == DiagnosticKind::UndefinedBehaviour { "A sanitizer stopped it" } else { "It crashed" };
    let location = location.map_or(String::new(), |SourceLocation { file, line }| format!(" at {file}:{line}"));
    format!("{event}{location}:\n    {headline:.300}")
}

/// Shows the one line in which two cases differ, with a caret at the difference.
fn format_difference(failing: &Case, passing: &Case) -> String {
    let [failing, passing] = [failing, passing].map(Case::to_string);
    let mut lines = (1..).zip(failing.lines().zip(passing.lines()));
    let Some((number, (failing, passing))) = lines.find(|(_, (a, b))| a != b) else { return String::new() };
    let column = failing.bytes().zip(passing.bytes()).take_while(|(a, b)| a == b).count();
    let listing = indent_lines(&format!("fails   {failing}\npasses  {passing}\n        {:column$}^", ""));
    format!("It passes with one character of the input's line {number} different:\n{}", listing.trim_end())
}

fn format_exit(exit_kind: ExitKind, limits: Limits) -> String {
    let (time, memory) = (format_time_limit(limits.time), grouped(limits.memory_mib));
    match exit_kind {
        ExitKind::Exit(0) => "It exited with status 0, but one of its threads had died.".to_owned(),
        // Windows reports an exception in this way, and its lists of them are in hexadecimal.
        ExitKind::Exit(status @ ..-0xffff) => format!("It exited with status {status:#X}."),
        ExitKind::Exit(status) => format!("It exited with status {status}."),
        ExitKind::Signal(signal) => match signal_hook::low_level::signal_name(signal.0) {
            Some(name) => format!("It was killed by {name}."),
            None => format!("It was killed by signal {}.", signal.0),
        },
        ExitKind::StackOverflow if cfg!(windows) => "It overflowed the stack that it was linked with.".to_owned(),
        ExitKind::StackOverflow => format!("Its stack overflowed: it filled the {memory} MiB of memory."),
        ExitKind::CpuTimeout => format!("It was still running after {time} of processor time."),
        ExitKind::IdleTimeout => format!("It slept or was blocked for {time}."),
        ExitKind::OutOfMemory => format!("It used more than {memory} MiB of memory."),
        ExitKind::OutputLimit => format!("It printed more than {} MiB.", Limits::MAX_OUTPUT_BYTES >> 20),
        ExitKind::FileLimit => format!("It wrote more than {} MiB to files.", Limits::MAX_FILE_BYTES >> 20),
        ExitKind::ProcessLimit => format!("It started more than {} processes and threads.", Limits::MAX_TASKS),
    }
}

fn format_threshold(Threshold { family, size, steps: [passing_steps, failing_steps], verdict }: Threshold) -> String {
    let format_size = |size: usize, steps| format!("{} {} ({steps} steps)", grouped(size as u64), family.unit());
    let failure = match verdict {
        Verdict::FalseInf => "says inf".to_owned(),
        Verdict::Crash => "crashes".to_owned(),
        _ => format!("gets `{verdict}`"),
    };
    let (passing, failing) = (format_size(size - 1, passing_steps), format_size(size, failing_steps));
    format!("In the family `{family}`: correct at {passing}, {failure} at {failing}.")
}

fn format_obstacle(obstacle: LocalizationObstacle) -> &'static str {
    match obstacle {
        LocalizationObstacle::NoGrammar => "karel has no grammar for this language",
        LocalizationObstacle::NoSandbox => "mutants run only in a sandbox, or with --no-sandbox",
        LocalizationObstacle::BuildFailed => "an instrumented copy of the source did not compile",
        LocalizationObstacle::NotReproduced => "an instrumented copy of the source does not fail in the same way",
        LocalizationObstacle::Flaky => "the result varies between executions, so they cannot be compared",
        LocalizationObstacle::TimedOut => "localization reached its timeout",
        LocalizationObstacle::Interrupted => "localization was interrupted",
        LocalizationObstacle::NoEvidence => "no edit helps, and passing inputs execute the same code",
    }
}
