//! The answers of individual engines, and answers that all engines agree on.

use karel_language::{Answer, Case};
use karel_model::EngineName;
use karel_reference::{Fixpoint, Stepper, StepperResult};

use crate::compare::{Comparison, Engine, Query, engines};

/// Our own engines disagree on this input, so no answer can be trusted.
#[derive(Debug, thiserror::Error)]
#[error("karel's own engines disagree, which is a fault in karel; please report this input:\n{0}")]
pub struct EngineMismatch(pub String);

/// The fixpoint's answer for every run.
pub fn solve_with_fixpoint(case: &Case) -> Vec<Answer> {
    let mut fixpoint = Fixpoint::default();
    fixpoint.load(case);
    case.runs.iter().enumerate().map(|(index, run)| fixpoint.answer(index, run.start)).collect()
}

/// The stepper's answer for every run, and `None` where `fuel` steps were not enough.
pub fn solve_with_stepper(case: &Case, fuel: u64) -> Vec<Option<Answer>> {
    let mut stepper = Stepper::default();
    stepper.load(case);
    let to_answer = |result| match result {
        StepperResult::Halted { pose, .. } => Some(Answer::Halts(pose)),
        StepperResult::Inf => Some(Answer::Inf),
        StepperResult::OutOfFuel => None,
    };
    case.runs.iter().enumerate().map(|(index, run)| to_answer(stepper.run(index, run.start, fuel))).collect()
}

/// Formats the stepper's answers. Out of fuel is never `inf`.
pub fn format_stepper_answers(answers: &[Option<Answer>]) -> String {
    answers.iter().map(|answer| answer.map_or("out of fuel\n".to_owned(), |answer| format!("{answer}\n"))).collect()
}

/// The answers, once the interpreter and the fixpoint have given them, the stepper has followed each
/// for up to a million steps, and the checker has accepted a certificate of them. A case that is
/// [too large](karel_interpreter::TooLarge) for a certificate goes without.
pub fn certified_answers(case: &Case) -> Result<Vec<Answer>, EngineMismatch> {
    certify_with_engines(engines::create_all(), case)
}

/// [`certified_answers`] with the given `engines`.
pub fn certify_with_engines(engines: Vec<Box<dyn Engine>>, case: &Case) -> Result<Vec<Answer>, EngineMismatch> {
    let to_error = |_| EngineMismatch(case.to_string());
    let mut comparison = Comparison::default();
    comparison.start_query(case, Query::ListedStarts);
    // Steps are no part of an answer. One engine at a time, since on a huge input each takes gigabytes.
    for mut engine in engines.into_iter().filter(|engine| engine.name() != EngineName::Measuring) {
        comparison
            .add_engine(engine.name(), engine.instantiate(case).as_mut(), Query::ListedStarts)
            .map_err(to_error)?;
    }
    comparison.get_outcome().map_err(to_error)?;
    Ok(comparison.get_answers())
}
