//! Metamorphic relations: transformations of a case whose effect on the answers is known.
//!
//! They detect a misinterpretation of the rules that all three engines share.

use karel_generator::{Choices, SeededChoices, transform};
use karel_interpreter::executed_commands;
use karel_language::{Answer, Board, Case, Command, Heading, Owner, Pose, Procedure, Program, Site, SizeLimits};
use karel_model::Relation;

/// The transformed case and its expected answers, or `None` if `relation` does not apply.
///
/// The random choices are determined by `case` and `attempt`, so a saved input reproduces them.
pub fn apply_relation(
    relation: Relation,
    attempt: u64,
    case: &Case,
    answers: &[Answer],
) -> Option<(Case, Vec<Answer>)> {
    // Each returns `None` if the case has nothing to transform.
    let transform_case = match relation {
        Relation::Rotate => rotate_case,
        Relation::Mirror => mirror_case,
        Relation::Pad => pad_board,
        Relation::Rename => rename_procedures,
        Relation::Inline => inline_call,
        Relation::Unroll => unroll_loop,
        Relation::LoopAsRecursion => convert_loop_to_recursion,
        Relation::ReorderRuns => reorder_runs,
        Relation::RewriteDeadCode => rewrite_dead_code,
    };
    let choices = &mut SeededChoices::new(hash_programs(case), attempt);
    let (mut case, mut answers) = (case.clone(), answers.to_vec());
    transform_case(choices, &mut case, &mut answers)?;
    let fits = case.programs().all(|(_, program)| program.text().len() <= SizeLimits::READABLE.length)
        && case.board.rows() * case.board.columns() <= SizeLimits::READABLE.cells;
    fits.then_some((case, answers))
}

/// A hash of the programs that is the same on every platform. It leaves out the board and the
/// starts, so that shrinking those changes no choice.
fn hash_programs(case: &Case) -> u64 {
    let letters = case.programs().flat_map(|(_, program)| program.text().bytes());
    letters.fold(0, |hash: u64, letter| hash.wrapping_mul(131).wrapping_add(letter.into()))
}

fn map_answers(answers: &mut [Answer], map: impl Fn(Pose) -> Pose) {
    for answer in answers {
        if let Answer::Halts(pose) = answer {
            *pose = map(*pose);
        }
    }
}

fn map_poses(case: &mut Case, answers: &mut [Answer], map: impl Fn(Pose) -> Pose) {
    for run in &mut case.runs {
        run.start = map(run.start);
    }
    map_answers(answers, map);
}

fn rotate_case(_: &mut dyn Choices, case: &mut Case, answers: &mut [Answer]) -> Option<()> {
    map_answers(answers, |pose| transform::rotate_pose(pose, case.board.rows()));
    transform::rotate_case(case);
    Some(())
}

/// Swaps east and west, so a left turn becomes a right turn.
fn mirror_case(_: &mut dyn Choices, case: &mut Case, answers: &mut [Answer]) -> Option<()> {
    let flip = |heading| match heading {
        Heading::East => Heading::West,
        Heading::West => Heading::East,
        unchanged => unchanged,
    };
    let last_column = case.board.columns() - 1;
    case.board =
        Board::from_fn(case.board.rows(), last_column + 1, |row, column| case.board.is_free(row, last_column - column));
    map_poses(case, answers, |pose| Pose::new(pose.cell().0, last_column - pose.cell().1, flip(pose.heading)));
    transform::substitute_letters(case, |letter| {
        let flipped = Heading::from_letter(letter).map_or(letter, |heading| flip(heading).letter());
        std::iter::repeat_n(flipped, if letter == 'l' { 3 } else { 1 })
    });
    Some(())
}

fn pad_board(choices: &mut dyn Choices, case: &mut Case, answers: &mut [Answer]) -> Option<()> {
    let [top, left, bottom, right] = [(); 4].map(|()| choices.choose_item(&[1, 0, 2, 9]));
    let old = &case.board;
    case.board = Board::from_fn(top + old.rows() + bottom, left + old.columns() + right, |row, column| {
        old.is_free(row.wrapping_sub(top), column.wrapping_sub(left))
    });
    map_poses(case, answers, |pose| Pose::new(pose.cell().0 + top, pose.cell().1 + left, pose.heading));
    Some(())
}

fn rename_procedures(choices: &mut dyn Choices, case: &mut Case, _: &mut [Answer]) -> Option<()> {
    transform::shuffle_procedures(case, choices);
    (!case.procedures.is_empty()).then_some(())
}

fn reorder_runs(choices: &mut dyn Choices, case: &mut Case, answers: &mut [Answer]) -> Option<()> {
    let shift = 1 + choices.choose_below(answers.len());
    case.runs.rotate_left(shift);
    case.runs.reverse();
    answers.rotate_left(shift);
    answers.reverse();
    (answers.len() > 1).then_some(())
}

/// Chooses a command whose first letter satisfies `is_selected`.
fn choose_site(choices: &mut dyn Choices, case: &Case, is_selected: fn(char) -> bool) -> Option<Site> {
    let in_program = |(owner, program): (Owner, &Program)| {
        program.text().match_indices(is_selected).map(|(offset, _)| Site { owner, offset }).collect::<Vec<_>>()
    };
    let sites: Vec<Site> = case.programs().flat_map(in_program).collect();
    (!sites.is_empty()).then(|| choices.choose_item(&sites))
}

/// Replaces the command at `site` with `text`.
fn replace_command(case: &mut Case, site: Site, text: &str) -> Option<()> {
    *case.program_mut(site.owner) = case.program(site.owner).spliced(case.node(site).span, text)?;
    Some(())
}

fn inline_call(choices: &mut dyn Choices, case: &mut Case, _: &mut [Answer]) -> Option<()> {
    let site = choose_site(choices, case, |letter| letter.is_ascii_uppercase())?;
    let Command::Call(name) = case.node(site).command else { return None };
    let body = case.program(Owner::Procedure(name)).to_string();
    replace_command(case, site, &body)
}

/// One round of the loop, followed by `rest`.
fn format_first_round(command: Command, rest: &str) -> Option<String> {
    let Command::Until(condition, body) = command else { return None };
    Some(format!("i{}()({}{rest})", condition.letter(), body.text()))
}

fn unroll_loop(choices: &mut dyn Choices, case: &mut Case, _: &mut [Answer]) -> Option<()> {
    let site = choose_site(choices, case, |letter| letter == 'u')?;
    let unrolled = format_first_round(case.node(site).command, case.command_text(site))?;
    replace_command(case, site, &unrolled)
}

fn convert_loop_to_recursion(choices: &mut dyn Choices, case: &mut Case, _: &mut [Answer]) -> Option<()> {
    let (site, name) = (choose_site(choices, case, |letter| letter == 'u')?, case.unused_name()?);
    let body = format_first_round(case.node(site).command, &name.to_string())?;
    case.procedures.push(Procedure { name, body: Program::new(body).ok()? });
    replace_command(case, site, &name.to_string())
}

/// Every outermost command that never ran becomes something else, often an infinite loop.
fn rewrite_dead_code(choices: &mut dyn Choices, case: &mut Case, _: &mut [Answer]) -> Option<()> {
    let executed = executed_commands(case);
    let mut dead = Vec::new();
    for (owner, program) in case.programs() {
        let mut covered = 0;
        for node in program.nodes() {
            let site = Site { owner, offset: node.span.start };
            if site.offset >= covered && !executed.contains(&site) {
                covered = node.span.end;
                dead.push(site);
            }
        }
    }
    // In reverse order, so that the remaining offsets stay valid.
    for &site in dead.iter().rev() {
        replace_command(case, site, choices.choose_item(&["un()us()", "l", "m"]))?;
    }
    (!dead.is_empty()).then_some(())
}
