//! The result of `karel grade`.

use std::path::PathBuf;

use karel_language::Steps;

use crate::{Inventory, JudgedSolution, Measure, MutationReport, OverallVerdict, SkippedFile, Statistics, Verdict};

/// An audit of test data: its defects, its maxima, and the faults and solutions that pass it.
#[derive(Default)]
pub struct Grade {
    /// The files of the test data.
    pub inventory: Inventory,
    /// The names of the tests within the contest's limits, in the order of each result's verdicts.
    pub tests: Vec<String>,
    /// The run counts of `tests`.
    pub statistics: Statistics,
    /// The maximum of each measure over `tests`.
    pub maxima: Vec<MeasureMaximum>,
    /// The result of each known fault. After an interruption, only those that were completed.
    pub faults: Vec<FaultResult>,
    /// The number of known faults, tested or not.
    pub known_fault_count: usize,
    /// The user's solutions.
    pub solutions: Vec<JudgedSolution>,
    /// The files among the solutions that were not used.
    pub skipped_solutions: Vec<SkippedFile>,
    /// The faults and solutions that pass every test.
    pub survivors: Vec<Survivor>,
    /// One for each accepted solution, if mutation analysis was requested.
    pub mutation: Option<Vec<MutationReport>>,
    /// The error, if a suggested test could not be saved.
    pub save_error: Option<String>,
    /// Whether the user interrupted grading.
    pub is_interrupted: bool,
}

/// The maximum of one measure over all tests.
pub struct MeasureMaximum {
    /// The measure.
    pub measure: Measure,
    /// The maximum value.
    pub value: Steps,
    /// The name of the first test with that value.
    pub test: String,
}

/// The verdicts of one known fault on every test.
pub struct FaultResult {
    /// The name of the fault.
    pub name: &'static str,
    /// The description of the fault.
    pub cause: &'static str,
    /// For each test, the verdict if the fault fails it.
    pub verdicts: Vec<Option<Verdict>>,
}

/// A known fault or a solution that passes every test.
pub struct Survivor {
    /// The name of the fault, or the path of the solution.
    pub name: String,
    /// The description, if it is a known fault.
    pub cause: Option<&'static str>,
    /// Whether a search for a failing input ran to completion.
    pub was_searched: bool,
    /// The path of a failing input. Its answer file is in the same directory.
    pub input: Option<PathBuf>,
}

impl FaultResult {
    /// Whether the fault passes every test.
    pub fn survives(&self) -> bool {
        self.verdicts.iter().all(Option::is_none)
    }
}

impl MeasureMaximum {
    /// `value` as a percentage of the maximum that a valid input can have, if that is known.
    pub fn to_percent_of_ceiling(&self) -> Option<f64> {
        self.measure.max_value().map(|ceiling| 100.0 * self.value.saturating() as f64 / ceiling as f64)
    }
}

impl Survivor {
    /// A solution without a failing input may be correct.
    pub fn is_known_to_be_wrong(&self) -> bool {
        self.cause.is_some() || self.input.is_some()
    }
}

impl Grade {
    /// Whether a file has a problem, or a survivor is known to be wrong.
    pub fn has_weakness(&self) -> bool {
        !self.inventory.problems.is_empty()
            || self.survivors.iter().any(Survivor::is_known_to_be_wrong)
            || self.mutation.iter().flatten().any(|report| !report.survivors.is_empty())
    }

    /// Whether every fault and every solution was tested.
    pub fn is_complete(&self) -> bool {
        let was_executed = |solution: &JudgedSolution| {
            matches!(solution.get_verdict(), OverallVerdict::Accepted | OverallVerdict::Failed(_))
        };
        !self.is_interrupted && self.solutions.iter().all(was_executed)
    }
}
