//! Runs of very many steps, and runs that fill a memo.

use karel_language::{Board, Heading, Pose};

use super::tour::{self, BACK_TO_LAST_CELL, NEXT, PREVIOUS, Tour, WRAPPING_MOVE};
use super::{CaseBuilder, Parameters, SUFFIX_LENGTH, generate_permuting_code, get_procedure_letter, get_suffix};
use crate::boards;
use crate::choices::Choices;
use crate::programs::BOUNCE;

/// Each procedure calls the next several times, for about 2 to the power of `doublings` steps.
/// There is no branch and no loop, so a solution that does not memoize straight-line code times out.
pub fn build_tower(
    choices: &mut dyn Choices,
    Parameters { size: doublings, ending, limits }: Parameters,
) -> CaseBuilder {
    let levels = doublings.div_ceil(2).min(limits.procedures - 1);
    let mut bodies = Vec::new();
    for level in 0..levels {
        let level_doublings = (doublings * (level + 1)) / levels - (doublings * level) / levels;
        bodies.push(
            get_procedure_letter(level + 1).to_string().repeat((1 << level_doublings).min(limits.length.max(2) - 1))
                + "l",
        );
    }
    bodies.push(choices.choose_item(&["ml", "lm", "mlm"]).to_owned());
    let board = Board::open(
        choices.choose_in_range(1..=2).min(limits.rows),
        choices.choose_in_range(3..=5).min(limits.columns),
    );
    let run = (boards::choose_start(choices, &board), format!("A{}", get_suffix(ending)));
    CaseBuilder::new(board, bodies, vec![run])
}

/// A call chain of short bodies on one cell, where every call ends at its start pose. It defeats a memo that uses such
/// a result as its "unknown" sentinel, or that skips short or no-op bodies.
pub fn build_idle(choices: &mut dyn Choices, Parameters { size: levels, ending, limits }: Parameters) -> CaseBuilder {
    let body = |next| get_procedure_letter(next).to_string().repeat(3);
    let bodies = (1..levels).map(body).chain(["m".to_owned()]).collect();
    let mut runs: Vec<_> = Heading::ALL.into_iter().map(|heading| (Pose::new(0, 0, heading), "A".repeat(9))).collect();
    choices.shuffle(&mut runs);
    runs.push((
        runs[0].0,
        format!("A{}{}", generate_permuting_code(choices, limits.length * 3 / 10), get_suffix(ending)),
    ));
    CaseBuilder::new(Board::open(1, 1), bodies, runs)
}

/// At each pose of a tour: go on, do all the rest twice, and step back. Every step has to be
/// undone for the robot to come back to its start.
pub fn build_steps(
    choices: &mut dyn Choices,
    Parameters { size: doublings, ending, limits }: Parameters,
) -> CaseBuilder {
    let tour = Tour::with_pose_count(choices, limits, doublings);
    let bodies = vec![tour::format_step('B', &format!("{BACK_TO_LAST_CELL}lll")), format!("AA{PREVIOUS}")];
    let run = (
        tour.get_pose_from_end(doublings),
        format!("A{}{}", generate_permuting_code(choices, limits.length * 4 / 10), get_suffix(ending)),
    );
    CaseBuilder::new(tour.board, bodies, vec![run])
}

/// The last procedure steps along a tour, and each other calls the next 93 times. That shares no
/// factor with 6,400, so the first 6,400 calls of a procedure all start from different poses.
pub fn build_states(choices: &mut dyn Choices, Parameters { size: poses, ending, limits }: Parameters) -> CaseBuilder {
    let tour = Tour::with_pose_count(choices, limits, poses);
    // The filler has no effect, and makes the last body full.
    let last = format!("{NEXT}in(l)(l)lllib()(){}", "l".repeat(limits.length.saturating_sub(56) / 4 * 4));
    let body = |level: usize| {
        // A branch with the same call on both sides makes the number of calls odd.
        let callee = get_procedure_letter(level + 1);
        let mut body = callee.to_string().repeat(limits.length.saturating_sub("ib(B)(B)".len()).max(1));
        body.insert_str(choices.choose_below(body.len()), &format!("ib({callee})({callee})"));
        body
    };
    let bodies = (0..limits.procedures - 1).map(body).chain([last]).collect();
    let mut runs: Vec<_> =
        (0..limits.runs).map(|_| (choices.choose_item(&tour.poses), "A".repeat(limits.length))).collect();
    runs[limits.runs - 1].1.replace_range(limits.length.saturating_sub(SUFFIX_LENGTH).., get_suffix(ending));
    CaseBuilder::new(tour.board, bodies, runs)
}

/// Full-length bodies of calls, turns and moves, each a permutation of the poses, on a board with barriers. Any
/// incorrect memo entry changes the answers.
pub fn build_mixing(choices: &mut dyn Choices, Parameters { size: side, ending, limits }: Parameters) -> CaseBuilder {
    let conditional = format!("ie({WRAPPING_MOVE})()");
    let body = |choices: &mut dyn Choices, first_callee: usize| {
        let mut text = String::new();
        while text.len() < limits.length {
            let snippet = choices.choose_item(&["l", BOUNCE, "l", WRAPPING_MOVE, BOUNCE, &conditional]);
            if first_callee < limits.procedures && !choices.choose_one_in(16) {
                text.push(get_procedure_letter(choices.choose_log_uniform(first_callee..=limits.procedures - 1)));
            } else {
                text += if text.len() + snippet.len() <= limits.length { snippet } else { "l" };
            }
        }
        text
    };
    let bodies = (1..=limits.procedures).map(|first_callee| body(choices, first_callee)).collect();
    let mut board = boards::generate_scattered_board(choices, side, side, 30);
    board.set_free(side - 1, side - 1, true);
    let mut runs: Vec<_> =
        (1..limits.runs).map(|_| (boards::choose_start(choices, &board), body(choices, 0))).collect();
    runs.push((
        boards::choose_start(choices, &board),
        "A".repeat(limits.length.saturating_sub(SUFFIX_LENGTH)) + get_suffix(ending),
    ));
    CaseBuilder::new(board, bodies, runs)
}
