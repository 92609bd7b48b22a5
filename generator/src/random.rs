//! Random cases within given bounds.

use std::ops::RangeInclusive;

use karel_language::{Case, Name, Procedure, Program, Run};

use crate::programs::{BlockMode, ProgramWriter, SwarmWeights, Turns};
use crate::{Choices, boards, transform};

/// The bounds of a random family.
pub struct SizeRanges {
    /// Of the rows, and of the columns.
    pub side: RangeInclusive<usize>,
    pub procedures: RangeInclusive<usize>,
    pub runs: RangeInclusive<usize>,
    /// Of a body or a program.
    pub length: RangeInclusive<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum CallGraph {
    Acyclic,
    GuardedRecursion,
    Unguarded,
}

/// Programs are generated before the board, so that a fuzzer's first bytes control them.
pub fn generate_case(choices: &mut dyn Choices, ranges: &SizeRanges) -> Case {
    let style = SwarmWeights::sample(choices);
    let graph = choices.choose_item(&[CallGraph::Acyclic, CallGraph::GuardedRecursion, CallGraph::Unguarded]);
    let names: Vec<Name> = (0..choices.choose_in_range(ranges.procedures.clone())).map(Name::new).collect();

    // The rate gives a case a few unguarded commands, independently of its size.
    let mean_length = ranges.length.start().midpoint(*ranges.length.end());
    let unguarded_period = names.len() * mean_length / choices.choose_item(&[2, 4, 8]);
    let unguarded_period =
        if graph == CallGraph::Unguarded || choices.choose_one_in(2) { unguarded_period + 1 } else { 0 };
    let unguarded_callees = if graph == CallGraph::Unguarded { &names[..] } else { &[] };
    let mut callees: Vec<(Name, Turns)> = Vec::with_capacity(names.len());
    let mut procedures = Vec::with_capacity(names.len());
    for &name in &names {
        let length = choices.choose_in_range(ranges.length.clone());
        let is_recursive = graph != CallGraph::Acyclic && choices.choose_one_in(2);
        let callee = if choices.choose_one_in(names.len() + 1) { choices.choose_item(&names) } else { name };
        let mode = if choices.choose_one_in(4) { BlockMode::ConstantTurn } else { BlockMode::Unrestricted };
        let text = String::with_capacity(length);
        let writer =
            ProgramWriter { choices, style: &style, callees: &callees, unguarded_callees, unguarded_period, text };
        let (body, turns) = if is_recursive {
            (writer.write_guarded_recursion(length, callee), None)
        } else {
            writer.write_program(length, mode)
        };
        callees.push((name, turns));
        procedures.push(Procedure { name, body });
    }

    let mut programs: Vec<Program> = Vec::new();
    for _ in 0..choices.choose_in_range(ranges.runs.clone()) {
        // Runs that share a program hit each other's entries in a solution's memo.
        if !programs.is_empty() && choices.choose_one_in(6) {
            programs.push(programs[choices.choose_below(programs.len())].clone());
            continue;
        }
        let length = choices.choose_in_range(ranges.length.clone());
        let (unguarded_period, text) = (length / choices.choose_item(&[3, 6, 16]) + 1, String::with_capacity(length));
        let writer = ProgramWriter {
            choices,
            style: &style,
            callees: &callees,
            unguarded_callees: &names,
            unguarded_period,
            text,
        };
        programs.push(writer.write_program(length, BlockMode::Unrestricted).0);
    }

    let size = (choose_side(choices, &ranges.side), choose_side(choices, &ranges.side));
    build_case_on_random_board(choices, size, procedures, programs)
}

/// Generates a `rows` × `columns` board and a start pose for each program, and shuffles the procedures.
pub fn build_case_on_random_board(
    choices: &mut dyn Choices,
    (rows, columns): (usize, usize),
    procedures: Vec<Procedure>,
    programs: Vec<Program>,
) -> Case {
    let board = boards::generate_board(choices, rows, columns);
    let mut runs: Vec<Run> = Vec::with_capacity(programs.len());
    for program in programs {
        let repeated = runs.last().filter(|_| choices.choose_one_in(4)).map(|run| run.start);
        runs.push(Run { start: repeated.unwrap_or_else(|| boards::choose_start(choices, &board)), program });
    }
    let mut case = Case { board, procedures, runs };
    transform::shuffle_procedures(&mut case, choices);
    case
}

/// Biased towards the minimum and the maximum, which gives single rows, single columns and full sides.
fn choose_side(choices: &mut dyn Choices, range: &RangeInclusive<usize>) -> usize {
    match choices.choose_below(10) {
        0 => *range.start(),
        1 => *range.end(),
        _ => choices.choose_in_range(range.clone()),
    }
}
