//! Greedy weighted set cover: repeatedly select the test that adds the greatest weight of targets.

use std::collections::BTreeMap;

use karel_model::Measure;
use karel_oracle::Feature;

/// Something that a test can cover.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    /// The test fails the user's solution with this index.
    Solution(usize),
    /// Killing the mutants for which the test with this index was added.
    Mutants(usize),
    /// The test detects the known fault with this index in `FAULTS`.
    Fault(usize),
    /// The test has the maximum value of this measure.
    Extreme(Measure),
    /// The test exercises this feature.
    Feature(Feature),
}

/// How many of the tests selected so far cover each target.
#[derive(Default)]
pub struct SetCover {
    counts: BTreeMap<Target, usize>,
}

impl SetCover {
    /// Returns the number of selected tests that cover `target`.
    pub fn get_count(&self, target: Target) -> usize {
        self.counts.get(&target).copied().unwrap_or(0)
    }

    /// Records a selected test that covers `targets`.
    pub fn add_test(&mut self, targets: impl IntoIterator<Item = Target>) {
        for target in targets {
            *self.counts.entry(target).or_default() += 1;
        }
    }

    /// Returns the index of the candidate whose targets have the greatest total weight, the last
    /// of them in a tie. `get_weight(target, count)` is the weight of covering a `target` that
    /// `count` selected tests already cover.
    pub fn find_best(
        &self,
        candidates: impl Iterator<Item = impl Iterator<Item = Target>>,
        get_weight: impl Fn(Target, usize) -> usize,
    ) -> Option<usize> {
        let weigh_target = |target| get_weight(target, self.get_count(target));
        let totals = candidates.map(|targets| targets.map(weigh_target).sum::<usize>());
        totals.enumerate().max_by_key(|&(_, total)| total).map(|(index, _)| index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn best_candidate_adds_the_most_uncovered_targets() {
        let candidates = [vec![0, 1, 2], vec![3], vec![0, 1], vec![4]];
        let find_best = |cover: &SetCover| {
            let targets = candidates.iter().map(|faults| faults.iter().copied().map(Target::Fault));
            cover.find_best(targets, |_, count| usize::from(count == 0))
        };
        let mut cover = SetCover::default();
        assert_eq!(find_best(&cover), Some(0));
        cover.add_test([0, 1, 2].map(Target::Fault));
        assert_eq!(find_best(&cover), Some(3), "the last candidate wins a tie");
    }
}
