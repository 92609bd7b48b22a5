//! Our own engines as a search's target.

use karel_language::{Case, print_answers};
use karel_model::{Divergence, Finding, FindingKind, Note, ProgressEvent, RELATIONS, ReplayCommand, RunStart, panics};
use karel_oracle::{CheckSet, DifferentialTester, Engine, engines};
use karel_report::format_divergence;
use karel_runner::{Monitor, Timeouts};

use super::{Candidate, CheckResult, Target, Trial};
use crate::error::Error;
use crate::triage::{ProbeResult, minimize_case};

/// Which checks each case gets.
#[derive(Clone, Copy)]
pub enum CheckDepth {
    EnginesOnly,
    /// All, with the relations taking turns.
    OneRelation,
    EveryRelation,
}

pub struct EnginesTarget {
    pub depth: CheckDepth,
    pub create_engines: fn() -> Vec<Box<dyn Engine>>,
}

impl EnginesTarget {
    pub fn new(depth: CheckDepth) -> Self {
        Self { depth, create_engines: engines::create_all }
    }

    /// What a replay finds: every check, on engines that have seen no other case.
    fn find_divergence(&self, case: &Case) -> Option<Divergence> {
        self.create_worker().check_case(case, CheckSet::Everything).err()
    }
}

impl Target for EnginesTarget {
    type Worker = DifferentialTester;
    type Failure = Divergence;

    fn create_worker(&self) -> DifferentialTester {
        DifferentialTester::new(self.create_engines)
    }

    fn check_case(&self, tester: &mut DifferentialTester, trial: Trial) -> Result<CheckResult<Divergence>, Error> {
        let checks = match (self.depth, trial.recipe) {
            (CheckDepth::EnginesOnly, _) => CheckSet::EveryPose,
            (CheckDepth::OneRelation, Some(recipe)) => {
                CheckSet::WithRelation(RELATIONS[(recipe.index % RELATIONS.len() as u64) as usize])
            }
            _ => CheckSet::Everything,
        };
        Ok(tester.check_case(trial.case, checks).into())
    }

    fn triage(&self, candidate: Candidate<Divergence>, monitor: &dyn Monitor) -> Result<Option<Finding>, Error> {
        let Candidate { case: original, recipe, failure, .. } = candidate;
        // A replay has more checks than the search had, and one of those may fail first.
        let first = self.find_divergence(&original).unwrap_or(failure);
        let kind = FindingKind::Divergence(first.get_check());
        monitor.notify(ProgressEvent::Shrinking(&kind));
        let find_same = |case: &Case| self.find_divergence(case).filter(|other| other.get_check() == first.get_check());
        let probe = |case: &Case| {
            Ok(if find_same(case).is_some() { ProbeResult::SameFailure } else { ProbeResult::Inconclusive })
        };
        let minimized = minimize_case(&original, recipe, probe, Timeouts::ENGINE_SHRINK, monitor);
        let (mut input, mut notes) = (minimized.case.clone(), minimized.list_notes(None));
        let mut divergence = find_same(&input).unwrap_or_else(|| {
            notes.push(Note::NeedsEarlierCases);
            first.clone()
        });
        // The input should show the failure from the start that it lists.
        if let Some(RunStart { run_index, pose }) = divergence.get_start() {
            let mut moved = input.clone();
            moved.runs[run_index].start = pose;
            if let Some(moved_divergence) = find_same(&moved) {
                (input, divergence) = (moved, moved_divergence);
            }
        }
        notes.insert(0, Note::Divergence(format_divergence(&divergence)));
        Ok(Some(Finding {
            stdout: panics::catch(|| print_answers(&karel_interpreter::solve(&input))).unwrap_or_default(),
            run: divergence.get_start().map(|start| start.run_index),
            notes,
            replay: ReplayCommand::new::<_, &str>(&["fuzz", "--input"], &[]),
            ..Finding::new("karel's engines", kind, input, original, recipe)
        }))
    }
}
