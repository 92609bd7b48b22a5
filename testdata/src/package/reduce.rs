//! Test suite reduction: keeping the samples, and the tests that cover the greatest weight of targets.

use std::time::Duration;

use karel_model::{Measure, TestGroup, TestPurpose};
use karel_oracle::{FAULTS, MeasureExt};
use karel_runner::Monitor;

use super::entry::Entry;
use super::suite::Suite;
use crate::error::Error;
use crate::grade::run_known_faults;
use crate::select::REQUIRED_DETECTIONS;
use crate::set_cover::{SetCover, Target};

/// Returns the weight of covering `target` when `count` kept tests already do. Failing one of the
/// user's solutions outweighs everything else, and detecting a fault again only breaks ties.
fn get_weight(target: Target, count: usize) -> usize {
    match (target, count) {
        (Target::Solution(_), 0) => 1_000_000,
        (Target::Fault(_) | Target::Mutants(_), 0) => 101,
        (Target::Extreme(_), 0) => 30,
        (Target::Fault(_), ..REQUIRED_DETECTIONS) => 1,
        _ => 0,
    }
}

/// Reduces `suite`, which has more than `max_tests` tests, to that many.
pub fn reduce_suite(
    mut suite: Suite,
    max_tests: usize,
    time_limit: Duration,
    monitor: &dyn Monitor,
) -> Result<Suite, Error> {
    let targets = list_targets(&suite, time_limit, monitor)?;
    let (mut kept, mut candidates): (Vec<_>, Vec<_>) =
        (0..suite.entries.len()).partition(|&index| suite.entries[index].group == TestGroup::Sample);
    let mut cover = SetCover::default();
    cover.add_test(kept.iter().flat_map(|&index| targets[index].iter().copied()));
    // A tie goes to the last candidate, which is the heavier test.
    while kept.len() < max_tests
        && let Some(best) = cover.find_best(candidates.iter().map(|&index| targets[index].iter().copied()), get_weight)
    {
        let index = candidates.remove(best);
        cover.add_test(targets[index].iter().copied());
        kept.push(index);
    }
    retain_indices(&mut suite.entries, &kept);
    for row in &mut suite.rows {
        retain_indices(&mut row.results, &kept);
    }
    suite.detection_counts = (0..FAULTS.len()).map(|index| cover.get_count(Target::Fault(index))).collect();
    Ok(suite)
}

/// Returns the targets that each test of `suite` covers.
fn list_targets(suite: &Suite, time_limit: Duration, monitor: &dyn Monitor) -> Result<Vec<Vec<Target>>, Error> {
    let fault_rows = run_known_faults(&suite.entries.iter().map(Entry::to_test).collect::<Vec<_>>(), monitor);
    monitor.check_interruption()?;
    let mut targets = vec![Vec::new(); suite.entries.len()];
    let mut add_target = |target, is_covered_by: &dyn Fn(usize) -> bool| {
        (0..targets.len()).filter(|&index| is_covered_by(index)).for_each(|index| targets[index].push(target));
    };
    for (solution_index, row) in suite.rows.iter().enumerate() {
        add_target(Target::Solution(solution_index), &|index| row.iter_failures().any(|(failed, _)| failed == index));
    }
    for (fault_index, row) in fault_rows.iter().enumerate() {
        add_target(Target::Fault(fault_index), &|index| {
            row.verdicts[index].is_some()
                && FAULTS[fault_index].is_certain_within(&suite.entries[index].case, time_limit)
        });
    }
    for (test_index, _) in
        suite.entries.iter().enumerate().filter(|(_, it)| matches!(it.purpose, TestPurpose::KillsMutants(_)))
    {
        add_target(Target::Mutants(test_index), &|index| index == test_index);
    }
    for measure in Measure::iter_bounded() {
        let values: Vec<_> =
            suite.entries.iter().map(|entry| measure.evaluate_with_profile(&entry.case, &entry.profile)).collect();
        let max_value = values.iter().max();
        add_target(Target::Extreme(measure), &|index| Some(&values[index]) == max_value);
    }
    Ok(targets)
}

fn retain_indices<T>(items: &mut Vec<T>, kept_indices: &[usize]) {
    let mut indices = 0..;
    items.retain(|_| indices.next().is_some_and(|index| kept_indices.contains(&index)));
}
