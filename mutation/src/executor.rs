//! Executing the mutants of a schema.

use std::io::{Seek, Write};
use std::time::Duration;

use karel_model::{ExitKind, Test, Verdict};
use karel_runner::{
    Deadline, ExecutionResult, Executor, Instrumentation, LaunchMode, Monitor, RunnerError, cut_off_after,
};
use tempfile::NamedTempFile;

use crate::program::SchemaBuild;
use crate::reach::Reach;

const SELECTOR_VARIABLE: &str = "KAREL_SELECTOR";
const OUT_OF_FUEL: ExitKind = ExitKind::Exit(121);

/// Code without a site uses no fuel, so an execution also has a timeout: this much for each unit of fuel
/// that [`crate::Program::get_fuel_unit`] returns.
const TIME_PER_FUEL_UNIT: Duration = Duration::from_millis(250);

/// How an execution of a schema ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It printed the expected answers.
    Passed,
    /// It ended by itself, with this verdict.
    Failed(Verdict),
    /// It was stopped, for lack of fuel or time.
    Stopped,
}

/// Executes one schema. Like an [`Executor`], it stays on its thread.
pub struct SchemaExecutor<'a> {
    build: &'a SchemaBuild<'a>,
    executor: Executor<'a>,
    selector: NamedTempFile,
    deadline: Deadline<'a>,
}

impl<'a> SchemaExecutor<'a> {
    /// Every execution returns [`RunnerError::Cancelled`] after the `deadline`.
    pub fn new(
        build: &'a SchemaBuild<'a>,
        deadline: Deadline<'a>,
        monitor: &'a dyn Monitor,
    ) -> Result<Self, RunnerError> {
        let selector = NamedTempFile::new_in(build.program.solution.directory().expect("a source has a directory"))?;
        let mut executor = Executor::new(&build.solution, Instrumentation::Plain, monitor);
        executor.environment.push((SELECTOR_VARIABLE, selector.path().into()));
        Ok(Self { build, executor, selector, deadline })
    }

    /// Executes the unmutated code on `test` with `fuel`, and reports what it reaches.
    pub fn probe(&mut self, test: &Test, fuel: u64) -> Result<(Outcome, Reach), RunnerError> {
        let result = self.execute(-1, test, fuel)?;
        Ok((classify_result(&result), Reach::parse(&result.execution.stderr, self.build.schema.sites.len())))
    }

    /// Executes the mutant with `index` on `test` with `fuel`.
    pub fn execute_mutant(&mut self, index: usize, test: &Test, fuel: u64) -> Result<Outcome, RunnerError> {
        Ok(classify_result(&self.execute(index as i64 + 1, test, fuel)?))
    }

    fn execute(&mut self, selection: i64, test: &Test, fuel: u64) -> Result<ExecutionResult, RunnerError> {
        let (deadline, program) = (self.deadline, self.build.program);
        if deadline.should_stop() {
            return Err(RunnerError::Cancelled);
        }
        // The fields have a fixed width, so that each selection overwrites the last one completely.
        self.selector.rewind()?;
        self.selector.write_all(format!("{selection:06} {fuel:018}\n").as_bytes())?;
        let timeouts = program.solution.timeouts();
        let timeout =
            2 * timeouts.hang_timeout() + TIME_PER_FUEL_UNIT.mul_f64(fuel as f64 / program.get_fuel_unit() as f64);
        self.executor.execute(test, LaunchMode::ForkServer, &cut_off_after(timeout, || deadline.should_stop()))
    }
}

fn classify_result(result: &ExecutionResult) -> Outcome {
    match result.verdict() {
        _ if result.execution.exit_kind == OUT_OF_FUEL || result.execution.exit_kind.is_timeout() => Outcome::Stopped,
        Some(verdict) => Outcome::Failed(verdict),
        None => Outcome::Passed,
    }
}
