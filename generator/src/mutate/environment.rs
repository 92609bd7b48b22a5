//! Edits of the environment of the code: the list of runs, their start poses and the board.

use karel_language::{Board, Case, Heading, Pose, Run, SizeLimits};

use crate::boards;
use crate::choices::Choices;
use crate::transform::{self, drop_unreachable};

const MAX_SIDE: usize = SizeLimits::CONTEST.rows;
const MAX_RUNS: usize = SizeLimits::CONTEST.runs;

/// One edit of the runs or the board.
pub fn mutate_environment(choices: &mut dyn Choices, case: &mut Case) {
    let (run, (rows, columns)) = (choices.choose_below(case.runs.len()), (case.board.rows(), case.board.columns()));
    match choices.choose_weighted(&[3, 2, 2, 1, 2, 2, 2, 1, 1]) {
        0 => case.runs[run].start = choose_related_start(choices, &case.board, case.runs[run].start),
        1 => {
            let copy = Run {
                start: choose_related_start(choices, &case.board, case.runs[run].start),
                ..case.runs[run].clone()
            };
            case.runs.truncate(MAX_RUNS - 1);
            case.runs.insert(choices.choose_below(case.runs.len() + 1), copy);
        }
        2 => choices.shuffle(&mut case.runs),
        3 => case.runs.truncate(run + 1),
        4 => toggle_random_cell(choices, case),
        5 => {
            let [rows, columns] =
                [rows, columns].map(|old| (old + choices.choose_below(5)).saturating_sub(2).clamp(1, MAX_SIDE));
            let (old_rows, old_columns) = (case.board.rows(), case.board.columns());
            let board =
                Board::from_fn(rows, columns, |row, column| case.board.is_free(row % old_rows, column % old_columns));
            replace_board(case, board);
        }
        6 => {
            let [rows, columns] = [(); 2].map(|()| choices.choose_log_uniform(1..=12));
            replace_board(case, boards::generate_board(choices, rows, columns));
        }
        7 => transform::rotate_case(case),
        _ => transform::shuffle_procedures(case, choices),
    }
}

/// Adds or removes one barrier, except on the start cell of a run.
pub fn toggle_random_cell(choices: &mut dyn Choices, case: &mut Case) {
    let (row, column) = (choices.choose_below(case.board.rows()), choices.choose_below(case.board.columns()));
    let is_start = case.runs.iter().any(|run| run.start.cell() == (row, column));
    case.board.set_free(row, column, is_start || !case.board.is_free(row, column));
}

/// Replaces the board, moving each start to the nearest cell and freeing that cell.
fn replace_board(case: &mut Case, board: Board) {
    case.board = board;
    for run in &mut case.runs {
        let (row, column) = run.start.cell();
        let (row, column) = (row.min(case.board.rows() - 1), column.min(case.board.columns() - 1));
        run.start = Pose::new(row, column, run.start.heading);
        case.board.set_free(row, column, true);
    }
}

/// Replaces the board with one of maximum size in one or both dimensions, and chooses new start poses.
pub fn enlarge_board(choices: &mut dyn Choices, case: &mut Case) {
    let (rows, columns) = choices.choose_item(&[
        (MAX_SIDE, MAX_SIDE),
        (MAX_SIDE, MAX_SIDE),
        (2, MAX_SIDE),
        (MAX_SIDE, 2),
        (MAX_SIDE / 2, MAX_SIDE),
        (MAX_SIDE, MAX_SIDE / 3),
    ]);
    case.board = if choices.choose_one_in(2) {
        Board::open(rows, columns)
    } else {
        boards::generate_board(choices, rows, columns)
    };
    for run in &mut case.runs {
        run.start = boards::choose_start(choices, &case.board);
    }
}

/// Chooses a pose that an incomplete memo key could confuse with `start`, or a random one.
fn choose_related_start(choices: &mut dyn Choices, board: &Board, start: Pose) -> Pose {
    let ((row, column), heading) = (start.cell(), start.heading);
    let related = match choices.choose_below(8) {
        0 => start,
        1 | 2 => Pose::new(row, column, choices.choose_item(&Heading::ALL)),
        3 => Pose::new(column, row, heading),
        4 => Pose::new(choices.choose_below(board.rows()), column, heading),
        5 => Pose::new(row, choices.choose_below(board.columns()), heading),
        _ => boards::choose_start(choices, board),
    };
    if board.is_free(related.cell().0, related.cell().1) { related } else { boards::choose_start(choices, board) }
}

/// Keeps one run, and the procedures that are reachable from it.
pub fn isolate_run(choices: &mut dyn Choices, case: &mut Case) {
    case.runs = vec![case.runs.swap_remove(choices.choose_below(case.runs.len()))];
    drop_unreachable(case);
}

/// Fills the case with copies of its runs, from related starts.
pub fn fill_runs(choices: &mut dyn Choices, case: &mut Case) {
    while case.runs.len() < MAX_RUNS {
        let run = case.runs[choices.choose_below(case.runs.len())].clone();
        case.runs.push(Run { start: choose_related_start(choices, &case.board, run.start), ..run });
    }
}
