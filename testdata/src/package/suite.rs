//! Selecting the tests for one set of bounds, and judging the user's solutions on them.

use std::time::Duration;

use karel_harness::SearchOptions;
use karel_model::{
    AcceptedSolution, BuildFailure, FindingRecord, JudgedSolution, OverallVerdict, SubmissionCategory, TestGroup,
    TestPurpose,
};
use karel_oracle::FAULTS;
use karel_runner::{Batch, Monitor, Solution, map_in_parallel};

use super::accepted::{add_accepted, check_accepted};
use super::entry::Entry;
use super::options::PackageOptions;
use super::reduce::reduce_suite;
use crate::error::Error;
use crate::judging::judge_batch;
use crate::select::select_tests;
use crate::survivor::stress_survivor;

/// The tests of a package or of one subtask, and what they detect.
pub struct Suite {
    pub entries: Vec<Entry>,
    /// For each of the user's wrong solutions, its result on each entry.
    pub rows: Vec<JudgedSolution>,
    /// For each known fault, how many entries are known to detect it.
    pub detection_counts: Vec<usize>,
    pub accepted: Vec<AcceptedSolution>,
    /// By index, the category of each wrong solution whose finding did not recur when it was judged.
    pub unconfirmed: Vec<(usize, SubmissionCategory)>,
}

impl Suite {
    /// Adds the tests of `other`, on which the same solutions were judged.
    pub fn append(&mut self, other: Self) {
        self.entries.extend(other.entries);
        self.unconfirmed.extend(other.unconfirmed);
        self.detection_counts.iter_mut().zip(other.detection_counts).for_each(|(count, other)| *count += other);
        for (row, other) in self.rows.iter_mut().zip(other.rows) {
            row.results.extend(other.results);
            row.is_stopped_early |= other.is_stopped_early;
        }
        for (solution, other) in self.accepted.iter_mut().zip(other.accepted) {
            solution.max_time = solution.max_time.max(other.max_time);
            if let (Some(counts), Some(other)) = (&mut solution.mutants, other.mutants) {
                counts.killed = counts.killed.max(other.killed);
                counts.added_test_count += other.added_test_count;
            }
        }
    }
}

/// Selects tests that follow `samples` and are not among the `earlier` ones, such that each solution of
/// `batch` fails one and each of `accepted` passes all.
pub fn select_suite(
    samples: Vec<Entry>,
    earlier: &[Entry],
    [batch, accepted]: [&Batch; 2],
    options: &PackageOptions,
    monitor: &dyn Monitor,
) -> Result<Suite, Error> {
    let mut entries = samples;
    for entry in create_entries(options, batch.host.limits.time, monitor)? {
        if earlier.iter().chain(&entries).all(|other| other.case != entry.case) {
            entries.push(entry);
        }
    }
    let accepted_solutions = add_accepted(&mut entries, accepted, options, monitor)?;
    let mut rows = judge_entries(&entries, batch, options, monitor)?;
    let mut unconfirmed = Vec::new();
    for (index, batch_entry) in batch.entries.iter().enumerate() {
        let (Ok(solution), OverallVerdict::Accepted) = (&batch_entry.solution, rows[index].get_verdict()) else {
            continue;
        };
        let Some(record) = find_failure(solution, options, monitor)? else { continue };
        let directory = record.save_error.is_none().then(|| record.directory().to_owned());
        let Some(finding) = record.details else { continue };
        // Shrinking has a timeout, so only the original input is determined by the seed.
        let entry =
            Entry::new(TestGroup::Found, TestPurpose::Found(finding.kind.clone()), finding.recipe, finding.original)?;
        let new_rows = judge_entries(std::slice::from_ref(&entry), batch, options, monitor)?;
        if new_rows[index].get_verdict() == OverallVerdict::Accepted {
            let passing_time = new_rows[index].get_max_time().unwrap_or_default();
            unconfirmed
                .push((index, SubmissionCategory::FailsOnlyInSearch { kind: finding.kind, directory, passing_time }));
        } else if let Some(position) = entries.iter().position(|other| other.case == entry.case) {
            rows[index].results[position].clone_from(&new_rows[index].results[0]);
        } else {
            rows.iter_mut().zip(new_rows).for_each(|(row, new_row)| row.results.extend(new_row.results));
            entries.push(entry);
        }
    }
    let first_added = entries.partition_point(|entry| entry.group != TestGroup::Found);
    check_accepted(&entries[first_added..], accepted, options, monitor)?;
    let suite = Suite {
        detection_counts: count_detections(&entries),
        entries,
        rows,
        accepted: accepted_solutions,
        unconfirmed,
    };
    match options.max_tests {
        Some(max_tests) if max_tests < suite.entries.len() => {
            reduce_suite(suite, max_tests, batch.host.limits.time, monitor)
        }
        _ => Ok(suite),
    }
}

/// Returns the selected tests. Each names only the faults that it catches under `time_limit`.
fn create_entries(options: &PackageOptions, time_limit: Duration, monitor: &dyn Monitor) -> Result<Vec<Entry>, Error> {
    let tests = select_tests(options.seed, options.bounds, monitor)?;
    monitor.report_progress(1.0, "certifying the answers");
    Ok(map_in_parallel(&tests, monitor, |test| {
        let faults = test.detected_faults.iter().map(|&fault_index| &FAULTS[fault_index]);
        let faults =
            faults.filter(|fault| fault.is_certain_within(&test.case, time_limit)).map(|fault| fault.name).collect();
        let purpose = TestPurpose::Selected { family: test.recipe.family, size: test.recipe.size, faults };
        Entry::new(test.group, purpose, Some(test.recipe), test.case.clone())
    })?)
}

/// Judges the `batch` on the `entries`. A solution that cannot be executed is an error.
pub fn judge_entries(
    entries: &[Entry],
    batch: &Batch,
    options: &PackageOptions,
    monitor: &dyn Monitor,
) -> Result<Vec<JudgedSolution>, Error> {
    let tests: Vec<_> = entries.iter().map(Entry::to_test).collect();
    let rows = judge_batch(batch, &tests, options.judging, monitor)?;
    monitor.check_interruption()?;
    for row in &rows {
        if let Some(BuildFailure::CompileError(message) | BuildFailure::CannotStart(message)) = &row.build_failure {
            return Err(Error::SolutionNotRunnable { name: row.name.clone(), message: message.clone() });
        }
    }
    Ok(rows)
}

/// Searches for an input within the bounds on which `solution` fails.
fn find_failure(
    solution: &Solution,
    options: &PackageOptions,
    monitor: &dyn Monitor,
) -> Result<Option<FindingRecord>, Error> {
    let search = SearchOptions {
        jobs: solution.host.job_count(),
        output_directory: options.output_directory.clone(),
        // The package must depend on its seed, and not on earlier searches.
        replays_findings: false,
        bounds: options.bounds,
        ..SearchOptions::new(options.seed)
    };
    let record = stress_survivor(solution, &search, monitor)?;
    monitor.check_interruption()?;
    Ok(record)
}

/// For each known fault, counts the `entries` that were selected to detect it.
fn count_detections(entries: &[Entry]) -> Vec<usize> {
    let is_selected_for = |entry: &Entry, fault_name: &str| match &entry.purpose {
        TestPurpose::Selected { faults, .. } => faults.contains(&fault_name),
        _ => false,
    };
    FAULTS.iter().map(|fault| entries.iter().filter(|entry| is_selected_for(entry, fault.name)).count()).collect()
}
