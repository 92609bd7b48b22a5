//! Settling a mutant on a build of its own, made as a judge would make it.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Mutex;
use std::time::Duration;

use karel_generator::shrink_case;
use karel_language::Case;
use karel_model::{Test, Verdict};
use karel_oracle::{BoundsExt, create_test, find_subruns};
use karel_runner::{
    Deadline, ExecutionResult, Executor, Instrumentation, LaunchMode, Monitor, RunnerError, Solution, Timeouts,
    VariantProfile, cut_off_after,
};

use super::{AnalysisOptions, MutantStatus};
use crate::mutant::Mutant;
use crate::program::Program;

pub struct Confirmation<'a> {
    program: &'a Program<'a>,
    /// The data. A test moves to the front when it kills a mutant, since it often kills the next one too.
    tests: Mutex<Vec<&'a Test>>,
    /// Generated inputs on which the original is correct and cheap.
    pool: Vec<Case>,
    options: &'a AnalysisOptions<'a>,
    monitor: &'a dyn Monitor,
}

impl<'a> Confirmation<'a> {
    pub fn new(
        program: &'a Program<'a>,
        tests: &'a [Test],
        pool: Vec<Case>,
        options: &'a AnalysisOptions<'a>,
        monitor: &'a dyn Monitor,
    ) -> Self {
        let mut tests = Vec::from_iter(tests);
        tests.sort_by_key(|test| test.input.len());
        Self { program, tests: Mutex::new(tests), pool, options, monitor }
    }

    /// Returns the final status of `mutant`, whose `status` so far is unresolved or has a witness.
    pub fn settle_mutant(&self, mutant: &Mutant, status: &MutantStatus) -> Result<MutantStatus, RunnerError> {
        let solution = match self.program.build_edited(&[mutant], VariantProfile::Optimized, self.options.deadline) {
            Err(RunnerError::Compile { .. }) => return Ok(MutantStatus::Invalid),
            solution => solution?,
        };
        let executor = &mut self.create_executor(&solution);
        let candidates = match status {
            MutantStatus::Witnessed(witness) => std::slice::from_ref(witness),
            _ => &self.pool,
        };
        let witness =
            candidates.iter().find(|case| self.find_failure(executor, case, LaunchMode::ForkServer).is_some());
        if (witness.is_some() || self.options.confirms_survivors) && self.is_killed(executor)? {
            return Ok(MutantStatus::Killed);
        }
        let Some(witness) = witness else { return Ok(MutantStatus::Unresolved) };
        if !self.options.confirms_survivors {
            return Ok(MutantStatus::Witnessed(witness.clone()));
        }
        let original = &mut self.create_executor(self.program.solution);
        let survive = |case: Case| {
            let verdict = self.find_failure(executor, &case, LaunchMode::NewProcess)?;
            let is_fair = self
                .execute(original, &create_test(&case), LaunchMode::NewProcess, Timeouts::DIAGNOSIS)
                .ok()?
                .is_pass();
            is_fair.then_some(MutantStatus::Survived(case, verdict))
        };
        let shrunk = self.shrink_witness(&mut self.create_executor(&solution), witness);
        Ok([shrunk, witness.clone()].into_iter().find_map(survive).unwrap_or(MutantStatus::Unresolved))
    }

    fn create_executor<'s>(&'s self, solution: &'s Solution) -> Executor<'s> {
        Executor::new(solution, Instrumentation::Plain, self.monitor)
    }

    fn execute(
        &self,
        executor: &mut Executor,
        test: &Test,
        mode: LaunchMode,
        timeout: Duration,
    ) -> Result<ExecutionResult, RunnerError> {
        let deadline = self.options.deadline;
        if deadline.should_stop() {
            return Err(RunnerError::Cancelled);
        }
        executor.execute(test, mode, &cut_off_after(timeout, || deadline.should_stop()))
    }

    /// The verdict on `case`, unless it is a pass or only a suspected timeout.
    fn find_failure(&self, executor: &mut Executor, case: &Case, mode: LaunchMode) -> Option<Verdict> {
        let timeout = self.program.solution.timeouts().suspicion_timeout();
        self.execute(executor, &create_test(case), mode, timeout).ok().filter(|result| !result.is_cut_off)?.verdict()
    }

    fn is_killed(&self, executor: &mut Executor) -> Result<bool, RunnerError> {
        let lock_tests = || self.tests.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let tests = lock_tests().clone();
        for test in tests {
            if !self.execute(executor, test, LaunchMode::NewProcess, Duration::MAX)?.is_pass() {
                lock_tests().sort_by_key(|other| !std::ptr::eq(*other, test));
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn shrink_witness(&self, executor: &mut Executor, witness: &Case) -> Case {
        let deadline = Deadline::after(Timeouts::WITNESS_SHRINK, self.monitor);
        let (Continue(shrunk) | Break(shrunk)) =
            shrink_case(witness, find_subruns, |case| match deadline.should_stop() {
                true => Break(()),
                false => Continue(
                    self.options.bounds.contains_case(case)
                        && self.find_failure(executor, case, LaunchMode::ForkServer).is_some(),
                ),
            });
        shrunk
    }
}
