//! Point mutation: one minimal edit. Hill climbing reaches higher values with it than with havoc for most measures.

use karel_language::{Case, Condition, Procedure, Program, SizeLimits};

use super::environment::toggle_random_cell;
use crate::boards;
use crate::choices::Choices;

/// Returns `case` after one edit, or unchanged if the edit would make it invalid.
pub fn apply_point_mutation(choices: &mut dyn Choices, case: &Case) -> Case {
    let mut edited = case.clone();
    match choices.choose_weighted(&[12, 2, 1, 1, 1]) {
        0 => edit_program(choices, &mut edited),
        1 => toggle_random_cell(choices, &mut edited),
        2 => {
            let mut resize =
                |old: usize| (old + choices.choose_below(4)).saturating_sub(1).clamp(1, SizeLimits::CONTEST.rows);
            let (rows, columns) = (resize(case.board.rows()), resize(case.board.columns()));
            let is_new = |row, column| row >= case.board.rows() || column >= case.board.columns();
            edited.board = karel_language::Board::from_fn(rows, columns, |row, column| {
                is_new(row, column) || case.board.is_free(row, column)
            });
        }
        3 => edited.runs[choices.choose_below(case.runs.len())].start = boards::choose_start(choices, &case.board),
        _ => extract_procedure(choices, &mut edited),
    }
    if edited.is_valid() { edited } else { case.clone() }
}

fn choose_program<'a>(choices: &mut dyn Choices, case: &'a mut Case) -> &'a mut Program {
    let index = choices.choose_below(case.procedures.len() + case.runs.len());
    case.programs_mut().nth(index).expect("the index is below the count")
}

fn choose_command_span(choices: &mut dyn Choices, program: &Program) -> std::ops::Range<usize> {
    let spans: Vec<_> = program.nodes().map(|node| node.span).collect();
    spans[choices.choose_below(spans.len())].clone()
}

fn edit_program(choices: &mut dyn Choices, case: &mut Case) {
    let donor = choose_program(choices, case).clone();
    let donor_code = &donor.text()[choose_command_span(choices, &donor)];
    let letters: Vec<char> =
        ['m', 'l'].into_iter().chain(case.procedures.iter().map(|procedure| procedure.name.letter())).collect();
    let atom =
        if choices.choose_one_in(2) { choices.choose_item(&letters) } else { choices.choose_item(&letters[..2]) };
    let condition = choices.choose_item(&Condition::LETTERS);
    let program = choose_program(choices, case);
    let span = choose_command_span(choices, program);
    let old = &program.text()[span.clone()];
    let new = match choices.choose_below(10) {
        0 => String::new(),
        1 => atom.to_string(),
        2 => format!("{old}{atom}"),
        3 => format!("{atom}{old}"),
        4 => format!("{old}{donor_code}"),
        5 => donor_code.to_owned(),
        6 => format!("u{condition}({old})"),
        7 => format!("i{condition}({old})({atom})"),
        8 => format!("i{condition}({atom})({old})"),
        _ => old.chars().enumerate().map(|(index, letter)| if index == 1 { condition } else { letter }).collect(),
    };
    if let Some(edited) = program.spliced(span, &new) {
        *program = edited;
    }
}

/// Moves a command into a procedure of its own, which later edits can call and grow.
fn extract_procedure(choices: &mut dyn Choices, case: &mut Case) {
    let Some(name) = case.unused_name() else { return };
    let program = choose_program(choices, case);
    let span = choose_command_span(choices, program);
    let body = Program::new(&program.text()[span.clone()]).expect("a command is a program");
    *program = program.spliced(span, &name.to_string()).expect("a call can replace any command");
    case.procedures.push(Procedure { name, body });
}
