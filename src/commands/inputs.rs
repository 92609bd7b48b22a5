//! Commands about one input.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use karel_generator::{Ending, Family, FamilyKind, Variant};
use karel_language::{grouped, print_answers};
use karel_model::{HillClimb, ProgressEvent, Recipe};
use karel_oracle::RecipeExt;
use karel_oracle::explain::{build_playback, check_playable, explain_case, trace_calls};
use karel_report::{render_call_traces, render_case_page, render_event, render_explanation};

use crate::arguments::options::generate_seed;
use crate::arguments::{Engine, ExplainArguments, GenArguments, SolveArguments};
use crate::status::Status;
use crate::terminal::{print_data, print_note, write_stdout};
use crate::{files, html_files};

pub fn run_solve(arguments: &SolveArguments) -> anyhow::Result<Status> {
    let case = files::read_case(&arguments.file)?;
    match arguments.engine {
        Engine::Memo => print_data(print_answers(&karel_interpreter::solve(&case)))?,
        Engine::Fixpoint => print_data(print_answers(&karel_oracle::solve_with_fixpoint(&case)))?,
        Engine::Step => {
            let answers = karel_oracle::solve_with_stepper(&case, arguments.fuel);
            print_data(karel_oracle::format_stepper_answers(&answers))?;
            if answers.contains(&None) {
                print_note(format!(
                    "Out of fuel after {} steps says nothing about the answer: raise --fuel, or use another engine.",
                    grouped(arguments.fuel)
                ));
            }
        }
    }
    Ok(Status::Success)
}

pub fn run_explain(arguments: &ExplainArguments) -> anyhow::Result<Status> {
    let case = files::read_case(&arguments.file)?;
    let to_error = |operation: &str, reason| describe_too_large(&arguments.file, operation, reason);
    let explanation = explain_case(&case).map_err(|reason| to_error("explain", reason))?;
    if let Some(path) = &arguments.html {
        check_playable(&case).map_err(|reason| to_error("play on a page", reason))?;
        html_files::write_page(
            path,
            &render_case_page(&case, &files::format_path(&arguments.file), &build_playback(&case, None)),
        )?;
    }
    let text = match arguments.trace {
        true => render_call_traces(&case, &trace_calls(&case).map_err(|reason| to_error("trace", reason))?),
        false => render_explanation(&case, &explanation),
    };
    print_data(text).map(|()| Status::Success)
}

fn describe_too_large(file: &Path, operation: &str, reason: karel_interpreter::TooLarge) -> anyhow::Error {
    anyhow::anyhow!(
        "{} is too large to {operation}: {reason}. `karel solve` gives its answers.",
        files::format_path(file)
    )
}

pub fn run_gen(arguments: &GenArguments) -> anyhow::Result<Status> {
    let GenArguments { family, size, case_index, maximize, iterations, .. } = *arguments;
    if arguments.list {
        let format_row = |family: &Family| {
            format!(
                "{:<15} {} (up to {} {})\n",
                family,
                family.summary(),
                grouped(family.max_size() as u64),
                family.unit()
            )
        };
        print_data(Family::ALL.iter().map(format_row).collect::<String>())?;
    } else if let Some(artifact) = &arguments.artifact {
        print_data(karel_oracle::fuzz_targets::decode(&files::read_bytes(artifact)?))?;
    } else {
        if size.is_some_and(|size| !(1..=family.max_size()).contains(&size)) {
            bail!("the size of `{}` is from 1 to {} {}", family, family.max_size(), family.unit());
        }
        ensure!(
            arguments.ending.is_none() || family.kind() != FamilyKind::Random,
            "`{}` is random, and has no variants for --ending to select",
            family
        );
        let seed = arguments.seed.unwrap_or_else(generate_seed);
        if arguments.seed.is_none() {
            print_note(render_event(ProgressEvent::Seed(seed)));
        }
        let variant = Variant { size, ending: Some(arguments.ending.unwrap_or(Ending::Halts)) };
        let hill_climb = maximize.map(|measure| HillClimb { measure, iterations });
        let recipe = Recipe { hill_climb, ..Recipe::new(family, variant, seed, case_index) }
            .fit_to_bounds(arguments.bounds.load_bounds()?);
        print_data(recipe.with_context(|| format!("`{family}` has no input within the bounds"))?.generate_case())?;
    }
    Ok(Status::Success)
}

pub fn run_prove(file: &Path) -> anyhow::Result<Status> {
    let case = files::read_case(file)?;
    let certificate = karel_interpreter::prove(&case).map_err(|reason| describe_too_large(file, "prove", reason))?;
    write_stdout(|stdout| certificate.write(stdout)).map(|()| Status::Success)
}

pub fn run_check(file: &Path, certificate: &Path) -> anyhow::Result<Status> {
    ensure!(!files::is_stdin(file) || !files::is_stdin(certificate), "only one of the two files can be standard input");
    let case = files::read_case(file)?;
    match karel_reference::check(
        &case,
        files::open_reader(certificate).with_context(|| files::format_read_error(certificate))?,
    ) {
        Ok(answers) => print_data(print_answers(&answers)).map(|()| Status::Success),
        Err(rejection) if rejection.is_inconclusive() => {
            bail!("cannot check {}: {rejection}", files::format_path(certificate))
        }
        Err(rejection) => {
            print_note(format!("{} is rejected: {rejection}", files::format_path(certificate)));
            Ok(Status::Found)
        }
    }
}
