//! Building and executing other people's solutions, under limits and in a sandbox.
//!
//! | Type | Role |
//! |---|---|
//! | [`Submission`] | What was submitted: a snapshot of a source, an executable or a command |
//! | [`Solution`] | What was built from it, by a [`Toolchain`] |
//! | [`Executor`] | What executes it on a test and returns the verdict. There is no other way to. |
//!
//! A [`Host`] holds what all solutions of one job share: the limits, the sandbox and the scheduler.
//!
//! ```
//! use std::num::NonZeroUsize;
//! use std::time::Duration;
//!
//! use karel_language::Answer;
//! use karel_model::{Limits, Test};
//! use karel_runner::{Executor, Host, Instrumentation, LaunchMode, Quiet, Sandbox, Solution};
//!
//! let host = Host::new(Limits::default(), Sandbox::detect(), NonZeroUsize::MIN, &Quiet);
//! let solution = Solution::from_function("mine", |_| "inf".to_owned(), host.into());
//! let test = Test { input: b"1 1 0 1\n.\n1 1 n\nue()\n".to_vec(), expected: vec![Answer::Inf] };
//! let mut executor = Executor::new(&solution, Instrumentation::Plain, &Quiet);
//! assert!(executor.execute_within(&test, LaunchMode::NewProcess, Duration::MAX)?.is_pass());
//! # Ok::<(), karel_runner::RunnerError>(())
//! ```

mod batch;
mod build_cache;
mod command_line;
mod coverage;
mod error;
mod executor;
mod host;
mod monitor;
mod os;
mod sample;
mod sandbox;
mod scheduler;
mod solution;
mod submission;
mod timeouts;
mod toolchain;
mod walk;
mod watch;
mod workspace;

pub use batch::{Batch, BatchEntry};
pub use build_cache::BuildCache;
pub use coverage::{Hit, Site, SiteKind, Trace};
pub use error::RunnerError;
pub use executor::{ExecutionResult, Executor, InProcess, Instrumentation, LaunchMode, Request};
pub use host::Host;
pub use monitor::{Deadline, Monitor, Quiet};
pub use os::{HAS_FORK_SERVER, LINKED_STACK_MIB, handle_signals};
pub use sample::{RetryPolicy, Sample};
pub use sandbox::Sandbox;
pub use scheduler::{map_in_parallel, run_with_jobs};
pub use solution::{Solution, VariantProfile};
pub use submission::{Source, SourceFile, Submission, is_collection};
pub use timeouts::Timeouts;
pub use toolchain::{
    BuildInfo, Language, LanguageTableError, Runtime, Syntax, Toolchain, Warning, find_toolchain, get_languages_path,
    load_languages,
};
pub use walk::{DirectoryListing, is_hidden, list_directory};
pub use watch::{Control, Supervisor, cut_off_after};
