//! How thoroughly a search tested one solution.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::BuildFailure;

/// The result of a search for one solution, apart from its findings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SolutionResult {
    /// Its path, or its command.
    pub name: String,
    /// The name of its author's directory or zip file, if it was found in one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    /// The compiler or interpreter command, if it is a source file.
    pub toolchain: Option<String>,
    /// Why it could not be executed, in a search of several solutions.
    #[serde(rename = "refusal")]
    pub build_failure: Option<BuildFailure>,
    /// Why its search ended, if it started.
    pub completion: Option<Completion>,
    /// The number of cases of the generation stage.
    pub cases: u64,
    /// The cases of any stage that got no verdict, because they were slow in the same way as cases with an ignored verdict.
    pub skipped_cases: u64,
    /// The stages that its language supports and that did not run, in a search without a finding.
    pub skipped_stages: Vec<Stage>,
    /// The other solutions with the same verdict, where each fails on the other's input.
    pub fails_like: Vec<String>,
    /// The directories of its saved findings that no longer fail.
    pub fixed: Vec<PathBuf>,
    /// The maximum time of a passing execution.
    pub slowest_seconds: f64,
    /// The command that prints the input of that execution, if there is one.
    pub slowest_case: Option<String>,
    /// The maximum memory of a passing execution.
    pub peak_memory_mib: u64,
    /// The time limit, in seconds.
    pub time_limit: f64,
    /// The memory limit, in MiB.
    pub memory_limit: u64,
    /// The result of the mutation stage, if the search reached it.
    #[serde(rename = "guided")]
    pub mutation_stage: Option<MutationStageResult>,
    /// The number of cases executed under the sanitizers, if the search reached that stage.
    pub sanitized_cases: Option<u64>,
    /// Whether its language supports coverage, but the instrumented build failed.
    pub lacks_coverage: bool,
    /// Whether its language supports sanitizers, but the sanitized build failed.
    pub lacks_sanitizers: bool,
    /// Whether this system has no fork server, so that each execution starts a process.
    #[serde(rename = "lacks_warm_start")]
    pub lacks_fork_server: bool,
    /// The stack size that sources are linked with, on a system that cannot provide the judges' size.
    pub linked_stack_mib: Option<u64>,
}

/// A stage of `stress` that follows generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    /// Mutation of the cases that reach something new.
    Mutation,
    /// Execution under the sanitizers.
    Sanitizers,
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Completion {
    /// It tested every planned case.
    Finished,
    /// Its time budget ran out.
    #[serde(rename = "out-of-time")]
    TimedOut,
    /// It reached the maximum number of findings.
    Found,
    /// The user stopped it.
    Interrupted,
}

/// The statistics of the mutation stage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MutationStageResult {
    /// The source of feedback.
    pub guide: Guide,
    /// The number of cases tested.
    pub cases: u64,
    /// The final number of corpus entries.
    #[serde(rename = "kept")]
    pub corpus_size: u64,
    /// The number of the last case that reached a new edge, or a new feature of our interpreter.
    pub last_gain: u64,
    /// Whether the time budget ended the stage before its work budget did.
    #[serde(rename = "is_out_of_time")]
    pub is_timed_out: bool,
}

/// The feedback that decides whether a case is interesting.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Guide {
    /// The solution's own coverage, with what remained uncovered.
    Coverage(UncoveredCode),
    /// The features of our interpreter's execution.
    Features,
}

/// The code of the solution's main file that no traced execution covered.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct UncoveredCode {
    /// The number of executable lines.
    #[serde(rename = "all_lines")]
    pub executable_line_count: usize,
    /// The lines that were never executed.
    pub lines: BTreeSet<u32>,
    /// The executed lines with a branch that was never taken.
    pub branches: BTreeSet<u32>,
}

impl UncoveredCode {
    /// Keeps only what `other` did not cover either.
    fn intersect(&mut self, other: &Self) {
        let incomplete_lines = &(&self.lines | &self.branches) & &(&other.lines | &other.branches);
        self.lines = &self.lines & &other.lines;
        self.branches = &incomplete_lines - &self.lines;
    }
}

impl MutationStageResult {
    /// Whether coverage increased in the last quarter of the cases.
    pub fn is_still_rising(&self) -> bool {
        4 * self.last_gain > 3 * self.cases
    }

    fn merge(&mut self, other: Self) {
        // Scaled so that the total is still rising if either shard is.
        let cases = self.cases + other.cases;
        self.last_gain = (self.last_gain * cases / self.cases.max(1)).max(other.last_gain * cases / other.cases.max(1));
        self.cases = cases;
        self.corpus_size += other.corpus_size;
        self.is_timed_out |= other.is_timed_out;
        if let (Guide::Coverage(uncovered), Guide::Coverage(other)) = (&mut self.guide, &other.guide) {
            uncovered.intersect(other);
        }
    }
}

impl SolutionResult {
    /// Adds the result of another shard for the same solution.
    pub fn merge(&mut self, other: Self) {
        if other.slowest_seconds > self.slowest_seconds {
            (self.slowest_seconds, self.slowest_case) = (other.slowest_seconds, other.slowest_case);
        }
        self.cases += other.cases;
        self.skipped_cases += other.skipped_cases;
        self.skipped_stages.retain(|stage| !other.skipped_stages.contains(stage));
        self.skipped_stages.extend(other.skipped_stages);
        self.completion = self.completion.max(other.completion);
        self.peak_memory_mib = self.peak_memory_mib.max(other.peak_memory_mib);
        self.sanitized_cases = self.sanitized_cases.into_iter().chain(other.sanitized_cases).reduce(|a, b| a + b);
        self.lacks_coverage |= other.lacks_coverage;
        self.lacks_sanitizers |= other.lacks_sanitizers;
        self.lacks_fork_server |= other.lacks_fork_server;
        self.linked_stack_mib = self.linked_stack_mib.or(other.linked_stack_mib);
        match (&mut self.mutation_stage, other.mutation_stage) {
            (Some(stage), Some(other)) => stage.merge(other),
            (stage @ None, other) => *stage = other,
            (Some(_), None) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merged_coverage_is_the_union_of_both_shards() {
        let mut uncovered =
            UncoveredCode { executable_line_count: 9, lines: [1, 2, 3].into(), branches: [4, 5].into() };
        uncovered.intersect(&UncoveredCode { executable_line_count: 9, lines: [1].into(), branches: [2, 4].into() });
        assert_eq!((uncovered.lines, uncovered.branches), ([1].into(), [2, 4].into()));
    }
}
