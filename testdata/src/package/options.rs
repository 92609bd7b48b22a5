//! The options of a package.

use std::path::PathBuf;

use karel_model::{Bounds, Subtask};

use super::format::Format;
use crate::judging::JudgeOptions;

/// The options of [`create_package`](super::create_package).
#[derive(Clone)]
pub struct PackageOptions {
    /// The layout.
    pub format: Format,
    /// The same seed gives the same tests.
    pub seed: u64,
    /// The bounds that every test satisfies.
    pub bounds: Bounds,
    /// The scored parts, in order. Each gets a selection of tests of its own.
    pub subtasks: Vec<Subtask>,
    /// Reduce the package, or each subtask, to this many tests, including the samples.
    pub max_tests: Option<usize>,
    /// Whether to add tests that kill the mutants of the accepted solutions.
    pub kills_mutants: bool,
    /// Where the finding of a solution that passes the selected tests is saved.
    pub output_directory: PathBuf,
    /// How to execute the user's solutions. The package states the limits of their host.
    pub judging: JudgeOptions,
}
