//! `manifest.json`: how to regenerate each file of a package.

use karel_model::json::{Manifest, ManifestTest};
use karel_model::{JudgedSolution, Limits};
use karel_report::{format_test_purpose, render_json};

use super::contents::PackagedTest;
use super::entry::Entry;
use super::format::{TestPaths, list_test_paths};
use super::options::PackageOptions;

/// Returns the contents of `manifest.json`. `tests` are the `entries` as the package names them.
pub fn render_manifest(
    entries: &[Entry],
    tests: &[PackagedTest],
    solutions: &[JudgedSolution],
    limits: Limits,
    options: &PackageOptions,
) -> String {
    let describe_test = |(entry, TestPaths { input, answer }): (&Entry, TestPaths)| ManifestTest {
        answer,
        answer_command: format!("karel solve {input}"),
        call_depth: entry.get_call_depth(),
        description: format_test_purpose(&entry.purpose),
        input,
        input_command: entry.recipe.map(|recipe| recipe.to_command()),
    };
    let manifest = Manifest {
        command: format_command(limits, options),
        format: "karel-manifest".to_owned(),
        karel: env!("CARGO_PKG_VERSION").to_owned(),
        memory_limit: limits.memory_mib,
        seed: options.seed,
        solutions: solutions.iter().map(|row| row.name.clone()).collect(),
        stack_limit: limits.stack_mib,
        tests: entries.iter().zip(list_test_paths(tests, options.format)).map(describe_test).collect(),
        time_limit: limits.time.as_secs_f64(),
        version: 1,
    };
    render_json(&manifest)
}

/// Returns the `karel package` command line for `options`, without the limits that are defaults.
fn format_command(limits: Limits, options: &PackageOptions) -> String {
    let PackageOptions { seed, bounds, format, max_tests, subtasks, .. } = options;
    let defaults = Limits { memory_mib: format.get_default_memory_mib(), ..Limits::default() };
    let optional_arguments = [
        max_tests.map(|count| format!(" --tests {count}")),
        (limits.time != defaults.time).then(|| format!(" --time-limit {}", limits.time.as_secs_f64())),
        (limits.memory_mib != defaults.memory_mib).then(|| format!(" --memory-limit {}", limits.memory_mib)),
        limits.stack_mib.map(|mib| format!(" --stack-limit {mib}")),
    ];
    let optional_arguments: String = optional_arguments
        .into_iter()
        .flatten()
        .chain(subtasks.iter().map(|subtask| format!(" --subtask {subtask}")))
        .collect();
    format!("karel package DIR --seed {seed}{} --format {format}{optional_arguments}", bounds.to_arguments())
}
