//! Checking numbered cases on several threads, with the result of checking them one by one.
//!
//! Threads take batches in order and finish them in any order. A batch is committed only once all before
//! it are. So the first candidate, the statistics up to it and the feedback that the source gets do not
//! depend on the number of threads.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, mpsc};

use karel_language::{Case, grouped};
use karel_model::{Recipe, Shard, Statistics};
use karel_runner::{Deadline, Monitor, Timeouts};

use crate::error::Error;
use crate::sources::{Feedback, GeneratedInput, Source};
use crate::targets::{Candidate, Outcome, Target, Trial};

/// Which of a source's cases to check.
#[derive(Clone, Copy)]
pub struct CaseRange<'a> {
    /// What the progress bar calls them.
    pub label: &'static str,
    pub shard: Shard,
    /// Those numbered below this, over all shards, or all that there is time for.
    pub end: Option<u64>,
    /// No case is started after this, once `min_count` have been.
    pub deadline: Deadline<'a>,
    pub min_count: u64,
}

/// What has been committed: the shard's cases before `position`.
#[derive(Clone, Default)]
pub struct Progress {
    pub position: u64,
    pub statistics: Statistics,
    /// Those of them that got no verdict.
    pub skipped_count: u64,
    pub families: BTreeMap<&'static str, u64>,
    /// Whether no case of the range is left.
    pub is_finished: bool,
}

/// The results of consecutive cases. A candidate ends it.
struct Batch<Failure> {
    statistics: Statistics,
    skipped_count: u64,
    recipe: Option<Recipe>,
    feedback: Option<(Case, Feedback)>,
    candidate: Option<Candidate<Failure>>,
}

struct Results<Failure> {
    progress: Progress,
    /// Finished batches, by their first position, that wait for an earlier one.
    pending: BTreeMap<u64, Batch<Failure>>,
    /// The candidate at which committing has stopped.
    candidate: Option<Candidate<Failure>>,
}

pub struct Scheduler<'a, T: Target> {
    target: &'a T,
    source: &'a dyn Source,
    monitor: &'a dyn Monitor,
    range: CaseRange<'a>,
    results: Mutex<Results<T::Failure>>,
    batch_committed: Condvar,
    /// The first position that no thread has taken.
    next_position: AtomicU64,
    /// No position from this one on is needed for now.
    stop_position: AtomicU64,
}

impl<'a, T: Target> Scheduler<'a, T> {
    pub fn new(target: &'a T, source: &'a dyn Source, range: CaseRange<'a>, monitor: &'a dyn Monitor) -> Self {
        let results = Mutex::new(Results { progress: Progress::default(), pending: BTreeMap::new(), candidate: None });
        let (batch_committed, next_position, stop_position) = Default::default();
        Self { target, source, monitor, range, results, batch_committed, next_position, stop_position }
    }

    pub fn get_progress(&self) -> Progress {
        let progress = self.lock_results().progress.clone();
        Progress { is_finished: progress.is_finished || progress.position >= self.get_end_position(), ..progress }
    }

    /// Continues up to the next candidate, the end, the deadline or an interruption.
    pub fn find_next_candidate(&self, thread_count: NonZeroUsize) -> Result<Option<Candidate<T::Failure>>, Error> {
        let progress = self.get_progress();
        if progress.is_finished {
            return Ok(None);
        }
        self.next_position.store(progress.position, Relaxed);
        self.stop_position.store(self.get_end_position(), Relaxed);
        // Batches start anew from here. Single cases that failed are kept, as they may not fail again.
        self.lock_results().pending.retain(|_, batch| batch.candidate.is_some() && self.source.batch_size() == 1);
        self.commit_batches(&mut self.lock_results());

        let (sender, finished_workers) = mpsc::channel();
        let mut outcome = Ok(());
        std::thread::scope(|scope| {
            for sender in vec![sender; thread_count.get()] {
                scope.spawn(move || sender.send(self.run_worker()));
            }
            loop {
                match finished_workers.recv_timeout(Timeouts::PROGRESS_INTERVAL) {
                    Ok(Err(error)) if !error.is_interruption() => {
                        self.stop_position.store(0, Relaxed);
                        outcome = Err(error);
                    }
                    Ok(_) => {}
                    Err(mpsc::RecvTimeoutError::Timeout) => self.report_progress(),
                    Err(mpsc::RecvTimeoutError::Disconnected) => break,
                }
            }
        });
        outcome?;
        // An earlier case may never be checked, and a failure is not lost for that.
        let is_stopped = self.monitor.is_interrupted() || self.range.deadline.is_expired();
        let results = &mut *self.lock_results();
        let mut uncommitted = results.pending.values_mut().filter(|_| is_stopped);
        Ok(results.candidate.take().or_else(|| uncommitted.find_map(|batch| batch.candidate.take())))
    }

    fn lock_results(&self) -> MutexGuard<'_, Results<T::Failure>> {
        self.results.lock().expect("no worker panicked")
    }

    fn get_end_position(&self) -> u64 {
        self.range.shard.count_cases(self.range.end.unwrap_or(u64::MAX).min(u64::MAX / 2))
    }

    fn is_cancelled(&self, position: u64) -> bool {
        position >= self.stop_position.load(Relaxed) || self.monitor.is_interrupted()
    }

    fn run_worker(&self) -> Result<(), Error> {
        let mut worker = self.target.create_worker();
        while self.next_position.load(Relaxed) < self.range.min_count || !self.range.deadline.is_expired() {
            let first = self.next_position.fetch_add(self.source.batch_size(), Relaxed);
            let mut results = self.lock_results();
            while !self.is_cancelled(first)
                && first >= results.progress.position.saturating_add(self.source.lookahead())
            {
                results = self
                    .batch_committed
                    .wait_timeout(results, Timeouts::PROGRESS_INTERVAL)
                    .expect("no worker panicked")
                    .0;
            }
            if self.is_cancelled(first) {
                break;
            } else if first < results.progress.position || results.pending.contains_key(&first) {
                continue;
            }
            drop(results);

            let batch = self.check_batch(&mut worker, first)?;
            if batch.candidate.is_some() {
                self.stop_position.fetch_min(first + batch.statistics.case_count, Relaxed);
            }
            let mut results = self.lock_results();
            results.pending.insert(first, batch);
            self.commit_batches(&mut results);
        }
        Ok(())
    }

    fn check_batch(&self, worker: &mut T::Worker, first: u64) -> Result<Batch<T::Failure>, Error> {
        let mut batch = Batch {
            statistics: Statistics::default(),
            skipped_count: 0,
            recipe: None,
            feedback: None,
            candidate: None,
        };
        for position in first..self.get_end_position().min(first + self.source.batch_size()) {
            let index = self.range.shard.get_case_index(position);
            let GeneratedInput { cases, recipe } = self.source.generate_input(index);
            (batch.statistics.case_count, batch.recipe) = (batch.statistics.case_count + 1, recipe);
            for case in cases {
                let trial = Trial {
                    case: &case,
                    recipe: recipe.as_ref(),
                    position,
                    is_cancelled: &|| self.is_cancelled(position),
                };
                let result = self.target.check_case(worker, trial)?;
                batch.statistics += result.statistics;
                match result.outcome {
                    Outcome::Failed(failure) => {
                        return Ok(Batch { candidate: Some(Candidate { index, case, recipe, failure }), ..batch });
                    }
                    Outcome::Skipped => batch.skipped_count += 1,
                    Outcome::Passed => {}
                }
                batch.feedback = result.feedback.map(|feedback| (case, feedback));
            }
        }
        Ok(batch)
    }

    /// Commits the batches that no earlier one is missing for, up to the first candidate.
    fn commit_batches(&self, results: &mut Results<T::Failure>) {
        let Results { progress, pending, candidate } = results;
        while candidate.is_none()
            && !progress.is_finished
            && let Some(batch) = pending.remove(&progress.position)
        {
            let index = self.range.shard.get_case_index(progress.position);
            progress.is_finished = self.source.process_feedback(index, batch.feedback).is_break();
            progress.position += batch.statistics.case_count;
            progress.statistics += batch.statistics;
            progress.skipped_count += batch.skipped_count;
            if let Some(recipe) = batch.recipe {
                let label = if recipe.hill_climb.is_some() { "climb" } else { recipe.family.into() };
                *progress.families.entry(label).or_default() += 1;
            }
            *candidate = batch.candidate;
        }
        if candidate.is_some() || progress.is_finished {
            self.stop_position.fetch_min(progress.position, Relaxed);
        }
        self.batch_committed.notify_all();
    }

    fn report_progress(&self) {
        let Progress { position, statistics, .. } = self.get_progress();
        let fraction = self.range.deadline.elapsed_fraction().max(position as f64 / self.get_end_position() as f64);
        self.monitor
            .report_progress(fraction.min(1.0), &format!("{} {}", grouped(statistics.case_count), self.range.label));
    }
}
