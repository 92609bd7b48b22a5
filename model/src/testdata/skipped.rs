//! Files that were found and not used.

use serde::{Deserialize, Serialize};

/// A file or a directory that was not used.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SkippedFile {
    /// With `/` as the separator.
    pub path: String,
    /// Why it was not used.
    pub reason: SkipReason,
}

impl SkippedFile {
    /// Records that `path` was not used, for `reason`.
    pub fn new(path: impl Into<String>, reason: SkipReason) -> Self {
        Self { path: path.into(), reason }
    }
}

/// Why a file was not used. The serialized phrases are stable identifiers, separate from the displayed text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the serialized names describe the variants")]
pub enum SkipReason {
    #[serde(rename = "a broken link, or unreadable")]
    Unreadable,
    #[serde(rename = "a link to a folder that it is in")]
    LinkLoop,
    #[serde(rename = "a link to a test that is read under another name")]
    SameFile,
    #[serde(rename = "a second answer to one input")]
    SecondAnswer,
    #[serde(rename = "replaced by a later entry of the zip file with the same name")]
    RepeatedZipEntry,
    #[serde(rename = "not named as an input or an answer")]
    NotATest,
    #[serde(rename = "an answer, which only grade and judge read")]
    Answer,
    #[serde(rename = "not in the package's judged tests")]
    NotJudged,
    #[serde(rename = "karel's own results")]
    OwnResults,
    #[serde(rename = "not C, C++, Rust, Python, Java or an executable")]
    NotASolution,
    #[serde(rename = "a part or a build of a solution beside it")]
    PartOfSolution,
    #[serde(rename = "a helper script or an unused module")]
    Helper,
    #[serde(rename = "a virtual environment or installed packages")]
    InstalledPackages,
    #[serde(rename = "a build directory")]
    BuildDirectory,
    #[serde(rename = "not a readable zip file")]
    InvalidZip,
    #[serde(rename = "over the limits on zip files")]
    TooLarge,
    #[serde(rename = "an empty folder")]
    EmptyDirectory,
    #[serde(rename = "hidden")]
    Hidden,
}
