//! The files of a test set, and their defects.

use karel_language::{Answer, ReadError};

use crate::{PrintedAnswer, SkippedFile};

/// Accounts for every file of a test set.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inventory {
    /// The directory or the zip file, as the user gave it.
    pub path: String,
    /// The number of input files, usable or not.
    pub input_count: usize,
    /// In the order of the tests, with duplicates last.
    pub problems: Vec<TestProblem>,
    /// The files that are neither an input nor an answer.
    pub skipped: Vec<SkippedFile>,
}

/// A defect in the files of one test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TestProblem {
    /// The name of the test, or of the file if it belongs to none.
    pub test: String,
    /// The defect.
    pub defect: Defect,
}

/// What can be wrong with the files of a test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Defect {
    /// Reading a file failed.
    Unreadable {
        /// The name of the input or answer file.
        file: String,
        /// The I/O error.
        error: String,
    },
    /// The input does not parse.
    Malformed(ReadError),
    /// The input parses, but exceeds the contest's limits.
    BeyondLimits(ReadError),
    /// Solving the input would exceed the work budget.
    TooLarge,
    /// The input is within the limits, but not in the exact format.
    NonCanonical(ReadError),
    /// The input has no answer file.
    NoAnswer,
    /// The answer file has no input.
    NoInput,
    /// The answer file has these mismatches, and this many surplus answers.
    WrongAnswer(Vec<AnswerMismatch>, usize),
    /// The input equals that of this earlier test.
    Duplicate(String),
}

/// A wrong answer in an answer file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AnswerMismatch {
    /// The index of the run.
    pub run: usize,
    /// The answer in the file, or `None` at the end of the file.
    pub actual: Option<PrintedAnswer>,
    /// The correct answer.
    pub expected: Answer,
}
