//! The things that a search can test, behind one interface.

mod engines;
mod injected_fault;
mod skip_policy;
mod solution;

pub use engines::{CheckDepth, EnginesTarget};
pub use injected_fault::InjectedFaultTarget;
use karel_language::Case;
use karel_model::{Finding, Recipe, Statistics};
use karel_runner::Monitor;
pub use solution::{SolutionTarget, SolutionWorker};

use crate::error::Error;
use crate::sources::Feedback;

pub trait Target: Sync {
    /// What one thread keeps from case to case.
    type Worker;
    /// Why a case seems to fail.
    type Failure: Send;

    fn create_worker(&self) -> Self::Worker;

    /// Checks a case as quickly as it can.
    fn check_case(&self, worker: &mut Self::Worker, trial: Trial) -> Result<CheckResult<Self::Failure>, Error>;

    /// Confirms and shrinks `candidate`, or clears it. No other case of this search runs meanwhile.
    fn triage(&self, candidate: Candidate<Self::Failure>, monitor: &dyn Monitor) -> Result<Option<Finding>, Error>;

    /// Adds the suspect lines to `finding`, once the user has seen its input.
    fn localize(&self, _finding: &mut Finding, _monitor: &dyn Monitor) {}
}

/// A case to check.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub case: &'a Case,
    pub recipe: Option<&'a Recipe>,
    /// How many cases of the scan come before it.
    pub position: u64,
    /// Whether its result is no longer needed.
    pub is_cancelled: &'a dyn Fn() -> bool,
}

/// The result of checking one case.
pub struct CheckResult<Failure> {
    pub statistics: Statistics,
    pub outcome: Outcome<Failure>,
    pub feedback: Option<Feedback>,
}

pub enum Outcome<Failure> {
    /// It is correct, or fails with a verdict that is ignored.
    Passed,
    /// It was not followed to a verdict.
    Skipped,
    Failed(Failure),
}

/// A case that seems to fail.
pub struct Candidate<Failure> {
    pub index: u64,
    pub case: Case,
    pub recipe: Option<Recipe>,
    pub failure: Failure,
}

impl<Failure> From<Result<Statistics, Failure>> for CheckResult<Failure> {
    fn from(result: Result<Statistics, Failure>) -> Self {
        let statistics = *result.as_ref().unwrap_or(&Statistics::default());
        Self { statistics, outcome: result.map_or_else(Outcome::Failed, |_| Outcome::Passed), feedback: None }
    }
}
