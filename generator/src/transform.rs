//! Transformations of a whole case.

use std::ops::Range;

use karel_language::{Board, Case, Heading, Name, Owner, Pose, Program};

use crate::{Choices, assemble};

/// Maps the letters of every program through `replace`, which must preserve their syntactic role.
pub fn substitute_letters<S: IntoIterator<Item = char>>(case: &mut Case, replace: impl Fn(char) -> S) {
    for program in case.programs_mut() {
        let mut text = String::with_capacity(program.text().len());
        text.extend(program.text().chars().flat_map(&replace));
        *program = Program::new(text).expect("letters keep their roles");
    }
}

/// Renames procedures. `new_name` must not give two of them the same name.
pub fn rename_procedures(case: &mut Case, new_name: impl Fn(Name) -> Name) {
    substitute_letters(case, |letter| [Name::from_letter(letter).map_or(letter, |name| new_name(name).letter())]);
    for procedure in &mut case.procedures {
        procedure.name = new_name(procedure.name);
    }
}

/// Gives the procedures random names and a random order.
pub fn shuffle_procedures(case: &mut Case, choices: &mut dyn Choices) {
    if case.procedures.is_empty() {
        return;
    }
    let mut names: [Name; Name::COUNT] = std::array::from_fn(Name::new);
    choices.shuffle(&mut names);
    rename_procedures(case, |name| names[name.index()]);
    choices.shuffle(&mut case.procedures);
}

/// The board after a quarter turn clockwise.
fn rotate_board(board: &Board) -> Board {
    Board::from_fn(board.columns(), board.rows(), |row, column| board.is_free(board.rows() - 1 - column, row))
}

/// The image of `pose` when a board with `rows` rows is rotated by 90° clockwise.
pub fn rotate_pose(pose: Pose, rows: usize) -> Pose {
    let (row, column) = pose.cell();
    Pose::new(column, rows - 1 - row, turn_clockwise(pose.heading))
}

/// Turns the whole case a quarter turn clockwise: board, starts and conditions.
pub fn rotate_case(case: &mut Case) {
    for run in &mut case.runs {
        run.start = rotate_pose(run.start, case.board.rows());
    }
    case.board = rotate_board(&case.board);
    substitute_letters(case, |letter| {
        [Heading::from_letter(letter).map_or(letter, |heading| turn_clockwise(heading).letter())]
    });
}

fn turn_clockwise(heading: Heading) -> Heading {
    Heading::ALL[(heading as usize + 1) % 4]
}

/// The procedures that the runs can reach, in the order that they are first called.
pub fn list_reachable_names(case: &Case) -> Vec<Name> {
    let mut names = Vec::new();
    let mut programs: Vec<&Program> = case.runs.iter().map(|run| &run.program).collect();
    let mut next = 0;
    while let Some(program) = programs.get(next).copied() {
        next += 1;
        for (_, name) in program.calls() {
            if !names.contains(&name) {
                names.push(name);
                programs.push(case.program(Owner::Procedure(name)));
            }
        }
    }
    names
}

/// Drops the procedures that no run can reach.
pub fn drop_unreachable(case: &mut Case) {
    let reachable = list_reachable_names(case);
    case.procedures.retain(|procedure| reachable.contains(&procedure.name));
}

/// Removes rows and columns. A start inside them moves to the nearest cell left, which is freed.
pub fn crop_board(case: &mut Case, rows: &Range<usize>, columns: &Range<usize>) -> Option<()> {
    let to_old_index =
        |removed: &Range<usize>, index: usize| if index < removed.start { index } else { index + removed.len() };
    let (height, width) = (case.board.rows() - rows.len(), case.board.columns() - columns.len());
    let (last_row, last_column) = (height.checked_sub(1)?, width.checked_sub(1)?);
    case.board = Board::from_fn(height, width, |row, column| {
        case.board.is_free(to_old_index(rows, row), to_old_index(columns, column))
    });
    let to_new_index =
        |removed: &Range<usize>, index: usize| index - (index.clamp(removed.start, removed.end) - removed.start);
    for run in &mut case.runs {
        let (row, column) = run.start.cell();
        let (row, column) = (to_new_index(rows, row).min(last_row), to_new_index(columns, column).min(last_column));
        run.start = Pose::new(row, column, run.start.heading);
        case.board.set_free(row, column, true);
    }
    Some(())
}

/// Removes the procedure `name`, and replaces each call of it with `text`.
pub fn inline_procedure(case: &mut Case, name: Name, text: &str) {
    case.procedures.retain(|procedure| procedure.name != name);
    for program in case.programs_mut() {
        *program = assemble::build_program(program.text().replace(name.letter(), text));
    }
}
