//! The text report of a finding: a header with the verdict and the input, then the details.

mod divergence;
mod note;
mod record;
mod suspect;

use karel_language::{Answer, Case, printable};
use karel_model::{
    ExplainError, Finding, FindingExplanation, FindingKind, FindingRecord, Note, PrintedAnswer, Verdict,
};

pub use divergence::format_divergence;
pub use note::format_note;
pub use record::{build_record, relocate_record};
pub use suspect::{format_evidence, format_suspect_heading, render_suspects};

use crate::explanation::render_run_explanation;
use crate::format::indent_lines;

/// A longer input is not printed.
const MAX_INPUT_LINES: usize = 14;

/// The height of a finding in the terminal. Its verdict, input, notes and replay command are shown regardless.
const MAX_SCREEN_LINES: usize = 30;

/// The maximum width of the expected answers, and of the output.
const MAX_ANSWERS_WIDTH: usize = 120;

/// Renders what is known before localization: the verdict, the input, and the `expected` and printed answers.
pub fn render_header(finding: &Finding, expected: &[Answer]) -> String {
    let sizes = match [&finding.input, &finding.original].map(|case| case.to_string().len()) {
        [size, original_size] if size < original_size => format!("{size} bytes, shrunk from {original_size}"),
        [size, _] => format!("{size} bytes"),
    };
    let input = match render_short_input(&finding.input) {
        Some(lines) => format!("Input ({sizes}):\n{lines}"),
        None => format!("The input ({sizes}) is in input.in.\n"),
    };
    let expected = join_answers(expected.iter().map(Answer::to_string));
    let printed = match finding.kind {
        // Regrouping malformed output as answers would misrepresent what the solution printed.
        FindingKind::Verdict(Verdict::MalformedOutput) => join_answers(finding.stdout.lines().map(str::to_owned)),
        _ => join_answers(PrintedAnswer::parse_all(&finding.stdout).map(|answer| answer.text().to_owned())),
    };
    let title = printable(&format!("{}: {}", finding.subject, finding.kind));
    format!("{title}\n\n{input}Expected: {expected}\nPrinted:  {printed}\n")
}

/// Renders the part of the saved report that follows [`render_header`].
pub fn render_details(record: &FindingRecord, explanation: &FindingExplanation) -> String {
    let Some(finding) = &record.details else { return record.report.clone() };
    // The notes on the failure itself precede the suspects. The notes from further analysis follow them.
    let is_analysis = |note: &Note| {
        matches!(note, Note::Threshold(_) | Note::Cause(_) | Note::NearestPassing(..) | Note::ContestBounds(_))
    };
    let (failure_notes, analysis_notes) =
        finding.notes.split_at(finding.notes.iter().position(is_analysis).unwrap_or(finding.notes.len()));
    let failing_run = render_failing_run(finding, explanation);
    let mut text = render_notes(failure_notes);
    for section in [render_suspects(finding), render_notes(analysis_notes), failing_run] {
        if !section.is_empty() {
            text += &format!("\n{section}");
        }
    }
    text + &render_footer(record)
}

/// Renders what follows [`render_header`] in the terminal: the cause, and as much evidence as fits one screen.
pub fn render_brief_details(record: &FindingRecord, explanation: &FindingExplanation) -> String {
    let Some(finding) = &record.details else { return record.report.clone() };
    let is_shown = |note: &&Note| match note {
        Note::NearestPassing(..) => false,
        Note::ContestBounds(violations) => !violations.is_empty(),
        _ => true,
    };
    let mut text = render_notes(&Vec::from_iter(finding.notes.iter().filter(is_shown).cloned()));
    let footer = render_footer(record);
    let fixed_line_count = render_header(finding, &explanation.expected).lines().count() + footer.lines().count();
    let fits = |text: &str, section: &str| {
        fixed_line_count + text.lines().count() + 1 + section.lines().count() <= MAX_SCREEN_LINES
    };

    let render_first_suspects = |count: usize| {
        render_suspects(&Finding {
            suspects: finding.suspects.iter().take(count).cloned().collect(),
            ..finding.clone()
        })
    };
    let max_count = if finding.are_suspects_weak { 1 } else { finding.suspects.len() };
    let suspects = (2..=max_count).rev().map(render_first_suspects).find(|section| fits(&text, section));
    let suspects = suspects.unwrap_or_else(|| render_first_suspects(1));
    if !suspects.is_empty() {
        text += &format!("\n{suspects}");
    }
    // On a single cell, the path is no more than the input says.
    let has_path = finding.input.board.rows() * finding.input.board.columns() > 1;
    let failing_run = render_failing_run(finding, explanation);
    if has_path && !failing_run.is_empty() && fits(&text, &failing_run) {
        text += &format!("\n{failing_run}");
    }
    text + &footer
}

fn render_failing_run(finding: &Finding, explanation: &FindingExplanation) -> String {
    let text = match &explanation.failing_run {
        None => return String::new(),
        Some(Ok(run)) => render_run_explanation(&finding.input, run),
        Some(Err(ExplainError::TooLarge(run_index))) => format!("Run {} is too large to explain.", run_index + 1),
        Some(Err(ExplainError::Panic(message))) => message.clone(),
    };
    format!("{}\n", text.trim_end())
}

fn render_footer(record: &FindingRecord) -> String {
    let location = match (&record.save_error, &record.details) {
        (Some(error), Some(finding)) => {
            format!("NOT SAVED: {}. This is the whole input:\n{}", printable(error), finding.input)
        }
        _ => printable(&format!("Saved in {}; open page.html to watch the run.", record.directory().display())),
    };
    format!("\n{}\nReplay:   {}\n", location.trim_end(), record.replay)
}

/// The indented lines of `case`, or `None` if there are too many.
pub fn render_short_input(case: &Case) -> Option<String> {
    let text = case.to_string();
    (text.lines().count() <= MAX_INPUT_LINES).then(|| indent_lines(&text))
}

fn render_notes(notes: &[Note]) -> String {
    let render_note = |note| format_note(note).lines().map(|line| printable(line) + "\n").collect::<String>();
    notes.iter().map(render_note).collect()
}

fn join_answers(answers: impl Iterator<Item = String>) -> String {
    let joined = answers.take(MAX_ANSWERS_WIDTH).collect::<Vec<_>>().join(" / ");
    if joined.is_empty() { "nothing".to_owned() } else { printable(&format!("{joined:.MAX_ANSWERS_WIDTH$}")) }
}
