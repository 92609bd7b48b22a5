//! Reasons why a job could not be done. What a job finds is never an error.

use std::io;
use std::path::{Path, PathBuf};

use karel_model::{Shard, Summary, Verdict};
use karel_oracle::EngineMismatch;
use karel_runner::RunnerError;

/// Missing shards that a message names, before it counts the rest.
const MAX_NAMED_SHARDS: usize = 20;

/// A job could not be done.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each variant has its message")]
pub enum Error {
    #[error(transparent)]
    Runner(#[from] RunnerError),
    #[error(transparent)]
    EngineMismatch(#[from] EngineMismatch),
    #[error(transparent)]
    Merge(#[from] MergeError),
    #[error("{path}: {error}")]
    File { path: PathBuf, error: io::Error },
    #[error("{0} is not UTF-8, so results could not name it")]
    NonUtf8Path(PathBuf),
    #[error("none of the chosen families has a case within the bounds")]
    NoCaseWithinBounds,
    #[error("the number of commands must be from 1 to {0}")]
    InvalidCommandCount(usize),
    #[error("the board must have from 1 to {0} cells")]
    InvalidBoardSize(usize),
    #[error("this scope has more runs than can be counted")]
    ScopeTooLarge,
    #[error("--shard divides the search of one solution; give each machine some of the solutions")]
    ShardedBatch,
    #[error("the solution fails only on input beyond the contest's limits; `karel validate` says which")]
    FailsOnlyBeyondLimits,
    #[error(
        "the solution passes the clean form of this input. Only the file as saved fails, with `{verdict}`, \
         and no judge would give it that file: {defect}"
    )]
    FailsOnlyAsSaved { verdict: Verdict, defect: String },
    #[error("`{command}` fails on every input tried, without reading it, so no finding is saved.\n{details}")]
    FailsOnEveryInput { command: String, details: String },
    #[error("{name}: {error}; the input is in {path}")]
    FunctionTimeout { name: String, error: RunnerError, path: PathBuf },
}

/// Shard results do not add up to one search.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each variant has its message")]
pub enum MergeError {
    #[error("no shard results in {}", Vec::from_iter(.0.iter().map(|path| path.to_string_lossy())).join(", "))]
    NoResults(Vec<PathBuf>),
    #[error("{path} is not a usable shard result: {error}")]
    Malformed { path: PathBuf, error: serde_json::Error },
    #[error(
        "{path} is not a usable shard result: it is {format:?} version {version}, and this karel reads version {}",
        Summary::VERSION
    )]
    UnknownFormat { path: PathBuf, format: String, version: u32 },
    #[error("{path} is not a usable shard result: shard {shard} was stopped, or is still running; run it again")]
    Unfinished { path: PathBuf, shard: Shard },
    #[error("mismatched shards: `{key}` is {}, but {}", format_setting(&.values[0]), format_setting(&.values[1]))]
    Mismatch { key: String, values: Box<[(Option<String>, Shard, PathBuf); 2]> },
    #[error("shard {shard} is repeated: {first} and {second}")]
    Repeated { shard: Shard, first: PathBuf, second: PathBuf },
    #[error("missing shards: {}; run them, or run them again if they were stopped", format_shards(.0))]
    Missing(Vec<Shard>),
}

fn format_setting((value, shard, path): &(Option<String>, Shard, PathBuf)) -> String {
    let value = value.as_ref().map_or("not set".to_owned(), |value| format!("{value:?}"));
    format!("{value} in shard {shard} ({})", path.display())
}

fn format_shards(shards: &[Shard]) -> String {
    let named = Vec::from_iter(shards.iter().take(MAX_NAMED_SHARDS).map(Shard::to_string)).join(", ");
    match shards.len().saturating_sub(MAX_NAMED_SHARDS) {
        0 => named,
        other_count => format!("{named} and {other_count} more"),
    }
}

impl Error {
    /// Returns a function that attaches `path` to an I/O error.
    pub fn for_path(path: &Path) -> impl Fn(io::Error) -> Self + '_ {
        move |error| Self::File { path: path.to_owned(), error }
    }

    /// Whether the user asked to stop.
    pub fn is_interruption(&self) -> bool {
        matches!(self, Self::Runner(RunnerError::Cancelled))
    }
}
