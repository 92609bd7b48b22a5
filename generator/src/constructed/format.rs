//! The boundary values of the input format, each with an effect on the answer.

use karel_language::{Board, Condition, Heading, Pose, SizeLimits};

use super::{CaseBuilder, Parameters, SUFFIX_LENGTH, generate_permuting_code, get_procedure_letter, get_suffix};
use crate::boards;
use crate::choices::Choices;
use crate::programs::BOUNCE;
use crate::variant::Ending;

pub fn build_wide(choices: &mut dyn Choices, Parameters { size: columns, ending, limits }: Parameters) -> CaseBuilder {
    let rows = choices.choose_in_range(1..=limits.rows.min(3));
    build_edge_walks(choices, limits, rows, columns, ending)
}

pub fn build_tall(choices: &mut dyn Choices, Parameters { size: rows, ending, limits }: Parameters) -> CaseBuilder {
    let columns = choices.choose_in_range(1..=limits.columns.min(3));
    build_edge_walks(choices, limits, rows, columns, ending)
}

pub fn build_corners(choices: &mut dyn Choices, Parameters { size: side, ending, limits }: Parameters) -> CaseBuilder {
    build_edge_walks(choices, limits, side, side, ending)
}

/// Walks that start in, end in and are blocked at the south-east corner, by loop and by recursion.
fn build_edge_walks(
    choices: &mut dyn Choices,
    limits: SizeLimits,
    rows: usize,
    columns: usize,
    ending: Ending,
) -> CaseBuilder {
    use Heading::{East, North, South, West};
    let (last_row, last_column) = (rows - 1, columns - 1);
    let mut board = boards::generate_scattered_board(choices, rows, columns, 12);
    for (row, column) in (0..rows).map(|row| (row, last_column)).chain((0..columns).map(|column| (last_row, column))) {
        board.set_free(row, column, true);
    }
    let walks = [
        (Pose::new(last_row, 0, East), "ub(m)"),
        (Pose::new(0, last_column, South), "ub(m)"),
        (Pose::new(last_row, last_column, East), "mlllmib(l)()"),
        (Pose::new(last_row, last_column, West), "A"),
        (Pose::new(last_row, last_column, North), "Aub(m)"),
        (Pose::new(last_row, 0, East), "AlAlA"),
    ];
    let mut runs: Vec<_> = walks.into_iter().map(|(start, text)| (start, text.to_owned())).collect();
    // One barrier in the last row and one in the last column, where they cut a walk short.
    if choices.choose_one_in(2) && rows.min(columns) > 2 {
        board.set_free(last_row, choices.choose_in_range(1..=last_column - 1), false);
        board.set_free(choices.choose_in_range(1..=last_row - 1), last_column, false);
    }
    while runs.len() < limits.runs {
        runs.push((
            boards::choose_start(choices, &board),
            format!(
                "{}A{}",
                generate_permuting_code(choices, limits.length * 3 / 10),
                generate_permuting_code(choices, limits.length * 3 / 10)
            ),
        ));
    }
    runs.truncate(limits.runs);
    runs[limits.runs - 1].1 += get_suffix(ending);
    CaseBuilder { has_fixed_orientation: true, ..CaseBuilder::new(board, vec!["ib(l)(mAm)".to_owned()], runs) }
}

pub fn build_names(choices: &mut dyn Choices, Parameters { size: count, ending, limits }: Parameters) -> CaseBuilder {
    let generate_line = |choices: &mut dyn Choices, call: Option<char>| generate_walk(choices, 4, call);
    build_chain(choices, count, generate_line, ending, limits)
}

pub fn build_commands(
    choices: &mut dyn Choices,
    Parameters { size: length, ending, limits }: Parameters,
) -> CaseBuilder {
    let generate_line = |choices: &mut dyn Choices, call: Option<char>| generate_walk(choices, length, call);
    build_chain(choices, limits.procedures, generate_line, ending, limits)
}

/// For solutions that fold equal commands into one with a count. Each run has the board's whole
/// width ahead of it.
pub fn build_repeats(choices: &mut dyn Choices, Parameters { size: count, ending, limits }: Parameters) -> CaseBuilder {
    let board = Board::open(choices.choose_in_range(1..=limits.rows.min(3)), limits.columns);
    let choose_count = |choices: &mut dyn Choices| choices.choose_in_range(count.div_ceil(2)..=count);
    let mut programs =
        vec!["m".repeat(count), "m".repeat(count * 2 / 3 + 1), "m".repeat(count / 3 + 1), "B".to_owned()];
    programs.extend(["l", "m", "A", "l"].map(|command| command.repeat(choose_count(choices))));
    programs.extend(["A".repeat(count), "lA".repeat(count / 3) + get_suffix(ending)]);
    let runs = programs
        .into_iter()
        .map(|text| (Pose::new(choices.choose_below(board.rows()), 0, Heading::East), text))
        .collect();
    CaseBuilder::new(board, vec![BOUNCE.to_owned(), "m".repeat(count)], runs)
}

/// The robot faces north throughout, or any of the loops would be infinite. Most lines nest their loops on varied
/// conditions, so that a solution can neither merge nor share them.
pub fn build_many_loops(
    choices: &mut dyn Choices,
    Parameters { size: count, ending, limits }: Parameters,
) -> CaseBuilder {
    let generate_line = |choices: &mut dyn Choices, call: Option<char>| {
        let mut loops = "un()".repeat(count);
        if !choices.choose_one_in(12) {
            let (mut condition_index, mut openings) = (1, String::new());
            for _ in 0..count {
                openings.extend(['u', Condition::LETTERS[condition_index], '(']);
                condition_index = (condition_index + choices.choose_in_range(1..=4)) % Condition::LETTERS.len();
            }
            loops = format!("{openings}l{}", ")".repeat(count));
        }
        format!("{loops}m{}", call.unwrap_or('m'))
    };
    let mut builder = build_chain(choices, limits.procedures, generate_line, ending, limits);
    for (start, _) in &mut builder.runs {
        *start = Pose::new(limits.rows - 1, start.cell().1, Heading::North);
    }
    builder
}

pub fn build_many_branches(
    choices: &mut dyn Choices,
    Parameters { size: count, ending, limits }: Parameters,
) -> CaseBuilder {
    let generate_line = |choices: &mut dyn Choices, call: Option<char>| {
        let empty: String = (1..count).map(|_| choices.choose_item(&["ib()()", "in()()", "iw()()"])).collect();
        format!("{empty}ib(l)(m){}l", call.unwrap_or('m'))
    };
    build_chain(choices, limits.procedures, generate_line, ending, limits)
}

/// Exactly `length` single-letter commands. One is `call`, and the last is a turn unless `call` replaces it.
fn generate_walk(choices: &mut dyn Choices, length: usize, call: Option<char>) -> String {
    let mut letters: Vec<char> = (0..length).map(|_| choices.choose_item(&['m', 'l'])).collect();
    letters[length - 1] = 'l';
    if let Some(call) = call {
        letters[choices.choose_below((length - 1).max(1))] = call;
    }
    letters.into_iter().collect()
}

/// Runs that enter a chain of `count` procedures on an open board. `generate_line` returns each line, given the call
/// that it must contain.
fn build_chain(
    choices: &mut dyn Choices,
    count: usize,
    generate_line: impl Fn(&mut dyn Choices, Option<char>) -> String,
    ending: Ending,
    limits: SizeLimits,
) -> CaseBuilder {
    let board = Board::open(limits.rows, choices.choose_in_range(limits.columns.div_ceil(2)..=limits.columns));
    let bodies =
        (1..=count).map(|next| generate_line(choices, (next < count).then(|| get_procedure_letter(next)))).collect();
    let entries = (0..limits.runs).map(|run| get_procedure_letter(run * count / limits.runs));
    let mut runs: Vec<_> =
        entries.map(|entry| (boards::choose_start(choices, &board), generate_line(choices, Some(entry)))).collect();
    if ending == Ending::Inf {
        let last = &mut runs[limits.runs - 1].1;
        let is_well_formed_prefix =
            |&prefix_length: &usize| karel_language::Program::new(&last[..prefix_length]).is_ok();
        let prefix_length = (1..=last.len().min(limits.length.saturating_sub(SUFFIX_LENGTH)))
            .rev()
            .find(is_well_formed_prefix)
            .unwrap_or(0);
        last.replace_range(prefix_length.., get_suffix(ending));
    }
    CaseBuilder::new(board, bodies, runs)
}

/// Each kind of bracket, nested `levels` deep or as deep as fits, around a command that is reached.
pub fn build_nesting(
    choices: &mut dyn Choices,
    Parameters { size: levels, ending, limits }: Parameters,
) -> CaseBuilder {
    let nest = |wrappers: &mut dyn FnMut() -> (&'static str, &'static str), innermost: &str| {
        let mut text = innermost.to_owned();
        for _ in 0..levels {
            let (open, close) = wrappers();
            if text.len() + open.len() + close.len() <= limits.length {
                text = format!("{open}{text}{close}");
            }
        }
        text
    };
    // Every run but the last starts facing east and unblocked, so it enters each of these.
    let branches = [("ie(", ")()"), ("ib()(", ")"), ("ie(", ")(l)"), ("in(l)(", ")"), ("ie(", "m)()")];
    let mut programs = vec![nest(&mut || ("ub(", ")"), "m"), nest(&mut || ("uw(", ")"), "ml")];
    programs.extend(branches[..2].iter().map(|&wrapper| nest(&mut || wrapper, "ml")));
    programs.extend((0..2).map(|_| nest(&mut || choices.choose_item(&branches), "ml")));
    programs.push(nest(&mut || choices.choose_item(&[("ub(", ")"), branches[0], branches[1]]), "m"));
    let bodies: Vec<String> = programs.iter().take(limits.procedures).cloned().collect();
    programs.extend(
        (0..bodies.len().min(2)).map(|_| format!("{}l", get_procedure_letter(choices.choose_below(bodies.len())))),
    );

    let board = Board::open(
        choices.choose_in_range(2..=6).min(limits.rows),
        choices.choose_in_range(4..=9).min(limits.columns),
    );
    let start = |choices: &mut dyn Choices, heading| {
        Pose::new(choices.choose_below(board.rows()), choices.choose_below(2) % board.columns(), heading)
    };
    let mut runs: Vec<_> = programs.into_iter().map(|text| (start(choices, Heading::East), text)).collect();
    let heading = if ending == Ending::Inf { Heading::East } else { Heading::North };
    runs.push((start(choices, heading), nest(&mut || ("un(", ")"), "")));
    CaseBuilder::new(board, bodies, runs)
}
