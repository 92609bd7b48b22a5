//! Confirming a result: what repeated new processes under the full limits show on one test.

use std::time::Duration;

use karel_model::{ExitKind, FailureSignature, Limits, Signal, Test, Verdict};

use crate::error::RunnerError;
use crate::executor::{ExecutionResult, Executor, LaunchMode};
use crate::monitor::Deadline;
use crate::timeouts::Timeouts;
use crate::watch::Control;

/// How many executions a sample gets.
#[derive(Clone, Copy)]
pub struct RetryPolicy {
    min_count: u64,
    max_count: u64,
    /// Between the two counts, as many as fit in this.
    timeout: Duration,
    stops_at_failure: bool,
}

impl RetryPolicy {
    /// Enough to tell a deterministic result from a flaky one.
    pub const CONFIRM: Self =
        Self { min_count: 6, max_count: 60, timeout: Timeouts::CONFIRMATION, stops_at_failure: false };
    /// The same for a row of a judge's table, of which there may be many.
    pub const JUDGE: Self = Self { min_count: 5, max_count: 5, ..Self::CONFIRM };
    /// Enough to see a rare failure again.
    pub const REPRODUCE: Self =
        Self { min_count: 1, max_count: 5000, timeout: Timeouts::REPRODUCTION, stops_at_failure: true };
    /// Enough to replay all but the rarest failures, and short enough to spend on a correct solution.
    pub const REPLAY: Self = Self { min_count: 1, max_count: 2000, timeout: Timeouts::PROBE, stops_at_failure: true };
}

/// The results of one test.
#[derive(Clone, Default)]
pub struct Sample {
    /// The failure to report: the first, or a later one if that says more than `memory limit`.
    pub failure: Option<ExecutionResult>,
    /// Every way in which it failed.
    pub signatures: Vec<FailureSignature>,
    /// The executions that failed.
    pub failure_count: u64,
    /// The slowest execution that passed.
    pub slowest_pass: Option<ExecutionResult>,
    /// The executions that passed.
    pub pass_count: u64,
    max_passing_memory_bytes: u64,
}

impl Sample {
    /// Executes `test` in new processes, as often as `policy` says.
    pub fn collect(executor: &mut Executor, test: &Test, policy: RetryPolicy) -> Result<Self, RunnerError> {
        let mut sample = Self::default();
        sample.extend(executor, test, policy).map(|()| sample)
    }

    /// Adds more executions of `test`.
    pub fn extend(&mut self, executor: &mut Executor, test: &Test, policy: RetryPolicy) -> Result<(), RunnerError> {
        let monitor = executor.monitor;
        let deadline = Deadline::after(policy.timeout, monitor);
        for count in 1..=policy.max_count {
            let supervisor = |time| Control::cancel_if(time > Timeouts::GRACE_PERIOD && monitor.is_interrupted());
            let result = executor.execute(test, LaunchMode::NewProcess, &supervisor)?;
            let is_enough = match policy.stops_at_failure {
                true => result.signature.is_some(),
                false => result.execution.time > Timeouts::EXPENSIVE_EXECUTION,
            };
            self.add_result(result);
            if is_enough || monitor.is_interrupted() || (count >= policy.min_count && deadline.is_expired()) {
                break;
            }
        }
        Ok(())
    }

    /// Adds an execution that has been made.
    pub fn add_result(&mut self, result: ExecutionResult) {
        let Some(signature) = &result.signature else {
            self.pass_count += 1;
            self.max_passing_memory_bytes = self.max_passing_memory_bytes.max(result.execution.memory_bytes);
            if result.execution.time >= self.max_passing_time() {
                self.slowest_pass = Some(result);
            }
            return;
        };
        self.failure_count += 1;
        if !self.signatures.contains(signature) {
            self.signatures.push(signature.clone());
        }
        if self.failure.as_ref().is_none_or(|known| known.verdict() == Some(Verdict::MemoryLimit)) {
            self.failure = Some(result);
        }
    }

    /// The time of the slowest execution that passed, or zero.
    pub fn max_passing_time(&self) -> Duration {
        self.slowest_pass.as_ref().map_or(Duration::ZERO, |result| result.execution.time)
    }

    /// Whether the machine explains why one execution ended with `exit_kind` while those here passed:
    /// they were near the same limit, or the system killed it.
    pub fn is_caused_by_machine(&self, exit_kind: ExitKind, limits: Limits) -> bool {
        limits.is_near(exit_kind, self.max_passing_time(), self.max_passing_memory_bytes)
            || exit_kind == ExitKind::Signal(Signal::KILL)
    }

    /// Whether some executions pass and others fail, through no fault of the machine.
    pub fn is_flaky(&self, limits: Limits) -> bool {
        let is_own_fault = |failure: &ExecutionResult| !self.is_caused_by_machine(failure.execution.exit_kind, limits);
        self.pass_count > 0 && self.failure.as_ref().is_some_and(is_own_fault)
    }

    /// How many executions it takes to see a failure nineteen times in twenty.
    pub fn count_tries_per_failure(&self) -> u64 {
        if self.pass_count == 0 { 1 } else { 3 * (self.pass_count + self.failure_count) / self.failure_count.max(1) }
    }
}
