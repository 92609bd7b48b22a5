//! A new process for each execution, as a judge starts it.

use std::ffi::OsString;
use std::path::PathBuf;

use karel_model::Execution;

use super::Request;
use crate::command_line::CommandLine;
use crate::error::RunnerError;
use crate::os::{Isolation, Process, Streams};
use crate::sandbox::Sandbox;
use crate::toolchain::Build;
use crate::watch::watch;
use crate::workspace::Workspace;

pub struct NewProcess {
    command: CommandLine,
    workspace: Workspace,
    streams: Streams,
}

impl NewProcess {
    pub fn new(build: &Build, sandbox: Sandbox, environment: &[(&'static str, OsString)]) -> Result<Self, RunnerError> {
        Ok(Self {
            command: build.command.clone().with_variables(environment),
            workspace: Workspace::new(sandbox, build.access.clone())?,
            streams: Streams::new()?,
        })
    }

    pub fn execute(&self, request: Request) -> Result<Execution, RunnerError> {
        watch(self.start(request)?, &self.streams, &self.workspace, request.limits, request.supervisor)
    }

    pub fn list_denied_paths(mut self, request: Request) -> Result<Vec<PathBuf>, RunnerError> {
        self.workspace.isolation.iter_mut().for_each(Isolation::enable_path_reports);
        let mut process = self.start(request)?;
        let reports = process.take_path_reports();
        watch(process, &self.streams, &self.workspace, request.limits, request.supervisor)?;
        Ok(reports.into_denied_paths(&self.workspace))
    }

    fn start(&self, request: Request) -> Result<Process, RunnerError> {
        self.streams.reset(request.input)?;
        Process::start(&self.command, request.limits, &self.workspace, &self.streams)
    }
}
