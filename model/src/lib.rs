//! The data that the other crates exchange and store. It depends on no engine, and renders no prose.
//!
//! ```
//! use karel_language::Answer;
//! use karel_model::{Execution, Verdict, judge_execution};
//!
//! let failure = judge_execution(&Execution::from_stdout("1 1 n\n"), &[Answer::Inf]);
//! assert_eq!(failure.map(|failure| failure.verdict), Some(Verdict::MissedInf));
//! ```

mod bounds;
mod diagnostic;
mod divergence;
mod engine_result;
mod execution;
mod explanation;
mod finding;
pub mod json;
mod measure;
mod output;
pub mod panics;
mod progress;
mod recipe;
mod search;
mod statistics;
mod testdata;
mod verdict;

pub use bounds::{Bound, BoundViolation, Bounds};
pub use diagnostic::{Diagnostic, DiagnosticKind, SourceLocation, find_first_error_line, parse_locations};
pub use divergence::{Check, Divergence, EngineName, RELATIONS, Relation, RunStart};
pub use engine_result::EngineResult;
pub use execution::{Execution, ExitKind, Limits, Signal, Test};
pub use explanation::{
    AnswerComparison, CallTrace, CaseExplanation, Cycle, CycleSites, ExplainError, FindingExplanation, RunExplanation,
    RunOutcome, RunPath, TracedCall, playback,
};
pub use finding::{
    Behaviour, Cause, Conditions, Evidence, Finding, FindingKind, FindingRecord, LocalizationObstacle, Note,
    ReplayCommand, Suspect, SuspectRecord, Threshold, quote_argument,
};
pub use measure::Measure;
pub use output::{OutputMismatch, PrintedAnswer, compare_output};
pub use progress::{ProgressEvent, ToolchainFallback};
pub use recipe::{HillClimb, Recipe};
pub use search::{
    Completion, Guide, MutationStageResult, SearchKind, Settings, Shard, SolutionResult, Stage, Summary, UncoveredCode,
};
pub use statistics::{InfConfirmations, Statistics};
pub use testdata::{
    AcceptedSolution, AnswerMismatch, BuildFailure, CheckedInput, Defect, ExpectedVerdict, FaultResult, Feedback,
    Grade, GroupSummary, Inventory, JudgedSolution, Judging, MeasureMaximum, MutantCounts, MutationReport,
    OverallVerdict, PackageSummary, SkipReason, SkippedFile, SolutionTime, SubmissionCategory, Subtask,
    SurvivingMutant, Survivor, TestGroup, TestProblem, TestPurpose, TestResult, TimeMargins, Validation, Validity,
};
pub use verdict::{Failure, FailureSignature, Verdict, judge_execution, judge_output};
