//! What each author is told after judging: the verdicts, and the first failure shrunk and localized.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::Path;

use karel_harness::{SearchOptions, Task, search_solution};
use karel_language::Answer;
use karel_model::{Feedback, Finding, JudgedSolution, Judging};
use karel_runner::{Batch, BatchEntry, Monitor, RunnerError, Solution, map_in_parallel, run_with_jobs};

use crate::error::Error;
use crate::test_set::{Test, TestSet};

/// Passes on only an interruption, since the findings are for the pages and not for the terminal.
struct SilentMonitor<'a>(&'a dyn Monitor);

impl Monitor for SilentMonitor<'_> {
    fn is_interrupted(&self) -> bool {
        self.0.is_interrupted()
    }
}

/// Returns the feedback for each author in `judging`, which is the result of `batch` on `test_set`.
pub fn collect_feedback(
    test_set: &TestSet,
    batch: &Batch,
    judging: &Judging,
    monitor: &dyn Monitor,
) -> Result<Vec<Feedback>, Error> {
    let rows: Vec<_> = batch.entries.iter().zip(&judging.solutions).collect();
    let explain_row = |&(entry, row): &(&BatchEntry, &JudgedSolution)| -> Result<_, Error> {
        let (Ok(solution), Some((test_index, _))) = (&entry.solution, row.iter_failures().next()) else {
            return Ok(None);
        };
        monitor.report_progress(1.0, &format!("shrinking the first failure of {}", row.name));
        shrink_failure(solution, &test_set.tests[test_index], monitor)
    };
    let failures = run_with_jobs(batch.host.job_count(), || map_in_parallel(&rows, monitor, explain_row))?;

    let (mut feedback, mut index_by_directory) = (Vec::new(), HashMap::new());
    for (row, failure) in judging.solutions.iter().zip(failures) {
        // Two classes can each have an author of the same name.
        let index = *index_by_directory.entry(find_author_path(row)).or_insert(feedback.len());
        if index == feedback.len() {
            let file_name = Path::new(&row.name).file_name().unwrap_or_default().to_string_lossy();
            let author = row.author.clone().unwrap_or(file_name.into_owned());
            feedback.push(Feedback { author, solutions: Vec::new(), failures: Vec::new() });
        }
        feedback[index].solutions.push(row.clone());
        feedback[index].failures.extend(failure);
    }
    Ok(feedback)
}

/// The directory or zip file of the author of `row`, or the solution's own path if it has no author.
fn find_author_path(row: &JudgedSolution) -> &Path {
    let is_named_after_author = |path: &&Path| {
        row.author.as_ref().is_some_and(|author| [path.file_name(), path.file_stem()].contains(&Some(author.as_ref())))
    };
    let path = Path::new(&row.name);
    path.ancestors().find(|ancestor| *ancestor != path && is_named_after_author(ancestor)).unwrap_or(path)
}

/// Returns the finding of `solution` on `test` with its expected answers, or `None` if the failure does not recur.
fn shrink_failure(
    solution: &Solution,
    test: &Test,
    monitor: &dyn Monitor,
) -> Result<Option<(Finding, Vec<Answer>)>, Error> {
    // With a directory of its own, the search sees no finding of another author.
    let directory = tempfile::tempdir().map_err(RunnerError::from)?;
    let options = SearchOptions {
        output_directory: directory.path().to_owned(),
        jobs: NonZeroUsize::MIN,
        ..SearchOptions::new(0)
    };
    let task = Task::Shrink { case: &test.case, file_bytes: &test.to_model().input };
    let finding = match search_solution(solution, task, &options, &SilentMonitor(monitor)) {
        Ok(summary) => summary.findings.into_iter().find_map(|record| record.details),
        Err(error) if error.is_interruption() => return Err(error.into()),
        // The page still has the verdict, as for a solution that fails on every input.
        Err(_) => None,
    };
    Ok(finding.map(|finding| {
        let expected = karel_oracle::create_test(&finding.input).expected;
        (finding, expected)
    }))
}
