//! The state machine of triage.
//!
//! ```text
//!  a failure ──► Confirm ──► Shrink ──► Recheck ──► done
//!                 │  ▲  ▲      ▲──────────┘ once more, without the fork server
//!       cleared ◄─┘  │  └─────────┐ it passed the small input
//!  a slow case ──────┴─► ShrinkSlow ──► done
//! ```
//!
//! The rules:
//!
//! - A finding rests on new processes under the full limits, judged by certified answers.
//! - Shrinking keeps the signature: the verdict, and the signal, the exception or the report.
//! - A new process's failure that does not repeat is a finding too, unless the machine explains it.
//!   A failure that only a fork server shows is never one.
//! - Once a failure is confirmed, neither an error nor an interruption loses it. An interruption
//!   before that keeps its input.

use std::time::Duration;

use karel_language::Case;
use karel_model::{Finding, FindingKind, ProgressEvent, Recipe, Verdict};
use karel_oracle::{BoundsExt, certified_answers, count_max_steps, create_test, has_little_work};
use karel_runner::{
    ExecutionResult, Executor, Instrumentation, LaunchMode, Monitor, RetryPolicy, Sample, Solution, Timeouts,
};

use super::diagnose::diagnose_failure;
use super::minimize::{Minimized, ProbeResult, minimize_case};
use super::{ConfirmedFailure, Observation};
use crate::error::Error;
use crate::finding_store::UnconfirmedInput;
use crate::options::SearchOptions;
use crate::targets::Candidate;

pub enum TriageResult {
    Confirmed(Box<Finding>),
    /// It was cut off, and passes within this time.
    OnlySlow {
        passing_time: Duration,
    },
    /// It is near a limit, or the system killed it.
    CausedByMachine,
    /// New processes pass. It is reproducible if a new fork server fails in the same way.
    OnlyInForkServer {
        is_reproducible: bool,
    },
}

enum Step {
    /// Execute the case in new processes, to see whether and how it fails.
    Confirm,
    /// Shrink the confirmed failure, starting each execution in this way.
    Shrink(LaunchMode),
    /// Execute the shrunk case in new processes.
    Recheck(Box<Minimized>, LaunchMode),
    /// Shrink under a short timeout, and then pay the full limit.
    ShrinkSlow(SlowRound),
    Report,
    Clear(TriageResult),
}

/// The first round is enough for a hang. A solution that is only slow is then left with an input
/// that it just manages, so the second keeps enough work in it to fill the full limit.
#[derive(Clone, Copy)]
struct SlowRound {
    timeout: Duration,
    /// The decimal logarithm of the minimum steps that a candidate must have, in the second round.
    min_log_steps: Option<f64>,
}

struct Triage<'a> {
    executor: Executor<'a>,
    options: &'a SearchOptions,
    case: Case,
    recipe: Option<Recipe>,
    /// What the search saw.
    first_result: ExecutionResult,
    /// The smallest confirmed failure so far.
    confirmed: Option<ConfirmedFailure>,
    /// Whether the case as it was found fails in some executions and not in others.
    is_flaky: bool,
    second_round: Option<SlowRound>,
    observations: Vec<Observation>,
}

/// Confirms, shrinks and diagnoses `candidate`, or clears it.
pub fn triage_failure(
    solution: &Solution,
    candidate: Candidate<ExecutionResult>,
    options: &SearchOptions,
    monitor: &dyn Monitor,
) -> Result<TriageResult, Error> {
    let Candidate { index, case, recipe, failure } = candidate;
    let is_slow = failure.is_cut_off || (failure.verdict() == Some(Verdict::TimeLimit) && !has_little_work(&case));
    let first_round = SlowRound { timeout: solution.timeouts().hang_timeout(), min_log_steps: None };
    let mut step = if is_slow { Step::ShrinkSlow(first_round) } else { Step::Confirm };
    let (instrumentation, original) = (failure.instrumentation, case.clone());
    let mut triage = Triage {
        executor: Executor::new(solution, instrumentation, monitor),
        options,
        case,
        recipe,
        first_result: failure,
        confirmed: None,
        is_flaky: false,
        second_round: None,
        observations: Vec::new(),
    };
    loop {
        let next = match step {
            Step::Confirm => triage.confirm(),
            Step::Shrink(launch_mode) => Ok(triage.shrink(launch_mode)),
            Step::Recheck(minimized, launch_mode) => triage.recheck(*minimized, launch_mode),
            Step::ShrinkSlow(round) => triage.shrink_slow(round),
            Step::Report => break,
            Step::Clear(result) => return Ok(result),
        };
        step = match next {
            Err(_) if triage.confirmed.is_some() || triage.accept_first_result() => Step::Report,
            Err(error) => {
                if error.is_interruption() && !triage.first_result.is_cut_off {
                    drop(UnconfirmedInput::save(&triage.case, &options.output_directory, monitor));
                }
                return Err(error);
            }
            Ok(next) => next,
        };
    }

    let confirmed = triage.confirmed.expect("only a confirmed failure is reported");
    let input = &confirmed.minimized.case;
    if !input.is_valid() {
        return Err(Error::FailsOnlyBeyondLimits);
    }
    let expected = certified_answers(input)?;
    // A failure that a judge would see outranks a sanitizer's report.
    let mut plain = Executor::new(solution, Instrumentation::Plain, monitor);
    let finding = if instrumentation == Instrumentation::Sanitizers
        && let Ok(failure) =
            plain.execute_within(&create_test(input), LaunchMode::NewProcess, Timeouts::EXPENSIVE_SHRINK)
        && failure.verdict().is_some_and(|verdict| !options.ignored.contains(&verdict))
        && let candidate = (Candidate { index, case: input.clone(), recipe: None, failure })
        && let Ok(TriageResult::Confirmed(finding)) = triage_failure(solution, candidate, options, monitor)
    {
        *finding
    } else {
        diagnose_failure(&mut triage.executor, &confirmed, &expected, triage.is_flaky, triage.observations)
    };
    Ok(TriageResult::Confirmed(Box::new(Finding { original, recipe, ..finding })))
}

impl Triage<'_> {
    /// With `seeks_rare_failure`, a sample that has only passes is extended by many more executions.
    fn collect_sample(&mut self, case: &Case, seeks_rare_failure: bool) -> Result<Sample, Error> {
        let test = create_test(case);
        let mut sample = Sample::collect(&mut self.executor, &test, RetryPolicy::CONFIRM)?;
        if seeks_rare_failure && sample.failure.is_none() && !self.is_caused_by_machine(&sample) {
            sample.extend(&mut self.executor, &test, RetryPolicy::REPRODUCE)?;
        }
        Ok(sample)
    }

    fn is_caused_by_machine(&self, passing: &Sample) -> bool {
        passing.is_caused_by_machine(self.first_result.execution.exit_kind, self.executor.limits)
    }

    /// Keeps a `sample` that has a failure as the one to report, and returns that failure's verdict.
    fn accept_sample(&mut self, minimized: Minimized, sample: Sample) -> Option<Verdict> {
        let result = sample.failure.clone()?;
        self.confirmed.insert(ConfirmedFailure { minimized, result, sample }).result.verdict()
    }

    /// Keeps the search's own execution as the one to report, if that was a new process under the full limits.
    fn accept_first_result(&mut self) -> bool {
        let mut sample = Sample::default();
        sample.add_result(self.first_result.clone());
        let is_trusted = !self.first_result.is_cut_off && self.first_result.launch_mode == LaunchMode::NewProcess;
        is_trusted && self.accept_sample(Minimized::from_original(self.case.clone()), sample).is_some()
    }

    fn confirm(&mut self) -> Result<Step, Error> {
        let case = self.case.clone();
        let mut sample = self.collect_sample(&case, !self.first_result.is_cut_off)?;
        if sample.failure.is_none() {
            if let Some(result) = self.explain_false_positive(&sample)? {
                return Ok(Step::Clear(result));
            }
            sample.add_result(self.first_result.clone());
            self.is_flaky = true;
            self.accept_sample(Minimized::from_original(case), sample);
            return Ok(Step::Report);
        }
        self.is_flaky = sample.is_flaky(self.executor.limits);
        let verdict = self.accept_sample(Minimized::from_original(case), sample).expect("the sample has a failure");
        let verdict = if self.is_flaky { Verdict::Nondeterministic } else { verdict };
        if verdict == Verdict::TimeLimit && (self.second_round.is_some() || !has_little_work(&self.case)) {
            return Ok(self.second_round.take().map_or(Step::Report, Step::ShrinkSlow));
        }
        self.executor.monitor.notify(ProgressEvent::Shrinking(&FindingKind::Verdict(verdict)));
        // Forks share an address layout, on which a flaky failure may depend.
        Ok(Step::Shrink(if self.is_flaky { LaunchMode::NewProcess } else { LaunchMode::ForkServer }))
    }

    /// Why the first result, which the `passing` new processes do not repeat, is no fault of the solution.
    fn explain_false_positive(&mut self, passing: &Sample) -> Result<Option<TriageResult>, Error> {
        let (first, monitor, passing_time) = (&self.first_result, self.executor.monitor, passing.max_passing_time());
        if first.is_cut_off {
            monitor.notify(ProgressEvent::OnlySlow(passing_time));
            return Ok(Some(TriageResult::OnlySlow { passing_time }));
        }
        if let Some(verdict) = first.verdict().filter(|_| self.is_caused_by_machine(passing)) {
            monitor.notify(ProgressEvent::FalsePositive(verdict));
            return Ok(Some(TriageResult::CausedByMachine));
        }
        if first.launch_mode == LaunchMode::NewProcess {
            return Ok(None);
        }
        let timeout = self.get_probe_timeout(first).max(3 * passing_time);
        let repeated = self.executor.execute_within(&create_test(&self.case), LaunchMode::ForkServer, timeout)?;
        Ok(Some(TriageResult::OnlyInForkServer { is_reproducible: repeated.signature == first.signature }))
    }

    /// The time in which a smaller input shows a failure like `failure`.
    fn get_probe_timeout(&self, failure: &ExecutionResult) -> Duration {
        let hang_timeout = self.executor.solution.timeouts().hang_timeout();
        if failure.verdict() == Some(Verdict::TimeLimit) {
            return hang_timeout;
        }
        hang_timeout.max(2 * failure.execution.time + Timeouts::MIN_EXECUTION)
    }

    fn shrink(&mut self, launch_mode: LaunchMode) -> Step {
        let ConfirmedFailure { result, sample, .. } = self.confirmed.as_ref().expect("a failure has been confirmed");
        let (timeout, monitor) = (self.get_probe_timeout(result), self.executor.monitor);
        let try_count = if self.is_flaky { sample.count_tries_per_failure() } else { 1 };
        let probe = |case: &Case| {
            if !self.options.bounds.contains_case(case) {
                return Ok(ProbeResult::Inconclusive);
            }
            let (test, mut probe_result) = (create_test(case), ProbeResult::Pass);
            for _ in 0..try_count {
                let result = self.executor.execute_within(&test, launch_mode, timeout)?;
                probe_result =
                    ProbeResult::from_match(result.signature.as_ref().map(|it| sample.signatures.contains(it)));
                self.observations.extend(Observation::from_result(case, &result).filter(|_| try_count == 1));
                if probe_result != ProbeResult::Pass || monitor.is_interrupted() {
                    break;
                }
            }
            Ok(probe_result)
        };
        let shrink_timeout = if self.is_flaky { Timeouts::EXPENSIVE_SHRINK } else { Timeouts::SHRINK };
        Step::Recheck(minimize_case(&self.case, self.recipe, probe, shrink_timeout, monitor).into(), launch_mode)
    }

    fn recheck(&mut self, minimized: Minimized, launch_mode: LaunchMode) -> Result<Step, Error> {
        let confirmed = self.confirmed.as_mut().expect("a failure has been confirmed");
        if minimized.case == confirmed.minimized.case {
            confirmed.minimized = minimized;
            return Ok(Step::Report);
        }
        let signatures = confirmed.sample.signatures.clone();
        let sample = self.collect_sample(&minimized.case, self.is_flaky)?;
        if sample.signatures.iter().any(|signature| signatures.contains(signature)) {
            self.accept_sample(minimized, sample);
        } else if launch_mode == LaunchMode::ForkServer {
            self.observations.clear();
            return Ok(Step::Shrink(LaunchMode::NewProcess));
        }
        Ok(Step::Report)
    }

    fn shrink_slow(&mut self, round: SlowRound) -> Result<Step, Error> {
        let (limit, monitor) = (self.executor.limits.time, self.executor.monitor);
        let probe = |case: &Case| {
            let has_too_little_work = round.min_log_steps.is_some_and(|min| count_max_steps(case).log10() < min);
            if has_too_little_work || !self.options.bounds.contains_case(case) {
                return Ok(ProbeResult::Inconclusive);
            }
            let result = self.executor.execute_within(&create_test(case), LaunchMode::ForkServer, round.timeout)?;
            self.observations.extend(Observation::from_result(case, &result).filter(|_| round.min_log_steps.is_none()));
            Ok(if result.verdict() == Some(Verdict::TimeLimit) {
                ProbeResult::SameFailure
            } else {
                ProbeResult::Inconclusive
            })
        };
        let is_hang = self.first_result.is_cut_off && round.min_log_steps.is_none();
        let shrink_timeout =
            if is_hang { Timeouts::HANG_SHRINK.max(20 * round.timeout) } else { Timeouts::EXPENSIVE_SHRINK };
        let minimized = minimize_case(&self.case, self.recipe, probe, shrink_timeout, monitor);
        monitor.check_interruption()?;
        let _saved_input = UnconfirmedInput::save(&minimized.case, &self.options.output_directory, monitor);
        monitor.notify(ProgressEvent::Hanging { input: &minimized.case, timeout: round.timeout, limit });

        let sample = self.collect_sample(&minimized.case, false)?;
        let Some(failure) = &sample.failure else {
            return Ok(self.continue_after_slow_pass(round, &minimized.case, sample.max_passing_time()));
        };
        if failure.verdict().is_some_and(Verdict::is_wrong_answer) {
            // Given the time, it answered, and wrongly. That is the plainer failure.
            (self.case, self.recipe, self.first_result) = (minimized.case, None, failure.clone());
            self.observations.clear();
            return Ok(Step::Confirm);
        }
        self.is_flaky = sample.is_flaky(self.executor.limits);
        self.accept_sample(minimized, sample);
        Ok(Step::Report)
    }

    /// The next step, once the solution has passed the `small_case` of `round` in `passing_time`.
    fn continue_after_slow_pass(&mut self, round: SlowRound, small_case: &Case, passing_time: Duration) -> Step {
        if round.min_log_steps.is_some() {
            return if self.confirmed.is_some() { Step::Report } else { Step::Confirm };
        }
        let limit = self.executor.limits.time;
        let missing_factor = limit.div_duration_f64(passing_time.max(Timeouts::MIN_EXECUTION));
        let min_log_steps = count_max_steps(small_case).log10() + (4.0 * missing_factor).log10();
        let min_log_steps = Some(min_log_steps.min(count_max_steps(&self.case).log10()));
        let second_round = SlowRound { timeout: round.timeout.max(limit / 20), min_log_steps };
        // Executions that were cut off looked like hangs, and were none.
        self.observations.clear();
        if self.first_result.is_cut_off {
            self.second_round = Some(second_round);
            return Step::Confirm;
        }
        Step::ShrinkSlow(second_round)
    }
}
