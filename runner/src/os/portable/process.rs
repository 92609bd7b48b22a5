//! A running solution.

use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use karel_model::Limits;

use super::group::Group;
use super::streams::Streams;
use crate::command_line::CommandLine;
use crate::error::RunnerError;
use crate::os::running::{Exit, Running, Usage};
use crate::timeouts::Timeouts;
use crate::workspace::Workspace;

/// Dropping it kills it.
pub struct Process {
    group: Group,
    stderr_finished: Receiver<()>,
    /// Its CPU time at the last poll, and when that was last seen to change.
    progress: (Duration, Instant),
}

impl Process {
    pub fn start(
        command_line: &CommandLine,
        limits: Limits,
        workspace: &Workspace,
        streams: &Streams,
    ) -> Result<Self, RunnerError> {
        let arguments = command_line.resolve_arguments(limits);
        let mut command = Command::new(&arguments[0]);
        command.args(&arguments[1..]).current_dir(&workspace.working_directory);
        command.envs(workspace.get_environment(command_line));
        let stderr_finished = streams.attach(&mut command)?;
        let group = Group::start(command, limits)
            .map_err(|error| RunnerError::Start { program: arguments[0].display().to_string(), error })?;
        Ok(Self { group, stderr_finished, progress: (Duration::ZERO, Instant::now()) })
    }

    pub fn take_path_reports(&mut self) -> PathReports {
        PathReports
    }
}

/// Without a sandbox, no path is denied.
pub struct PathReports;

impl PathReports {
    pub fn into_denied_paths(self, _: &Workspace) -> Vec<PathBuf> {
        Vec::new()
    }
}

impl Running for Process {
    fn wait(&mut self, timeout: Duration) -> io::Result<bool> {
        self.group.wait(timeout)
    }

    fn measure_usage(&mut self) -> Usage {
        let usage = self.group.measure_usage();
        if usage.cpu_time != self.progress.0 {
            self.progress = (usage.cpu_time, Instant::now());
        }
        // These systems do not tell a process that sleeps from one that waits for a processor.
        Usage { is_busy: self.progress.1.elapsed() < Timeouts::PORTABLE_IDLE, ..usage }
    }

    fn finish(self) -> io::Result<Exit> {
        let result = self.group.finish();
        // Standard error ends with the group, unless a process that left the group holds it open.
        let _ = self.stderr_finished.recv_timeout(Timeouts::GRACE_PERIOD);
        result
    }
}
