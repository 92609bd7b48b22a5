//! Rendering the result of `karel grade --mutants`.

use karel_language::grouped;
use karel_model::{MutationReport, SurvivingMutant, json};

use crate::document::Block;
use crate::document::Cell::{File, Number, Text};
use crate::format::format_count;

/// A longer input is only named.
const MAX_SHOWN_INPUT_BYTES: usize = 200;

/// A longer line is cut to this many characters.
const MAX_LINE_WIDTH: usize = 160;

/// Formats the sentence that sums `report` up.
pub fn format_mutation_result(report: &MutationReport) -> String {
    let survivors = match report.survivors.len() {
        0 => "none is shown to survive".to_owned(),
        1 => "1 survives and is wrong".to_owned(),
        count => format!("{count} survive and are wrong"),
    };
    format!(
        "Of {} of {}, the data kills {}; {survivors}; {} unresolved.",
        format_count(report.count_mutants() as u64, "mutant"),
        report.name,
        grouped(report.killed_count as u64),
        grouped(report.unresolved_count as u64),
    )
}

/// Builds each survivor's edit and input, and then a table of their files.
pub fn build_mutation_blocks(report: &MutationReport) -> Vec<Block> {
    let mut blocks: Vec<Block> = report.survivors.iter().flat_map(build_survivor_blocks).collect();
    let build_row = |it: &SurvivingMutant| {
        [Text(it.file.clone()), Number(it.line.to_string()), File(it.source_path.clone()), File(it.input_path.clone())]
    };
    blocks.push(Block::new_table(
        ["File", "Line", "Mutant", "A test that it fails"],
        report.survivors.iter().map(build_row),
    ));
    blocks.extend((report.unconfirmed_count > 0).then(|| {
        Block::Paragraph(format!(
            "The time ran out for {} of {}: wrong, but not run on the slowest tests. `karel package --accepted --mutants` adds tests that kill them.",
            format_count(report.unconfirmed_count as u64, "more mutant"),
            report.name,
        ))
    }));
    blocks
}

fn build_survivor_blocks(survivor: &SurvivingMutant) -> [Block; 2] {
    let SurvivingMutant { file, line, original, edited, input_text, verdict, .. } = survivor;
    let edit = format!("- {original:.MAX_LINE_WIDTH$}\n+ {edited:.MAX_LINE_WIDTH$}");
    let (description, quotation) = match input_text.len() {
        ..=MAX_SHOWN_INPUT_BYTES => ("the input below it".to_owned(), format!("{edit}\n\n{}", input_text.trim_end())),
        length => (format!("an input of {}", format_count(length as u64, "byte")), edit),
    };
    [
        Block::Paragraph(format!("{file}:{line}: this edit passes every test, and gets `{verdict}` on {description}.")),
        Block::Quotation(quotation),
    ]
}

/// Builds an element of the `mutation` array.
pub fn build_mutation_json(report: &MutationReport) -> json::Mutation {
    let build_survivor = |survivor: &SurvivingMutant| json::SurvivingMutant {
        edited: survivor.edited.clone(),
        file: survivor.file.clone(),
        input: survivor.input_path.display().to_string(),
        line: survivor.line,
        original: survivor.original.clone(),
        source: survivor.source_path.display().to_string(),
        verdict: survivor.verdict.to_string(),
    };
    json::Mutation {
        killed: report.killed_count,
        name: report.name.clone(),
        survivors: report.survivors.iter().map(build_survivor).collect(),
        total: report.count_mutants(),
        unresolved: report.unresolved_count,
    }
}
