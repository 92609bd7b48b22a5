//! Building the solutions that a user names: files, directories and zip files of submissions, and a command.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use karel_model::{SkipReason, SkippedFile};

use crate::error::RunnerError;
use crate::host::Host;
use crate::monitor::Monitor;
use crate::scheduler::{map_in_parallel, run_with_jobs};
use crate::solution::Solution;
use crate::submission::{Discovered, Submission, discover_solutions, is_collection};

/// All the solutions that the user's arguments name.
pub struct Batch {
    /// In the order given, and by name within a directory. The command is last.
    pub entries: Vec<BatchEntry>,
    /// The files that are no solutions.
    pub skipped: Vec<SkippedFile>,
    /// What they all run under.
    pub host: Arc<Host>,
}

/// One row of a batch.
pub struct BatchEntry {
    /// The path of the main file, or the command. For an author with no solution, the author's directory.
    pub name: String,
    /// The name of the first directory or zip file below the one that the user gave.
    pub author: Option<String>,
    /// [`RunnerError::Compile`] is a verdict on it. Any other error, such as a missing compiler, is not.
    pub solution: Result<Solution, RunnerError>,
}

impl Batch {
    /// Builds every solution among `paths`, and adds `command` unless it is empty. It is an error if a path does not exist.
    pub fn build(
        paths: &[PathBuf],
        command: &[OsString],
        host: Arc<Host>,
        monitor: &dyn Monitor,
    ) -> Result<Self, RunnerError> {
        let mut batch = Self { entries: Vec::new(), skipped: Vec::new(), host };
        // Everything is read before anything runs.
        let mut rows = batch.read_submissions(paths)?;
        if !command.is_empty() {
            let submission = Submission::from_command(command)?;
            rows.push(Discovered { name: submission.name.clone(), author: None, submission: Ok(submission) });
        }
        if rows.iter().filter(|row| row.submission.is_ok()).count() > 1 && !batch.host.sandbox.allows_unreviewed_code()
        {
            return Err(RunnerError::SandboxUnavailable);
        }

        let started_count = AtomicUsize::new(0);
        let build_one = |Discovered { name, submission, .. }: &Discovered| {
            let number = started_count.fetch_add(1, Relaxed) + 1;
            monitor.report_progress(0.0, &format!("building {name} ({number} of {})", rows.len()));
            match submission.as_ref().ok().map(|it| Solution::build(it.clone(), batch.host.clone(), monitor)) {
                Some(Err(RunnerError::Cancelled)) => Err(RunnerError::Cancelled),
                solution => Ok(solution),
            }
        };
        let solutions = run_with_jobs(batch.host.job_count(), || map_in_parallel(&rows, monitor, build_one))?;
        for (Discovered { name, author, submission }, solution) in rows.into_iter().zip(solutions) {
            let solution = submission.and_then(|_| solution.expect("a submission that was read is built"));
            batch.entries.push(BatchEntry { name, author, solution });
        }
        Ok(batch)
    }

    /// Returns the batch without the authors who have no solution, or the error of its first solution
    /// that could not be built.
    pub fn require_all_built(mut self) -> Result<Self, RunnerError> {
        self.entries.retain(|entry| !entry.solution.as_ref().is_err_and(RunnerError::is_missing_solution));
        if let Some(index) = self.entries.iter().position(|entry| entry.solution.is_err()) {
            self.entries.swap_remove(index).solution?;
        }
        Ok(self)
    }

    fn read_submissions(&mut self, paths: &[PathBuf]) -> Result<Vec<Discovered>, RunnerError> {
        let mut rows = Vec::new();
        for path in paths {
            if !path.exists() && paths.len() > 1 && path.components().count() == 1 && path.extension().is_none() {
                return Err(RunnerError::CommandWithoutSeparator(path.clone()));
            }
            if is_collection(path) {
                let (solutions, skipped) = discover_solutions(path, self.host.sandbox)?;
                rows.extend(solutions);
                self.skipped.extend(skipped);
                continue;
            }
            let other_paths = paths.iter().filter(|other| *other != path && other.is_file());
            let other_solutions: Vec<PathBuf> = other_paths.flat_map(|other| other.canonicalize()).collect();
            match Submission::read_named_file(path, self.host.sandbox, &other_solutions) {
                Err(error @ RunnerError::UnknownKind(_)) if paths.len() == 1 => return Err(error),
                Err(RunnerError::UnknownKind(_)) => {
                    self.skipped.push(SkippedFile::new(path.to_string_lossy(), SkipReason::NotASolution));
                }
                Err(error) if !path.exists() => return Err(error),
                submission => rows.push(Discovered { name: path.display().to_string(), author: None, submission }),
            }
        }
        let mut seen_names = HashSet::new();
        rows.retain(|row| seen_names.insert(row.name.clone()));
        Ok(rows)
    }
}
