//! The table of a search on a batch of solutions.

use karel_language::{Case, grouped};
use karel_model::{BuildFailure, Completion, FindingRecord, SolutionResult, Summary};

use crate::document::{Block, Cell, Document, Section, Tone};
use crate::format::format_count;
use crate::testdata::solutions::{build_failure_blocks, build_linked_stack_note};

/// An input that is longer than this on one line is shown only by its size.
const MAX_INPUT_WIDTH: usize = 48;

/// Builds a table with a row for each finding, and for each solution that has none.
pub fn build_batch_document(summary: &Summary) -> Document {
    let rows = summary.solutions.iter().flat_map(|solution| {
        let rows: Vec<_> = iter_findings(summary, solution).map(|record| build_finding_row(solution, record)).collect();
        if rows.is_empty() { vec![build_status_row(solution)] } else { rows }
    });
    let table = Block::new_table(["Solution", "Verdict", "Suspect", "Input", "Saved in"], rows);
    let build_failures = summary
        .solutions
        .iter()
        .filter_map(|solution| Some(build_failure_blocks(&solution.name, solution.build_failure.as_ref()?)))
        .flatten();
    let failing_count =
        summary.solutions.iter().filter(|solution| iter_findings(summary, solution).next().is_some()).count();
    let stopped = if summary.completion == Completion::Interrupted { " before the interruption" } else { "" };
    let bounds = summary.settings.bounds.as_ref().map_or(String::new(), |bounds| format!(", {bounds}"));
    let (total, seed, seconds) =
        (format_count(summary.solutions.len() as u64, "solution"), summary.seed, summary.seconds);
    let advice = "Solutions share the machine here. One that passed is searched further if it is stressed alone.";
    let has_pass = summary.solutions.iter().any(|solution| solution.completion == Some(Completion::Finished));
    Document {
        title: "karel stress".to_owned(),
        result: vec![format!("Broke {failing_count} of {total}{stopped} (seed {seed}{bounds}, {seconds:.1} s).")],
        tone: if failing_count > 0 { Tone::Bad } else { Tone::Neutral },
        sections: vec![
            Section::from_blocks([table]),
            Section::from_blocks(format_failure_groups(summary).into_iter().map(Block::Paragraph)),
            Section::from_blocks(build_failures),
            Section::from_blocks(build_platform_notes(summary)),
            Section::from_blocks(has_pass.then(|| Block::Paragraph(advice.to_owned()))),
        ],
    }
}

fn build_platform_notes(summary: &Summary) -> impl Iterator<Item = Block> {
    let message = "The fork server and coverage need Linux: each case started a process.";
    let fork_server_note =
        summary.solutions.iter().any(|solution| solution.lacks_fork_server).then(|| Block::Paragraph(message.into()));
    fork_server_note
        .into_iter()
        .chain(summary.solutions.iter().find_map(|solution| solution.linked_stack_mib).map(build_linked_stack_note))
}

fn iter_findings<'a>(summary: &'a Summary, solution: &SolutionResult) -> impl Iterator<Item = &'a FindingRecord> {
    summary.findings.iter().filter(|record| record.subject == solution.name)
}

/// A sentence for each group of solutions that fail alike.
fn format_failure_groups(summary: &Summary) -> Vec<String> {
    let mut named: Vec<&String> = Vec::new();
    let mut sentences = Vec::new();
    for solution in &summary.solutions {
        let others: Vec<&str> =
            solution.fails_like.iter().filter(|name| !named.contains(name)).map(String::as_str).collect();
        if !others.is_empty() && !named.contains(&&solution.name) {
            named.extend(solution.fails_like.iter().chain([&solution.name]));
            sentences.push(format!("Fail alike: {}, {}.", solution.name, others.join(", ")));
        }
    }
    sentences
}

fn build_finding_row(solution: &SolutionResult, record: &FindingRecord) -> [Cell; 5] {
    let suspect = record.details.as_ref().and_then(|finding| {
        let suffix = if finding.are_suspects_weak { "?" } else { "" };
        Some(format!("line {}{suffix}", finding.suspects.first()?.line))
    });
    let input = record.details.as_ref().map(|finding| format_on_one_line(&finding.input));
    [
        Cell::Text(solution.name.clone()),
        Cell::Toned(Tone::Bad, record.verdict.clone()),
        suspect.map_or(Cell::Empty, Cell::Text),
        Cell::Text(
            input.filter(|line| line.len() <= MAX_INPUT_WIDTH).unwrap_or(format_count(record.bytes as u64, "byte")),
        ),
        if record.save_error.is_none() {
            Cell::File(record.directory().to_owned())
        } else {
            Cell::Text("NOT SAVED".into())
        },
    ]
}

fn format_on_one_line(input: &Case) -> String {
    input.to_string().trim_end().replace('\n', " / ")
}

fn build_status_row(solution: &SolutionResult) -> [Cell; 5] {
    let (tone, verdict) = match (&solution.build_failure, solution.completion) {
        (Some(BuildFailure::CompileError(_)), _) => (Tone::Bad, "compile error"),
        (None, Some(Completion::Finished)) => (Tone::Good, "none found"),
        (None, Some(_)) => (Tone::Neutral, "unfinished"),
        _ => (Tone::Neutral, "not judged"),
    };
    let cases = solution.cases + solution.mutation_stage.as_ref().map_or(0, |stage| stage.cases);
    let case_count_cell =
        if cases > 0 { Cell::Text(format!("(correct on {} cases)", grouped(cases))) } else { Cell::Empty };
    [
        Cell::Text(solution.name.clone()),
        Cell::Toned(tone, verdict.to_owned()),
        Cell::Empty,
        case_count_cell,
        Cell::Empty,
    ]
}
