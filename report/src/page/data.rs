//! The JSON that the page's script reads. `assets/data.js` documents the same shapes.

use karel_language::Case;
use karel_model::playback::{CasePlayback, Frame, Timeline};
use serde::Serialize;

use crate::explanation::format_outcome;

#[derive(Serialize)]
struct PageData<'a> {
    columns: usize,
    /// `.` or `#` for each cell.
    cells: String,
    procedures: Vec<(char, &'a str)>,
    frames: &'a [Frame],
    runs: Vec<RunData<'a>>,
}

/// A playable run with its text.
#[derive(Serialize)]
struct RunData<'a> {
    index: usize,
    program: &'a str,
    answer: String,
    summary: String,
    #[serde(rename = "playback")]
    timeline: &'a Timeline,
    #[serde(rename = "cycleSpans")]
    cycle_spans: &'a [(i32, usize, usize)],
    /// The lead-in, then the cycle.
    path: [String; 2],
    #[serde(rename = "traced")]
    is_path_complete: bool,
    #[serde(rename = "halts")]
    halting_headings: Option<String>,
}

/// Serializes `case` and its `playback`.
pub fn render_page_data(case: &Case, playback: &CasePlayback) -> String {
    let runs = playback.runs.iter().map(|run| RunData {
        index: run.run_index,
        program: case.runs[run.run_index].program.text(),
        answer: run.outcome.to_answer().to_string(),
        summary: format_outcome(case, &run.outcome),
        timeline: &run.timeline,
        cycle_spans: &run.cycle_spans,
        path: [encode_masks(&run.path.lead_in), encode_masks(&run.path.cycle)],
        is_path_complete: run.path.is_complete,
        halting_headings: run.halting_headings.as_deref().map(encode_masks),
    });
    let data = PageData {
        columns: case.board.columns(),
        cells: case.board.to_string().lines().collect(),
        procedures: case.procedures.iter().map(|procedure| (procedure.name.letter(), procedure.body.text())).collect(),
        frames: &playback.frames,
        runs: runs.collect(),
    };
    serde_json::to_string(&data).expect("the data has no maps and no fallible parts")
}

/// One hexadecimal digit for each mask.
fn encode_masks(masks: &[u8]) -> String {
    masks.iter().map(|&mask| char::from_digit(mask.into(), 16).expect("a mask has at most four bits")).collect()
}
