//! Commands that search.

use std::path::PathBuf;

use anyhow::ensure;
use karel_harness::{Scope, SearchOptions, Task};
use karel_model::{Completion, ProgressEvent, SearchKind, Shard, Summary};
use karel_oracle::FAULTS;
use karel_report::{build_batch_document, format_skipped_files, render_finding_reports, render_json, render_summary};
use karel_runner::Monitor;

use crate::arguments::options::{LimitArguments, SolutionArguments};
use crate::arguments::{ExhaustArguments, FuzzArguments, ShrinkArguments, StressArguments};
use crate::batch::build_batch;
use crate::files;
use crate::status::Status;
use crate::terminal::{self, FindingOutput, Terminal, print_json, print_note, print_text};

/// The defaults of `exhaust --commands`: for the engines, and for a solution.
const DEFAULT_ENGINE_COMMANDS: usize = 4;
const DEFAULT_SOLUTION_COMMANDS: usize = 3;

fn get_status(summary: &Summary) -> Status {
    // Ctrl-C is the normal way to end fuzzing. Any other search is meant to run to completion.
    let is_interruption_expected =
        summary.command == SearchKind::Fuzz && summary.shard == Shard::WHOLE && terminal::is_keyboard_interrupt();
    Status::new(!summary.findings.is_empty(), summary.completion != Completion::Interrupted || is_interruption_expected)
}

/// Calls `search` with a monitor, and prints its summary after the progress bar is cleared.
fn run_search(is_json: bool, search: impl FnOnce(&Terminal) -> anyhow::Result<Summary>) -> anyhow::Result<Status> {
    let summary = search(&Terminal::new(if is_json { FindingOutput::Stderr } else { FindingOutput::Stdout })?)?;
    if is_json { print_json(&render_json(&summary)) } else { print_text(render_summary(&summary)) }?;
    Ok(get_status(&summary))
}

fn search_submission(
    solution: &SolutionArguments,
    limits: &LimitArguments,
    task: Task,
    options: &SearchOptions,
    terminal: &Terminal,
) -> anyhow::Result<Summary> {
    let host = limits.create_host(options.jobs, [&options.output_directory], terminal);
    let submission = solution.read_submission(host.sandbox)?;
    if let Task::Stress = task {
        terminal.notify(ProgressEvent::Seed(options.seed));
    }
    Ok(karel_harness::search_submission(submission, host.into(), task, options, terminal)?)
}

pub fn run_merge(directories: &[PathBuf], is_json: bool) -> anyhow::Result<Status> {
    let summary = karel_harness::merge_shards(directories)?;
    if is_json {
        print_json(&render_json(&summary))
    } else {
        print_text(render_finding_reports(&summary) + &render_summary(&summary))
    }?;
    Ok(get_status(&summary))
}

pub fn run_fuzz(arguments: &FuzzArguments) -> anyhow::Result<Status> {
    if arguments.list_faults {
        let lines: String = FAULTS.iter().map(|fault| format!("{:<19} {}\n", fault.name, fault.cause)).collect();
        return print_text(lines).map(|()| Status::Success);
    }
    let input = arguments.input.as_deref().map(files::read_case).transpose()?;
    ensure!(
        input.as_ref().is_none_or(|case| case.is_valid()),
        "the input is beyond the contest's limits; `karel validate` says where"
    );
    run_search(arguments.search.output.json, |terminal| {
        if let Some(case) = &input {
            return Ok(karel_harness::fuzz_input(
                arguments.fault,
                case,
                &arguments.search.to_unseeded_options(),
                terminal,
            )?);
        }
        let options = SearchOptions { families: arguments.families.to_families()?, ..arguments.search.to_options()? };
        terminal.notify(ProgressEvent::Seed(options.seed));
        Ok(karel_harness::fuzz(arguments.fault, &options, terminal)?)
    })
}

pub fn run_stress(arguments: &StressArguments) -> anyhow::Result<Status> {
    let options = SearchOptions {
        families: arguments.families.to_families()?,
        corpus: arguments.corpus.clone(),
        ignored: arguments.ignore.iter().copied().collect(),
        bounds: arguments.bounds.load_bounds()?,
        ..arguments.search.to_options()?
    };
    let StressArguments { solutions, command, .. } = arguments;
    if solutions.len() + usize::from(!command.is_empty()) > 1
        || solutions.iter().any(|path| karel_runner::is_collection(path))
    {
        return stress_batch(arguments, &options);
    }
    run_search(arguments.search.output.json, |terminal| {
        let solution = SolutionArguments::new(solutions.first().cloned(), command.clone());
        search_submission(&solution, &arguments.limits, Task::Stress, &options, terminal)
    })
}

fn stress_batch(arguments: &StressArguments, options: &SearchOptions) -> anyhow::Result<Status> {
    let terminal = Terminal::new(FindingOutput::Stderr)?;
    let host = arguments.limits.create_host(options.jobs, [&options.output_directory], &terminal);
    let batch = build_batch(&arguments.solutions, &arguments.command, host, &terminal)?;
    format_skipped_files(&batch.skipped).iter().for_each(print_note);
    terminal.notify(ProgressEvent::Seed(options.seed));
    let summary = karel_harness::stress_batch(&batch, options, &terminal)?;
    drop(terminal);
    if arguments.search.output.json {
        print_json(&render_json(&summary))
    } else {
        print_text(build_batch_document(&summary).render_text())
    }?;
    let is_complete = summary.completion != Completion::Interrupted && !summary.has_unstarted_solution();
    Ok(Status::new(!summary.findings.is_empty() || summary.has_compile_error(), is_complete))
}

pub fn run_shrink(arguments: &ShrinkArguments) -> anyhow::Result<Status> {
    let bytes = files::read_bytes(&arguments.file)?;
    let case = files::parse_case(&bytes, &arguments.file)?;
    run_search(arguments.output.json, |terminal| {
        let options =
            SearchOptions { output_directory: arguments.output.output_directory.clone(), ..SearchOptions::new(0) };
        search_submission(
            &arguments.solution,
            &arguments.limits,
            Task::Shrink { case: &case, file_bytes: &bytes },
            &options,
            terminal,
        )
    })
}

pub fn run_exhaust(arguments: &ExhaustArguments) -> anyhow::Result<Status> {
    let ExhaustArguments { max_procedures, max_commands, board, fault, .. } = *arguments;
    let create_scope = |default_commands| Scope {
        procedures: max_procedures,
        commands: max_commands.unwrap_or(default_commands),
        board,
    };
    let options = arguments.search.to_unseeded_options();
    run_search(arguments.search.output.json, |terminal| {
        if !arguments.solution.is_given() {
            return Ok(karel_harness::exhaust(fault, create_scope(DEFAULT_ENGINE_COMMANDS), &options, terminal)?);
        }
        let task = Task::Exhaust(create_scope(DEFAULT_SOLUTION_COMMANDS));
        search_submission(&arguments.solution, &arguments.limits, task, &options, terminal)
    })
}
