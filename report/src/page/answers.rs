//! The table of expected answers, beside the printed ones if there is a finding.

use karel_language::Case;
use karel_model::{AnswerComparison, Finding, Note, PrintedAnswer};
use maud::{Html, html};

use crate::format::{format_count, format_printed_answer};

/// Renders `answer`, which is `None` past the end of the output of `finding`.
pub fn render_printed_answer(finding: &Finding, answer: Option<PrintedAnswer>) -> Html {
    html! {
        @match answer {
            Some(answer) => code { (format_printed_answer(answer.text())) },
            None if finding.stdout.chars().count() >= Finding::MAX_STDOUT_CHARS => i { "not kept" },
            None => i { "nothing" },
        }
    }
}

/// The stored output is truncated, so only the note has the number of extra lines.
fn find_extra_line_count(finding: &Finding) -> Option<u64> {
    finding.notes.iter().find_map(|note| match *note {
        Note::ExtraOutput { line_count, .. } if line_count > 1 => Some(line_count),
        _ => None,
    })
}

/// Renders a row for each run of `case`, with a button if it is in `playable_runs`.
pub fn render_answer_table(case: &Case, comparison: &AnswerComparison, playable_runs: &[usize]) -> Html {
    let (run_count, finding) = (case.runs.len(), comparison.finding);
    let mut printed = PrintedAnswer::parse_all(finding.map_or("", |finding| &finding.stdout));
    html! {
        div.scroll { table #runs {
            thead { tr {
                th { "Run" } th { "Start" }
                @if finding.is_some() { th { "Expected" } th { "Printed" } } @else { th { "Answer" } }
            } }
            tbody {
                @for (index, (run, answer)) in case.runs.iter().zip(comparison.expected).enumerate() {
                    tr class=[comparison.is_run_wrong(index).then_some("wrong")] {
                        td {
                            @if playable_runs.contains(&index) { button data-run=(index) { "Run " (index + 1) } }
                            @else { "Run " (index + 1) }
                        }
                        td { (run.start) } td { (answer) }
                        @if let Some(finding) = finding { td { (render_printed_answer(finding, printed.next())) } }
                    }
                }
                @if let Some(finding) = finding.filter(|_| comparison.has_mismatch(run_count)) {
                    tr.wrong {
                        td colspan="2" { "Extra output" } td { i { "nothing" } }
                        td {
                            (render_printed_answer(finding, printed.next()))
                            @if let Some(count) = find_extra_line_count(finding) { " … (" (format_count(count, "line")) ")" }
                        }
                    }
                }
            }
        } }
        @if playable_runs.len() < run_count {
            p.muted #omitted {
                "Summarized: the page is limited in size and plays " (playable_runs.len()) " of the "
                (format_count(run_count as u64, "run")) ". To play another, put it first in the input."
            }
        }
    }
}
