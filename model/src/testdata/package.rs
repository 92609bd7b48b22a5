//! The metadata of a package's tests, and the result of `karel package`.

use std::path::PathBuf;
use std::time::Duration;

use karel_generator::Family;
use strum::Display;

use crate::{FindingKind, JudgedSolution, Limits, SkippedFile, Statistics, Subtask};

/// A group of tests, in judging order. It displays as its directory name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display)]
pub enum TestGroup {
    /// The tests that the statement shows.
    #[strum(to_string = "sample")]
    Sample,
    /// Small random tests.
    #[strum(to_string = "1-small")]
    Small,
    /// Larger random tests.
    #[strum(to_string = "2-medium")]
    Medium,
    /// Random tests at the contest's limits.
    #[strum(to_string = "3-limits")]
    Limits,
    /// Edge cases of the input format.
    #[strum(to_string = "4-format")]
    Format,
    /// Long loops, long runs and deep recursion.
    #[strum(to_string = "5-execution")]
    Execution,
    /// The tests that need the maximum work.
    #[strum(to_string = "6-heavy")]
    Heavy,
    /// Failing inputs that a search found for the user's solutions.
    #[strum(to_string = "7-found")]
    Found,
    /// In a scored package, all the tests of the subtask with this number, from 1.
    #[strum(to_string = "subtask-{0:02}")]
    Subtask(usize),
}

/// The verdict that a package declares for a solution. It displays as its directory under `submissions/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
#[strum(serialize_all = "snake_case")]
pub enum ExpectedVerdict {
    /// Passes every test.
    Accepted,
    /// Gives a wrong answer on some tests, and passes the others.
    WrongAnswer,
    /// Times out on some tests, and passes the others.
    TimeLimitExceeded,
    /// Crashes on some tests, and passes the others.
    RunTimeError,
    /// Passes some subtasks, but not all.
    PartiallyAccepted,
}

/// Why a test is in a package.
#[derive(Clone)]
#[allow(missing_docs, reason = "each variant documents its fields")]
pub enum TestPurpose {
    /// It is a sample of the statement, with this description.
    Sample(&'static str),
    /// It has this `family` and `size`, and was selected to catch the named `faults`, the rarest last.
    Selected { family: Family, size: usize, faults: Vec<&'static str> },
    /// A search found it, as a failure of this kind.
    Found(FindingKind),
    /// It kills this many mutants of an accepted solution.
    KillsMutants(usize),
}

/// How a package classifies one of the user's solutions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SubmissionCategory {
    /// It is included, with this verdict.
    Included(ExpectedVerdict),
    /// It has several verdicts, or one that differs between judges.
    AmbiguousVerdict,
    /// It fails, but it is not a source file, or the package format has no submissions.
    Unsupported,
    /// It passes every test, and a search found no failure.
    PassesAllTests,
    /// It passes every test. A search found a failure, which did not recur when its input was judged.
    FailsOnlyInSearch {
        /// The failure.
        kind: FindingKind,
        /// The finding's directory, unless it could not be saved.
        directory: Option<PathBuf>,
        /// The time in which it then passed that input.
        passing_time: Duration,
    },
}

/// One of the user's accepted solutions. It passes every test.
pub struct AcceptedSolution {
    /// As the user gave it.
    pub name: String,
    /// Whether it is filed among the package's submissions.
    pub is_included: bool,
    /// Its time on its slowest test.
    pub max_time: Duration,
    /// Present if its mutants were analysed.
    pub mutants: Option<MutantCounts>,
}

/// How a package does against the mutants of one solution.
pub struct MutantCounts {
    /// All mutants.
    pub total: usize,
    /// Those that fail a selected or an added test.
    pub killed: usize,
    /// The tests that were added for them.
    pub added_test_count: usize,
}

/// A solution's time on its slowest test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SolutionTime {
    /// As the user gave it.
    pub name: String,
    /// CPU time.
    pub time: Duration,
    /// Whether it may need more, since it was stopped.
    pub is_lower_bound: bool,
}

/// What the user's solutions say about the time limit.
#[derive(Clone, Debug, PartialEq)]
pub struct TimeMargins {
    /// The slowest of the accepted solutions.
    pub slowest_accepted: Option<SolutionTime>,
    /// The fastest of the other solutions that only the time limit can reject.
    pub fastest_slow: Option<SolutionTime>,
    /// The limit should be at least this many times the accepted time.
    pub accepted_factor: f64,
    /// A solution that must time out should need at least this many times the limit.
    pub timeout_factor: f64,
}

impl TimeMargins {
    /// The lowest limit that is safe for the accepted solutions.
    pub fn get_min_limit(&self) -> Option<Duration> {
        self.slowest_accepted.as_ref().map(|solution| solution.time.mul_f64(self.accepted_factor))
    }

    /// The highest limit that is known to reject the slow solutions safely.
    pub fn get_max_limit(&self) -> Option<Duration> {
        self.fastest_slow.as_ref().map(|solution| solution.time.div_f64(self.timeout_factor))
    }
}

/// The statistics of one group of a written package.
pub struct GroupSummary {
    /// The group.
    pub group: TestGroup,
    /// The number of its tests.
    pub test_count: usize,
    /// The maximum call depth of its tests.
    pub max_call_depth: u32,
}

/// The result of writing a package.
pub struct PackageSummary {
    /// The directory or the zip file.
    pub destination: PathBuf,
    /// The limits that the package declares, under which the user's solutions were executed.
    pub limits: Limits,
    /// The names of the tests.
    pub tests: Vec<String>,
    /// The run counts of the tests.
    pub statistics: Statistics,
    /// The non-empty groups.
    pub groups: Vec<GroupSummary>,
    /// The name of each known fault, and the number of tests that are known to catch it.
    pub catch_counts: Vec<(&'static str, usize)>,
    /// The user's solutions.
    pub solutions: Vec<JudgedSolution>,
    /// The user's accepted solutions.
    pub accepted: Vec<AcceptedSolution>,
    /// The category of each element of `solutions`.
    pub categories: Vec<SubmissionCategory>,
    /// The subtasks, if the package is scored.
    pub subtasks: Vec<Subtask>,
    /// The points of each element of `solutions`.
    pub scores: Vec<u32>,
    /// Whether the format has scores. If not, the subtasks only group the tests.
    pub is_format_scored: bool,
    /// The times that the limit has to separate.
    pub margins: TimeMargins,
    /// The files among the solutions that were not used.
    pub skipped_solutions: Vec<SkippedFile>,
    /// Whether the package's own accepted solution may exceed `limits`.
    pub has_tight_limits: bool,
    /// Whether judges' tools would reject the short name that they derive from `destination`.
    pub has_invalid_short_name: bool,
}

impl PackageSummary {
    /// Whether each of the user's solutions fails some test.
    pub fn fails_every_solution(&self) -> bool {
        !self.categories.iter().any(|category| {
            matches!(category, SubmissionCategory::PassesAllTests | SubmissionCategory::FailsOnlyInSearch { .. })
        })
    }
}
