//! Selecting and recording the runs that a page plays, within a size budget.

use karel_interpreter::{Analysis, Interpreter, TooLarge};
use karel_language::{Answer, Case, Heading, Pose, Site};
use karel_model::playback::{CasePlayback, RunPlayback, Timeline};
use karel_model::{AnswerComparison, Finding, RunOutcome, RunPath};

use super::analysis::{MeasuredRun, analyze_runs};
use super::chain::ChainFinder;
use super::frames::{FrameSet, FrameStore, get_owner_index, measure_json_bytes};
use super::timeline::build_timeline;

/// The bytes that the runs may take. The script, the case, and the frames by which the last run can overshoot fit in
/// the remainder of 2 MB.
const BYTE_BUDGET: usize = 1_600_000;

/// What a page takes from the budget for a row of the table of answers.
const ANSWER_ROW_BYTES: usize = 100;

/// The most that a finding takes from the budget for its report, and for each printed answer.
const FINDING_BYTES: usize = 450_000;
const PRINTED_ANSWER_BYTES: usize = 330;

/// The minimum budget for the frames of one run. A case with very many runs shows only the first ones.
const MIN_RUN_BYTES: usize = 20_000;

/// An allowance for the JSON keys of one run, and for the description of its outcome.
const RUN_OVERHEAD_BYTES: usize = 350;

/// The budget for the maps of halting starts, in poses times characters of code. The contest's
/// limits need a tenth of it.
const HALTING_MAP_BUDGET: usize = 250_000_000;

/// Checks that the first run of `case` is small enough to measure, so that a page has something to play.
pub fn check_playable(case: &Case) -> Result<(), TooLarge> {
    Analysis::new(case).try_measure(0, case.runs[0].start).map(drop)
}

/// Records as many runs of `case` as fit on a page. If `case` is the input of `finding`, its failing runs come first.
pub fn build_playback(case: &Case, finding: Option<&Finding>) -> CasePlayback {
    let mut interpreter = Interpreter::new(case);
    let answers: Vec<_> =
        case.runs.iter().enumerate().map(|(index, run)| interpreter.answer(index, run.start)).collect();
    let run_indices = AnswerComparison::new(&answers, finding).sort_runs_by_relevance();

    let row_bytes = ANSWER_ROW_BYTES + finding.map_or(0, |_| PRINTED_ANSWER_BYTES);
    let budget = BYTE_BUDGET - finding.map_or(0, |_| FINDING_BYTES) - row_bytes * case.runs.len();
    let mut recording = record_runs(case, &run_indices, budget, &[]);
    if let Some(run_budgets) = recording.redistribute_spare_bytes(budget) {
        let second_recording = record_runs(case, &run_indices, budget, &run_budgets);
        if second_recording.runs.len() >= recording.runs.len() {
            recording = second_recording;
        }
    }

    let pose_count = case.board.poses().count();
    let mut code_length: usize = case.procedures.iter().map(|procedure| procedure.body.text().len()).sum();
    let runs =
        recording.runs.into_iter().map(|(RecordedRun { run_index, outcome, timeline, cycle_spans, .. }, path)| {
            code_length += case.runs[run_index].program.text().len();
            let halting_headings = (pose_count.saturating_mul(code_length) <= HALTING_MAP_BUDGET)
                .then(|| find_halting_headings(case, run_index, &mut interpreter));
            RunPlayback { run_index, outcome, timeline, cycle_spans, path, halting_headings }
        });
    CasePlayback { runs: runs.collect(), frames: recording.store.into_frames(), answers }
}

struct RecordedRun {
    run_index: usize,
    outcome: RunOutcome,
    timeline: Timeline,
    cycle_spans: Vec<(i32, usize, usize)>,
    timeline_bytes: usize,
}

struct Recording {
    runs: Vec<(RecordedRun, RunPath)>,
    store: FrameStore,
    spare_bytes: usize,
}

impl Recording {
    /// A budget for each run that gives the spare bytes to the incomplete ones, unless under a quarter of `budget` is spare.
    fn redistribute_spare_bytes(&self, budget: usize) -> Option<Vec<usize>> {
        let incomplete_count = self.runs.iter().filter(|(run, _)| !run.timeline.is_complete).count();
        if incomplete_count == 0 || self.spare_bytes < budget / 4 {
            return None;
        }
        // A tenth is held back, since each run may overshoot.
        let extra_bytes = self.spare_bytes / 10 * 9 / incomplete_count;
        let get_budget =
            |run: &RecordedRun| if run.timeline.is_complete { budget } else { run.timeline_bytes + extra_bytes };
        Some(self.runs.iter().map(|(run, _)| get_budget(run)).collect())
    }
}

/// Records `run_indices` in order until `budget` bytes are used. Each gets its element of `run_budgets`, or else an
/// equal share of what is left.
fn record_runs(case: &Case, run_indices: &[usize], mut budget: usize, run_budgets: &[usize]) -> Recording {
    let cell_count = case.board.rows() * case.board.columns();
    let (mut chain_finder, mut store) = (ChainFinder::default(), FrameStore::default());
    let mut recorded_count = 0;
    let record_run = |analysis: &mut Analysis, run: &MeasuredRun| {
        // Two path layers and the map of halting starts take a byte for each cell.
        budget = budget.checked_sub(3 * cell_count + case.runs[run.index].program.text().len() + RUN_OVERHEAD_BYTES)?;
        let chain = chain_finder.find_chain(analysis, run);
        let to_span = |&site: &Site| (get_owner_index(case, site.owner), site.offset, case.node(site).span.end);
        let mut cycle_spans: Vec<_> = chain.cycle_sites.iter().map(to_span).collect();
        cycle_spans.sort_unstable();
        budget = budget.saturating_sub(measure_json_bytes(&cycle_spans));
        // The first run is the relevant one, so it gets at least a quarter of the budget.
        let pending_count = run_indices.len() - recorded_count;
        let share = budget / if recorded_count == 0 { pending_count.min(4) } else { pending_count };
        let run_budget = run_budgets.get(recorded_count).map_or(share, |&bytes| bytes.min(budget));
        let frames = FrameSet::new(case, analysis, &mut store, &run.events);
        let (timeline, timeline_bytes) = build_timeline(frames, &chain, run_budget.max(MIN_RUN_BYTES));
        budget = budget.saturating_sub(timeline_bytes);
        recorded_count += 1;
        Some(RecordedRun { run_index: run.index, outcome: run.to_outcome(), timeline, cycle_spans, timeline_bytes })
    };
    let runs = analyze_runs(case, run_indices, record_run);
    Recording { runs, store, spare_bytes: budget }
}

fn find_halting_headings(case: &Case, run_index: usize, interpreter: &mut Interpreter) -> Vec<u8> {
    let (board, columns) = (&case.board, case.board.columns());
    let compute_mask = |(row, column)| {
        let mut halts = |heading| interpreter.answer(run_index, Pose::new(row, column, heading)) != Answer::Inf;
        let headings = Heading::ALL.into_iter().filter(|&heading| board.is_free(row, column) && halts(heading));
        headings.map(|heading| 1u8 << heading as u8).sum::<u8>()
    };
    (0..board.rows() * columns).map(|cell| (cell / columns, cell % columns)).map(compute_mask).collect()
}
