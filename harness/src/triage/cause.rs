//! Naming why a solution fails, where one explanation fits every input that was tried on it.
//!
//! Besides those of [`super::slowness`], there are two kinds: a known fault that would have done the same, and a measure that separates the
//! passing inputs from the failing ones. Each is first tested on inputs that are chosen to refute it.
//! An explanation that cannot be checked before the deadline is not given.

use std::time::Duration;

use karel_generator::{Ending, Family, SeededChoices, Variant};
use karel_interpreter::{profile, solve};
use karel_language::{Case, Steps};
use karel_model::{Cause, ExitKind, FailureSignature, Measure, PrintedAnswer, Verdict};
use karel_oracle::{FAULTS, Fault, MeasureExt, create_test, is_tiny};
use karel_runner::{Deadline, Executor, LaunchMode, Timeouts};

use super::slowness::explain_slowness;
use super::{ConfirmedFailure, Observation};

/// Small probes that a known fault has to pass, and those that it has to fail if they can be found.
const PASSING_PROBE_COUNT: usize = 40;
const FAILING_PROBE_COUNT: usize = 4;

/// The small cases that those are selected from.
const SMALL_CASE_COUNT: u64 = 400;

/// Cases that each raise one measure, and so tell bounds on different measures apart.
const LARGE_PROBES: [(Family, usize); 15] = [
    (Family::Tower, 9),
    (Family::Tower, 18),
    (Family::Tower, 100),
    (Family::Depth, 300),
    (Family::Depth, 5000),
    (Family::DepthBranches, 30_000),
    (Family::Loop, 150),
    (Family::Loop, 6240),
    (Family::Reentry, 1000),
    (Family::States, 40),
    (Family::Commands, 100),
    (Family::Nesting, 25),
    (Family::Corners, 40),
    (Family::ManyLoops, 24),
    (Family::ManyBranches, 16),
];

struct CauseSearch<'a, 'b> {
    executor: &'a mut Executor<'b>,
    confirmed: &'a ConfirmedFailure,
    observations: Vec<Observation>,
    deadline: Deadline<'b>,
}

/// The values of one measure on either side of the failure.
struct Gap {
    measure: Measure,
    max_passing: Steps,
    min_failing: Option<Steps>,
}

pub fn find_likely_cause(
    executor: &mut Executor,
    confirmed: &ConfirmedFailure,
    observations: Vec<Observation>,
) -> Option<Cause> {
    let exit_kind = confirmed.result.execution.exit_kind;
    if (exit_kind == ExitKind::CpuTimeout || exit_kind == ExitKind::OutOfMemory)
        && !is_tiny(&confirmed.minimized.case)
        && let Some(cause) = explain_slowness(executor, &confirmed.minimized.case)
    {
        return Some(cause);
    }
    let deadline = Deadline::after(Timeouts::DIAGNOSIS, executor.monitor);
    let mut search = CauseSearch { executor, confirmed, observations, deadline };
    // No bound explains a tiny input, so the large probes would say nothing about it.
    let may_be_bound = !is_tiny(&confirmed.minimized.case);
    if may_be_bound {
        // Where little was tried near the failing input, some bound will separate it from the rest by chance.
        if !confirmed.minimized.has_tested_boundary() {
            return None;
        }
        for (index, (family, size)) in (0..).zip(LARGE_PROBES) {
            let variant = Variant { size: Some(size), ending: Some(Ending::Halts) };
            search.observe_case(&family.generate(&mut SeededChoices::new(0, index), variant))?;
        }
    }
    match FAULTS.iter().find(|fault| search.is_explained_by(fault).unwrap_or(false)) {
        Some(fault) => Some(Cause::KnownFault { name: fault.name.to_owned(), description: fault.cause.to_owned() }),
        None if may_be_bound => search.find_bound(),
        None => None,
    }
}

impl CauseSearch<'_, '_> {
    /// `None` once there is no time left.
    fn check_deadline(&self) -> Option<()> {
        (!self.deadline.should_stop()).then_some(())
    }

    fn observe_case(&mut self, case: &Case) -> Option<()> {
        self.check_deadline()?;
        let timeout = match self.is_slow_failure() {
            true => Duration::ZERO,
            false => (2 * self.confirmed.result.execution.time).min(Timeouts::EXPENSIVE_EXECUTION),
        };
        let timeout = timeout.max(self.executor.solution.timeouts().hang_timeout());
        let result = self.executor.execute_within(&create_test(case), LaunchMode::ForkServer, timeout).ok()?;
        self.observations.extend(Observation::from_result(case, &result));
        Some(())
    }

    /// Whether the failure takes so long that short executions see it only as a hang.
    fn is_slow_failure(&self) -> bool {
        let exit_kind = self.confirmed.result.execution.exit_kind;
        exit_kind.is_timeout() || exit_kind == ExitKind::StackOverflow
    }

    /// The verdict that an observation with `signature` stands for.
    fn infer_verdict(&self, signature: Option<&FailureSignature>) -> Option<Verdict> {
        match signature?.verdict {
            Verdict::TimeLimit if self.is_slow_failure() => self.confirmed.result.verdict(),
            verdict => Some(verdict),
        }
    }

    /// Whether `fault` would have given the observations from `first_index` on.
    fn fits_observations(&self, fault: &Fault, first_index: usize) -> Option<bool> {
        for Observation { case, signature } in self.observations[first_index..].iter().rev() {
            self.check_deadline()?;
            if predict_verdict(fault, case) != self.infer_verdict(signature.as_ref()) {
                return Some(false);
            }
        }
        Some(true)
    }

    fn is_explained_by(&mut self, fault: &Fault) -> Option<bool> {
        self.check_deadline()?;
        let (case, result) = (&self.confirmed.minimized.case, &self.confirmed.result);
        let prints_the_same = || {
            PrintedAnswer::parse_all(&fault.execute(case).stdout).eq(PrintedAnswer::parse_all(&result.execution.stdout))
        };
        let is_wrong_answer = result.verdict().is_some_and(Verdict::is_wrong_answer);
        if predict_verdict(fault, case) != result.verdict()
            || (is_wrong_answer && !prints_the_same())
            || !self.fits_observations(fault, 0)?
        {
            return Some(false);
        }
        let families = [Family::Tiny, Family::Tangled, Family::Small, Family::Echo].into_iter().cycle();
        let small_cases = (0..SMALL_CASE_COUNT)
            .zip(families)
            .map(|(index, family)| family.generate(&mut SeededChoices::new(1, index), Variant::default()));
        let (passing, failing): (Vec<Case>, Vec<Case>) =
            small_cases.partition(|case| predict_verdict(fault, case).is_none());
        for probe in passing.iter().take(PASSING_PROBE_COUNT).chain(failing.iter().take(FAILING_PROBE_COUNT)) {
            let first_new_index = self.observations.len();
            self.observe_case(probe)?;
            if !self.fits_observations(fault, first_new_index)? {
                return Some(false);
            }
        }
        Some(true)
    }

    /// The measure that most narrowly separates passing from failing.
    fn find_bound(&self) -> Option<Cause> {
        if self.is_slow_failure() {
            return None;
        }
        let create_gap = |measure| Gap { measure, max_passing: Steps::default(), min_failing: None };
        let mut gaps: Vec<Gap> = Measure::iter_bounded().map(create_gap).collect();
        let shrunk = Observation {
            case: self.confirmed.minimized.case.clone(),
            signature: self.confirmed.result.signature.clone(),
        };
        for Observation { case, signature } in self.observations.iter().chain([&shrunk]) {
            self.check_deadline()?;
            // A profile that stopped gives only lower bounds, and no bound can be stated from those.
            let profile = Some(profile(case)).filter(|profile| profile.stopped.is_none())?;
            for gap in &mut gaps {
                let value = gap.measure.evaluate_with_profile(case, &profile);
                match signature {
                    None => gap.max_passing = value.max(gap.max_passing),
                    Some(_) => gap.min_failing = Some(gap.min_failing.map_or(value, |min| min.min(value))),
                }
            }
            gaps.retain(|gap| gap.min_failing.is_none_or(|min_failing| gap.max_passing < min_failing));
            gaps.first()?;
        }
        let get_width =
            |gap: &Gap| gap.min_failing.map_or(f64::INFINITY, |min| min.log10() - (gap.max_passing + 1.into()).log10());
        // A gap of more than a doubling leaves too much to another explanation.
        let narrow_gaps =
            gaps.iter().filter(|gap| gap.max_passing > 1.into() && get_width(gap) <= std::f64::consts::LOG10_2);
        let gap = narrow_gaps.min_by(|one, other| get_width(one).total_cmp(&get_width(other)))?;
        Some(Cause::Bound { measure: gap.measure, max_passing: gap.max_passing, min_failing: gap.min_failing? })
    }
}

fn predict_verdict(fault: &Fault, case: &Case) -> Option<Verdict> {
    fault.find_failure(case, &solve(case)).map(|failure| failure.verdict)
}
