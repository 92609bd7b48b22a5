//! Judging what a solution did.

use karel_language::Answer;
use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

use crate::diagnostic::{Diagnostic, DiagnosticKind};
use crate::execution::{Execution, ExitKind};
use crate::output::{PrintedAnswer, compare_output};

/// A kind of failure.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Display,
    IntoStaticStr,
    VariantArray,
    Serialize,
    Deserialize,
)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// A pose, where another pose is expected.
    #[strum(to_string = "wrong pose")]
    WrongPose,
    /// `inf` for a run that halts.
    #[strum(to_string = "false inf")]
    FalseInf,
    /// A pose for a run that never ends.
    #[strum(to_string = "missed inf")]
    MissedInf,
    /// Something that is no answer, too few answers, or too many.
    #[strum(to_string = "malformed output")]
    MalformedOutput,
    /// Too much processor time, or too long asleep.
    #[strum(to_string = "time limit")]
    TimeLimit,
    /// Too much memory.
    #[strum(to_string = "memory limit")]
    MemoryLimit,
    /// Too much output.
    #[strum(to_string = "output limit")]
    OutputLimit,
    /// A signal, an exit status other than 0, or an uncaught exception that cut the output short.
    #[strum(to_string = "crash")]
    Crash,
    /// Different results on the same input.
    #[strum(to_string = "nondeterministic")]
    Nondeterministic,
    /// A sanitizer's report, where the answers are correct.
    #[strum(to_string = "undefined behaviour")]
    UndefinedBehaviour,
}

impl Verdict {
    /// Whether the solution ran to its end, so that only its output is at fault.
    pub fn is_wrong_answer(self) -> bool {
        matches!(self, Self::WrongPose | Self::FalseInf | Self::MissedInf | Self::MalformedOutput)
    }
}

/// How a solution failed on an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The kind.
    pub verdict: Verdict,
    /// The index of the first run with a wrong or missing answer, where the output tells.
    pub run: Option<usize>,
}

/// Classifies `execution` against the `expected` answers. Returns `None` if it passes.
pub fn judge_execution(execution: &Execution, expected: &[Answer]) -> Option<Failure> {
    let diagnose = || {
        Diagnostic::parse(&execution.stderr).map(|diagnostic| match diagnostic.kind {
            DiagnosticKind::OutOfMemory => Verdict::MemoryLimit,
            _ => Verdict::Crash,
        })
    };
    let verdict = match execution.exit_kind {
        ExitKind::Exit(0) => {
            let failure = judge_output(&execution.stdout, expected)?;
            // A thread that dies leaves the exit status at 0.
            if failure.verdict == Verdict::MalformedOutput
                && let Some(verdict) = diagnose()
            {
                verdict
            } else {
                return Some(failure);
            }
        }
        ExitKind::Exit(_) | ExitKind::Signal(_) => diagnose().unwrap_or(Verdict::Crash),
        ExitKind::StackOverflow | ExitKind::ProcessLimit => Verdict::Crash,
        ExitKind::CpuTimeout | ExitKind::IdleTimeout => Verdict::TimeLimit,
        ExitKind::OutOfMemory => Verdict::MemoryLimit,
        ExitKind::OutputLimit | ExitKind::FileLimit => Verdict::OutputLimit,
    };
    // Output may have been left in a buffer, so what is missing does not tell which run failed.
    Some(Failure { verdict, run: None })
}

/// Classifies `output` against the `expected` answers. Returns `None` if it is correct.
pub fn judge_output(output: &str, expected: &[Answer]) -> Option<Failure> {
    let (index, printed) = compare_output(output, expected).next()?;
    let verdict = match (expected.get(index), printed) {
        (None, _) | (_, None | Some(PrintedAnswer::Other(_))) => Verdict::MalformedOutput,
        (Some(Answer::Inf), _) => Verdict::MissedInf,
        (_, Some(PrintedAnswer::Inf)) => Verdict::FalseInf,
        (_, Some(PrintedAnswer::Pose(_))) => Verdict::WrongPose,
    };
    Some(Failure { verdict, run: (index < expected.len()).then_some(index) })
}

/// What two failures must share to be the same failure: the verdict, and the signal, the exit
/// status, the exception or the sanitizer's report.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FailureSignature {
    /// The verdict.
    pub verdict: Verdict,
    exit_kind: ExitKind,
    diagnostic: Option<String>,
}

impl FailureSignature {
    /// The signature of `execution`, or `None` if it passes.
    pub fn from_execution(execution: &Execution, expected: &[Answer]) -> Option<Self> {
        judge_execution(execution, expected).map(|failure| Self::new(failure.verdict, execution))
    }

    /// The signature of a sanitized `execution`, or `None` if the sanitizers report nothing.
    pub fn from_sanitizer_report(execution: &Execution) -> Option<Self> {
        let is_report = Diagnostic::parse(&execution.stderr)?.kind == DiagnosticKind::UndefinedBehaviour;
        is_report.then(|| Self::new(Verdict::UndefinedBehaviour, execution))
    }

    fn new(verdict: Verdict, execution: &Execution) -> Self {
        let has_crashed = execution.exit_kind.is_voluntary_or_signal() && !verdict.is_wrong_answer();
        let diagnostic = if has_crashed { Diagnostic::parse(&execution.stderr) } else { None };
        Self { verdict, exit_kind: execution.exit_kind, diagnostic: diagnostic.map(|diagnostic| diagnostic.identity) }
    }
}
