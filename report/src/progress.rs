//! The messages of progress events.

use karel_language::grouped;
use karel_model::{ProgressEvent, ToolchainFallback};

use crate::finding::{render_brief_details, render_header, render_short_input};
use crate::format::{format_count, format_duration, format_time_limit};

/// Renders `event` as one or more lines of text.
pub fn render_event(event: ProgressEvent) -> String {
    match event {
        ProgressEvent::Seed(seed) => format!("seed {seed}"),
        ProgressEvent::Scope(scope, case_count) => format!("{scope}: {}", format_count(case_count, "case")),
        ProgressEvent::StillCompiling(source) => format!("Still compiling {}.", source.display()),
        ProgressEvent::Toolchain { subject, toolchain, fallback: None } => {
            format!("{subject}: using {toolchain}")
        }
        ProgressEvent::Toolchain { subject, toolchain, fallback: Some(ToolchainFallback::OlderStandard) } => {
            format!("{subject}: it does not compile as C++20, but does as C++17; using {toolchain}")
        }
        ProgressEvent::Toolchain { subject, toolchain, fallback: Some(ToolchainFallback::NewerStandard) } => {
            format!("{subject}: it needs a newer language version than the judges' default; using {toolchain}")
        }
        ProgressEvent::Toolchain { subject, toolchain, fallback: Some(ToolchainFallback::CPython) } => {
            format!("{subject}: PyPy, which judges use, cannot load it; using {toolchain}")
        }
        ProgressEvent::StackClamped(mib) => format!(
            "This system limits the stack to {} MiB, so solutions get only that. Judges set no limit; see `ulimit -Hs`.",
            grouped(mib)
        ),
        ProgressEvent::ForkServerDisabled => {
            "The solution behaves differently under the fork server, so each case now starts a process.".to_owned()
        }
        ProgressEvent::ForkServerUnavailable => {
            "The fork server does not work with this toolchain, so each case starts a process.".to_owned()
        }
        ProgressEvent::SandboxUnavailable => {
            "This system has no sandbox, so the solution runs with your rights, and no mutant of it is run.".to_owned()
        }
        ProgressEvent::JobsReduced { job_count, memory_mib } => format!(
            "Using {}, as {} MiB of memory hold no more at the --memory-limit.",
            format_count(job_count as u64, "job"),
            grouped(memory_mib)
        ),
        ProgressEvent::PassesNow { directory, verdict } => format!(
            "Passes this time: {} ({verdict}). That is no fix unless the solution has changed and the limits have not.",
            directory.display()
        ),
        ProgressEvent::UnreadableFinding { directory, error } => {
            format!("Not replayed: {} cannot be read: {error}", directory.display())
        }
        ProgressEvent::UnconfirmedInputKept(path) => format!("The unconfirmed input is in {}.", path.display()),
        ProgressEvent::Fixed { directory, verdict } => format!("Now fixed: {} ({verdict}).", directory.display()),
        ProgressEvent::StillFails(directory) => format!("Still fails: {}.", directory.display()),
        ProgressEvent::Shrinking(kind) => format!("Found: {kind}. Shrinking."),
        ProgressEvent::Hanging { input, timeout, limit } => format!(
            "No answer within {} on {}Confirming under the full limit of {}.",
            format_duration(timeout),
            render_short_input(input).map_or("a large input. ".to_owned(), |lines| format!("this input:\n{lines}")),
            format_time_limit(limit)
        ),
        ProgressEvent::OnlySlow(time) => {
            format!("It was only slow: correct after {}. Searching on.", format_duration(time))
        }
        ProgressEvent::FalsePositive(verdict) => format!(
            "It got `{verdict}` once, and passed when tried again. It is near the limit there, or the system killed it. \
             Searching on."
        ),
        ProgressEvent::ShrinkingFailed(error) => format!("Shrinking stopped: {error}"),
        ProgressEvent::Shrunk { finding, expected } => render_header(finding, expected),
        ProgressEvent::Found { record, explanation } => render_brief_details(record, explanation),
        ProgressEvent::AlreadySaved => {
            "That directory is from an earlier search and was left as it is, so its line numbers may be old.".to_owned()
        }
        ProgressEvent::SolutionFailed(record) => {
            format!("{}: {}, saved in {}", record.subject, record.verdict, record.directory().display())
        }
        ProgressEvent::Survives(subject) => format!("{subject} passes every test. Searching for one that it fails."),
    }
}
