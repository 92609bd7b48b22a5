//! Small cases whose lines are a few fragments from the catalog of shapes, often with one letter changed.

use karel_language::{Case, Name, Procedure, Program, SizeLimits};

use crate::choices::Choices;
use crate::templates::TemplateContext;
use crate::{assemble, random};

/// At most `max_idioms` fragments that share their conditions, and may call `callees`.
fn generate_program(choices: &mut dyn Choices, callees: impl Iterator<Item = Name>, max_idioms: usize) -> Program {
    let (templates, mut text) = (TemplateContext::sample(choices, callees), String::new());
    for _ in 0..choices.choose_in_range(1..=max_idioms) {
        let idiom = templates.generate_idiom(choices);
        if text.len() + idiom.len() <= SizeLimits::CONTEST.length {
            text += &idiom;
        }
    }
    assemble::build_program(text)
}

/// A case whose every line is a few idioms.
pub fn generate_case(choices: &mut dyn Choices, side: usize) -> Case {
    let mut procedures: Vec<Procedure> = Vec::new();
    for index in 0..choices.choose_in_range(0..=4) {
        // A procedure that may call itself has recursion that looks like a loop.
        let callees = (0..index + usize::from(choices.choose_one_in(4))).map(Name::new);
        procedures.push(Procedure { name: Name::new(index), body: generate_program(choices, callees, 1) });
    }
    let program = |_| generate_program(choices, procedures.iter().map(|procedure| procedure.name), 2);
    let programs = (0..SizeLimits::CONTEST.runs).map(program).collect();
    let size = (choices.choose_in_range(1..=side), choices.choose_in_range(1..=side));
    random::build_case_on_random_board(choices, size, procedures, programs)
}
