//! The result of a search. As JSON this is also a shard's result.

mod shard;
mod solution;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::Display;

pub use shard::Shard;
pub use solution::{Completion, Guide, MutationStageResult, SolutionResult, Stage, UncoveredCode};

use crate::{BuildFailure, FindingRecord, Statistics};

/// The command that started a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[allow(missing_docs)]
pub enum SearchKind {
    Fuzz,
    Stress,
    Exhaust,
    Shrink,
}

/// The parameters, besides the command and the seed, that determine the cases and the subject.
/// Shards must agree on them. The values are only displayed and compared.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The version of `karel`.
    pub karel: String,
    /// The number of cases, unless only time bounds them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cases: Option<String>,
    /// `--time`
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
    /// The families, unless they are all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub family: Option<String>,
    /// The options that bound the cases.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bounds: Option<String>,
    /// The verdicts that are ignored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ignore: Option<String>,
    /// An exhaustive search's scope.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<String>,
    /// A digest of the one input, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    /// What is tested, unless it is our engines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// A solution's limits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limits: Option<String>,
    /// A digest of the files that a solution's name or command refers to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// What a source was built with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub toolchain: Option<String>,
}

/// The result of a search.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    /// Always [`Summary::FORMAT`].
    pub format: String,
    /// The format version.
    pub version: u32,
    /// The kind of search.
    pub command: SearchKind,
    /// The seed.
    pub seed: u64,
    /// The other parameters.
    pub settings: Settings,
    /// The part of the search that this result covers.
    pub shard: Shard,
    /// The counts of the generation stage.
    #[serde(flatten)]
    pub statistics: Statistics,
    /// The case counts of that stage, by family.
    pub families: BTreeMap<String, u64>,
    /// Whether it covered the first pass over the families, or an exhaustive check's whole scope.
    pub full_pass: bool,
    /// Why it ended.
    pub completion: Completion,
    /// Wall-clock time; for merged shards, their sum.
    pub seconds: f64,
    /// The statistics of each solution.
    #[serde(default)]
    pub solutions: Vec<SolutionResult>,
    /// The findings.
    pub findings: Vec<FindingRecord>,
}

impl Summary {
    /// The name of the JSON format.
    pub const FORMAT: &str = "karel-result";
    /// The current format version.
    pub const VERSION: u32 = 1;

    /// The summary of a search that has not tested any case yet.
    pub fn new(command: SearchKind, seed: u64, settings: Settings, shard: Shard) -> Self {
        let (statistics, families, solutions, findings) = Default::default();
        Self {
            format: Self::FORMAT.to_owned(),
            version: Self::VERSION,
            command,
            seed,
            settings,
            shard,
            statistics,
            families,
            full_pass: false,
            completion: Completion::Interrupted,
            seconds: 0.0,
            solutions,
            findings,
        }
    }

    /// Whether a solution failed to compile.
    pub fn has_compile_error(&self) -> bool {
        self.solutions.iter().any(|solution| matches!(solution.build_failure, Some(BuildFailure::CompileError(_))))
    }

    /// Whether a solution could not be started because of the environment.
    pub fn has_unstarted_solution(&self) -> bool {
        self.solutions.iter().any(|solution| matches!(solution.build_failure, Some(BuildFailure::CannotStart(_))))
    }
}
