//! Executing solutions on given tests, each in a new process, as a judge does.
//!
//! Every solution is executed once on every test. Then its first failure is repeated, so that the verdict
//! says whether it is deterministic. A failure that does not repeat still counts, unless the machine explains it.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use karel_model::{Diagnostic, JudgedSolution, Judging, OutputMismatch, TestResult, Verdict};
use karel_runner::{
    Batch, BatchEntry, ExecutionResult, Executor, Instrumentation, LaunchMode, Monitor, RetryPolicy, RunnerError,
    Sample, Solution, Timeouts, run_with_jobs,
};

use crate::error::Error;
use crate::test_set::{Test, TestSet, list_names};

/// How to execute solutions on tests. The limits and the job count are those of the batch's host.
#[derive(Clone, Copy, Debug, Default)]
pub struct JudgeOptions {
    /// Whether a solution that keeps exceeding the time limit is still executed on every test.
    pub runs_all_tests: bool,
}

/// Executes every solution of `batch` on every test. After an interruption, the result has what was done by then.
pub fn judge(
    test_set: &TestSet,
    batch: &Batch,
    options: JudgeOptions,
    monitor: &dyn Monitor,
) -> Result<Judging, Error> {
    let TestSet { tests, inventory, .. } = test_set;
    if tests.is_empty() {
        let first_problem = inventory.problems.first().cloned().map(Box::new);
        return Err(Error::NoUsableInputs { data_path: inventory.path.clone(), first_problem });
    }
    Ok(Judging {
        solutions: judge_batch(batch, tests, options, monitor)?,
        inventory: inventory.clone(),
        tests: list_names(tests),
        limits: batch.host.limits,
        skipped_solutions: batch.skipped.clone(),
        is_interrupted: monitor.is_interrupted(),
    })
}

/// Returns a row for each entry of `batch`. An error with one solution is recorded in its row.
pub fn judge_batch(
    batch: &Batch,
    tests: &[Test],
    options: JudgeOptions,
    monitor: &dyn Monitor,
) -> Result<Vec<JudgedSolution>, RunnerError> {
    let rows = batch.entries.iter().map(|entry| Mutex::new(create_row(entry, tests.len()))).collect();
    let judge = Judge { batch, tests, options, monitor, rows, next_execution: AtomicUsize::new(0) };
    run_with_jobs(batch.host.job_count(), || Ok::<_, RunnerError>(rayon::broadcast(|_| judge.run_worker())))?;
    // Nothing else runs during a confirmation, as on a judge.
    for (index, entry) in batch.entries.iter().enumerate() {
        if let Ok(solution) = &entry.solution
            && let Err(error) = judge.confirm_first_failure(index, solution)
        {
            judge.record_error(index, error);
        }
    }
    Ok(judge.rows.into_iter().map(|row| row.into_inner().unwrap_or_else(PoisonError::into_inner)).collect())
}

fn create_row(entry: &BatchEntry, test_count: usize) -> JudgedSolution {
    JudgedSolution {
        name: entry.name.clone(),
        author: entry.author.clone(),
        toolchain: entry.solution.as_ref().ok().and_then(|solution| solution.build_info().toolchain.clone()),
        build_failure: entry.solution.as_ref().err().map(RunnerError::to_build_failure),
        results: vec![None; test_count],
        is_stopped_early: false,
        linked_stack_mib: karel_runner::LINKED_STACK_MIB,
    }
}

fn create_test_result(result: &ExecutionResult, test: &Test) -> TestResult {
    let (execution, failure) = (&result.execution, result.verdict());
    TestResult {
        failure,
        unreproduced: None,
        mismatch: failure
            .filter(|verdict| verdict.is_wrong_answer())
            .and_then(|_| OutputMismatch::find_first(&execution.stdout, &test.answers)),
        exit_kind: execution.exit_kind,
        headline: failure.and_then(|_| Diagnostic::parse(&execution.stderr)).map(|diagnostic| diagnostic.headline),
        time: execution.time,
        memory_bytes: execution.memory_bytes,
        is_memory_upper_bound: execution.is_memory_upper_bound,
        denied_paths: Vec::new(),
    }
}

struct Judge<'a> {
    batch: &'a Batch,
    tests: &'a [Test],
    options: JudgeOptions,
    monitor: &'a dyn Monitor,
    rows: Vec<Mutex<JudgedSolution>>,
    /// Executions are numbered solution by solution, so that an interruption leaves whole rows.
    next_execution: AtomicUsize,
}

impl Judge<'_> {
    fn lock_row(&self, row_index: usize) -> MutexGuard<'_, JudgedSolution> {
        self.rows[row_index].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The solution of `row_index`, unless its remaining tests are skipped.
    fn get_active_solution(&self, row_index: usize) -> Option<&Solution> {
        let row = self.lock_row(row_index);
        self.batch.entries[row_index]
            .solution
            .as_ref()
            .ok()
            .filter(|_| row.build_failure.is_none() && !row.is_stopped_early)
    }

    /// Makes one thread's share of the first executions.
    fn run_worker(&self) {
        let execution_count = self.rows.len() * self.tests.len();
        let numbers = std::iter::repeat_with(|| self.next_execution.fetch_add(1, Relaxed));
        let mut current: Option<Executor> = None;
        for number in numbers.take_while(|&number| number < execution_count && !self.monitor.is_interrupted()) {
            let (row_index, test_index) = (number / self.tests.len(), number % self.tests.len());
            let Some(solution) = self.get_active_solution(row_index) else { continue };
            current.take_if(|executor| !std::ptr::eq(executor.solution, solution));
            let executor = current.get_or_insert_with(|| Executor::new(solution, Instrumentation::Plain, self.monitor));
            let test = &self.tests[test_index];
            self.monitor.report_progress(
                number as f64 / execution_count as f64,
                &format!("{} on {}", solution.name(), test.name),
            );
            match executor.execute_within(&test.to_model(), LaunchMode::NewProcess, Duration::MAX) {
                Ok(result) => self.record_result(row_index, test_index, create_test_result(&result, test)),
                Err(error) => self.record_error(row_index, error),
            }
        }
    }

    fn record_result(&self, row_index: usize, test_index: usize, result: TestResult) {
        let mut row = self.lock_row(row_index);
        row.results[test_index] = Some(result);
        let timeout_count =
            row.iter_failures().filter(|(_, result)| result.failure == Some(Verdict::TimeLimit)).count() as u32;
        row.is_stopped_early = !self.options.runs_all_tests
            && timeout_count >= 2
            && self.batch.host.limits.time * timeout_count >= Timeouts::JUDGING_TIMEOUT_TOTAL;
    }

    fn record_error(&self, row_index: usize, error: RunnerError) {
        if !matches!(error, RunnerError::Cancelled) {
            self.lock_row(row_index).build_failure = Some(error.to_build_failure());
        }
    }

    /// Repeats the failures of `solution`, in order, until one is not explained by the machine.
    fn confirm_first_failure(&self, row_index: usize, solution: &Solution) -> Result<(), RunnerError> {
        let failures: Vec<_> =
            self.lock_row(row_index).iter_failures().map(|(index, result)| (index, result.clone())).collect();
        let mut executor = Executor::new(solution, Instrumentation::Plain, self.monitor);
        for (position, (test_index, first)) in failures.iter().enumerate() {
            self.monitor.check_interruption()?;
            // A later failure confirms a timeout as well as a repetition would.
            if first.failure == Some(Verdict::TimeLimit) && position + 1 < failures.len() {
                break;
            }
            let test = &self.tests[*test_index];
            self.monitor.report_progress(1.0, &format!("{} on {} again", solution.name(), test.name));
            let sample = Sample::collect(&mut executor, &test.to_model(), RetryPolicy::JUDGE)?;
            let result = match &sample.slowest_pass {
                None => TestResult { denied_paths: executor.find_denied_paths(&test.to_model())?, ..first.clone() },
                Some(pass) if sample.is_caused_by_machine(first.exit_kind, executor.limits) => {
                    TestResult { unreproduced: first.failure, ..create_test_result(pass, test) }
                }
                Some(_) => TestResult {
                    failure: Some(Verdict::Nondeterministic),
                    unreproduced: first.failure,
                    ..first.clone()
                },
            };
            if self.lock_row(row_index).results[*test_index].insert(result).failure.is_some() {
                break;
            }
        }
        Ok(())
    }
}
