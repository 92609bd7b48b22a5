//! Problem packages. [`create_package`] selects the tests, certifies their answers and judges the
//! user's solutions. That gives a [`Package`], which [`write_package`] writes in any [`Format`].

mod accepted;
mod category;
mod contents;
mod entry;
mod format;
mod manifest;
mod margins;
mod options;
mod reduce;
mod samples;
mod solutions;
mod statement;
mod suite;
mod template;
mod validator;

use std::path::Path;
use std::time::Duration;

use karel_model::{
    ExpectedVerdict, GroupSummary, JudgedSolution, PackageSummary, SolutionTime, Statistics, SubmissionCategory,
    Subtask, TestGroup, TestPurpose,
};
use karel_oracle::FAULTS;
use karel_runner::{Batch, Monitor, run_with_jobs};

use crate::error::Error;
pub use contents::{ExampleSolution, Package, PackagedTest};
use entry::Entry;
pub use format::{Format, list_test_stems, write_package};
pub use options::PackageOptions;
pub use samples::load_samples;
pub use solutions::{ACCEPTED_SOLUTION, create_bundled_solutions};
use suite::{Suite, select_suite};
pub use validator::render_input_validator;

/// Below these limits, the bundled accepted solution may fail the heaviest tests.
const MIN_SAFE_TIME_LIMIT: Duration = Duration::from_millis(500);
const MIN_SAFE_MEMORY_LIMIT_MIB: u64 = 128;

/// Selects tests such that each solution of `batch` fails one and each of `accepted` passes all, and writes
/// them as a package at `destination`. After an error, nothing is written.
pub fn create_package(
    destination: &Path,
    batch: &Batch,
    accepted: &Batch,
    options: &PackageOptions,
    monitor: &dyn Monitor,
) -> Result<PackageSummary, Error> {
    let (format, limits) = (options.format, batch.host.limits);
    let Suite { entries, rows, detection_counts, accepted: accepted_summaries, unconfirmed } =
        run_with_jobs(batch.host.job_count(), || select_all_tests([batch, accepted], options, monitor))?;
    let accepted_times = accepted_summaries.iter().map(|it| SolutionTime {
        name: it.name.clone(),
        time: it.max_time,
        is_lower_bound: false,
    });
    let margins = margins::measure_margins(accepted_times, batch, &rows, &entries, format, monitor)?;

    let scores: Vec<u32> = rows.iter().map(|row| compute_score(row, &entries, &options.subtasks)).collect();
    let categorize = |((submission, row), &score)| category::categorize_solution(submission, row, score, format);
    let (mut categories, examples): (Vec<_>, Vec<_>) =
        batch.entries.iter().zip(&rows).zip(&scores).map(categorize).unzip();
    for (index, category) in unconfirmed {
        if categories[index] == SubmissionCategory::PassesAllTests {
            categories[index] = category;
        }
    }
    let tests: Vec<_> =
        entries.iter().zip(1..).map(|(entry, number)| entry.to_packaged_test(number, entries.len())).collect();
    let accepted_solutions =
        accepted.entries.iter().flat_map(|entry| &entry.solution).filter(|_| format.includes_solutions());
    let accepted_examples =
        accepted_solutions.map(|solution| category::create_example(solution, ExpectedVerdict::Accepted, format));
    let mut bundled = create_bundled_solutions();
    // The wrong ones are known to fail only on the fixed samples, which earn no points.
    if !options.subtasks.is_empty() || !samples::has_fixed_samples(options.bounds) {
        bundled.retain(|solution| solution.verdict == ExpectedVerdict::Accepted);
    }
    let package = Package {
        manifest: manifest::render_manifest(&entries, &tests, &rows, limits, options),
        solutions: bundled.into_iter().chain(accepted_examples.chain(examples).flatten()).collect(),
        tests,
        limits,
        bounds: options.bounds,
        subtasks: options.subtasks.clone(),
        max_accepted_time: margins.slowest_accepted.as_ref().map_or(Duration::ZERO, |solution| solution.time),
    };
    write_package(&package, format, destination, monitor)?;

    let mut statistics = Statistics::default();
    for entry in &entries {
        statistics += Statistics::from_answers(&entry.answers);
    }
    Ok(PackageSummary {
        destination: destination.to_owned(),
        limits,
        tests: list_test_stems(&package.tests, format),
        statistics,
        groups: entries.chunk_by(|entry, next| entry.group == next.group).map(summarize_group).collect(),
        catch_counts: FAULTS.iter().map(|fault| fault.name).zip(detection_counts).collect(),
        solutions: rows,
        accepted: accepted_summaries,
        categories,
        subtasks: options.subtasks.clone(),
        scores,
        is_format_scored: format.has_scores(),
        margins,
        skipped_solutions: batch.skipped.clone(),
        has_tight_limits: format.includes_solutions()
            && (limits.time < MIN_SAFE_TIME_LIMIT || limits.memory_mib < MIN_SAFE_MEMORY_LIMIT_MIB),
        has_invalid_short_name: format::has_invalid_short_name(destination, format),
    })
}

/// Returns the samples, followed by the tests of the whole problem or of each subtask.
fn select_all_tests(batches: [&Batch; 2], options: &PackageOptions, monitor: &dyn Monitor) -> Result<Suite, Error> {
    let create_sample =
        |(case, description)| Entry::new(TestGroup::Sample, TestPurpose::Sample(description), None, case);
    let mut samples =
        samples::select_samples(options.bounds).into_iter().map(create_sample).collect::<Result<Vec<_>, _>>()?;
    let judge_max = options.format.get_max_test_count(batches[0].host.limits.time);
    let judge_share = judge_max.map(|count| (count / options.subtasks.len().max(1)).max(samples.len() + 1));
    let options =
        PackageOptions { max_tests: options.max_tests.into_iter().chain(judge_share).min(), ..options.clone() };

    let mut total: Option<Suite> = None;
    for (index, subtask) in options.subtasks.iter().enumerate() {
        // Another seed keeps the subtasks' tests distinct where their bounds make no difference.
        let (seed, bounds) = (options.seed.wrapping_add(index as u64), options.bounds.intersect(subtask.bounds));
        let earlier = total.as_ref().map_or(&[][..], |total| &total.entries);
        let mut suite = select_suite(
            std::mem::take(&mut samples),
            earlier,
            batches,
            &PackageOptions { seed, bounds, ..options.clone() },
            monitor,
        )?;
        let mut secret_entries = suite.entries.iter_mut().filter(|entry| entry.group != TestGroup::Sample).peekable();
        secret_entries.peek().ok_or(Error::EmptySubtask(index + 1))?;
        secret_entries.for_each(|entry| entry.group = TestGroup::Subtask(index + 1));
        match &mut total {
            Some(total) => total.append(suite),
            None => total = Some(suite),
        }
    }
    total.map_or_else(|| select_suite(samples, &[], batches, &options, monitor), Ok)
}

/// The points of the `subtasks` whose every entry passes in `row`.
fn compute_score(row: &JudgedSolution, entries: &[Entry], subtasks: &[Subtask]) -> u32 {
    let is_passed = |number: usize| {
        let mut results =
            entries.iter().zip(&row.results).filter(|(entry, _)| entry.group == TestGroup::Subtask(number));
        results.all(|(_, result)| result.as_ref().is_some_and(|result| result.failure.is_none()))
    };
    (1..).zip(subtasks).filter(|&(number, _)| is_passed(number)).map(|(_, subtask)| subtask.points).sum()
}

fn summarize_group(entries: &[Entry]) -> GroupSummary {
    let depth = entries.iter().map(Entry::get_call_depth).max().unwrap_or(0);
    GroupSummary { group: entries[0].group, test_count: entries.len(), max_call_depth: depth }
}
