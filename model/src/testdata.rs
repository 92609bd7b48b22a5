//! Results about test data: its files, its validity, the verdicts of solutions on it, its grade, and written packages.

mod grade;
mod inventory;
mod judging;
mod mutation;
mod package;
mod skipped;
mod subtask;
mod validation;

pub use grade::{FaultResult, Grade, MeasureMaximum, Survivor};
pub use inventory::{AnswerMismatch, Defect, Inventory, TestProblem};
pub use judging::{BuildFailure, Feedback, JudgedSolution, Judging, OverallVerdict, TestResult};
pub use mutation::{MutationReport, SurvivingMutant};
pub use package::{
    AcceptedSolution, ExpectedVerdict, GroupSummary, MutantCounts, PackageSummary, SolutionTime, SubmissionCategory,
    TestGroup, TestPurpose, TimeMargins,
};
pub use skipped::{SkipReason, SkippedFile};
pub use subtask::Subtask;
pub use validation::{CheckedInput, Validation, Validity};
