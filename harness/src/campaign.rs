//! One search from start to end: its scans, the findings that they lead to, and its summary.

use std::num::NonZeroUsize;
use std::time::Duration;

use karel_model::{
    Bounds, Cause, Completion, Finding, Note, ProgressEvent, SearchKind, Settings, Shard, Summary, panics,
};
use karel_oracle::BoundsExt;
use karel_oracle::explain::explain_finding;
use karel_runner::{Deadline, Monitor};

use crate::error::Error;
use crate::finding_store::{SavedFinding, get_finding_directory};
use crate::options::SearchOptions;
use crate::scheduler::{CaseRange, Progress, Scheduler};
use crate::sources::Source;
use crate::targets::{Candidate, Target};
use crate::{atomic_fs, shards};

pub struct Campaign<'a> {
    pub options: &'a SearchOptions,
    pub monitor: &'a dyn Monitor,
    /// Runs from the start of the search, and expires after `--time`, or never.
    pub deadline: Deadline<'a>,
    pub thread_count: NonZeroUsize,
    pub summary: Summary,
}

impl<'a> Campaign<'a> {
    /// Checks that results can be saved. A shard is marked as unfinished from here on.
    pub fn start(
        kind: SearchKind,
        settings: Settings,
        options: &'a SearchOptions,
        monitor: &'a dyn Monitor,
    ) -> Result<Self, Error> {
        atomic_fs::check_writable(&options.output_directory)?;
        let mut summary = Summary::new(kind, options.seed, settings, options.shard.unwrap_or(Shard::WHOLE));
        if options.shard.is_some() {
            shards::save_shard(&summary, &options.output_directory)?;
        }
        summary.completion = Completion::Finished;
        let deadline = Deadline::after(options.time.unwrap_or(Duration::MAX), monitor);
        Ok(Self { options, monitor, deadline, thread_count: options.jobs, summary })
    }

    /// Starts the clock again, so that a build does not count as searching.
    pub fn restart_clock(&mut self) {
        self.deadline = Deadline::after(self.options.time.unwrap_or(Duration::MAX), self.monitor);
    }

    /// Whether there are enough findings, or the user has asked to stop.
    pub fn is_over(&self) -> bool {
        self.has_enough_findings() || self.monitor.is_interrupted()
    }

    fn has_enough_findings(&self) -> bool {
        self.summary.findings.len() >= self.options.max_findings.get()
    }

    /// Scans the cases that the summary counts and that shards divide: those below `end`, or all that there is time for.
    pub fn scan_numbered_cases(
        &mut self,
        target: &impl Target,
        source: &dyn Source,
        end: Option<u64>,
    ) -> Result<Progress, Error> {
        let shard = self.summary.shard;
        let range = CaseRange { label: "cases", shard, end, deadline: self.deadline, min_count: 0 };
        let progress = self.scan_cases(target, source, range)?;
        self.summary.statistics = progress.statistics;
        self.summary.families = progress.families.iter().map(|(&name, &count)| (name.to_owned(), count)).collect();
        self.summary.full_pass =
            progress.position >= shard.count_cases(source.pass_length()) && progress.skipped_count == 0;
        if !progress.is_finished {
            self.summary.completion = Completion::TimedOut;
        }
        Ok(progress)
    }

    /// Has `target` check a `range` of the cases of `source`, and saves what fails.
    pub fn scan_cases(
        &mut self,
        target: &impl Target,
        source: &dyn Source,
        range: CaseRange,
    ) -> Result<Progress, Error> {
        let scheduler = Scheduler::new(target, source, range, self.monitor);
        while !self.is_over()
            && let Some(candidate) = scheduler.find_next_candidate(self.thread_count)?
        {
            self.process_candidate(target, candidate, None)?;
        }
        Ok(scheduler.get_progress())
    }

    /// Triages `candidate`, and saves its finding if that is new. A candidate that comes from an
    /// `earlier` finding keeps that one's origin.
    pub fn process_candidate<T: Target>(
        &mut self,
        target: &T,
        candidate: Candidate<T::Failure>,
        earlier: Option<&Finding>,
    ) -> Result<(), Error> {
        let case_index = candidate.index;
        let mut finding = match target.triage(candidate, self.monitor) {
            Ok(Some(finding)) => finding,
            Err(error) if !error.is_interruption() => return Err(error),
            _ => return Ok(()),
        };
        if let Some(earlier) = earlier {
            (finding.original, finding.recipe) = (earlier.original.clone(), earlier.recipe);
        }
        finding
            .notes
            .extend(panics::catch(|| Bounds::contest().find_violations(&finding.input)).map(Note::ContestBounds));
        let directory = get_finding_directory(&finding, &self.options.output_directory);
        if self.summary.findings.iter().any(|known| {
            known.directory() == directory || known.details.as_ref().is_some_and(|known| is_same_fault(known, &finding))
        }) {
            return Ok(());
        }

        // It is saved before it is shown, and saved again once the slower localization is done.
        let explanation = explain_finding(&finding);
        let mut saved = SavedFinding::create(&finding, &explanation, case_index, &directory);
        self.monitor.notify(ProgressEvent::Shrunk { finding: &finding, expected: &explanation.expected });
        target.localize(&mut finding, self.monitor);
        saved.update(finding, &explanation);
        self.monitor.notify(ProgressEvent::Found { record: &saved.record, explanation: &explanation });
        if saved.was_saved_earlier {
            self.monitor.notify(ProgressEvent::AlreadySaved);
        }
        self.summary.findings.push(saved.record);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Summary, Error> {
        if self.has_enough_findings() {
            self.summary.completion = Completion::Found;
        } else if self.monitor.is_interrupted() {
            self.summary.completion = Completion::Interrupted;
        }
        for solution in &mut self.summary.solutions {
            (solution.cases, solution.completion) = (self.summary.statistics.case_count, Some(self.summary.completion));
        }
        self.summary.seconds = self.deadline.elapsed().as_secs_f64();
        if self.options.shard.is_some() {
            shards::save_shard(&self.summary, &self.options.output_directory)?;
        }
        Ok(self.summary)
    }
}

/// Whether two findings have the same verdict, and the same known fault or inputs that differ only in names.
fn is_same_fault(one: &Finding, other: &Finding) -> bool {
    let erase_names =
        |finding: &Finding| finding.input.to_string().replace(|letter: char| letter.is_ascii_uppercase(), "A");
    let is_shared_fault =
        |note: &Note| matches!(note, Note::Cause(Cause::KnownFault { .. })) && other.notes.contains(note);
    one.kind == other.kind && (erase_names(one) == erase_names(other) || one.notes.iter().any(is_shared_fault))
}
