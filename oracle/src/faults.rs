//! Known faults: incorrect interpreters, implemented as one engine with fault injection.
//!
//! They test that our checks can fail, guide the selection of judge data, and identify the likely cause when a real
//! solution behaves like one of them. A hang or a crash is simulated.

mod catalog;
mod engine;
mod kind;
mod program;
mod world;

use std::time::Duration;

use karel_language::{Answer, Case};

pub use catalog::FAULTS;
use kind::FaultKind;

use karel_model::{Execution, ExitKind, Failure, judge_execution};

/// An incorrect interpreter.
pub struct Fault {
    /// Its name on the command line and in results.
    pub name: &'static str,
    /// The mistake, as a clause.
    pub cause: &'static str,
    kind: FaultKind,
}

impl Fault {
    /// The fault of this name.
    pub fn from_name(name: &str) -> Option<&'static Self> {
        FAULTS.iter().find(|fault| fault.name == name)
    }

    /// Its answers on a valid `case`, or its simulated abnormal exit.
    pub fn solve(&self, case: &Case) -> Result<Vec<Answer>, ExitKind> {
        engine::solve(case, self.kind)
    }

    /// The execution of a solution that has this fault.
    pub fn execute(&self, case: &Case) -> Execution {
        create_execution(self.solve(case))
    }

    /// Whether a `case` on which it fails also rejects the fastest plausible solution with this fault, under `time_limit`.
    pub fn is_certain_within(&self, case: &Case, time_limit: Duration) -> bool {
        const MAX_STEPS_PER_SECOND: f64 = 2e9;
        let FaultKind::CounterLimit(counter, _, Some(exit_kind)) = self.kind else { return true };
        let max_steps = (MAX_STEPS_PER_SECOND * time_limit.as_secs_f64()) as u64;
        !exit_kind.is_timeout()
            || engine::solve(case, FaultKind::CounterLimit(counter, max_steps, Some(exit_kind))).is_err()
    }

    /// Its failure on `case`, whose correct answers are `expected`, if there is one.
    pub fn find_failure(&self, case: &Case, expected: &[Answer]) -> Option<Failure> {
        if !self.kind.can_affect_answers(case, expected) {
            return None;
        }
        // The first wrong answer decides the verdict, unless a later run may crash.
        let is_decided = |answers: &[Answer]| !self.kind.can_exit() && !expected.starts_with(answers);
        judge_execution(&create_execution(engine::solve_until(case, self.kind, is_decided)), expected)
    }
}

fn create_execution(result: Result<Vec<Answer>, ExitKind>) -> Execution {
    // A robot above or left of the board has wrapped round, and prints as row or column 0.
    let format_line = |answer: Answer| match answer {
        Answer::Halts(pose) => {
            format!("{} {} {}\n", pose.row.wrapping_add(1), pose.column.wrapping_add(1), pose.heading.letter())
        }
        Answer::Inf => format!("{answer}\n"),
    };
    match result {
        Ok(answers) => Execution::from_stdout(answers.into_iter().map(format_line).collect::<String>()),
        Err(exit_kind) => Execution::from_exit_kind(exit_kind),
    }
}
