//! A finding as a summary lists it and as its `finding.json` stores it.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Finding;

/// A saved finding. The text fields are rendered from `details`, for consumers of the JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindingRecord {
    /// The format version.
    pub version: u32,
    /// The kind of failure, such as `false inf`.
    pub verdict: String,
    /// The name of the program under test.
    pub subject: String,
    /// The path of the shrunk input, in the finding's directory.
    pub input: PathBuf,
    /// The size of the shrunk input.
    pub bytes: usize,
    /// The index of the failing case in the search.
    pub case: u64,
    /// The command that prints the original input, if there is one.
    pub origin: Option<String>,
    /// The command that reproduces the failure.
    pub replay: String,
    /// The text of each note.
    pub notes: Vec<String>,
    /// The source lines that may be faulty, by descending likelihood.
    #[serde(default)]
    pub suspects: Vec<SuspectRecord>,
    /// The complete text report.
    pub report: String,
    /// The error, if the directory could not be written.
    #[serde(rename = "unsaved", default, skip_serializing_if = "Option::is_none")]
    pub save_error: Option<String>,
    /// The typed finding. Release 0.1.0 stored none.
    #[serde(default)]
    pub details: Option<Finding>,
}

/// A suspect line, with its evidence as text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SuspectRecord {
    /// The path, as the user gave it.
    pub file: String,
    /// The line number, from 1.
    pub line: u32,
    /// The evidence against the line.
    pub reason: String,
}

impl FindingRecord {
    /// The current format version.
    pub const VERSION: u32 = 1;
    /// The file name of the shrunk input.
    pub const INPUT_FILE: &str = "input.in";
    /// The file name of the expected answers.
    pub const ANSWER_FILE: &str = "input.ans";
    /// The file name of the HTML page.
    pub const PAGE_FILE: &str = "page.html";
    /// The file name of the record, which identifies a finding's directory.
    pub const FILE: &str = "finding.json";

    /// The directory that contains the finding's files.
    pub fn directory(&self) -> &Path {
        self.input.parent().unwrap_or(Path::new(""))
    }
}
