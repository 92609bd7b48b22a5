//! Explanations of runs, for a terminal.

mod board;
mod call_trace;
mod outcome;
mod source;

use std::fmt::Write;

pub use call_trace::render_call_traces;
use karel_language::{Answer, Case, Fragment, Owner, Pose, SizeLimits, grouped};
use karel_model::{CaseExplanation, Cycle, RunExplanation, RunOutcome};

use board::{Goal, render_board};
pub use outcome::format_outcome;
use source::render_sources;

const MAX_LINE_WIDTH: usize = 80;

/// The maximum height of a board with which a run's explanation fits on one screen.
const MAX_SCREEN_ROWS: usize = 24;

/// Renders every run of `case`: its path on the board, and where it halts or why it does not.
///
/// A board beyond the contest's size is cropped, and a run that `explanation` omits gets only its
/// answer. The text says so in both cases.
pub fn render_explanation(case: &Case, explanation: &CaseExplanation) -> String {
    let mut sections: Vec<_> =
        explanation.runs.iter().map(|run| render_run(case, run, SizeLimits::CONTEST.rows)).collect();
    let omitted_runs = sections.len()..case.runs.len();
    if !omitted_runs.is_empty() {
        let mut text = "The case is too large to explain every run. The rest get only their answers.\n".to_owned();
        text.extend(omitted_runs.map(|index| format_heading(case, index, explanation.answers[index])));
        sections.push(text);
    }
    sections.join("\n")
}

/// Renders one `run` of `case` in one screen, cropping a tall board.
pub fn render_run_explanation(case: &Case, run: &RunExplanation) -> String {
    render_run(case, run, MAX_SCREEN_ROWS)
}

fn render_run(case: &Case, run: &RunExplanation, max_rows: usize) -> String {
    let mut text = format_heading(case, run.run_index, run.outcome.to_answer());
    text += &wrap_text(&format_outcome(case, &run.outcome));
    let goal = match &run.outcome {
        RunOutcome::Halts { pose, .. } => Goal::End(*pose),
        RunOutcome::Inf(cycle) => {
            if cycle.link_count > 1 {
                text += &wrap_text(&format_links(cycle));
            }
            Goal::Cycle(cycle.first_links[0].1)
        }
    };
    text += &render_board(&case.board, &run.path, case.runs[run.run_index].start, goal, max_rows);
    text + &render_sources(case, Owner::Run(run.run_index), &run.cycle_sites)
}

fn format_heading(case: &Case, run_index: usize, answer: Answer) -> String {
    format!("Run {}, from {}: {answer}\n", run_index + 1, case.runs[run_index].start)
}

/// "Cycle: A at 1 1 n -> B at 1 2 e -> A at 1 1 n".
fn format_links(cycle: &Cycle) -> String {
    let format_link = |&(fragment, pose): &(Fragment, Pose)| match fragment {
        Fragment::Procedure(name) => format!("{name} at {pose}"),
        Fragment::Loop(_) => format!("round at {pose}"),
    };
    let mut names: Vec<String> = cycle.first_links.iter().map(format_link).collect();
    if cycle.link_count > names.len() {
        names.push(format!("({} more)", grouped((cycle.link_count - names.len()) as u64)));
    }
    names.push(format_link(&cycle.first_links[0]));
    format!("Cycle: {}", names.join(" -> "))
}

/// Wraps `text` at [`MAX_LINE_WIDTH`], but never inside a pose or after a number.
fn wrap_text(text: &str) -> String {
    let mut phrases: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match phrases.last_mut() {
            Some(last) if last.ends_with(|end: char| end.is_ascii_digit() || end == '×') => {
                let _ = write!(last, " {word}");
            }
            _ => phrases.push(word.to_owned()),
        }
    }
    let mut lines: Vec<String> = Vec::new();
    for phrase in phrases {
        match lines.last_mut() {
            Some(line) if line.chars().count() + phrase.chars().count() < MAX_LINE_WIDTH => {
                let _ = write!(line, " {phrase}");
            }
            _ => lines.push(phrase),
        }
    }
    lines.join("\n") + "\n"
}
