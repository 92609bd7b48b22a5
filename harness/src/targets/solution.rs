//! Someone's solution as a search's target.
//!
//! Many faults are hangs, and the full time limit is long. So when a case with little work takes a
//! fraction of a second, its execution is suspended and a second one is made. If that is slow too, both
//! are cut off, and triage pays the full limit once. If not, the first continues: it may be a rare hang,
//! and the only one that we shall see.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use karel_generator::FamilyKind;
use karel_model::{Finding, FindingKind, ProgressEvent, Recipe, Statistics, Test};
use karel_oracle::{create_test, has_little_work};
use karel_runner::{
    Control, ExecutionResult, Executor, Instrumentation, LaunchMode, Monitor, Runtime, Solution, cut_off_after,
};

use super::skip_policy::{SkipPolicy, SlowGroup};
use super::{Candidate, CheckResult, Outcome, Target, Trial};
use crate::error::Error;
use crate::options::SearchOptions;
use crate::sources::SharedCases;
use crate::triage::{TriageResult, triage_failure};

/// After this many failures that no new process repeats, the fork server is no longer used.
const MAX_FORK_SERVER_FAILURES: u32 = 3;

pub struct SolutionTarget<'a> {
    pub solution: &'a Solution,
    pub options: &'a SearchOptions,
    pub monitor: &'a dyn Monitor,
    shared_cases: Option<&'a SharedCases>,
    /// One passing case in this many is executed in a new process too.
    cross_check_interval: u64,
    state: Mutex<State>,
}

/// What all threads have learned about the solution.
#[derive(Default)]
struct State {
    /// After this long, a case with little work seems to hang.
    suspicion_timeout: Duration,
    skip_policy: SkipPolicy,
    skipped_count: u64,
    fork_server_failure_count: u32,
    peaks: Peaks,
}

/// The most that the solution used on any case that it passed.
#[derive(Clone, Copy, Default)]
pub struct Peaks {
    pub time: Duration,
    pub slowest_case: Option<Recipe>,
    pub memory_bytes: u64,
}

/// One thread's executor of the plain build, and another for the second execution of a suspected hang.
pub struct SolutionWorker<'a> {
    first: Executor<'a>,
    second: RefCell<Executor<'a>>,
}

impl<'a> SolutionTarget<'a> {
    /// `calibration` is the result of a new process on the minimal case.
    pub fn new(
        solution: &'a Solution,
        calibration: &ExecutionResult,
        options: &'a SearchOptions,
        shared_cases: Option<&'a SharedCases>,
        monitor: &'a dyn Monitor,
    ) -> Self {
        // The intervals keep the cross-check under a twentieth of the time.
        let cross_check_interval = match solution.source().map(|source| source.language().runtime) {
            _ if calibration.signature.is_some() => 1,
            Some(Runtime::VirtualMachine) => 1024,
            Some(Runtime::Interpreter) => 256,
            Some(Runtime::Native) | None => 128,
        };
        let state =
            Mutex::new(State { suspicion_timeout: solution.timeouts().suspicion_timeout(), ..State::default() });
        Self { solution, options, monitor, shared_cases, cross_check_interval, state }
    }

    pub fn get_peaks(&self) -> Peaks {
        self.lock_state().peaks
    }

    /// The cases that the [`SkipPolicy`] has skipped, in all stages.
    pub fn count_skipped_cases(&self) -> u64 {
        self.lock_state().skipped_count
    }

    fn lock_state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no worker panicked")
    }

    /// Whether `result` is a failure that the user has not asked to ignore.
    pub fn is_reportable(&self, result: &ExecutionResult) -> bool {
        result.verdict().is_some_and(|verdict| !self.options.ignored.contains(&verdict))
    }

    /// Executes the plain build on `test`, which is that of `trial`.
    pub fn check_test(
        &self,
        worker: &mut SolutionWorker,
        test: &Test,
        trial: Trial,
    ) -> Result<Outcome<ExecutionResult>, Error> {
        let result = if self.options.ignored.is_empty() {
            self.execute_detecting_hang(worker, test, trial)?
        } else {
            let Some(result) = self.execute_or_skip(worker, test, trial)? else { return Ok(Outcome::Skipped) };
            result
        };
        if self.is_reportable(&result) {
            return Ok(Outcome::Failed(result));
        }
        if result.is_pass() {
            self.record_peaks(&result, trial.recipe);
        }
        match result.launch_mode {
            LaunchMode::ForkServer if result.is_pass() => self.cross_check(worker, test, trial),
            _ => Ok(Outcome::Passed),
        }
    }

    /// Executes a sample of the tests that passed in a fork server in a new process too, in case the two differ.
    pub fn cross_check(
        &self,
        worker: &mut SolutionWorker,
        test: &Test,
        trial: Trial,
    ) -> Result<Outcome<ExecutionResult>, Error> {
        // The offset reaches even a short search, and skips the trivial cases at its start.
        const FIRST_POSITION: u64 = 30;
        if trial.position % self.cross_check_interval != FIRST_POSITION % self.cross_check_interval {
            return Ok(Outcome::Passed);
        }
        let result =
            worker.first.execute(test, LaunchMode::NewProcess, &|_| Control::cancel_if((trial.is_cancelled)()))?;
        if result.is_pass() {
            return Ok(Outcome::Passed);
        }
        self.solution.disable_fork_server(ProgressEvent::ForkServerDisabled, self.monitor);
        Ok(if self.is_reportable(&result) { Outcome::Failed(result) } else { Outcome::Passed })
    }

    fn execute_detecting_hang(
        &self,
        worker: &mut SolutionWorker,
        test: &Test,
        trial: Trial,
    ) -> Result<ExecutionResult, Error> {
        let timeout = self.lock_state().suspicion_timeout;
        let is_heavy = trial.recipe.is_some_and(|recipe| recipe.family.kind() == FamilyKind::Heavy);
        let is_second_execution_slow = || {
            let supervisor = cut_off_after(timeout, trial.is_cancelled);
            let execute = || worker.second.borrow_mut().execute(test, LaunchMode::ForkServer, &supervisor);
            has_little_work(trial.case) && execute().is_ok_and(|second| second.is_cut_off)
        };
        let is_hang = OnceCell::new();
        let should_cut_off = || *is_hang.get_or_init(is_second_execution_slow);
        let supervisor =
            create_suspending_supervisor(if is_heavy { Duration::MAX } else { timeout }, should_cut_off, trial);
        Ok(worker.first.execute(test, LaunchMode::ForkServer, &supervisor)?)
    }

    /// Returns a result that was not cut off, or `None` if the [`SkipPolicy`] skips the test.
    fn execute_or_skip(
        &self,
        worker: &mut SolutionWorker,
        test: &Test,
        trial: Trial,
    ) -> Result<Option<ExecutionResult>, Error> {
        let timeout = self.lock_state().suspicion_timeout;
        let classify_second_execution = || {
            let supervisor = cut_off_after(timeout, trial.is_cancelled);
            let second = worker.second.borrow_mut().execute(test, LaunchMode::ForkServer, &supervisor).ok()?;
            let group =
                second.is_cut_off.then(|| SlowGroup::classify(trial.case, &test.expected, &second.execution))?;
            Some((group, self.lock_state().skip_policy.take_skip(group)))
        };
        let decision = OnceCell::new();
        let should_skip = || decision.get_or_init(classify_second_execution).is_some_and(|(_, is_skipped)| is_skipped);
        let result = worker.first.execute(
            test,
            LaunchMode::ForkServer,
            &create_suspending_supervisor(timeout, should_skip, trial),
        )?;
        let Some(&Some((group, is_skipped))) = decision.get() else { return Ok(Some(result)) };
        if is_skipped {
            self.lock_state().skipped_count += 1;
            return Ok(None);
        }
        let is_ignored = result.signature.is_some() && !self.is_reportable(&result);
        self.lock_state().skip_policy.record_result(group, is_ignored);
        if !is_ignored && has_little_work(trial.case) {
            self.raise_suspicion_timeout(result.execution.time);
        }
        Ok(Some(result))
    }

    /// Gives later cases more time, since one that seemed to hang finished after `finishing_time`.
    fn raise_suspicion_timeout(&self, finishing_time: Duration) {
        let mut state = self.lock_state();
        state.suspicion_timeout =
            (4 * finishing_time).max(2 * state.suspicion_timeout).min(self.solution.host.limits.time);
    }

    fn record_peaks(&self, result: &ExecutionResult, recipe: Option<&Recipe>) {
        let (peaks, execution) = (&mut self.lock_state().peaks, &result.execution);
        if !execution.is_memory_upper_bound {
            peaks.memory_bytes = peaks.memory_bytes.max(execution.memory_bytes);
        }
        if execution.time > peaks.time {
            (peaks.time, peaks.slowest_case) = (execution.time, recipe.copied());
        }
    }

    fn record_fork_server_failure(&self, is_reproducible: bool) {
        let mut state = self.lock_state();
        state.fork_server_failure_count += 1;
        if is_reproducible || state.fork_server_failure_count >= MAX_FORK_SERVER_FAILURES {
            self.solution.disable_fork_server(ProgressEvent::ForkServerDisabled, self.monitor);
        }
    }
}

/// After `timeout`, suspends the execution while it first asks `should_cut_off`, which may make another one.
fn create_suspending_supervisor(
    timeout: Duration,
    should_cut_off: impl Fn() -> bool,
    trial: Trial,
) -> impl Fn(Duration) -> Control {
    let has_suspended = Cell::new(false);
    move |time| {
        if time > timeout && !has_suspended.replace(true) {
            Control::Suspend
        } else if time > timeout && should_cut_off() {
            Control::CutOff
        } else {
            Control::cancel_if((trial.is_cancelled)())
        }
    }
}

impl CheckResult<ExecutionResult> {
    /// Only the runs of a test whose output was compared count in the statistics.
    pub fn from_outcome(outcome: Outcome<ExecutionResult>, test: &Test) -> Self {
        let is_compared = match &outcome {
            Outcome::Passed => true,
            Outcome::Skipped => false,
            Outcome::Failed(result) => result.verdict().is_some_and(|verdict| verdict.is_wrong_answer()),
        };
        let statistics = Statistics::from_answers(if is_compared { &test.expected } else { &[] });
        Self { statistics, outcome, feedback: None }
    }
}

impl<'a> Target for SolutionTarget<'a> {
    type Worker = SolutionWorker<'a>;
    type Failure = ExecutionResult;

    fn create_worker(&self) -> SolutionWorker<'a> {
        let create_executor = || Executor::new(self.solution, Instrumentation::Plain, self.monitor);
        SolutionWorker { first: create_executor(), second: create_executor().into() }
    }

    fn check_case(&self, worker: &mut SolutionWorker<'a>, trial: Trial) -> Result<CheckResult<ExecutionResult>, Error> {
        let test = match self.shared_cases.zip(trial.recipe).and_then(|(shared, recipe)| shared.get_answers(recipe)) {
            Some(answers) => Test::new(trial.case, answers.to_vec()),
            None => create_test(trial.case),
        };
        Ok(CheckResult::from_outcome(self.check_test(worker, &test, trial)?, &test))
    }

    fn triage(&self, candidate: Candidate<ExecutionResult>, monitor: &dyn Monitor) -> Result<Option<Finding>, Error> {
        match triage_failure(self.solution, candidate, self.options, monitor)? {
            TriageResult::Confirmed(finding) => {
                let is_ignored =
                    matches!(finding.kind, FindingKind::Verdict(verdict) if self.options.ignored.contains(&verdict));
                return Ok((!is_ignored).then_some(*finding));
            }
            TriageResult::OnlySlow { passing_time } => self.raise_suspicion_timeout(passing_time),
            TriageResult::OnlyInForkServer { is_reproducible } => self.record_fork_server_failure(is_reproducible),
            TriageResult::CausedByMachine => {}
        }
        Ok(None)
    }

    fn localize(&self, finding: &mut Finding, monitor: &dyn Monitor) {
        karel_localize::localize_fault(self.solution, finding, monitor);
    }
}
