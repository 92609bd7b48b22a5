//! Filling in the text fields of a finding's record.

use std::path::Path;

use karel_model::{Finding, FindingExplanation, FindingRecord, Suspect, SuspectRecord, quote_argument};

use super::suspect::format_evidence;
use super::{format_note, render_details, render_header};

/// Builds the record of `finding`, which case `case_index` revealed. It is saved in `directory`,
/// unless there is a `save_error`.
pub fn build_record(
    finding: Finding,
    explanation: &FindingExplanation,
    case_index: u64,
    directory: &Path,
    save_error: Option<String>,
) -> FindingRecord {
    let input = directory.join(FindingRecord::INPUT_FILE);
    let mut record = FindingRecord {
        version: FindingRecord::VERSION,
        verdict: finding.kind.to_string(),
        subject: finding.subject.clone(),
        bytes: finding.input.to_string().len(),
        case: case_index,
        origin: finding.recipe.map(|recipe| recipe.to_command()),
        replay: finding.replay.to_command_line(&input),
        notes: finding.notes.iter().map(format_note).collect(),
        suspects: finding.suspects.iter().map(build_suspect_record).collect(),
        report: render_header(&finding, &explanation.expected),
        input,
        save_error,
        details: Some(finding),
    };
    record.report += &render_details(&record, explanation);
    record
}

fn build_suspect_record(suspect: &Suspect) -> SuspectRecord {
    let reason = suspect.evidence.iter().map(format_evidence).collect::<Vec<_>>().join("; ");
    SuspectRecord { file: suspect.file.clone(), line: suspect.line, reason }
}

/// Updates `record` after its files have moved to `directory`. The report is rendered again, with
/// the result of `explain`.
pub fn relocate_record(
    record: FindingRecord,
    directory: &Path,
    explain: impl FnOnce(&Finding) -> FindingExplanation,
) -> FindingRecord {
    let Some(finding) = record.details else { return replace_paths(record, directory) };
    let explanation = explain(&finding);
    build_record(finding, &explanation, record.case, directory, record.save_error)
}

/// Release 0.1.0 stored only text, so its paths have to be replaced in that text.
fn replace_paths(record: FindingRecord, directory: &Path) -> FindingRecord {
    let input = directory.join(FindingRecord::INPUT_FILE);
    let replay = record.replay.replace(&quote_argument(&record.input), &quote_argument(&input));
    let [old_location, new_location] =
        [record.directory(), directory].map(|path| format!("Saved in {};", path.display()));
    let report = record.report.replace(&record.replay, &replay).replace(&old_location, &new_location);
    FindingRecord { input, replay, report, ..record }
}
