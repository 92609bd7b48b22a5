//! Loops as long as the rules allow. A loop's condition must fail at the start of every round, so
//! the longest is a `ub` that goes through every pose that is not blocked.

use karel_language::{Heading, Pose, SizeLimits};

use super::tour::{self, BACK_TO_LAST_CELL, RESTART, Tour};
use super::{CaseBuilder, Parameters, generate_permuting_code, get_procedure_letter, get_suffix, recursion};
use crate::choices::Choices;
use crate::programs::BOUNCE;
use crate::variant::Ending;

/// The procedures of `reentry` that are not in its ring.
pub const REENTRY_HELPERS: usize = 3;

/// The procedures of `sweeps` that are not lines of loops.
pub const SWEEP_HELPERS: usize = 8;

/// From any pose of a tour to its first cell, facing south.
const TO_FIRST_CELL: &str = "uw(l)ub(m)lllub(m)ll";

/// Three rounds a cell, facing every way but south. It needs no call, so it also reaches solutions
/// that treat code without recursion differently. The infinite variant starts the tour again.
pub fn build_plain_loop(
    choices: &mut dyn Choices,
    Parameters { size: rounds, ending, limits }: Parameters,
) -> CaseBuilder {
    let tour = Tour::with_pose_count(choices, limits, 4 * rounds.div_ceil(3));
    let starts: Vec<Pose> = tour.poses.iter().copied().filter(|pose| pose.heading != Heading::South).collect();
    let at_end = if ending == Ending::Inf { RESTART } else { "" };
    let program = format_plain_loop(at_end) + &generate_permuting_code(choices, limits.length * 3 / 10);
    let mut builder = CaseBuilder::new(tour.board, Vec::new(), vec![(starts[starts.len() - rounds], program)]);
    // A solution may evaluate procedures by another method than programs.
    if limits.procedures > 0 {
        builder.bodies.push(format_plain_loop(""));
        builder.runs.push((builder.runs[0].0, "Alm".to_owned()));
    }
    builder
}

fn format_plain_loop(at_end: &str) -> String {
    format!("us(iw(llib(llub(m)lib({at_end})(ml))(m))(l))")
}

/// The infinite variant starts the tour again, so its cycle is as long as the loop.
pub fn build_long_loop(
    choices: &mut dyn Choices,
    Parameters { size: rounds, ending, limits }: Parameters,
) -> CaseBuilder {
    build_tour_loop(choices, limits, rounds, RESTART, ending)
}

/// The infinite variant cycles in the last cell of the tour.
pub fn build_tail(choices: &mut dyn Choices, Parameters { size: rounds, ending, limits }: Parameters) -> CaseBuilder {
    build_tour_loop(choices, limits, rounds, BACK_TO_LAST_CELL, ending)
}

fn build_tour_loop(
    choices: &mut dyn Choices,
    limits: SizeLimits,
    rounds: usize,
    back_edge: &str,
    ending: Ending,
) -> CaseBuilder {
    let tour = Tour::with_unblocked_pose_count(choices, limits, rounds);
    let at_end = if ending == Ending::Inf { format!("{back_edge}B") } else { String::new() };
    let starts = tour.list_unblocked_poses();
    let mut run = |rounds: usize| {
        (starts[starts.len() - rounds], format!("ub(A){}", generate_permuting_code(choices, limits.length * 3 / 10)))
    };
    let runs = vec![run(rounds), run(rounds.div_ceil(2)), (starts[0], "lm".to_owned())];
    CaseBuilder::new(tour.board, format_next_unblocked(0, &at_end).into(), runs)
}

/// Two bodies, for the procedures at `index` and after it. The first goes to the next pose of the
/// tour that is not blocked; the second does so only if the robot is blocked.
fn format_next_unblocked(index: usize, at_end: &str) -> [String; 2] {
    [tour::format_step(get_procedure_letter(index + 1), at_end), format!("ib({})()", get_procedure_letter(index))]
}

/// Deep recursion in which every call, on its way back, runs the whole tour many times.
pub fn build_reentry(choices: &mut dyn Choices, Parameters { size: calls, ending, limits }: Parameters) -> CaseBuilder {
    let helper_index = recursion::compute_ring_size(calls, limits.procedures - REENTRY_HELPERS);
    let (advance, to_top) = (get_procedure_letter(helper_index), get_procedure_letter(helper_index + 2));
    let generate_body = |_: &mut dyn Choices, next: char| {
        // Some solutions memoize only the loops that contain a call.
        let sweep = match (next as u8 - b'A') % 4 {
            0 => format!("{to_top}l{}", format_plain_loop("")),
            _ => format!("{to_top}ub({advance})"),
        };
        format!("{next}{}", sweep.repeat((limits.length - 1) / sweep.len()))
    };
    let mut builder = recursion::build_ring(choices, limits, calls, helper_index, generate_body, "");
    builder.bodies.extend(format_next_unblocked(helper_index, ""));
    builder.bodies.push(TO_FIRST_CELL.to_owned());
    builder.runs[0].1 += get_suffix(ending);
    builder
}

/// Hundreds of loops with distinct text, each through the whole tour, for work that is quadratic in the rounds.
///
/// All runs but the first have theirs inside an outer loop. In the infinite variant that loop diverges, so a solution
/// that caps its rounds and does not memoize the inner loops repeats them thousands of times.
pub fn build_sweeps(choices: &mut dyn Choices, Parameters { size: rounds, ending, limits }: Parameters) -> CaseBuilder {
    const IDENTITIES: [char; 4] = ['E', 'F', 'G', 'H'];
    let tour = Tour::with_unblocked_pose_count(choices, limits, rounds);
    let mut bodies: Vec<String> = format_next_unblocked(0, "").into();
    bodies.push(TO_FIRST_CELL.to_owned());
    bodies.push(if ending == Ending::Inf { "uw(l)" } else { "un(l)" }.to_owned());
    // Bouncing there and back has no effect, which a peephole optimizer does not see.
    bodies.extend(IDENTITIES.map(|_| format!("{BOUNCE}ll").repeat(2)));

    // Each body is the step `A` among calls that have no effect, shortest first.
    let mut sweeps = (0..)
        .flat_map(|length: u32| {
            (0..IDENTITIES.len().pow(length)).flat_map(move |number| {
                let get_digit = |index| IDENTITIES[number / IDENTITIES.len().pow(index) % IDENTITIES.len()];
                let calls: String = (0..length).map(get_digit).collect();
                (0..=calls.len()).map(move |offset| format!("Cub({}A{})", &calls[..offset], &calls[offset..]))
            })
        })
        .peekable();
    let mut fill_line = |max_length: usize| {
        let mut line = String::new();
        while let Some(sweep) = sweeps.next_if(|sweep| line.len() + sweep.len() <= max_length) {
            line += &sweep;
        }
        line
    };
    bodies.extend((SWEEP_HELPERS..limits.procedures).map(|_| fill_line(limits.length)));
    let calls: String = (SWEEP_HELPERS..limits.procedures).map(get_procedure_letter).collect();
    let mut runs = vec![(tour.poses[0], format!("{}{calls}", fill_line(limits.length.saturating_sub(calls.len()))))];
    let outer_loops =
        (1..limits.runs).map(|_| format!("un({}D)", fill_line(limits.length.saturating_sub("un(D)".len()))));
    runs.extend(outer_loops.map(|text| (tour.poses[0], text)));
    CaseBuilder::new(tour.board, bodies, runs)
}
