//! What a finding's page opens with: the verdict, the input, the suspect lines, and what else explains them.

use std::path::Path;

use karel_model::{AnswerComparison, Finding, FindingRecord, Note, PrintedAnswer, Suspect};
use maud::{Html, html};

use super::answers::render_printed_answer;
use crate::finding::{format_evidence, format_note, format_suspect_heading};
use crate::format::{format_count, truncate_line};
use crate::html::{render_prose, render_quoting_prose};

// A solution's output is unbounded, and escaping can make it six times as long.
const MAX_NOTES: usize = 12;
const MAX_NOTE_CHARS: usize = 4000;
const MAX_LISTING_CHARS: usize = 10_000;
const MAX_LINE_CHARS: usize = 320;
const MAX_SUSPECTS: usize = 8;
const MAX_EVIDENCE: usize = 6;

/// The other files in a finding's directory, with their descriptions.
const LINKED_FILES: [(&str, &str); 9] = [
    (FindingRecord::INPUT_FILE, "the shrunk input"),
    (FindingRecord::ANSWER_FILE, "the expected answers"),
    ("output.txt", "standard output"),
    ("stderr.txt", "standard error"),
    ("original.in", "the input before shrinking"),
    ("engines.txt", "each engine's answers"),
    ("certificate.txt", "a proof of the answers"),
    ("report.txt", "this report as text"),
    (FindingRecord::FILE, "this report as JSON"),
];

/// The card above the player. `directory` is where the finding is saved.
pub fn render_finding_card(finding: &Finding, directory: &Path, comparison: &AnswerComparison) -> Html {
    // The failing run, or that it is unknown, comes first.
    let notes: Vec<&Note> = finding.notes.iter().filter(|&note| *note != Note::RunUnknown).collect();
    let input = finding.input.to_string();
    let replay = finding.replay.to_command_line(&directory.join(FindingRecord::INPUT_FILE));
    html! {
        section.card #finding {
            h2 { bdi { (truncate_line(&finding.kind.to_string(), MAX_LINE_CHARS)) } }
            (render_failing_run(finding, comparison))
            h3 { "Input " span.muted { "(" (format_count(input.len() as u64, "byte")) ", in input.in)" } }
            pre.scroll #input tabindex="0" { (abridge_lines(&input, MAX_LISTING_CHARS)) }
            @if let Some(heading) = format_suspect_heading(finding) {
                h3 { (heading) }
                ol #suspects { @for suspect in finding.suspects.iter().take(MAX_SUSPECTS) { (render_suspect(suspect)) } }
            }
            @for note in notes.iter().take(MAX_NOTES) { div.note { (render_note(note)) } }
            @if notes.len() > MAX_NOTES { p.muted { "And " (format_count((notes.len() - MAX_NOTES) as u64, "more note")) "." } }
            h3 { "Replay " span.muted { "(from the directory that karel was started in)" } }
            pre #replay { (truncate_line(&replay, MAX_LISTING_CHARS)) }
            h3 { "Files" }
            ul #files {
                @for (file_name, description) in LINKED_FILES {
                    li { a href=(file_name) { (file_name) } " " span.muted { (description) } }
                }
            }
        }
    }
}

fn render_suspect(suspect: &Suspect) -> Html {
    // A backtick in the line is also in an edited copy of it, where it delimits nothing.
    let render_clause = if suspect.text.contains('`') { render_quoting_prose } else { render_prose };
    html! {
        li {
            p { (truncate_line(&suspect.file, MAX_LINE_CHARS)) ", " b { "line " (suspect.line) } }
            pre { (truncate_line(suspect.text.trim(), MAX_LINE_CHARS)) }
            ul {
                @for evidence in suspect.evidence.iter().take(MAX_EVIDENCE) {
                    li { (render_clause(&truncate_line(&format_evidence(evidence), MAX_LINE_CHARS))) }
                }
            }
        }
    }
}

fn render_failing_run(finding: &Finding, comparison: &AnswerComparison) -> Html {
    html! {
        @if let Some(run) = comparison.get_failing_run() {
            p #failing { "It fails in run " (run + 1) "." }
            @if comparison.has_mismatch(run) {
                dl {
                    div { dt { "Expected" } dd.expected { code { (comparison.expected[run]) } } }
                    div { dt { "Printed" } dd.printed { (render_printed_answer(finding, PrintedAnswer::parse_all(&finding.stdout).nth(run))) } }
                }
            }
        } @else if comparison.has_only_extra_output() {
            p #failing { "No run fails, but more follows the last answer." }
        } @else {
            p #failing { (format_note(&Note::RunUnknown)) }
        }
    }
}

/// A sentence, and under it any further lines in a fixed-width font.
fn render_note(note: &Note) -> Html {
    let text = format_note(note);
    let Some((sentence, lines)) = text.split_once('\n') else {
        let quotes_output = matches!(note, Note::ExtraOutput { .. } | Note::UnexpectedLine(_));
        let render_sentence = if quotes_output { render_quoting_prose } else { render_prose };
        return html! { p { (render_sentence(&truncate_line(&text, MAX_NOTE_CHARS))) } };
    };
    // Quoted lines are indented, and a last line that is not is a sentence of ours.
    let (lines, advice) = match lines.rsplit_once('\n') {
        Some((quotation, last)) if matches!(note, Note::Diagnostic { .. }) && !last.starts_with(' ') => {
            (quotation, Some(last))
        }
        _ => (lines, None),
    };
    let lines = abridge_lines(lines, MAX_NOTE_CHARS);
    // Lines scroll sideways, so that carets stay aligned. The last line of an error is its message, which wraps.
    let is_error = matches!(note, Note::Diagnostic { .. } | Note::StderrTail(_));
    let (aligned, message) =
        lines.split_at(if is_error { lines.rfind('\n').map_or(0, |offset| offset + 1) } else { lines.len() });
    html! {
        p { (truncate_line(sentence, MAX_LINE_CHARS)) }
        pre.scroll tabindex="0" { (aligned) @if is_error { span.message { (message) } } }
        @if let Some(advice) = advice { p { (render_prose(&truncate_line(advice, MAX_LINE_CHARS))) } }
    }
}

/// Printable lines of about `max_chars` characters in all. Omitted lines are counted, and the last line is always kept.
fn abridge_lines(text: &str, max_chars: usize) -> String {
    let mut lines: Vec<String> = text.lines().map(|line| truncate_line(line, MAX_LINE_CHARS)).collect();
    let mut used = 0;
    let fitting = lines.iter().take_while(|line| {
        used += line.chars().count() + 1;
        used <= max_chars
    });
    let omitted = fitting.count()..lines.len().saturating_sub(1);
    if !omitted.is_empty() {
        let gap = format!("… {} …", format_count(omitted.len() as u64, "more line"));
        lines.splice(omitted, [gap]);
    }
    lines.join("\n")
}
