//! The page that `karel judge --feedback` writes for one author.

use karel_language::{Answer, grouped};
use karel_model::{BuildFailure, Feedback, Finding, JudgedSolution, Limits, OverallVerdict, find_first_error_line};

use super::solutions::build_solution_blocks;
use crate::document::{Block, Cell, Document, Section, Tone};
use crate::finding::{format_evidence, format_note, format_suspect_heading};
use crate::format::{format_count, format_time_limit, truncate_line};

/// The maximum size of a quotation of a compiler's or a solution's output.
const MAX_OUTPUT_LINES: usize = 60;
const MAX_OUTPUT_WIDTH: usize = 300;

/// Builds the page for `feedback`, whose solutions were executed on `test_names` under `limits`.
pub fn build_feedback_document(feedback: &Feedback, test_names: &[String], limits: Limits) -> Document {
    let Feedback { author, solutions, failures } = feedback;
    let verdicts: Vec<OverallVerdict> = solutions.iter().map(JudgedSolution::get_verdict).collect();
    let mut result: Vec<String> =
        solutions.iter().zip(&verdicts).map(|(it, verdict)| format!("{}: {verdict}", it.name)).collect();
    result.push(format!(
        "The limits are {} and {} MiB, on each of {}.",
        format_time_limit(limits.time),
        grouped(limits.memory_mib),
        format_count(test_names.len() as u64, "test")
    ));
    let mut sections = vec![Section::from_blocks(build_solution_blocks(solutions, test_names))];
    for solution in solutions {
        if let Some(BuildFailure::CompileError(message)) = &solution.build_failure {
            sections
                .push(Section::new("The compiler's output", [quote_output(message, find_first_error_line(message))]));
        }
    }
    sections.extend(
        failures
            .iter()
            .map(|(finding, expected)| Section::new("The first failure", build_failure_blocks(finding, expected))),
    );
    sections.extend(solutions.iter().filter_map(|solution| build_test_section(solution, test_names)));
    let has_rejection = verdicts.iter().any(|verdict| verdict.is_rejection());
    let tone = Tone::from_result(has_rejection, !verdicts.contains(&OverallVerdict::NotJudged));
    Document { title: format!("Feedback for {author}"), result, tone, sections }
}

fn build_failure_blocks(finding: &Finding, expected: &[Answer]) -> Vec<Block> {
    let mut blocks = vec![
        Block::Paragraph(format!(
            "{}: {}, on this input, which is shrunk from the first failing test:",
            finding.subject, finding.kind
        )),
        Block::Quotation(finding.input.to_string()),
        Block::Paragraph("Expected:".to_owned()),
        Block::Quotation(expected.iter().map(|answer| format!("{answer}\n")).collect()),
    ];
    match finding.stdout.is_empty() {
        true => blocks.push(Block::Paragraph("Printed: nothing".to_owned())),
        false => blocks.extend([Block::Paragraph("Printed:".to_owned()), quote_output(&finding.stdout, 0)]),
    }
    blocks.extend(format_suspect_heading(finding).map(|heading| Block::Paragraph(format!("{heading}:"))));
    for suspect in &finding.suspects {
        let line =
            format!("{}:{}: {}", suspect.file, suspect.line, truncate_line(suspect.text.trim(), MAX_OUTPUT_WIDTH));
        blocks.push(Block::Quotation(line));
        blocks.extend(suspect.evidence.iter().map(|evidence| Block::Paragraph(format_evidence(evidence))));
    }
    blocks.extend(finding.notes.iter().map(format_note).map(|note| match note.contains('\n') {
        true => Block::Quotation(note),
        false => Block::Paragraph(note),
    }));
    blocks
}

/// The verdict of `solution` on each test, unless it was executed on none.
fn build_test_section(solution: &JudgedSolution, test_names: &[String]) -> Option<Section> {
    solution.iter_results().next()?;
    let rows = solution.iter_results().map(|(index, result)| {
        let verdict = result.failure.map_or(OverallVerdict::Accepted, OverallVerdict::Failed);
        [
            Cell::Text(test_names[index].clone()),
            Cell::Toned(Tone::from_result(verdict.is_rejection(), true), verdict.to_string()),
        ]
    });
    Some(Section::new(
        "Each test",
        [Block::Paragraph(solution.name.clone()), Block::new_table(["Test", "Verdict"], rows)],
    ))
}

fn quote_output(output: &str, first_line_index: usize) -> Block {
    let lines = output.lines().skip(first_line_index).take(MAX_OUTPUT_LINES);
    Block::Quotation(lines.map(|line| truncate_line(line, MAX_OUTPUT_WIDTH) + "\n").collect())
}
