//! The error type of this crate.

use std::io;
use std::path::{Path, PathBuf};

use karel_model::{SkippedFile, TestProblem};

/// An operation on test data could not be completed. A defect in a test is a result, not an error.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Building or executing a solution, searching, or saving a result failed, or was interrupted.
    #[error(transparent)]
    Harness(#[from] karel_harness::Error),
    /// A file operation failed.
    #[error("cannot {operation} {path}: {error}")]
    Io {
        /// What was attempted, as a verb phrase whose object is `path`.
        operation: &'static str,
        /// The file or directory.
        path: PathBuf,
        /// The operating system's error.
        error: io::Error,
    },
    /// No file in the data is named like an input.
    #[error(
        "there are no tests in {data_path}: inputs are named like 1.in, input1.txt or 01\n{}",
        karel_report::format_skipped_files(skipped).join("\n")
    )]
    NoTests {
        /// The directory, zip file or input.
        data_path: PathBuf,
        /// The files that it does contain.
        skipped: Vec<SkippedFile>,
    },
    /// Every input is unreadable, malformed or too large to solve.
    #[error("no input in {data_path} can be used. {}", first_problem.as_deref().map(karel_report::format_problem).unwrap_or_default())]
    NoUsableInputs {
        /// The directory, zip file or input.
        data_path: String,
        /// The problem of the first input.
        first_problem: Option<Box<TestProblem>>,
    },
    /// Bounds were requested from data in which some input cannot be measured.
    #[error("not every input in {data_path} is valid; `karel validate` says which")]
    InvalidInputs {
        /// The directory, zip file or input.
        data_path: String,
    },
    /// The tests that a grade suggests would become part of the data that it grades.
    #[error("{data_path} contains only karel's own results; to grade those, give an --out outside it")]
    OutputDirectoryInData {
        /// The directory that contains the output directory.
        data_path: PathBuf,
    },
    /// The bounds of the subtask with this number allow no input that is not a test already.
    #[error(
        "subtask {0} has no test of its own, as earlier subtasks have every input that was found within its bounds"
    )]
    EmptySubtask(usize),
    /// A solution that was given as accepted fails a test of the package.
    #[error("{name} is given as accepted, but gets `{verdict}` on {input}")]
    AcceptedSolutionFails {
        /// The solution's name.
        name: String,
        /// Its verdict.
        verdict: String,
        /// The first input that it fails, or the command that generates that.
        input: String,
    },
    /// Mutants were requested of an executable, or of a language without a grammar.
    #[error("cannot mutate {name}: --mutants needs source code in a language that karel can parse")]
    NotMutable {
        /// The solution's name.
        name: String,
    },
    /// A solution to be packaged does not compile or start, so its verdict is unknown.
    #[error("cannot run {name}: {message}")]
    SolutionNotRunnable {
        /// The solution's name.
        name: String,
        /// The compiler's or the operating system's message.
        message: String,
    },
}

impl From<karel_runner::RunnerError> for Error {
    fn from(error: karel_runner::RunnerError) -> Self {
        Self::Harness(error.into())
    }
}

impl Error {
    /// Returns a function that wraps the I/O error of `operation` on `path`.
    pub(crate) fn wrap_io<'a>(operation: &'static str, path: &'a Path) -> impl Fn(io::Error) -> Self + 'a {
        move |error| Self::Io { operation, path: path.to_owned(), error }
    }

    /// Whether the operation stopped because the user interrupted it.
    pub fn is_interruption(&self) -> bool {
        matches!(self, Self::Harness(error) if error.is_interruption())
    }
}
