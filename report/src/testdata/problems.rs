//! Rendering the defects of test files.

use karel_model::{AnswerMismatch, Defect, TestProblem, json};

use crate::document::{Block, Cell};
use crate::format::{format_count, truncate_line};

/// The maximum number of characters shown of a wrong answer.
const MAX_ANSWER_CHARS: usize = 30;

/// Formats the test and the defect of `problem` as one line.
pub fn format_problem(problem: &TestProblem) -> String {
    format!("{}: {}", problem.test, format_defect(&problem.defect))
}

pub fn build_problem_json(TestProblem { test, defect }: &TestProblem) -> json::TestProblem {
    json::TestProblem { test: test.clone(), kind: get_kind_name(defect).to_owned(), detail: format_defect(defect) }
}

pub fn build_problem_table<'a>(problems: impl IntoIterator<Item = &'a TestProblem>) -> Block {
    let rows = problems.into_iter().map(build_problem_json).map(|row| [row.test, row.kind, row.detail].map(Cell::Text));
    Block::new_table(["Test", "Problem", "Detail"], rows)
}

fn get_kind_name(defect: &Defect) -> &'static str {
    match defect {
        Defect::Unreadable { .. } => "unreadable",
        Defect::Malformed(_) | Defect::BeyondLimits(_) | Defect::NonCanonical(_) => "invalid input",
        Defect::TooLarge => "too large",
        Defect::NoAnswer => "no answer",
        Defect::NoInput => "no input",
        Defect::WrongAnswer(..) => "wrong answer",
        Defect::Duplicate(_) => "duplicate",
    }
}

fn format_defect(defect: &Defect) -> String {
    match defect {
        Defect::Unreadable { file, error } => format!("{file}: {error}"),
        Defect::Malformed(error) | Defect::BeyondLimits(error) | Defect::NonCanonical(error) => {
            format!("line {}, column {}: {}", error.line, error.column, error.cause)
        }
        Defect::TooLarge => "its answers would take too long to find, so it is left out".to_owned(),
        Defect::NoAnswer => "no answer file goes with this input".to_owned(),
        Defect::NoInput => "no input file goes with this answer".to_owned(),
        Defect::WrongAnswer(mismatches, surplus) => {
            let surplus = (*surplus > 0).then(|| format!("{} too many", format_count(*surplus as u64, "answer")));
            mismatches.iter().map(format_mismatch).chain(surplus).collect::<Vec<_>>().join("; ")
        }
        Defect::Duplicate(original) => format!("the same input as {original}"),
    }
}

fn format_mismatch(AnswerMismatch { run, actual, expected }: &AnswerMismatch) -> String {
    let actual = actual.as_ref().map_or("nothing".to_owned(), |answer| truncate_line(answer.text(), MAX_ANSWER_CHARS));
    format!("run {} has {actual}, and its answer is {expected}", run + 1)
}
