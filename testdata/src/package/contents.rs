//! The contents of a package, independent of its format.

use std::time::Duration;

use karel_model::{Bounds, ExpectedVerdict, Limits, Subtask, TestGroup};

/// One input with its answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PackagedTest {
    /// Its group.
    pub group: TestGroup,
    /// Unique, and made of letters, digits and `-`. Judges run a group in the order of these names.
    pub name: String,
    /// What the test is for, in one line.
    pub description: String,
    /// A valid input.
    pub input: String,
    /// The correct output.
    pub answer: String,
}

/// A solution that a package includes, correct or not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExampleSolution {
    /// Any name: it is made safe and unique. Its extension tells judges the language.
    pub file_name: String,
    /// The name without which it does not compile, as in Java.
    pub required_name: Option<String>,
    /// The file's contents.
    pub source: Vec<u8>,
    /// Its headers, modules and other sources, each with its path relative to the main file's directory.
    pub dependencies: Vec<(String, Vec<u8>)>,
    /// The compiler with its options, or the interpreter, if it was built.
    pub toolchain: Option<String>,
    /// Its verdict on the package's tests.
    pub verdict: ExpectedVerdict,
}

/// What varies between packages.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Package {
    /// The samples in their order, then the secret tests, group by group.
    pub tests: Vec<PackagedTest>,
    /// The contents of `manifest.json`.
    pub manifest: String,
    /// The first is the main accepted one.
    pub solutions: Vec<ExampleSolution>,
    /// The limits that the package states.
    pub limits: Limits,
    /// The bounds that its statement promises and its validator checks.
    pub bounds: Bounds,
    /// The subtasks, if it is scored.
    pub subtasks: Vec<Subtask>,
    /// The time of the user's slowest accepted solution.
    pub max_accepted_time: Duration,
}

impl Package {
    pub(super) fn iter_samples(&self) -> impl Iterator<Item = &PackagedTest> {
        self.tests.iter().filter(|test| test.group == TestGroup::Sample)
    }
}
