//! An engine's result for one run, and the consistency of two results.

use karel_language::{Answer, Pose, Steps};

/// An engine's result for one program from one start pose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EngineResult {
    /// The run halts at this pose, after these steps if the engine counts them.
    Halts(Pose, Option<Steps>),
    /// The run does not terminate.
    Inf,
    /// The run does not halt within this many steps.
    OutOfFuel(u64),
    /// The engine returned no result for this start, which is always a mismatch.
    Missing,
}

impl From<Answer> for EngineResult {
    #[inline]
    fn from(answer: Answer) -> Self {
        match answer {
            Answer::Halts(pose) => Self::Halts(pose, None),
            Answer::Inf => Self::Inf,
        }
    }
}

impl EngineResult {
    /// The answer, if the result determines one.
    pub fn to_answer(self) -> Option<Answer> {
        match self {
            Self::Halts(pose, _) => Some(Answer::Halts(pose)),
            Self::Inf => Some(Answer::Inf),
            Self::OutOfFuel(_) | Self::Missing => None,
        }
    }

    /// Adds the information in `other` to this result, and returns whether the two are consistent.
    #[inline]
    pub fn merge(&mut self, other: &Self) -> bool {
        if let (Self::Halts(pose, steps), Self::Halts(other_pose, other_steps)) = (&mut *self, other) {
            *steps = steps.or(*other_steps);
            return pose == other_pose && (other_steps.is_none() || other_steps == steps);
        }
        matches!((&*self, other), (Self::Inf, Self::Inf | Self::OutOfFuel(_))) || self.merge_rare(*other)
    }

    /// The remaining pairs. Matching them in `merge` would cost every pair an indirect jump.
    #[cold]
    fn merge_rare(&mut self, other: Self) -> bool {
        let (fuel, informative) = match (*self, other) {
            (Self::OutOfFuel(fuel), informative) | (informative, Self::OutOfFuel(fuel)) => (fuel, informative),
            _ => return false,
        };
        *self = informative;
        match informative {
            Self::Halts(_, steps) => steps.is_none_or(|steps| steps > fuel.into()),
            Self::Inf | Self::OutOfFuel(_) => true,
            Self::Missing => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use karel_language::Heading;

    use super::*;

    #[test]
    fn merge_succeeds_iff_some_run_is_consistent_with_both_results() {
        let poses = [Heading::North, Heading::South].map(|heading| Pose::new(0, 0, heading));
        let create_halting_results =
            |steps: Option<u64>| poses.map(|pose| EngineResult::Halts(pose, steps.map(Steps::from)));
        let runs: Vec<EngineResult> = [4, 5, 6]
            .into_iter()
            .flat_map(|steps| create_halting_results(Some(steps)))
            .chain([EngineResult::Inf])
            .collect();
        let partial_results = [EngineResult::OutOfFuel(4), EngineResult::OutOfFuel(5), EngineResult::Missing];
        let results = [&runs[..], &create_halting_results(None), &partial_results].concat();
        let find_consistent_runs = |result: EngineResult| -> Vec<EngineResult> {
            let is_consistent = |&run: &EngineResult| match (result, run) {
                (EngineResult::Halts(pose, None), EngineResult::Halts(end, _)) => pose == end,
                (EngineResult::OutOfFuel(fuel), EngineResult::Halts(_, steps)) => steps > Some(fuel.into()),
                (EngineResult::OutOfFuel(_), EngineResult::Inf) => true,
                _ => result == run,
            };
            runs.iter().copied().filter(is_consistent).collect()
        };
        for &first in &results {
            for &other in &results {
                let common_runs: Vec<EngineResult> = find_consistent_runs(first)
                    .into_iter()
                    .filter(|run| find_consistent_runs(other).contains(run))
                    .collect();
                let mut merged = first;
                assert_eq!(merged.merge(&other), !common_runs.is_empty(), "{first:?} and {other:?}");
                assert!(common_runs.iter().all(|run| find_consistent_runs(merged).contains(run)));
            }
        }
        let mut uncounted = create_halting_results(None)[0];
        assert!(uncounted.merge(&runs[0]) && uncounted == runs[0], "merge keeps the step count");
    }
}
