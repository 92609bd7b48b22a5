//! Testing a Rust function, in this process.

use std::ops::Deref;

use karel_model::{Limits, Summary};
use karel_runner::{Host, Quiet, RunnerError, Sandbox, Solution};

use crate::atomic_fs::{self, compute_digest};
use crate::error::Error;
use crate::options::SearchOptions;
use crate::stress::{Task, search_solution};

/// The [`Summary`] of a function's search, with its text, so that a caller needs no other crate.
#[derive(Debug)]
pub struct FunctionSummary(pub Summary);

impl FunctionSummary {
    /// The report of each finding.
    pub fn reports(&self) -> String {
        karel_report::render_finding_reports(&self.0)
    }

    /// What was covered, and the conclusion.
    pub fn overview(&self) -> String {
        karel_report::render_summary(&self.0)
    }
}

impl Deref for FunctionSummary {
    type Target = Summary;

    fn deref(&self) -> &Summary {
        &self.0
    }
}

/// Searches for an input that breaks a `function` from the text of an input to the text of its
/// answers. What it finds is shrunk and saved. A panic is a finding.
///
/// A function that hangs cannot be stopped. That is an error, which says where its input was saved.
pub fn stress_function(
    name: &str,
    function: impl Fn(&str) -> String + Send + Sync + 'static,
    options: &SearchOptions,
) -> Result<FunctionSummary, Error> {
    let host = Host::new(Limits::default(), Sandbox::Disabled, options.jobs, &Quiet);
    match search_solution(&Solution::from_function(name, function, host.into()), Task::Stress, options, &Quiet) {
        Err(Error::Runner(RunnerError::FunctionTimeout { input, limit })) => {
            let path = options.output_directory.join(format!("no-answer-{}.in", compute_digest(&input)));
            atomic_fs::replace_file(&path, &input)?;
            Err(Error::FunctionTimeout {
                name: name.to_owned(),
                error: RunnerError::FunctionTimeout { input, limit },
                path,
            })
        }
        result => result.map(FunctionSummary),
    }
}

/// The default search of [`stress_function`], with a fixed seed, as the body of a test.
///
/// # Panics
///
/// With the report, if it finds a failure or cannot finish.
#[track_caller]
pub fn assert_correct(name: &str, function: impl Fn(&str) -> String + Send + Sync + 'static) {
    match stress_function(name, function, &SearchOptions::new(1)) {
        Ok(summary) => assert!(summary.findings.is_empty(), "\n{}", summary.reports()),
        Err(error) => panic!("{error}"),
    }
}
