//! The problem package format of Kattis and the ICPC, in its legacy and 2025-09 versions, and as DOMjudge takes it.

use std::time::Duration;

use karel_model::{Limits, TestGroup};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::paths::{list_solution_paths, list_test_stems};
use super::{Files, Format};
use crate::package::solutions::create_delayed_solution;
use crate::package::validator::{ANSWER_VALIDATOR, render_input_validator};
use crate::package::{Package, statement};

/// The legacy version cannot state a time limit. Tools take the slowest accepted execution times a multiplier,
/// and round it up to whole seconds.
const MAX_TIME_MULTIPLIER: f64 = 10.0;

/// What the bundled accepted solution needs for the heaviest test on a slow machine.
const BUNDLED_SOLUTION_TIME: Duration = Duration::from_millis(300);

/// Adds every file of `package` to `files`, except the tests and the manifest.
pub(super) fn add_files(package: &Package, format: Format, files: &mut Files) {
    let mut solutions = package.solutions.clone();
    let descriptions = package.tests.iter().map(|test| &test.description).zip(list_test_stems(&package.tests, format));
    if format == Format::Version2025 {
        for (description, name) in descriptions {
            files.add(format!("{name}.yaml"), format!("description: '{}'\n", description.replace('\'', "''")));
        }
        files.add("statement/problem.en.tex", statement::render_latex(package));
        files.add("answer_validators/answer_validator.cpp", ANSWER_VALIDATOR);
    } else {
        for (description, name) in descriptions {
            files.add(format!("{name}.desc"), format!("{description}\n"));
        }
        files.add("problem_statement/problem.en.tex", statement::render_latex(package));
        let delay = compute_midpoint(package.limits.time).div_f64(select_multiplier(package));
        solutions.extend(package.iter_samples().next().map(|sample| create_delayed_solution(delay, &sample.input)));
    }
    if format == Format::Domjudge {
        files.add("domjudge-problem.ini", format!("timelimit = {}\n", package.limits.time.as_secs_f64()));
        files.add("problem.txt", statement::render_markdown(package));
    }
    files.add("input_validators/input_validator.cpp", render_input_validator(package.bounds, &package.subtasks));
    for (solution, path) in solutions.iter().zip(list_solution_paths(&solutions)) {
        files.add(format!("submissions/{}/{path}", solution.verdict), &solution.source);
        let directory = path.split('/').next().unwrap_or_default();
        for (relative_path, bytes) in &solution.dependencies {
            files.add(format!("submissions/{}/{directory}/{relative_path}", solution.verdict), bytes);
        }
    }
    add_group_settings(package, format, files);
    files.add("problem.yaml", render_metadata(format, package, compute_uuid(files, package.limits)));
}

/// The midpoint of the times that tools round up to `limit`.
fn compute_midpoint(limit: Duration) -> Duration {
    Duration::from_secs_f64(limit.as_secs_f64().ceil() - 0.5)
}

/// The largest multiplier under which the accepted solutions, even if half as slow again, do not raise the limit.
fn select_multiplier(package: &Package) -> f64 {
    let headroom = compute_midpoint(package.limits.time)
        .div_duration_f64(package.max_accepted_time.max(BUNDLED_SOLUTION_TIME).mul_f64(1.5));
    headroom.floor().clamp(1.0, MAX_TIME_MULTIPLIER)
}

/// Adds the scores and the validator's arguments of each subtask.
fn add_group_settings(package: &Package, format: Format, files: &mut Files) {
    let total: u32 = package.subtasks.iter().map(|subtask| subtask.points).sum();
    if total == 0 || !format.has_scores() {
        return;
    }
    if format == Format::Legacy {
        files
            .add("data/testdata.yaml", format!("on_reject: continue\nrange: 0 {total}\ngrader_flags: ignore_sample\n"));
        files.add(
            "data/sample/testdata.yaml",
            "on_reject: continue\nrange: 0 0\naccept_score: 0\ngrader_flags: first_error\n",
        );
        let settings =
            format!("on_reject: continue\nrange: 0 {total}\ngrader_flags: first_error accept_if_any_accepted\n");
        files.add("data/secret/testdata.yaml", settings);
    } else {
        files.add("data/secret/test_group.yaml", format!("max_score: {total}\n"));
    }
    for (number, points) in (1..).zip(package.subtasks.iter().map(|subtask| subtask.points)) {
        let directory = format!("data/secret/{}", TestGroup::Subtask(number));
        match format {
            Format::Legacy => files.add(
                format!("{directory}/testdata.yaml"),
                format!(
                    "on_reject: break\naccept_score: {points}\nrange: 0 {points}\ngrader_flags: min\n\
                     input_validator_flags: --group {number}\n"
                ),
            ),
            _ => files.add(
                format!("{directory}/test_group.yaml"),
                format!(
                    "max_score: {points}\nscore_aggregation: pass-fail\ninput_validator_args: ['--group', '{number}']\n"
                ),
            ),
        }
    }
}

/// Returns `problem.yaml`. The formats' list of licences has no MIT, and an unknown one bars all use.
fn render_metadata(format: Format, package: &Package, uuid: Uuid) -> String {
    let limits = package.limits;
    let scoring = match format {
        _ if package.subtasks.is_empty() => "",
        Format::Legacy => "type: scoring\ngrading:\n  show_test_data_groups: true\n",
        Format::Version2025 => "type: scoring\n",
        _ => "",
    };
    let (seconds, memory) = (limits.time.as_secs_f64(), limits.memory_mib);
    let (version, time) = match format {
        Format::Version2025 if limits.time.subsec_nanos() == 0 => ("2025-09", format!("time_limit: {seconds}")),
        // A limit has to be a multiple of the resolution, which is otherwise a second.
        Format::Version2025 => ("2025-09", format!("time_limit: {seconds}\n  time_resolution: {seconds}")),
        _ => (
            "legacy",
            format!(
                "time_multiplier: {}  # With sets_time_limit.cpp, {} s.",
                select_multiplier(package),
                seconds.ceil()
            ),
        ),
    };
    format!(
        "problem_format_version: {version}
{scoring}name: Karel the Robot
uuid: {uuid}
source: ICPC World Finals 2019
license: educational
rights_owner: The Karel harness authors
limits:
  {time}
  memory: {memory}
"
    )
}

/// Returns a UUID that changes when any file or limit does.
fn compute_uuid(files: &Files, limits: Limits) -> Uuid {
    let mut hasher = Sha256::new();
    hasher.update(format!("{} {}", limits.time.as_secs_f64(), limits.memory_mib));
    for part in files.iter().flat_map(|(path, contents)| [path.as_bytes(), contents]) {
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    let digest = hasher.finalize();
    uuid::Builder::from_custom_bytes(std::array::from_fn(|index| digest[index])).into_uuid()
}
