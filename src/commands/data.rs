//! Commands about test data.

use std::path::Path;

use karel_harness::{SearchOptions, atomic_fs};
use karel_model::{CheckedInput, ProgressEvent, Validation};
use karel_report::document::Document;
use karel_report::{
    build_grade_document, build_judging_document, build_judging_summary, build_package_document, format_checked_input,
    format_skipped_files, render_grade_json, render_judging_csv, render_judging_json, render_validation_json,
};
use karel_runner::Monitor;
use karel_testdata::package::Format;
use karel_testdata::{GradeOptions, PackageOptions, TestSet};

use crate::arguments::data::{GradeArguments, JudgeArguments, PackageArguments, ValidateArguments};
use crate::arguments::options::generate_seed;
use crate::batch::{build_batch, build_batch_on};
use crate::status::Status;
use crate::terminal::{FindingOutput, Terminal, print_data, print_error, print_json, print_note, print_text};
use crate::{files, html_files};

pub fn run_validate(arguments: &ValidateArguments) -> anyhow::Result<Status> {
    let (mut validation, bounds) = (Validation::default(), arguments.bounds.load_bounds()?);
    for path in &arguments.files {
        if karel_testdata::is_collection(path) {
            let Validation { inputs, skipped } = karel_testdata::validate_collection(path, bounds)?;
            validation.inputs.extend(inputs);
            validation.skipped.extend(skipped);
        } else {
            let validity =
                karel_testdata::validate_input(files::open_reader(path).and_then(karel_language::read_bytes), bounds);
            validation.inputs.push(CheckedInput { name: files::format_path(path), validity });
        }
    }
    if arguments.json {
        print_json(&render_validation_json(&validation))?;
    } else {
        for input in &validation.inputs {
            let line = format_checked_input(input);
            if input.is_unreadable() { print_error(line) } else { print_text(line)? }
        }
        format_skipped_files(&validation.skipped).iter().for_each(print_note);
    }
    let has_unreadable = validation.inputs.iter().any(CheckedInput::is_unreadable);
    Ok(if has_unreadable { Status::Incomplete } else { Status::from_finding(!validation.is_valid()) })
}

pub fn run_judge(arguments: &JudgeArguments) -> anyhow::Result<Status> {
    if let Some(path) = &arguments.html {
        html_files::check_page_path(path)?;
    }
    arguments.feedback.as_deref().map(atomic_fs::check_writable).transpose()?;
    let (options, terminal) = (arguments.execution.to_options(), Terminal::new(FindingOutput::Stderr)?);
    let test_set = TestSet::read(&arguments.data, arguments.execution.get_job_count(), &terminal)?;
    let host = arguments.execution.create_host([&arguments.data].into_iter().chain(&arguments.feedback), &terminal);
    let batch = build_batch(&arguments.solutions, &arguments.command, host, &terminal)?;
    let judging = karel_testdata::judge(&test_set, &batch, options, &terminal)?;
    let feedback = arguments
        .feedback
        .as_ref()
        .map(|directory| (directory, karel_testdata::collect_feedback(&test_set, &batch, &judging, &terminal)));
    drop(terminal);
    if arguments.json {
        print_json(&render_judging_json(&judging))?;
    } else if arguments.csv {
        print_note(build_judging_summary(&judging).render_text());
        print_data(render_judging_csv(&judging))?;
    } else {
        print_text(build_judging_summary(&judging).render_text())?;
    }
    let mut status = Status::new(judging.has_rejection(), judging.is_complete());
    if let Some((directory, feedback)) = feedback
        && let Err(error) =
            feedback.map_err(Into::into).and_then(|it| html_files::write_feedback(directory, &it, &judging))
    {
        print_error(error);
        status = Status::Incomplete;
    }
    Ok(write_optional_page(status, arguments.html.as_deref(), &build_judging_document(&judging)))
}

pub fn run_grade(arguments: &GradeArguments) -> anyhow::Result<Status> {
    if let Some(path) = &arguments.html {
        html_files::check_page_path(path)?;
    }
    let (judging, terminal) = (arguments.execution.to_options(), Terminal::new(FindingOutput::Stderr)?);
    let search = SearchOptions {
        jobs: arguments.execution.get_job_count(),
        output_directory: arguments.output.output_directory.clone(),
        ..SearchOptions::new(arguments.seed)
    };
    let options =
        GradeOptions { judging, stresses_survivors: arguments.stress, analyzes_mutants: arguments.mutants, search };
    let test_set = options.read_tests(&arguments.data, &terminal)?;
    let host = arguments.execution.create_host([&arguments.data, &options.search.output_directory], &terminal);
    let batch = build_batch(&arguments.solutions, &[], host, &terminal)?;
    let grade = karel_testdata::grade_tests(test_set, &batch, &options, &terminal)?;
    drop(terminal);
    if arguments.output.json {
        print_json(&render_grade_json(&grade))
    } else {
        print_text(build_grade_document(&grade).render_text())
    }?;
    Ok(write_optional_page(
        Status::new(grade.has_weakness(), grade.is_complete()),
        arguments.html.as_deref(),
        &build_grade_document(&grade),
    ))
}

pub fn run_package(mut arguments: PackageArguments) -> anyhow::Result<Status> {
    let destination = &arguments.destination;
    atomic_fs::check_new(destination)?;
    let options = PackageOptions {
        format: arguments.format.unwrap_or(Format::from_destination(destination)),
        seed: arguments.seed.unwrap_or_else(generate_seed),
        bounds: arguments.bounds.load_bounds()?,
        subtasks: arguments.subtasks.clone(),
        max_tests: arguments.max_tests.map(usize::from),
        kills_mutants: arguments.mutants,
        output_directory: SearchOptions::DEFAULT_OUTPUT_DIRECTORY.into(),
        judging: arguments.execution.to_options(),
    };
    arguments.execution.set_default_memory_limit(options.format.get_default_memory_mib());
    let terminal = Terminal::new(FindingOutput::Stderr)?;
    let paths = [&options.output_directory].into_iter().chain(&arguments.solutions).chain(&arguments.accepted);
    let mut host = arguments.execution.create_host(paths, &terminal);
    host.defines_online_judge = options.format.defines_online_judge();
    let batch = build_batch(&arguments.solutions, &[], host, &terminal)?.require_all_built()?;
    let accepted = build_batch_on(&arguments.accepted, &[], batch.host.clone(), &terminal)?.require_all_built()?;
    terminal.notify(ProgressEvent::Seed(options.seed));
    let packaged = karel_testdata::create_package(destination, &batch, &accepted, &options, &terminal)?;
    drop(terminal);
    print_text(build_package_document(&packaged).render_text())?;
    Ok(Status::from_finding(!packaged.fails_every_solution()))
}

/// Writes `document` to `path`, if given, and returns the final status. The result has been printed,
/// so an error is not returned: with `--json`, that would print a second object.
fn write_optional_page(status: Status, path: Option<&Path>, document: &Document) -> Status {
    match path.map(|path| html_files::write_document(path, document)) {
        Some(Err(error)) => {
            print_error(error);
            Status::Incomplete
        }
        _ => status,
    }
}
