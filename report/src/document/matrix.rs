//! Which tests catch which faults or solutions.

use std::collections::BTreeSet;

use karel_model::Verdict;

/// A row for each fault or solution, and a column for each test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Matrix {
    /// The tests' names.
    pub tests: Vec<String>,
    /// Each has a mark for each test.
    pub rows: Vec<MatrixRow>,
}

/// A fault or a solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MatrixRow {
    /// What the user calls it.
    pub name: String,
    /// The description of a known fault.
    pub description: Option<&'static str>,
    /// Whether it is known to be wrong, so that some test should catch it.
    pub is_known_wrong: bool,
    /// One for each test.
    pub marks: Vec<Mark>,
}

/// The result of one row on one test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    /// It failed in this way.
    Fails(Verdict),
    /// It passed.
    Passes,
    /// It was not tried.
    NotRun,
}

impl Mark {
    /// The mark of an executed test.
    pub fn from_failure(failure: Option<Verdict>) -> Self {
        failure.map_or(Self::Passes, Self::Fails)
    }

    /// The verdict, if it is a failure.
    pub fn to_failure(self) -> Option<Verdict> {
        if let Self::Fails(verdict) = self { Some(verdict) } else { None }
    }

    /// The same in every matrix.
    pub(super) fn to_symbol(self) -> char {
        match self {
            Self::Passes => '.',
            Self::NotRun => '-',
            Self::Fails(Verdict::WrongPose) => 'W',
            Self::Fails(Verdict::FalseInf) => 'F',
            Self::Fails(Verdict::MissedInf) => 'I',
            Self::Fails(Verdict::MalformedOutput) => 'O',
            Self::Fails(Verdict::TimeLimit) => 'T',
            Self::Fails(Verdict::MemoryLimit) => 'M',
            Self::Fails(Verdict::OutputLimit) => 'L',
            Self::Fails(Verdict::Crash) => 'C',
            Self::Fails(Verdict::Nondeterministic) => 'N',
            Self::Fails(Verdict::UndefinedBehaviour) => 'U',
        }
    }

    pub(super) fn to_label(self) -> &'static str {
        match self {
            Self::Passes => "passes",
            Self::NotRun => "not run",
            Self::Fails(verdict) => verdict.into(),
        }
    }
}

impl MatrixRow {
    /// How many tests it fails.
    pub fn count_failures(&self) -> usize {
        self.marks.iter().filter_map(|mark| mark.to_failure()).count()
    }

    /// Whether it passes every test, although it is known to be wrong.
    pub fn is_uncaught(&self) -> bool {
        self.is_known_wrong && self.marks.iter().all(|&mark| mark == Mark::Passes)
    }
}

impl Matrix {
    /// The marks that occur.
    pub(super) fn collect_marks(&self) -> BTreeSet<Mark> {
        self.rows.iter().flat_map(|row| &row.marks).copied().collect()
    }

    /// How many rows fail this test.
    pub(super) fn count_catches(&self, test: usize) -> usize {
        self.rows.iter().filter_map(|row| row.marks[test].to_failure()).count()
    }
}
