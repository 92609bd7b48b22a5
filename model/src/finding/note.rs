//! Observations about a failure.

use std::path::PathBuf;

use karel_generator::Family;
use karel_language::{Case, Steps};
use serde::{Deserialize, Serialize};

use super::case_text;
use crate::{BoundViolation, DiagnosticKind, ExitKind, Limits, Measure, SourceLocation, Verdict};

/// One observation about a failure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs, reason = "each variant documents its fields")]
pub enum Note {
    /// The execution ended with `exit_kind`, under `limits`.
    #[serde(rename = "ended")]
    Terminated {
        #[serde(rename = "end")]
        exit_kind: ExitKind,
        limits: Limits,
    },
    /// A runtime or a sanitizer reported `headline`, at `location` in the user's own files.
    #[serde(rename = "reported")]
    Diagnostic {
        kind: DiagnosticKind,
        headline: String,
        #[serde(rename = "place")]
        location: Option<SourceLocation>,
    },
    /// The last lines of standard error, which has no recognized diagnostic.
    #[serde(rename = "last-words")]
    StderrTail(Vec<String>),
    /// Whether the solution `passes` with a stack of `mib` MiB.
    LargerStack {
        mib: u64,
        #[serde(rename = "mends")]
        passes: bool,
    },
    /// The solution printed nothing, and created these files.
    #[serde(rename = "wrote-files")]
    CreatedFiles(Vec<String>),
    /// The output starts with a byte-order mark.
    ByteOrderMark,
    /// `line_count` lines follow the last answer, starting with `first_line`.
    ExtraOutput {
        #[serde(rename = "first")]
        first_line: String,
        #[serde(rename = "lines")]
        line_count: u64,
    },
    /// Each answer is correct and on its own line, but this line precedes one of them.
    #[serde(rename = "stray-line")]
    UnexpectedLine(String),
    /// The solution timed out on CPython, whereas judges use PyPy.
    #[serde(rename = "not-on-py-py")]
    CPythonTimeout,
    /// The solution reached Python's recursion limit, which it may raise.
    RecursionLimitTooLow,
    /// The solution reached a recursion limit on a CPython that also caps recursion through native code.
    RecursionCapped,
    /// The sandbox denied the solution access to these paths.
    DeniedPaths(Vec<String>),
    /// `failure_count` of `execution_count` executions on the same input got `verdict`.
    #[serde(rename = "unsteady")]
    Flaky {
        #[serde(rename = "runs")]
        execution_count: u64,
        #[serde(rename = "failures")]
        failure_count: u64,
        verdict: Verdict,
    },
    /// The solution got `verdict` once, and then passed `execution_count` times.
    #[serde(rename = "not-repeated")]
    NotReproduced {
        #[serde(rename = "runs")]
        execution_count: u64,
        verdict: Verdict,
    },
    /// Every execution on this input failed, but with different failure signatures.
    #[serde(rename = "fails-in-several-ways")]
    VaryingSignature,
    /// Neither the output nor removing runs identified the failing run.
    RunUnknown,
    /// The size at which a constructed family starts to fail.
    Threshold(Threshold),
    /// The solution fails on the first input and passes on the second, which differs in one character.
    #[serde(rename = "nearest-right")]
    NearestPassing(#[serde(with = "case_text")] Case, #[serde(with = "case_text")] Case),
    /// The measures, if any, in which the input exceeds the World Finals data.
    #[serde(rename = "contest")]
    ContestBounds(Vec<BoundViolation>),
    /// Why localization found no suspect line.
    NoSuspect(LocalizationObstacle),
    /// Shrinking timed out or was interrupted.
    ShrinkingStopped,
    /// An explanation that is consistent with every observation.
    Cause(Cause),
    /// The subject is a known fault, with this description.
    #[serde(rename = "planted")]
    InjectedFault(String),
    /// The description of a divergence of our engines. Replaying the input reproduces its evidence.
    Divergence(String),
    /// Newly created engines agree on this input, so the divergence depends on earlier cases.
    NeedsEarlierCases,
}

impl Note {
    /// The note that names the denied `paths`, if there are any.
    pub fn from_denied_paths(paths: &[PathBuf]) -> Option<Self> {
        (!paths.is_empty()).then(|| Self::DeniedPaths(paths.iter().map(|path| path.display().to_string()).collect()))
    }
}

/// What kept localization from finding a suspect line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LocalizationObstacle {
    /// There is no grammar for the solution's language.
    NoGrammar,
    /// Mutants run only in a sandbox, and the system has none.
    NoSandbox,
    /// The instrumented copy of the source did not build.
    BuildFailed,
    /// The instrumented copy does not fail in the same way.
    NotReproduced,
    /// The solution's result varies from one execution to the next.
    Flaky,
    /// Localization reached its timeout.
    TimedOut,
    /// The user interrupted it.
    Interrupted,
    /// Nothing told one line from another.
    NoEvidence,
}

/// Adjacent sizes of a family: the subject passes at `size - 1` and fails at `size`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Threshold {
    /// The family.
    pub family: Family,
    /// The minimum failing size.
    pub size: usize,
    /// The step counts of the passing case and of the failing case.
    pub steps: [Steps; 2],
    /// The verdict at `size`.
    pub verdict: Verdict,
}

/// An explanation of a failure.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs, reason = "each variant documents its fields")]
pub enum Cause {
    /// The known fault `name` behaves like the subject on every tested input.
    KnownFault {
        name: String,
        #[serde(rename = "mistake")]
        description: String,
    },
    /// Every tested input passed up to `max_passing` of `measure`, and failed from `min_failing`.
    Bound {
        measure: Measure,
        #[serde(rename = "right")]
        max_passing: Steps,
        #[serde(rename = "wrong")]
        min_failing: Steps,
    },
    /// It is slow on these `steps`, and fast on an input with few steps and more distinct calls than a tower has.
    MissingCallMemo { steps: Steps, distinct_calls: Steps },
    /// It is fast on a tower of calls, and slow on these `rounds` of loops.
    MissingLoopMemo { rounds: Steps, distinct_rounds: Steps },
    /// It is slow on the same definitions even if no run calls them.
    SlowPreprocessing,
}
