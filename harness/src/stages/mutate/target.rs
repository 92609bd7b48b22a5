//! A solution as a target that returns feedback on what it does.

use karel_language::Answer;
use karel_model::{Finding, Statistics};
use karel_oracle::{BoundsExt, create_minimal_case, create_test};
use karel_runner::{Control, ExecutionResult, Executor, Instrumentation, LaunchMode, Monitor};

use super::cost_model::CostModel;
use super::interpreter_trace::trace_interpreter;
use crate::error::Error;
use crate::sources::Feedback;
use crate::targets::{Candidate, CheckResult, Outcome, SolutionTarget, SolutionWorker, Target, Trial};

/// The work limit ends all but an execution that sleeps or is busy in a library. That gets this part of the time limit.
const TIME_LIMIT_DIVISOR: u32 = 10;

pub struct TracedTarget<'a> {
    plain: &'a SolutionTarget<'a>,
    cost_model: CostModel,
    /// For a traced execution, or `None` if the solution has no coverage.
    work_limit: Option<u64>,
}

impl<'a> TracedTarget<'a> {
    /// Uses the solution's coverage build if it has one that works.
    pub fn new(plain: &'a SolutionTarget<'a>, cost_model: CostModel) -> Result<Self, Error> {
        let (solution, supervisor) = (plain.solution, |_| Control::cancel_if(plain.monitor.is_interrupted()));
        let has_build = solution.prepare_build(Instrumentation::Coverage, &supervisor)?;
        let compute_work_limit = || {
            let mut executor = Executor::new(solution, Instrumentation::Coverage, plain.monitor);
            let result =
                executor.execute(&create_test(&create_minimal_case()), LaunchMode::ForkServer, &supervisor).ok()?;
            let minimal_work = Some(result.trace?.work).filter(|&work| work > 0)?;
            Some(minimal_work + solution.source()?.language().runtime.get_work_limit())
        };
        Ok(Self { plain, cost_model, work_limit: has_build.then(compute_work_limit).flatten() })
    }

    pub fn has_coverage(&self) -> bool {
        self.work_limit.is_some()
    }
}

impl<'a> Target for TracedTarget<'a> {
    type Worker = (Option<Executor<'a>>, SolutionWorker<'a>);
    type Failure = ExecutionResult;

    fn create_worker(&self) -> Self::Worker {
        let create_executor = |work_limit| {
            let mut executor = Executor::new(self.plain.solution, Instrumentation::Coverage, self.plain.monitor);
            executor.work_limit = work_limit;
            executor.limits.time /= TIME_LIMIT_DIVISOR;
            executor
        };
        (self.work_limit.map(create_executor), self.plain.create_worker())
    }

    fn check_case(
        &self,
        (traced, plain): &mut Self::Worker,
        trial: Trial,
    ) -> Result<CheckResult<ExecutionResult>, Error> {
        let memoized_steps = karel_interpreter::memoized_steps(trial.case, self.cost_model.max_steps as usize);
        let Some(memoized_steps) = memoized_steps.filter(|_| self.plain.options.bounds.contains_case(trial.case))
        else {
            return Ok(CheckResult { statistics: Statistics::default(), outcome: Outcome::Skipped, feedback: None });
        };
        let test = create_test(trial.case);
        let (is_pass, trace) = match traced {
            Some(executor) => {
                let result =
                    executor.execute(&test, LaunchMode::ForkServer, &|_| Control::cancel_if((trial.is_cancelled)()))?;
                (result.is_pass(), result.trace.unwrap_or_default())
            }
            None => (false, trace_interpreter(trial.case)),
        };
        // Only the plain build's failures count. The coverage build's pass does, unless its fork server is in doubt.
        let outcome = match is_pass && self.plain.solution.is_fork_server_trusted() {
            true => self.plain.cross_check(plain, &test, trial)?,
            false => self.plain.check_test(plain, &test, trial)?,
        };
        let feedback = Feedback { trace, memoized_steps, all_runs_halt: !test.expected.contains(&Answer::Inf) };
        Ok(CheckResult { feedback: Some(feedback), ..CheckResult::from_outcome(outcome, &test) })
    }

    fn triage(&self, candidate: Candidate<ExecutionResult>, monitor: &dyn Monitor) -> Result<Option<Finding>, Error> {
        self.plain.triage(candidate, monitor)
    }

    fn localize(&self, finding: &mut Finding, monitor: &dyn Monitor) {
        self.plain.localize(finding, monitor);
    }
}
