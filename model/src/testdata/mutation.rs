//! The result of mutation analysis on one accepted solution.

use std::path::PathBuf;

use crate::Verdict;

/// How some test data does against the mutants of a solution.
pub struct MutationReport {
    /// The solution, as the user gave it.
    pub name: String,
    /// The mutants that fail a test.
    pub killed_count: usize,
    /// The mutants that are neither killed nor survivors. They may be equivalent to the solution.
    pub unresolved_count: usize,
    /// Those of the unresolved that are wrong, but that there was no time to run on every test.
    pub unconfirmed_count: usize,
    /// In source order.
    pub survivors: Vec<SurvivingMutant>,
}

/// A mutant that passes every test, and fails another input.
pub struct SurvivingMutant {
    /// The mutated file, as the user would name it.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// The text of that line.
    pub original: String,
    /// Its text in the mutant.
    pub edited: String,
    /// The input that it fails.
    pub input_text: String,
    /// Its verdict on that input.
    pub verdict: Verdict,
    /// The saved mutant's main file.
    pub source_path: PathBuf,
    /// The saved input. Its answer file is in the same directory.
    pub input_path: PathBuf,
}

impl MutationReport {
    /// The number of mutants.
    pub fn count_mutants(&self) -> usize {
        self.killed_count + self.unresolved_count + self.survivors.len()
    }
}
