//! The results of solutions on given tests.

use std::path::PathBuf;
use std::time::Duration;

use karel_language::Answer;
use serde::{Deserialize, Serialize};
use strum::Display;

use crate::{ExitKind, Finding, Inventory, Limits, OutputMismatch, SkippedFile, Verdict};

/// The result of `karel judge`.
#[derive(Clone, Debug)]
pub struct Judging {
    /// The files of the test data.
    pub inventory: Inventory,
    /// The names of the usable tests.
    pub tests: Vec<String>,
    /// The limits of each execution.
    pub limits: Limits,
    /// In the order given.
    pub solutions: Vec<JudgedSolution>,
    /// The files among the solutions that were not used.
    pub skipped_solutions: Vec<SkippedFile>,
    /// Whether the user interrupted judging.
    pub is_interrupted: bool,
}

impl Judging {
    /// Whether a judge would reject some solution.
    pub fn has_rejection(&self) -> bool {
        self.solutions.iter().any(|solution| solution.get_verdict().is_rejection())
    }

    /// Whether every solution has a verdict.
    pub fn is_complete(&self) -> bool {
        self.solutions.iter().all(|solution| solution.get_verdict() != OverallVerdict::NotJudged)
    }
}

/// What one author is told. It has nothing of any other author.
#[derive(Clone, Debug)]
pub struct Feedback {
    /// The author's name, or the file name of a solution that has no author.
    pub author: String,
    /// The author's solutions.
    pub solutions: Vec<JudgedSolution>,
    /// The shrunk first failure of each solution that has one, with the expected answers.
    pub failures: Vec<(Finding, Vec<Answer>)>,
}

/// The results of one solution on every test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JudgedSolution {
    /// Its path, or its command.
    pub name: String,
    /// The name of its author's directory or zip file, if it was found in one.
    pub author: Option<String>,
    /// The compiler or interpreter command, if it is a source file.
    pub toolchain: Option<String>,
    /// Why it could not be executed, if it could not.
    pub build_failure: Option<BuildFailure>,
    /// One element for each test: `None` if the test was not executed.
    pub results: Vec<Option<TestResult>>,
    /// Whether the remaining tests were skipped after repeated timeouts.
    pub is_stopped_early: bool,
    /// The stack size that sources are linked with, on a system that cannot provide the judges' size.
    pub linked_stack_mib: Option<u64>,
}

/// Why a solution could not be executed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BuildFailure {
    /// The compiler's output.
    CompileError(String),
    /// An error of the environment, such as a missing compiler.
    CannotStart(String),
}

impl BuildFailure {
    /// The compiler's output, or the error.
    pub fn message(&self) -> &str {
        let (Self::CompileError(message) | Self::CannotStart(message)) = self;
        message
    }
}

/// The result of one solution on one test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TestResult {
    /// `None` if it passes.
    pub failure: Option<Verdict>,
    /// A failure that did not reproduce. `failure` is then `nondeterministic`, or `None` if it was near the limit.
    pub unreproduced: Option<Verdict>,
    /// The first wrong answer, if the execution ran to its end. Otherwise buffered output may have been lost.
    pub mismatch: Option<OutputMismatch>,
    /// Why the execution ended.
    pub exit_kind: ExitKind,
    /// The headline of the runtime's diagnostic.
    pub headline: Option<String>,
    /// CPU time.
    pub time: Duration,
    /// Peak resident memory.
    pub memory_bytes: u64,
    /// Whether it ended before it could be measured, so that `memory_bytes` is only an upper bound.
    pub is_memory_upper_bound: bool,
    /// The paths that the sandbox denied it. They are collected only for a solution's first failure.
    pub denied_paths: Vec<PathBuf>,
}

/// The verdict on a solution over all tests. It displays as its stored name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
pub enum OverallVerdict {
    /// It passes every test.
    #[strum(to_string = "accepted")]
    Accepted,
    /// The verdict of its first failing test.
    #[strum(to_string = "{0}")]
    Failed(Verdict),
    /// It does not compile.
    #[strum(to_string = "compile error")]
    CompileError,
    /// It could not be started, or was interrupted before any failure.
    #[strum(to_string = "not judged")]
    NotJudged,
}

impl OverallVerdict {
    /// Whether a judge would reject the solution.
    pub fn is_rejection(self) -> bool {
        matches!(self, Self::Failed(_) | Self::CompileError)
    }
}

impl JudgedSolution {
    /// The index and the result of each executed test.
    pub fn iter_results(&self) -> impl Iterator<Item = (usize, &TestResult)> {
        self.results.iter().enumerate().filter_map(|(index, result)| Some((index, result.as_ref()?)))
    }

    /// The index and the result of each failed test.
    pub fn iter_failures(&self) -> impl Iterator<Item = (usize, &TestResult)> {
        self.iter_results().filter(|(_, result)| result.failure.is_some())
    }

    /// The verdict over all tests.
    pub fn get_verdict(&self) -> OverallVerdict {
        match (&self.build_failure, self.iter_results().find_map(|(_, result)| result.failure)) {
            (Some(BuildFailure::CompileError(_)), _) => OverallVerdict::CompileError,
            (_, Some(verdict)) => OverallVerdict::Failed(verdict),
            (None, None) if self.results.iter().all(Option::is_some) => OverallVerdict::Accepted,
            _ => OverallVerdict::NotJudged,
        }
    }

    /// The number of tests that it passes.
    pub fn count_passed(&self) -> usize {
        self.iter_results().count() - self.iter_failures().count()
    }

    /// The element of `test_names` for the first failed test.
    pub fn find_first_failure<'a>(&self, test_names: &'a [String]) -> Option<&'a String> {
        self.iter_failures().next().map(|(index, _)| &test_names[index])
    }

    /// The elements of `test_names` for the tests that were not executed.
    pub fn list_unexecuted(&self, test_names: &[String]) -> Vec<String> {
        let tests = test_names.iter().zip(&self.results);
        tests.filter(|(_, result)| result.is_none()).map(|(name, _)| name.clone()).collect()
    }

    /// The maximum CPU time of an execution.
    pub fn get_max_time(&self) -> Option<Duration> {
        self.iter_results().map(|(_, result)| result.time).max()
    }

    /// The execution with the most resident memory. One that was measured outranks an upper bound.
    pub fn find_memory_peak(&self) -> Option<&TestResult> {
        let results = self.iter_results().map(|(_, result)| result);
        results.max_by_key(|result| (!result.is_memory_upper_bound, result.memory_bytes))
    }
}
