//! Stressing many solutions.
//!
//! Each has a search of its own on the same cases. The jobs are divided among as many searches as there
//! are jobs, and the other solutions wait. Then every input that broke one is tried on the rest.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use karel_model::{
    BuildFailure, Completion, Finding, FindingKind, ProgressEvent, SearchKind, Shard, SolutionResult, Summary,
};
use karel_oracle::{create_test, has_little_work};
use karel_runner::{
    Batch, BatchEntry, Deadline, Executor, Instrumentation, LaunchMode, Monitor, Solution, Timeouts, run_with_jobs,
};
use rayon::prelude::*;

use crate::atomic_fs;
use crate::error::Error;
use crate::finding_store::load_findings;
use crate::options::SearchOptions;
use crate::sources::{Schedule, SharedCases};
use crate::stress::{BatchShare, stress_in_batch};

/// Up to this many solutions share the time of one default search. A larger batch takes longer in proportion.
const MAX_SOLUTIONS_PER_TIMEOUT: usize = 12;

/// Searches for an input that breaks each solution of `batch`. The summary has a result for every one.
pub fn stress_batch(batch: &Batch, options: &SearchOptions, monitor: &dyn Monitor) -> Result<Summary, Error> {
    if options.shard.is_some() {
        return Err(Error::ShardedBatch);
    }
    atomic_fs::check_writable(&options.output_directory)?;
    // The searches themselves would each report a finding that cannot be read.
    load_findings(&options.output_directory, monitor);
    let (timer, cases) = (Deadline::after(Duration::MAX, monitor), SharedCases::new(Schedule::new(options)?));

    let job_count = options.jobs.min(batch.host.job_count());
    let solution_count = NonZeroUsize::new(batch.entries.iter().filter(|entry| entry.solution.is_ok()).count())
        .unwrap_or(NonZeroUsize::MIN);
    let concurrent_count = job_count.min(solution_count);
    let time_share =
        (concurrent_count.get() as f64 / solution_count.get().min(MAX_SOLUTIONS_PER_TIMEOUT) as f64).min(1.0);
    let search = BatchSearch {
        entries: &batch.entries,
        options: SearchOptions {
            jobs: job_count.div_ceil(concurrent_count),
            time: options.time.map(|time| time.mul_f64(time_share)),
            ..options.clone()
        },
        share: BatchShare { cases: &cases, time_share },
        monitor,
        running_names: Mutex::default(),
        finished_count: AtomicU32::new(0),
    };
    let rows = run_with_jobs(concurrent_count, || Ok::<_, Error>(search.search_all()))?;

    let mut summary = Summary::new(SearchKind::Stress, options.seed, options.to_settings(options.cases), Shard::WHOLE);
    summary.settings.subject = Some(format!("{} solutions", rows.len()));
    for Row { result, summary: own_summary } in rows {
        summary.solutions.push(result);
        let Some(own) = own_summary else { continue };
        // The cases are the same for all, so the search that got furthest counts them.
        if own.statistics.case_count >= summary.statistics.case_count {
            (summary.statistics, summary.families, summary.full_pass) = (own.statistics, own.families, own.full_pass);
        }
        summary.findings.extend(own.findings);
    }
    summary.completion = if monitor.is_interrupted() { Completion::Interrupted } else { Completion::Finished };
    summary.seconds = timer.elapsed().as_secs_f64();
    Ok(summary)
}

struct BatchSearch<'a> {
    entries: &'a [BatchEntry],
    /// Of each solution's own search.
    options: SearchOptions,
    share: BatchShare<'a>,
    monitor: &'a dyn Monitor,
    running_names: Mutex<BTreeSet<&'a str>>,
    finished_count: AtomicU32,
}

/// What has come of one entry.
struct Row {
    result: SolutionResult,
    /// `None` if it could not be searched.
    summary: Option<Summary>,
}

impl Row {
    fn get_finding(&self) -> Option<&Finding> {
        self.summary.as_ref()?.findings.first()?.details.as_ref()
    }
}

impl<'a> BatchSearch<'a> {
    fn search_all(&self) -> Vec<Row> {
        let iter_entries = || self.entries.par_iter().with_max_len(1);
        let mut rows: Vec<Row> = iter_entries().map(|entry| self.search_entry(entry)).collect();
        if rows.iter().any(|row| row.get_finding().is_some()) {
            iter_entries().zip(&mut rows).for_each(|(entry, row)| self.replay_other_findings(entry, row));
        }
        let has_same_failure: Vec<Vec<bool>> =
            iter_entries().zip(&rows).map(|(entry, row)| self.compare_failures(entry, row, &rows)).collect();
        for (index, row) in rows.iter_mut().enumerate() {
            let is_mutual =
                |&other: &usize| other != index && has_same_failure[index][other] && has_same_failure[other][index];
            let others = (0..self.entries.len()).filter(is_mutual);
            row.result.fails_like = others.map(|other| self.entries[other].name.clone()).collect();
        }
        rows
    }

    fn search_entry(&self, entry: &'a BatchEntry) -> Row {
        let name = entry.name.clone();
        let create_empty_row =
            |build_failure| Row { result: SolutionResult { name, build_failure, ..Default::default() }, summary: None };
        let mut row = match &entry.solution {
            Err(error) => create_empty_row(Some(error.to_build_failure())),
            Ok(_) if self.is_interrupted() => create_empty_row(None),
            Ok(solution) => match self.stress_solution(solution, &self.options) {
                Ok(mut summary) => {
                    Row { result: summary.solutions.pop().expect("a search has its result"), summary: Some(summary) }
                }
                Err(error) => create_empty_row(Some(BuildFailure::CannotStart(error.to_string()))),
            },
        };
        row.result.author = entry.author.clone();
        self.finished_count.fetch_add(1, Relaxed);
        row
    }

    fn stress_solution(&self, solution: &'a Solution, options: &SearchOptions) -> Result<Summary, Error> {
        self.lock_running_names().insert(solution.name());
        let summary = stress_in_batch(solution, self.share, options, self);
        self.lock_running_names().remove(solution.name());
        summary
    }

    /// A search of no cases only replays what is saved in the output directory, where the others' findings now are.
    fn replay_other_findings(&self, entry: &'a BatchEntry, row: &mut Row) {
        let Some((solution, summary)) = entry.solution.as_ref().ok().zip(row.summary.as_mut()) else { return };
        if summary.findings.is_empty() && !self.is_interrupted() {
            match self.stress_solution(solution, &SearchOptions { cases: Some(0), ..self.options.clone() }) {
                Ok(replay) if !replay.findings.is_empty() => {
                    (summary.findings, row.result.completion) = (replay.findings, Some(Completion::Found));
                }
                Ok(_) => {}
                Err(error) => row.result.build_failure = Some(BuildFailure::CannotStart(error.to_string())),
            }
        }
    }

    /// For each of `rows`, whether this entry has the same verdict, and gets it on that row's input too.
    fn compare_failures(&self, entry: &BatchEntry, row: &Row, rows: &[Row]) -> Vec<bool> {
        let Some((solution, own)) = entry.solution.as_ref().ok().zip(row.get_finding()) else {
            return vec![false; rows.len()];
        };
        let mut executor = Executor::new(solution, Instrumentation::Plain, self);
        let mut fails_on = |other: &Finding| {
            executor.execute_within(&create_test(&other.input), LaunchMode::NewProcess, Timeouts::PROBE).is_ok_and(
                |result| {
                    let is_conclusive = !result.is_cut_off || has_little_work(&other.input);
                    is_conclusive && result.verdict().map(FindingKind::Verdict).as_ref() == Some(&own.kind)
                },
            )
        };
        let mut is_same = |other: &Finding| other.kind == own.kind && (other.input == own.input || fails_on(other));
        rows.iter().map(|other| other.get_finding().is_some_and(&mut is_same)).collect()
    }

    fn lock_running_names(&self) -> MutexGuard<'_, BTreeSet<&'a str>> {
        self.running_names.lock().expect("no search panicked")
    }
}

/// The searches report to the batch, which passes on only what is worth a line among many.
impl Monitor for BatchSearch<'_> {
    fn is_interrupted(&self) -> bool {
        self.monitor.is_interrupted()
    }

    fn report_progress(&self, _: f64, _: &str) {
        let names = Vec::from_iter(self.lock_running_names().iter().copied()).join(", ");
        self.monitor.report_progress(f64::from(self.finished_count.load(Relaxed)) / self.entries.len() as f64, &names);
    }

    fn notify(&self, event: ProgressEvent) {
        match event {
            ProgressEvent::Found { record, .. } if record.save_error.is_none() => {
                self.monitor.notify(ProgressEvent::SolutionFailed(record))
            }
            ProgressEvent::Found { .. } | ProgressEvent::UnconfirmedInputKept(_) => self.monitor.notify(event),
            _ => {}
        }
    }

    fn now(&self) -> Instant {
        self.monitor.now()
    }
}
