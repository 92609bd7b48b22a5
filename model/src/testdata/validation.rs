//! The result of `karel validate`.

use karel_language::ReadError;

use crate::{BoundViolation, SkippedFile};

/// The validity of some inputs under the contest's rules.
#[derive(Clone, Debug, Default)]
pub struct Validation {
    /// In the order given.
    pub inputs: Vec<CheckedInput>,
    /// The other files of the given directories and zip files.
    pub skipped: Vec<SkippedFile>,
}

/// One input and its validity.
#[derive(Clone, Debug)]
pub struct CheckedInput {
    /// Its path.
    pub name: String,
    /// The result of the check.
    pub validity: Validity,
}

/// The result of validating one input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Validity {
    /// It follows the rules.
    Valid,
    /// The first violation of the rules.
    Invalid(ReadError),
    /// It follows the rules, but exceeds the given bounds.
    OutOfBounds(Vec<BoundViolation>),
    /// The I/O error.
    Unreadable(String),
}

impl CheckedInput {
    /// Whether reading the file failed.
    pub fn is_unreadable(&self) -> bool {
        matches!(self.validity, Validity::Unreadable(_))
    }
}

impl Validation {
    /// Whether every input is valid.
    pub fn is_valid(&self) -> bool {
        self.inputs.iter().all(|input| input.validity == Validity::Valid)
    }
}
