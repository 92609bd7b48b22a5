//! The exit status.

use std::process::ExitCode;

/// The exit status of a command.
pub enum Status {
    Success = 0,
    /// The command found a failure, an invalid file or a weakness.
    Found = 1,
    /// The command failed, or was interrupted before it found anything.
    Incomplete = 2,
}

impl Status {
    /// A finding takes precedence over being incomplete.
    pub fn new(has_finding: bool, is_complete: bool) -> Self {
        match (has_finding, is_complete) {
            (true, _) => Self::Found,
            (false, true) => Self::Success,
            (false, false) => Self::Incomplete,
        }
    }

    /// Returns the status of a command that ran to completion.
    pub fn from_finding(has_finding: bool) -> Self {
        Self::new(has_finding, true)
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}
