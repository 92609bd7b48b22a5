//! Rendering the result of `karel grade`.

use karel_language::grouped;
use karel_model::{FaultResult, Grade, JudgedSolution, MeasureMaximum, SkipReason, Survivor, Verdict, json};

use super::mutation::{build_mutation_blocks, build_mutation_json, format_mutation_result};
use super::problems::{build_problem_json, build_problem_table};
use super::skipped::{build_skipped_blocks, format_skipped_files};
use super::solutions::{build_matrix_rows, build_solution_blocks};
use crate::document::{Block, Cell, Document, Mark, Matrix, MatrixRow, Section, Tone};
use crate::format::format_count;
use crate::json::render_json;

/// Builds the document for a terminal or a page.
pub fn build_grade_document(grade: &Grade) -> Document {
    let (wrong_survivors, accepted): (Vec<_>, Vec<_>) =
        grade.survivors.iter().partition(|survivor| survivor.is_known_to_be_wrong());
    let survivors = Block::new_table(
        ["Survivor", "A test that it fails", "Mistake"],
        wrong_survivors.iter().copied().map(build_survivor_row),
    );
    let accepted = Block::new_table(["Solution", "A test that it fails"], accepted.into_iter().map(build_accepted_row));
    let save_error = grade.save_error.as_ref().map(|error| Block::Paragraph(format!("NOT SAVED: {error}")));
    let solutions = build_solution_blocks(&grade.solutions, &grade.tests);
    let maxima = Block::new_table(
        ["Quantity", "Reached", "Of the ceiling", "In", "Furthest family"],
        grade.maxima.iter().map(build_maximum_row),
    );
    let solution_rows = build_matrix_rows(&grade.solutions).map(|row| MatrixRow {
        is_known_wrong: wrong_survivors.iter().any(|survivor| survivor.name == row.name),
        ..row
    });
    let rows: Vec<_> = solution_rows.chain(grade.faults.iter().map(build_fault_row)).collect();
    let matrix = (!rows.is_empty() && !grade.tests.is_empty())
        .then(|| Block::Matrix(Matrix { tests: grade.tests.clone(), rows }));
    Document {
        title: format!("Grade of {}", grade.inventory.path),
        result: format_result(grade),
        tone: Tone::from_result(grade.has_weakness(), grade.is_complete()),
        sections: vec![
            Section::new("Problems", [build_problem_table(&grade.inventory.problems)]),
            Section::new("Survivors", [survivors].into_iter().chain(save_error)),
            Section::new("Accepted, and not known to be wrong", [accepted]),
            Section::new("Surviving mutants", grade.mutation.iter().flatten().flat_map(build_mutation_blocks)),
            Section::new("Solutions", solutions.into_iter().chain(build_skipped_blocks(&grade.skipped_solutions))),
            Section::new("Extremes", [maxima]),
            Section::new("Other files", build_skipped_blocks(&grade.inventory.skipped)),
            Section::new("What each test catches", matrix),
        ],
    }
}

fn format_result(grade: &Grade) -> Vec<String> {
    let Grade { inventory, statistics, faults, solutions, known_fault_count, .. } = grade;
    let caught_count = faults.iter().filter(|fault| !fault.survives()).count();
    let mut caught = format!("The data catches {caught_count} of {} known faults", faults.len());
    if !solutions.is_empty() {
        let failing_count = solutions.iter().filter(|solution| solution.iter_failures().next().is_some()).count();
        caught += &format!(" and {failing_count} of {}", format_count(solutions.len() as u64, "given solution"));
    }
    let survivors = match grade.survivors.iter().filter(|survivor| survivor.is_known_to_be_wrong()).count() {
        0 => String::new(),
        1 => "; 1 survives".to_owned(),
        count => format!("; {count} survive"),
    };
    let problems = match inventory.problems.len() {
        0 => "Every input is valid and distinct, and every answer is correct.".to_owned(),
        count => format!("The files have {}.", format_count(count as u64, "problem")),
    };
    let (inputs, runs) =
        (format_count(inventory.input_count as u64, "input"), format_count(statistics.run_count, "run"));
    let files = format!("{inputs} with {runs}, {} of them inf. {problems}", grouped(statistics.inf_run_count));
    let interruption = grade
        .is_interrupted
        .then(|| format!("Interrupted, with {} of the {known_fault_count} known faults tried.", faults.len()));
    // An unreadable directory may have contained tests.
    let unreadable: Vec<_> =
        inventory.skipped.iter().filter(|file| file.reason == SkipReason::Unreadable).cloned().collect();
    interruption
        .into_iter()
        .chain([format!("{caught}{survivors}."), files])
        .chain(grade.mutation.iter().flatten().map(format_mutation_result))
        .chain(format_skipped_files(&unreadable))
        .collect()
}

fn build_fault_row(fault: &FaultResult) -> MatrixRow {
    let marks = fault.verdicts.iter().copied().map(Mark::from_failure).collect();
    MatrixRow { name: fault.name.to_owned(), description: Some(fault.cause), is_known_wrong: true, marks }
}

fn build_maximum_row(maximum: &MeasureMaximum) -> [Cell; 5] {
    // Rounded down, so that only the ceiling itself is 100%.
    let format_percentage = |(percent, ceiling): (f64, u64)| format!("{}% of {}", percent.floor(), grouped(ceiling));
    let percentage = maximum.to_percent_of_ceiling().zip(maximum.measure.max_value()).map(format_percentage);
    [
        Cell::Text(maximum.measure.unit().to_owned()),
        Cell::Number(maximum.value.to_string()),
        percentage.map_or(Cell::Empty, Cell::Number),
        Cell::Text(maximum.test.clone()),
        Cell::Text(maximum.measure.family().to_string()),
    ]
}

fn build_survivor_row(survivor: &Survivor) -> [Cell; 3] {
    let Survivor { name, cause, input, .. } = survivor;
    let test = input.clone().map_or(Cell::Empty, |input| Cell::Test { input, name: name.clone() });
    [Cell::Text(name.clone()), test, Cell::Prose(cause.unwrap_or("found by `--stress`").to_owned())]
}

fn build_accepted_row(survivor: &Survivor) -> [Cell; 2] {
    let test = if survivor.was_searched { "none found; it may be correct" } else { "`--stress` looks for one" };
    [Cell::Text(survivor.name.clone()), Cell::Prose(test.to_owned())]
}

/// Renders a `karel-grade` object.
pub fn render_grade_json(grade: &Grade) -> String {
    let format_verdict = |verdict: Option<Verdict>| verdict.map(|verdict| verdict.to_string());
    let build_fault_json = |fault: &FaultResult| json::FaultResult {
        name: fault.name.to_owned(),
        cause: fault.cause.to_owned(),
        verdicts: fault.verdicts.iter().copied().map(format_verdict).collect(),
    };
    let build_solution_json = |solution: &JudgedSolution| json::GradedSolution {
        name: solution.name.clone(),
        verdict: solution.get_verdict().to_string(),
        message: solution.build_failure.as_ref().map(|failure| failure.message().to_owned()),
        verdicts: solution.results.iter().map(|result| format_verdict(result.as_ref()?.failure)).collect(),
        not_run: solution.list_unexecuted(&grade.tests),
    };
    let build_survivor_json = |survivor: &Survivor| json::Survivor {
        name: survivor.name.clone(),
        cause: survivor.cause.map(str::to_owned),
        input: survivor.input.as_ref().map(|path| path.display().to_string()),
    };
    render_json(&json::Grade {
        format: "karel-grade".to_owned(),
        version: 1,
        data: grade.inventory.path.clone(),
        interrupted: grade.is_interrupted,
        files: grade.inventory.input_count,
        tests: grade.tests.clone(),
        runs: grade.statistics.run_count,
        inf_runs: grade.statistics.inf_run_count,
        problems: grade.inventory.problems.iter().map(build_problem_json).collect(),
        skipped: grade.inventory.skipped.clone(),
        skipped_solutions: grade.skipped_solutions.clone(),
        extremes: grade.maxima.iter().map(build_maximum_json).collect(),
        faults: grade.faults.iter().map(build_fault_json).collect(),
        solutions: grade.solutions.iter().map(build_solution_json).collect(),
        survivors: grade.survivors.iter().map(build_survivor_json).collect(),
        mutation: grade.mutation.as_ref().map(|reports| reports.iter().map(build_mutation_json).collect()),
        unsaved: grade.save_error.clone(),
    })
}

fn build_maximum_json(maximum: &MeasureMaximum) -> json::MeasureMaximum {
    let MeasureMaximum { measure, value, .. } = *maximum;
    json::MeasureMaximum {
        measure,
        unit: measure.unit().to_owned(),
        reached: value.to_string(),
        log10: value.log10(),
        test: maximum.test.clone(),
        ceiling: measure.max_value(),
        percent_of_ceiling: maximum.to_percent_of_ceiling(),
        family: measure.family(),
    }
}
