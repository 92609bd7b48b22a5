//! A known fault as a search's target.

use karel_language::Case;
use karel_model::{Divergence, Finding, FindingKind, Note, ReplayCommand};
use karel_oracle::{CheckSet, DifferentialTester, EngineMismatch, Fault, engines, solve_with_fixpoint};
use karel_runner::{Monitor, Timeouts};

use super::{Candidate, CheckResult, Target, Trial};
use crate::error::Error;
use crate::triage::{ProbeResult, minimize_case};

/// The fault replaces the interpreter in the comparison, so the fixpoint judges it.
pub struct InjectedFaultTarget(pub &'static Fault);

impl InjectedFaultTarget {
    pub fn format_name(&self) -> String {
        format!("fault {}", self.0.name)
    }
}

impl Target for InjectedFaultTarget {
    type Worker = DifferentialTester;
    type Failure = Divergence;

    fn create_worker(&self) -> DifferentialTester {
        let Self(fault) = *self;
        DifferentialTester::new(move || engines::create_with_fault(fault))
    }

    fn check_case(&self, tester: &mut DifferentialTester, trial: Trial) -> Result<CheckResult<Divergence>, Error> {
        Ok(tester.check_case(trial.case, CheckSet::ListedStarts).into())
    }

    fn triage(&self, candidate: Candidate<Divergence>, monitor: &dyn Monitor) -> Result<Option<Finding>, Error> {
        let (Self(fault), Candidate { case: original, recipe, .. }) = (self, candidate);
        // The comparison says whether it fails, and the verdict only what to call that.
        let find_failure = |case: &Case| {
            self.create_worker().check_case(case, CheckSet::ListedStarts).err()?;
            fault.find_failure(case, &solve_with_fixpoint(case))
        };
        let verdict = find_failure(&original).ok_or_else(|| EngineMismatch(original.to_string()))?.verdict;
        let probe =
            |case: &Case| Ok(ProbeResult::from_match(find_failure(case).map(|failure| failure.verdict == verdict)));
        let minimized = minimize_case(&original, recipe, probe, Timeouts::EXPENSIVE_SHRINK, monitor);
        let input = minimized.case.clone();
        Ok(Some(Finding {
            run: find_failure(&input).and_then(|failure| failure.run).or((input.runs.len() == 1).then_some(0)),
            stdout: fault.execute(&input).stdout,
            notes: [vec![Note::InjectedFault(fault.cause.to_owned())], minimized.list_notes(Some(verdict))].concat(),
            replay: ReplayCommand::new::<_, &str>(&["fuzz", "--fault", fault.name, "--input"], &[]),
            ..Finding::new(&self.format_name(), FindingKind::Verdict(verdict), input, original, recipe)
        }))
    }
}
