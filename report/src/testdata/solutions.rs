//! The table of judged solutions, which `judge`, `grade` and `package` share.

use karel_model::{BuildFailure, JudgedSolution, Note, OverallVerdict, TestResult, find_first_error_line};

use crate::document::{Block, Cell, Mark, MatrixRow, Tone};
use crate::finding::format_note;
use crate::format::{format_count, format_duration, truncate_line};

/// The maximum size of a quotation from another program's output.
const MAX_QUOTED_LINES: usize = 6;
const MAX_QUOTED_WIDTH: usize = 200;

/// A table with a row for each of `solutions`, followed by notes on them.
pub fn build_solution_blocks(solutions: &[JudgedSolution], test_names: &[String]) -> Vec<Block> {
    let header = ["Solution", "Verdict", "Passed", "First failure", "Time", "Memory"];
    let table = Block::new_table(header, solutions.iter().map(|solution| build_row(solution, test_names)));
    let notes = solutions.iter().flat_map(|solution| build_notes(solution, test_names));
    let stack_note = solutions.iter().find_map(|solution| solution.linked_stack_mib).map(build_linked_stack_note);
    [table].into_iter().chain(notes).chain(stack_note).collect()
}

/// A matrix row for each of `solutions` that could be executed.
pub fn build_matrix_rows(solutions: &[JudgedSolution]) -> impl Iterator<Item = MatrixRow> {
    let to_mark =
        |result: &Option<TestResult>| result.as_ref().map_or(Mark::NotRun, |result| Mark::from_failure(result.failure));
    solutions.iter().filter(|solution| solution.build_failure.is_none()).map(move |solution| MatrixRow {
        name: solution.name.clone(),
        description: None,
        is_known_wrong: false,
        marks: solution.results.iter().map(to_mark).collect(),
    })
}

fn build_row(solution: &JudgedSolution, test_names: &[String]) -> [Cell; 6] {
    let verdict = solution.get_verdict();
    let tone = Tone::from_result(verdict.is_rejection(), verdict != OverallVerdict::NotJudged);
    let passed = solution.iter_results().next().map(|_| format!("{} of {}", solution.count_passed(), test_names.len()));
    let memory = solution.find_memory_peak().map(|peak| {
        let relation = if peak.is_memory_upper_bound { "≤ " } else { "" };
        format!("{relation}{:.1} MiB", convert_to_mib(peak.memory_bytes))
    });
    [
        Cell::Text(solution.name.clone()),
        Cell::Toned(tone, verdict.to_string()),
        passed.map_or(Cell::Empty, Cell::Number),
        solution.find_first_failure(test_names).cloned().map_or(Cell::Empty, Cell::Text),
        solution.get_max_time().map(format_duration).map_or(Cell::Empty, Cell::Number),
        memory.map_or(Cell::Empty, Cell::Number),
    ]
}

fn build_notes(solution: &JudgedSolution, test_names: &[String]) -> Vec<Block> {
    let name = &solution.name;
    if let Some(failure) = &solution.build_failure {
        return build_failure_blocks(name, failure);
    }
    let mut notes = Vec::new();
    if let Some((index, result)) = solution.iter_failures().next()
        && let Some(message) = format_failure_message(result)
    {
        notes.push(format!("{name} on {}: {}", test_names[index], message));
    }
    for (index, result) in solution.iter_results() {
        let Some(verdict) = result.unreproduced else { continue };
        let suffix = if result.failure.is_none() { " It is near the limit there, so that is not counted." } else { "" };
        notes.push(format!("{name} on {}: {verdict} once, and correct when run again.{suffix}", test_names[index]));
    }
    let unexecuted_count = solution.list_unexecuted(test_names).len() as u64;
    if solution.is_stopped_early && unexecuted_count > 0 {
        notes.push(format!(
            "{name} kept running out of time, so it was not run on {}.",
            format_count(unexecuted_count, "test")
        ));
    }
    notes.into_iter().map(Block::Paragraph).collect()
}

/// What the runtime reported about a failure, and what the sandbox denied.
pub fn format_failure_message(result: &TestResult) -> Option<String> {
    let headline = result.headline.as_ref().map(|headline| truncate_line(headline, MAX_QUOTED_WIDTH));
    let denial = Note::from_denied_paths(&result.denied_paths).map(|note| format_note(&note));
    headline.into_iter().chain(denial).reduce(|headline, denial| format!("{headline}. {denial}"))
}

/// Says why the solution `name` could not be executed.
pub fn build_failure_blocks(name: &str, failure: &BuildFailure) -> Vec<Block> {
    match failure {
        BuildFailure::CompileError(message) => {
            // Warnings and include chains may precede the first error.
            let lines = message.lines().skip(find_first_error_line(message)).take(MAX_QUOTED_LINES);
            let quotation = lines.map(|line| truncate_line(line, MAX_QUOTED_WIDTH) + "\n").collect();
            vec![Block::Paragraph(format!("{name} does not compile:")), Block::Quotation(quotation)]
        }
        BuildFailure::CannotStart(message) => vec![Block::Paragraph(format!("{name}: {message}"))],
    }
}

/// Converts `bytes` to MiB, rounded up to a tenth.
pub fn convert_to_mib(bytes: u64) -> f64 {
    (10 * bytes).div_ceil(1 << 20) as f64 / 10.0
}

pub fn format_linked_stack(mib: u64) -> String {
    format!("as linked, which is {mib} MiB for C, C++ and Rust sources; judges give more")
}

pub fn build_linked_stack_note(mib: u64) -> Block {
    Block::Paragraph(format!("On this system the stack is {}.", format_linked_stack(mib)))
}
