//! Counters of the work that a search or a comparison has done.

use std::ops::AddAssign;

use karel_language::Answer;
use serde::{Deserialize, Serialize};

/// Counters of what was compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Statistics {
    /// Cases checked.
    #[serde(rename = "cases")]
    pub case_count: u64,
    /// Pairs of a program and a start pose.
    #[serde(rename = "runs")]
    pub run_count: u64,
    /// Runs that do not terminate.
    #[serde(rename = "inf_runs")]
    pub inf_run_count: u64,
    /// The runs among those that each engine found to be `inf`. Results before 0.3.0 have no counts.
    #[serde(rename = "inf_runs_by_engine", default)]
    pub inf_confirmations: InfConfirmations,
    /// Runs on which the stepper ran out of fuel, so that only the two exact engines were compared.
    #[serde(rename = "undecided_runs")]
    pub undecided_run_count: u64,
    /// Metamorphic relations that applied and held.
    #[serde(rename = "relations")]
    pub relation_count: u64,
    /// Certificates accepted.
    #[serde(rename = "certificates")]
    pub certificate_count: u64,
}

impl Statistics {
    /// Counts the runs of one case, given its `answers`.
    pub fn from_answers(answers: &[Answer]) -> Self {
        let inf_run_count = answers.iter().filter(|&&answer| answer == Answer::Inf).count() as u64;
        Self { run_count: answers.len() as u64, inf_run_count, ..Self::default() }
    }
}

impl AddAssign for Statistics {
    fn add_assign(&mut self, other: Self) {
        self.case_count += other.case_count;
        self.run_count += other.run_count;
        self.inf_run_count += other.inf_run_count;
        self.inf_confirmations += other.inf_confirmations;
        self.undecided_run_count += other.undecided_run_count;
        self.relation_count += other.relation_count;
        self.certificate_count += other.certificate_count;
    }
}

/// The number of `inf` runs that each engine confirmed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct InfConfirmations {
    /// By reaching a call that is still open.
    #[serde(rename = "interpreter")]
    pub interpreter: u64,
    /// By leaving the run undefined in the least fixpoint.
    #[serde(rename = "fixpoint")]
    pub fixpoint: u64,
    /// By observing a repeat.
    #[serde(rename = "stepper")]
    pub stepper: u64,
    /// By accepting a certificate, which covers only the listed starts.
    #[serde(rename = "checker")]
    pub checker: u64,
}

impl AddAssign for InfConfirmations {
    fn add_assign(&mut self, other: Self) {
        self.interpreter += other.interpreter;
        self.fixpoint += other.fixpoint;
        self.stepper += other.stepper;
        self.checker += other.checker;
    }
}
