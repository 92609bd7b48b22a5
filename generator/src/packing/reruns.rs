//! Runs that repeat or vary an earlier run, for state that a solution keeps from one run to the next.

use karel_language::{Answer, Case, Heading, Pose};

use super::packer::Packer;
use super::{Context, shapes};
use crate::boards;
use crate::choices::Choices;
use crate::templates::TemplateContext;

/// One for each kind of special board.
pub const PART_COUNT: usize = boards::SPECIAL_BOARD_COUNT;

/// How many variations are tried for a run whose answer must differ from that of the earlier run.
const VARIATION_ATTEMPTS: usize = 8;

/// How a run relates to an earlier one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Relation {
    Equal,
    SameProgram,
    SameStartEditedProgram,
    SameStartNewProgram,
    NewProgram,
}

pub fn generate_case(choices: &mut dyn Choices, context: Context) -> Case {
    use Relation::*;
    let board = boards::generate_special_board(choices, context.limits, context.index % PART_COUNT);
    let mut packer = Packer::new(choices, context, board);
    let catalogs = [&shapes::BODIES, &shapes::DIVERGING_BODIES, &shapes::RECURSIVE_BODIES, &shapes::FRAGMENTS];
    for catalog in &catalogs[..packer.choices.choose_in_range(0..=catalogs.len())] {
        let template = catalog.choose_template(packer.choices);
        let name = packer.define_group(template);
        packer.callees.extend(name);
    }
    let mut runs = vec![(packer.choose_pose(), generate_program(&mut packer))];
    while runs.len() < context.limits.runs {
        let distance = packer.choices.choose_log_uniform(0..=runs.len() - 1);
        let (start, text) = runs[runs.len() - 1 - distance].clone();
        let answer = packer.solve_code(&text, &[start])[0];
        let relations = [Equal, SameProgram, SameStartEditedProgram, SameStartNewProgram, NewProgram];
        let relation = relations[packer.choices.choose_weighted(&[2, 3, 2, 2, 2])];
        let mut run = (start, text.clone());
        for _ in (0..VARIATION_ATTEMPTS).take_while(|_| relation != Equal) {
            if matches!(relation, SameProgram | NewProgram) {
                run.0 = choose_related_pose(&mut packer, start, answer);
            }
            run.1 = match relation {
                Equal | SameProgram => text.clone(),
                SameStartEditedProgram => {
                    TemplateContext::sample(packer.choices, packer.callees.clone()).perturb_code(packer.choices, &text)
                }
                SameStartNewProgram | NewProgram => generate_program(&mut packer),
            };
            if packer.solve_code(&run.1, &[run.0])[0] != answer {
                break;
            }
        }
        runs.push(run);
    }
    for (start, text) in runs {
        packer.add_run(start, text);
    }
    packer.finish_case(0)
}

/// A short program. Most start with a loop, a call or a branch, whose memo entry or outcome depends on the start pose.
fn generate_program(packer: &mut Packer) -> String {
    let first = match packer.choices.choose_below(5) {
        0 if !packer.callees.is_empty() => packer.choices.choose_item(&packer.callees).to_string(),
        1 => shapes::DIVERGING_FRAGMENTS.choose_template(packer.choices).to_owned(),
        2 => shapes::FRAGMENTS.choose_template(packer.choices).to_owned(),
        3 => packer.choices.choose_item(&["ih(y)(y)", "io(m)(t)", "ib(y)(y)", "z"]).to_owned(),
        _ => packer.choices.choose_item(&["uh(q)", "ub(m)", "uh(yq)", "uc(y)"]).to_owned(),
    };
    let rest = packer.choices.choose_item(&["", "y", "z", "id(y)(y)", "uo(mq)"]);
    packer.expand_template(&(first + rest))
}

/// Chooses a pose that shares a part of `start`, or is the end of the run that had `answer`.
fn choose_related_pose(packer: &mut Packer, start: Pose, answer: Answer) -> Pose {
    let other = packer.choose_pose();
    let pose = match (packer.choices.choose_below(8), answer) {
        (0 | 1, _) => Pose { heading: packer.choices.choose_item(&Heading::ALL), ..start },
        (2, _) => Pose { row: other.row, ..start },
        (3, _) => Pose { column: other.column, ..start },
        (4, _) => Pose { row: start.column, column: start.row, ..start },
        (5, Answer::Halts(end)) => end,
        _ => other,
    };
    if packer.poses.binary_search(&pose).is_ok() { pose } else { other }
}
