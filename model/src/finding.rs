//! A failing input, with everything that is known about the failure.

mod case_text;
mod note;
mod record;
mod replay;
mod suspect;

use std::fmt;

use karel_language::{Answer, Case};
use serde::{Deserialize, Serialize};

pub use note::{Cause, LocalizationObstacle, Note, Threshold};
pub use record::{FindingRecord, SuspectRecord};
pub use replay::{ReplayCommand, quote_argument};
pub use suspect::{Behaviour, Evidence, Suspect};

use crate::{Check, Limits, Recipe, Verdict};

/// A confirmed failure with its shrunk input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// The name of the program under test: a solution, a known fault, or our engines.
    pub subject: String,
    /// The kind of failure.
    pub kind: FindingKind,
    /// The shrunk input.
    #[serde(with = "case_text")]
    pub input: Case,
    /// The input before shrinking.
    #[serde(with = "case_text")]
    pub original: Case,
    /// How `original` was generated, if `karel gen` can reproduce it.
    pub recipe: Option<Recipe>,
    /// The index of the failing run of `input`, if known.
    pub run: Option<usize>,
    /// The standard output on `input`, truncated to [`Finding::MAX_STDOUT_CHARS`].
    #[serde(rename = "output")]
    pub stdout: String,
    /// The standard error on `input`. It is stored in a separate file.
    #[serde(skip)]
    pub stderr: String,
    /// Observations about the failure, in order of relevance.
    #[serde(rename = "remarks")]
    pub notes: Vec<Note>,
    /// The source lines that may be faulty, by descending likelihood.
    pub suspects: Vec<Suspect>,
    /// Whether the evidence is weak even for the first suspect.
    pub are_suspects_weak: bool,
    /// The command that reproduces the failure.
    pub replay: ReplayCommand,
    /// What a solution failed under. Releases before 0.3.0 stored none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conditions: Option<Conditions>,
}

/// What tells a solution that has been fixed from one that is only executed under other limits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conditions {
    /// A digest of the solution's files.
    pub source_digest: String,
    /// The limits of the search.
    pub limits: Limits,
}

impl Finding {
    /// The maximum length of [`Finding::stdout`].
    pub const MAX_STDOUT_CHARS: usize = 1 << 16;

    /// A finding without output, notes or suspects.
    pub fn new(subject: &str, kind: FindingKind, input: Case, original: Case, recipe: Option<Recipe>) -> Self {
        Self {
            subject: subject.to_owned(),
            kind,
            input,
            original,
            recipe,
            run: None,
            stdout: String::new(),
            stderr: String::new(),
            notes: Vec::new(),
            suspects: Vec::new(),
            are_suspects_weak: false,
            replay: ReplayCommand::default(),
            conditions: None,
        }
    }

    /// The index of the failing run, if its path is relevant to the failure: its answer is wrong,
    /// or `expected` says that it does not terminate.
    pub fn select_run_to_explain(&self, expected: &[Answer]) -> Option<usize> {
        let run = self.run?;
        let is_relevant = match self.kind {
            FindingKind::Verdict(Verdict::WrongPose | Verdict::FalseInf | Verdict::MissedInf) => true,
            FindingKind::Verdict(Verdict::MalformedOutput | Verdict::UndefinedBehaviour) => false,
            FindingKind::Verdict(_) => expected.get(run) == Some(&Answer::Inf),
            FindingKind::Divergence(_) => true,
        };
        is_relevant.then_some(run)
    }
}

/// The kind of a failure. It displays as the name that records and directory names store.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FindingKind {
    /// The subject got this verdict.
    Verdict(Verdict),
    /// This check of our own engines failed.
    Divergence(Check),
}

impl fmt::Display for FindingKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let check_name = match self {
            Self::Verdict(verdict) => return verdict.fmt(f),
            Self::Divergence(Check::Reading) => "reading",
            Self::Divergence(Check::Fixpoint) => "fixpoint",
            Self::Divergence(Check::Stepper) => "stepper",
            Self::Divergence(Check::Certificate) => "certificate",
            Self::Divergence(Check::Relation) => "relation",
            Self::Divergence(Check::Panic) => "panic",
        };
        write!(f, "{check_name} divergence")
    }
}
