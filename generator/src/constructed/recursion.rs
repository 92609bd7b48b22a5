//! Recursion of maximum depth: a ring of procedures, each calling the next, is traversed once for every pose of a tour.
//! Every call moves the robot after its callee returns, so each return affects the answer.

use karel_language::SizeLimits;

use super::tour::{self, BACK_TO_LAST_CELL, RESTART, Tour};
use super::{CaseBuilder, Parameters, generate_permuting_code, get_procedure_letter, get_suffix};
use crate::choices::Choices;
use crate::variant::Ending;

/// The infinite variant repeats the whole tour.
pub fn build_plain_recursion(
    choices: &mut dyn Choices,
    Parameters { size: depth, ending, limits }: Parameters,
) -> CaseBuilder {
    let generate_body = |choices: &mut dyn Choices, next| format!("{next}{}", generate_permuting_code(choices, 12));
    build_ring(
        choices,
        limits,
        depth,
        limits.procedures,
        generate_body,
        &include_if_infinite(ending, &format!("{RESTART}A")),
    )
}

/// The infinite variant enters a short cycle of calls at the maximum depth.
pub fn build_under_branches(
    choices: &mut dyn Choices,
    Parameters { size: depth, ending, limits }: Parameters,
) -> CaseBuilder {
    let levels = limits.length.saturating_sub("ib(A)(Al)".len()) / "ib()()".len();
    let generate_body = |choices: &mut dyn Choices, next| {
        let turn = choices.choose_item(&["l", ""]);
        format!("ib({next})({}{next}{turn}{})", "ib()(".repeat(levels), ")".repeat(levels))
    };
    build_ring(
        choices,
        limits,
        depth,
        limits.procedures,
        generate_body,
        &include_if_infinite(ending, &format!("{BACK_TO_LAST_CELL}A")),
    )
}

/// The infinite variant enters an infinite loop at the maximum depth.
pub fn build_under_loops(
    choices: &mut dyn Choices,
    Parameters { size: depth, ending, limits }: Parameters,
) -> CaseBuilder {
    let levels = limits.length.saturating_sub("ib(A)(Aub(m))ll".len()) / "ub()".len();
    let generate_body = |choices: &mut dyn Choices, next| {
        // Walking to a wall ends every loop around the call after one round.
        let turn = choices.choose_item(&["l", "ll"]);
        format!("ib({next})({}{next}ub(m){}){turn}", "ub(".repeat(levels), ")".repeat(levels))
    };
    build_ring(choices, limits, depth, limits.procedures, generate_body, &include_if_infinite(ending, "un(m)"))
}

/// For solutions that take a frame for each command, or a memo entry for each command and pose.
pub fn build_after_long_bodies(
    choices: &mut dyn Choices,
    Parameters { size: depth, ending, limits }: Parameters,
) -> CaseBuilder {
    let generate_body = |choices: &mut dyn Choices, next| {
        format!("{}{next}{}", "l".repeat(limits.length.saturating_sub(4) / 4 * 4), generate_permuting_code(choices, 3))
    };
    build_ring(choices, limits, depth, limits.procedures, generate_body, &include_if_infinite(ending, "un()"))
}

/// Recursion from the third round of a loop, under more loops, once for each procedure and cell. A solution that keeps the
/// rounds of all open loops on one stack needs far more than 2^16 entries. Later runs reach the same loops from other
/// headings, and so read the memo entries that were filled from that stack.
pub fn build_inside_rounds(
    choices: &mut dyn Choices,
    Parameters { size: depth, ending, limits }: Parameters,
) -> CaseBuilder {
    let count = depth.min(limits.procedures);
    let tour = Tour::with_pose_count(choices, limits, 4 * depth.div_ceil(count));
    let generate_body = |next: usize| {
        // Every loop starts facing north, and its body ends facing the loop's heading.
        let mut body = format!("ue(is({}us(l))()l)", get_procedure_letter(next));
        for (heading, turns) in [('w', "ll"), ('s', "l"), ('e', "l")].into_iter().cycle() {
            let outer = format!("u{heading}({body}{turns})");
            if "un(l)".len() + outer.len() > limits.length {
                break;
            }
            body = outer;
        }
        format!("un(l){body}")
    };
    let mut bodies: Vec<String> = (1..count).map(generate_body).collect();
    bodies.push(format!("us(l){}us(l){}", tour::format_step('A', ""), tour::NEXT));
    let mut runs = vec![(tour.poses[0], "A".to_owned())];
    for _ in 1..limits.runs {
        let calls = [(); 3].map(|()| format!("{}ml", get_procedure_letter(choices.choose_below(count))));
        runs.push((choices.choose_item(&tour.poses), calls.concat()));
    }
    runs[limits.runs - 1].1 += get_suffix(ending);
    CaseBuilder::new(tour.board, bodies, runs)
}

fn include_if_infinite(ending: Ending, code: &str) -> String {
    if ending == Ending::Inf { code.to_owned() } else { String::new() }
}

/// Procedures take less text than cells, so a ring has as many as it can use.
pub(super) fn compute_ring_size(depth: usize, max_procedures: usize) -> usize {
    depth.div_ceil(4).min(max_procedures)
}

/// A ring of at most `max_procedures` procedures that recurses exactly `depth` calls deep. `generate_body` returns a
/// body that calls the given procedure from its own start pose. The last procedure advances along the tour and calls
/// `A`, or runs `at_end`.
pub(super) fn build_ring(
    choices: &mut dyn Choices,
    limits: SizeLimits,
    depth: usize,
    max_procedures: usize,
    generate_body: impl Fn(&mut dyn Choices, char) -> String,
    at_end: &str,
) -> CaseBuilder {
    let count = compute_ring_size(depth, max_procedures);
    let pose_count = depth.div_ceil(count);
    let tour = Tour::with_pose_count(choices, limits, pose_count);
    let mut bodies: Vec<String> = (1..count).map(|next| generate_body(choices, get_procedure_letter(next))).collect();
    bodies.push(tour::format_step('A', at_end));
    // The two variants must not differ here, so the test uses the longest step of either.
    let longest_step = tour::format_step('A', &format!("{RESTART}A")).len();
    if longest_step + tour::NEXT.len() <= limits.length {
        bodies[count - 1] += tour::NEXT;
    }

    let first = (tour.get_pose_from_end(pose_count), get_procedure_letter(pose_count * count - depth).to_string());
    // Later runs reuse the memo entries of the first, and are no deeper.
    let later_start = tour.get_pose_from_end(choices.choose_in_range(1..=pose_count.div_ceil(2)));
    let second = (later_start, format!("{}l", get_procedure_letter(count - 1)));
    let unrelated = (later_start, "lm".to_owned());
    CaseBuilder::new(tour.board, bodies, vec![first, second, unrelated])
}
