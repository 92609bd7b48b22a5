//! The search for failing inputs. An input flows one way:
//!
//! 1. A *stage* (`stages/`) takes numbered cases from a *source* (`sources/`).
//! 2. The *scheduler* has a *target* (`targets/`) check them on several threads. For a solution, that is an
//!    executor's verdict.
//! 3. *Triage* (`triage/`) confirms, shrinks and diagnoses the first failure, or clears it.
//! 4. The *campaign* saves the finding, shows it, has it localized, and at the end writes the summary.
//!
//! ```
//! use karel_harness::{Families, SearchOptions, fuzz};
//!
//! let families = Families::only([karel_generator::Family::Small]);
//! let options = SearchOptions { cases: Some(20), families, ..SearchOptions::new(1) };
//! let summary = fuzz(None, &options, &karel_runner::Quiet)?;
//! assert_eq!((summary.statistics.case_count, summary.findings.len()), (20, 0));
//! # Ok::<(), karel_harness::Error>(())
//! ```

pub mod atomic_fs;
mod batch;
mod campaign;
mod error;
mod finding_store;
mod function;
mod fuzz;
mod options;
mod scheduler;
mod shards;
mod shrink;
mod sources;
mod stages;
mod stress;
mod targets;
mod triage;

pub use batch::stress_batch;
pub use error::{Error, MergeError};
pub use function::{FunctionSummary, assert_correct, stress_function};
pub use fuzz::{exhaust, fuzz, fuzz_input};
pub use options::{Families, SearchOptions};
pub use shards::merge_shards;
pub use sources::{Schedule, Scope};
pub use stress::{Task, search_solution, search_submission};
