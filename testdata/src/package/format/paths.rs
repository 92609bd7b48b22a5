//! File names that every judge accepts, and that stay distinct where case is ignored.

use std::collections::HashSet;

use karel_model::TestGroup;

use super::Format;
use crate::package::{ExampleSolution, PackagedTest};

/// Far below the format's 255, to allow for prefixes, counters and extensions.
const MAX_STEM_LENGTH: usize = 80;

/// The paths of a test's two files in a package.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TestPaths {
    /// The input.
    pub input: String,
    /// The answer.
    pub answer: String,
}

/// Returns the path of each of the `tests` in a package, without an extension.
pub fn list_test_stems(tests: &[PackagedTest], format: Format) -> Vec<String> {
    let width = tests.len().to_string().len().max(2);
    let get_path = |(PackagedTest { group, name, .. }, number): (&PackagedTest, usize)| match (format, group) {
        (Format::Plain, _) => format!("{number:0width$}-{group}-{name}"),
        (Format::Polygon, _) => format!("tests/{number:02}"),
        (Format::Dmoj, _) => format!("tests/{name}"),
        (Format::Hydro, _) => format!("testdata/{name}"),
        (_, TestGroup::Sample) => format!("data/sample/{name}"),
        // Some importers of this format read only one level of directories.
        (Format::Domjudge, _) => format!("data/secret/{group}-{name}"),
        (Format::Legacy | Format::Version2025, _) => format!("data/secret/{group}/{name}"),
    };
    tests.iter().zip(1..).map(get_path).collect()
}

/// Returns the paths of the files of each of the `tests` in a package.
pub fn list_test_paths(tests: &[PackagedTest], format: Format) -> Vec<TestPaths> {
    let (input, answer) = match format {
        Format::Polygon => ("", ".a"),
        Format::Dmoj | Format::Hydro => (".in", ".out"),
        _ => (".in", ".ans"),
    };
    let add_extensions =
        |name: String| TestPaths { input: format!("{name}{input}"), answer: format!("{name}{answer}") };
    list_test_stems(tests, format).into_iter().map(add_extensions).collect()
}

/// Returns the path of each of the `solutions`, relative to the format's directory for it.
pub fn list_solution_paths(solutions: &[ExampleSolution]) -> Vec<String> {
    let mut used_names = HashSet::new();
    let get_path = |solution: &ExampleSolution| {
        let file_name = solution.file_name.rsplit(['/', '\\']).next().unwrap_or_default();
        let (stem, extension) = file_name.rsplit_once('.').unwrap_or((file_name, "txt"));
        let stem = reserve_name(&sanitize_name(stem, "solution"), &mut used_names);
        let sanitized_name = match extension {
            "c" => format!("{stem}.c"),
            // The formats know these as C++, but allow no `+` in a name and are not all case-sensitive.
            "c++" | "C" => format!("{stem}.cpp"),
            _ => format!("{stem}.{}", sanitize_name(extension, "txt").to_ascii_lowercase()),
        };
        // A name that no class can have was not required by a class.
        let is_class_file_name =
            |name: &&String| name.chars().all(|character| character.is_alphanumeric() || "_$.".contains(character));
        match solution.required_name.as_ref().filter(is_class_file_name) {
            Some(required) if *required != sanitized_name || !solution.dependencies.is_empty() => {
                format!("{stem}/{required}")
            }
            _ => sanitized_name,
        }
    };
    solutions.iter().map(get_path).collect()
}

/// Returns `name` with a dash for each sequence of unsafe characters, or `fallback` if nothing is left.
fn sanitize_name(name: &str, fallback: &str) -> String {
    let words = name.split(|character: char| !character.is_ascii_alphanumeric() && character != '_');
    let mut sanitized = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    sanitized.truncate(MAX_STEM_LENGTH);
    if sanitized.is_empty() { fallback.to_owned() } else { sanitized }
}

/// Returns the first of `name`, `name-2`, `name-3` and so on that is not in `used_names`, and adds it.
fn reserve_name(name: &str, used_names: &mut HashSet<String>) -> String {
    let mut candidates = [name.to_owned()].into_iter().chain((2..).map(|count| format!("{name}-{count}")));
    candidates.find(|candidate| used_names.insert(candidate.to_ascii_lowercase())).expect("`candidates` is infinite")
}
