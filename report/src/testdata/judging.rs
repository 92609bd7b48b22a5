//! Rendering the result of `karel judge`.

use karel_language::{grouped, printable};
use karel_model::{
    BuildFailure, Defect, Inventory, JudgedSolution, Judging, OutputMismatch, OverallVerdict, TestProblem, TestResult,
    find_first_error_line, json,
};

use super::problems::{build_problem_json, build_problem_table};
use super::skipped::build_skipped_blocks;
use super::solutions::{build_matrix_rows, build_solution_blocks, convert_to_mib, format_failure_message};
use crate::document::{Block, Cell, Document, Matrix, Section, Tone};
use crate::format::{format_count, format_printed_answer, format_time_limit};
use crate::json::render_json;

/// If more tests than this share a defect, they are only counted.
const MAX_NAMED_TESTS: usize = 3;

const MISMATCH_HEADER: [&str; 5] = ["Solution", "Test", "Run", "Expected", "Printed"];

/// Builds the document for a terminal.
pub fn build_judging_summary(judging: &Judging) -> Document {
    build_document(judging, None, None)
}

fn build_document(judging: &Judging, all_mismatches: Option<Block>, matrix: Option<Block>) -> Document {
    let Judging { inventory, tests, limits, solutions, skipped_solutions, is_interrupted } = judging;
    let accepted_count = solutions.iter().filter(|solution| solution.get_verdict() == OverallVerdict::Accepted).count();
    let mut result = vec![format!(
        "Accepted: {accepted_count} of {}, on {} with {} and {} MiB.",
        format_count(solutions.len() as u64, "solution"),
        format_count(tests.len() as u64, "test"),
        format_time_limit(limits.time),
        grouped(limits.memory_mib),
    )];
    let unusable_count = (inventory.input_count - tests.len()) as u64;
    if unusable_count > 0 {
        result.push(format!("Left out: {} that cannot be used.", format_count(unusable_count, "input")));
    }
    result.extend(is_interrupted.then(|| "Interrupted: this is what was done by then.".to_owned()));
    let tone = Tone::from_result(judging.has_rejection(), judging.is_complete());
    let first_mismatches = solutions.iter().filter_map(|solution| build_mismatch_rows(solution, tests).next());
    let first_mismatches = Block::new_table(MISMATCH_HEADER, first_mismatches);
    let sections = vec![
        Section::from_blocks(
            build_solution_blocks(solutions, tests).into_iter().chain(build_skipped_blocks(skipped_solutions)),
        ),
        Section::new("First wrong answers", [first_mismatches].into_iter().chain(all_mismatches)),
        Section::new("Each test", matrix),
        Section::new("The data", build_inventory_blocks(inventory)),
    ];
    Document { title: format!("Solutions on {}", inventory.path), result, tone, sections }
}

/// Builds the document for a page: the summary, and every solution's verdict and wrong answer on every test.
pub fn build_judging_document(judging: &Judging) -> Document {
    let rows = build_matrix_rows(&judging.solutions).collect();
    let matrix = Matrix { tests: judging.tests.clone(), rows };
    let iter_mismatch_rows = |solution| build_mismatch_rows(solution, &judging.tests);
    let all_mismatches = judging.solutions.iter().any(|solution| iter_mismatch_rows(solution).count() > 1).then(|| {
        let table = Block::new_table(MISMATCH_HEADER, judging.solutions.iter().flat_map(iter_mismatch_rows));
        Block::Collapsed("The first wrong answer on every test".to_owned(), Box::new(table))
    });
    build_document(judging, all_mismatches, (!matrix.rows.is_empty()).then_some(Block::Matrix(matrix)))
}

/// A row under [`MISMATCH_HEADER`] for each test on which `solution` has a wrong answer.
fn build_mismatch_rows(solution: &JudgedSolution, test_names: &[String]) -> impl Iterator<Item = [Cell; 5]> {
    solution.iter_failures().filter_map(|(test_index, result)| {
        let OutputMismatch { expected, printed } = result.mismatch.as_ref()?;
        let end_of_output = || "end of output".to_owned();
        Some([
            Cell::Text(solution.name.clone()),
            Cell::Text(test_names[test_index].clone()),
            expected.map_or(Cell::Empty, |(run_index, _)| Cell::Number((run_index + 1).to_string())),
            Cell::Text(expected.map_or_else(end_of_output, |(_, answer)| answer.to_string())),
            Cell::Text(printed.as_deref().map_or_else(end_of_output, format_printed_answer)),
        ])
    })
}

/// Lists the problems that can affect a verdict, and counts the others.
fn build_inventory_blocks(inventory: &Inventory) -> Vec<Block> {
    let summarize = |label: &str, is_selected: fn(&Defect) -> bool| {
        let problems = inventory.problems.iter().filter(|problem| is_selected(&problem.defect));
        let names: Vec<&str> = problems.map(|problem| &problem.test[..]).collect();
        let tests =
            if names.len() > MAX_NAMED_TESTS { format_count(names.len() as u64, "test") } else { names.join(", ") };
        (!names.is_empty()).then(|| Block::Paragraph(format!("{label}: {tests}.")))
    };
    let summaries = [
        summarize("Judged by karel's answers, as the answer file is wrong", |defect| {
            matches!(defect, Defect::WrongAnswer(..))
        }),
        summarize("Judged by karel's answers, as there is no answer file", |defect| matches!(defect, Defect::NoAnswer)),
        summarize("Given to solutions in the contest's exact form, which the file is not", |defect| {
            matches!(defect, Defect::NonCanonical(_))
        }),
        summarize("Run, although beyond the contest's limits", |defect| matches!(defect, Defect::BeyondLimits(_))),
    ];
    let is_listed = |problem: &&TestProblem| {
        !matches!(problem.defect, Defect::NoAnswer | Defect::NonCanonical(_) | Defect::Duplicate(_))
    };
    let table = build_problem_table(inventory.problems.iter().filter(is_listed));
    summaries.into_iter().flatten().chain([table]).chain(build_skipped_blocks(&inventory.skipped)).collect()
}

/// Renders a `karel-judging` object.
pub fn render_judging_json(judging: &Judging) -> String {
    render_json(&json::Judging {
        format: "karel-judging".to_owned(),
        version: 1,
        data: judging.inventory.path.clone(),
        time_limit: judging.limits.time.as_secs_f64(),
        memory_limit: judging.limits.memory_mib,
        interrupted: judging.is_interrupted,
        problems: judging.inventory.problems.iter().map(build_problem_json).collect(),
        skipped: judging.inventory.skipped.clone(),
        skipped_solutions: judging.skipped_solutions.clone(),
        solutions: judging.solutions.iter().map(|solution| build_solution_json(solution, &judging.tests)).collect(),
    })
}

fn build_solution_json(solution: &JudgedSolution, test_names: &[String]) -> json::JudgedSolution {
    let build_test_json = |(index, result): (usize, &TestResult)| json::TestResult {
        name: test_names[index].clone(),
        verdict: result.failure.map_or(OverallVerdict::Accepted, OverallVerdict::Failed).to_string(),
        seconds: result.time.as_secs_f64(),
        memory_mib: convert_to_mib(result.memory_bytes),
        mismatch: result.mismatch.as_ref().map(build_mismatch_json),
        unrepeated: result.unreproduced.map(|verdict| verdict.to_string()),
        message: format_failure_message(result),
    };
    json::JudgedSolution {
        name: solution.name.clone(),
        author: solution.author.clone(),
        verdict: solution.get_verdict().to_string(),
        toolchain: solution.toolchain.clone(),
        message: solution.build_failure.as_ref().map(|failure| failure.message().to_owned()),
        passed: solution.count_passed(),
        first_failure: solution.find_first_failure(test_names).cloned(),
        not_run: solution.list_unexecuted(test_names),
        tests: solution.iter_results().map(build_test_json).collect(),
    }
}

fn build_mismatch_json(OutputMismatch { expected, printed }: &OutputMismatch) -> json::OutputMismatch {
    json::OutputMismatch {
        run: expected.map(|(run_index, _)| run_index + 1),
        expected: expected.map(|(_, answer)| answer.to_string()),
        printed: printed.clone(),
    }
}

/// Renders a CSV header, and a record for each solution.
pub fn render_judging_csv(Judging { solutions, tests, .. }: &Judging) -> String {
    let header = [
        "solution",
        "verdict",
        "passed",
        "tests",
        "not_run",
        "first_failure",
        "seconds",
        "memory_mib",
        "author",
        "reason",
    ];
    let build_record = |solution: &JudgedSolution| {
        [
            escape_for_spreadsheet(&solution.name),
            solution.get_verdict().to_string(),
            solution.count_passed().to_string(),
            tests.len().to_string(),
            solution.list_unexecuted(tests).len().to_string(),
            solution.find_first_failure(tests).map(|name| escape_for_spreadsheet(name)).unwrap_or_default(),
            solution.get_max_time().map(|time| format!("{:.3}", time.as_secs_f64())).unwrap_or_default(),
            solution.find_memory_peak().map(|peak| convert_to_mib(peak.memory_bytes).to_string()).unwrap_or_default(),
            solution.author.as_deref().map(escape_for_spreadsheet).unwrap_or_default(),
            solution.build_failure.as_ref().and_then(find_reason).map(escape_for_spreadsheet).unwrap_or_default(),
        ]
    };
    // Quoting every name keeps it in one cell where a spreadsheet also splits at semicolons.
    let mut writer = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(Vec::new());
    for record in [header.map(str::to_owned)].into_iter().chain(solutions.iter().map(build_record)) {
        writer.write_record(record).expect("writing to a Vec cannot fail");
    }
    String::from_utf8(writer.into_inner().expect("writing to a Vec cannot fail")).expect("every field is UTF-8")
}

/// The line of `failure` that says why the solution could not be executed.
fn find_reason(failure: &BuildFailure) -> Option<&str> {
    failure.message().lines().nth(find_first_error_line(failure.message()))
}

/// A leading apostrophe stops a spreadsheet from parsing `name` as a formula, a number or a date.
fn escape_for_spreadsheet(name: &str) -> String {
    let name = printable(name);
    let is_formula = name.trim_start().starts_with(['=', '+', '-', '@']);
    let is_number_or_date =
        name.chars().all(|character| character.is_ascii_digit() || "eE.,:/%+- ".contains(character));
    if is_formula || is_number_or_date { format!("'{name}") } else { name }
}
