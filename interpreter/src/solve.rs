//! Answers, and nothing more.

use karel_language::{Answer, Case, Pose};

use crate::budget::{Budget, TooLarge, Unlimited, Work};
use crate::code::Translation;
use crate::machine::{Machine, Unobserved};

/// The answer of every run.
pub fn solve(case: &Case) -> Vec<Answer> {
    let mut interpreter = Interpreter::new(case);
    case.runs.iter().enumerate().map(|(index, run)| interpreter.answer(index, run.start)).collect()
}

/// The answer of every run, unless that would take more than seconds.
pub fn solve_soon(case: &Case) -> Result<Vec<Answer>, TooLarge> {
    let (mut machine, mut budget) = (Machine::new(case, Translation::Shortened), Budget::new(Work::TO_ANSWER_SOON));
    case.runs
        .iter()
        .enumerate()
        .map(|(index, run)| machine.run(index, run.start, &mut Unobserved, &mut budget))
        .collect()
}

/// Answers a case's programs from any start, sharing one memo. [`crate::Analysis`] also measures them.
pub struct Interpreter<'a>(Machine<'a>);

impl<'a> Interpreter<'a> {
    /// An interpreter with an empty memo.
    pub fn new(case: &'a Case) -> Self {
        Self(Machine::new(case, Translation::Shortened))
    }

    /// The answer of the program of the run at index `run`, from a free cell.
    #[inline]
    pub fn answer(&mut self, run: usize, start: Pose) -> Answer {
        let Ok(answer) = self.0.run(run, start, &mut Unobserved, &mut Unlimited);
        answer
    }
}
