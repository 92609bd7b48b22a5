//! Executions from a server that has the solution loaded: a fork server, or a long-lived JVM.

use std::ffi::OsString;

use karel_model::{Execution, Limits};

use super::Request;
use crate::command_line::ServerCommand;
use crate::coverage::{Site, Trace};
use crate::error::RunnerError;
use crate::os::{CoverageTable, Server, Streams};
use crate::sandbox::Sandbox;
use crate::toolchain::Build;
use crate::watch::watch;
use crate::workspace::Workspace;

/// The executions of the first server. Each later one gets twice as many, up to its command's maximum.
const FIRST_SERVER_EXECUTIONS: u32 = 8;

pub struct ForkServer<'a> {
    command: ServerCommand,
    // Before the workspace, so that the server is gone when its directory is removed.
    started: Option<StartedServer>,
    workspace: Workspace,
    streams: Streams,
    next_server_executions: u32,
    coverage: Option<CoverageTable>,
    sites: &'a [Site],
}

struct StartedServer {
    server: Server,
    /// What it was started under. Only the time can differ between its executions.
    limits: Limits,
    remaining_executions: u32,
}

impl<'a> ForkServer<'a> {
    pub fn new(
        build: &'a Build,
        sandbox: Sandbox,
        environment: &[(&'static str, OsString)],
    ) -> Result<Self, RunnerError> {
        let server = build.server.clone().ok_or(RunnerError::NoServer)?;
        Ok(Self {
            command: ServerCommand { command: server.command.with_variables(environment), ..server },
            started: None,
            workspace: Workspace::new(sandbox, build.access.clone())?,
            streams: Streams::new()?,
            next_server_executions: FIRST_SERVER_EXECUTIONS,
            coverage: if build.sites.is_empty() { None } else { Some(CoverageTable::new()?) },
            sites: &build.sites,
        })
    }

    pub fn execute(
        &mut self,
        request: Request,
        work_limit: u64,
        samples_stack: bool,
    ) -> Result<(Execution, Option<Trace>), RunnerError> {
        let Request { input, limits, supervisor, .. } = request;
        let is_reusable = |started: &StartedServer| {
            started.remaining_executions > 0
                && started.server.is_ready()
                && Limits { time: limits.time, ..started.limits } == limits
        };
        let mut started = match self.started.take().filter(is_reusable) {
            Some(started) => started,
            None => self.start_server(request)?,
        };
        started.remaining_executions -= 1;
        self.streams.reset(input)?;
        if let Some(table) = &self.coverage {
            table.clear(self.sites);
            table.set_work_limit(work_limit);
        }
        let running = started.server.start_execution(samples_stack)?;
        let execution = watch(running, &self.streams, &self.workspace, limits, supervisor)?;
        self.started = Some(started);
        Ok((execution, self.coverage.as_ref().map(|table| table.read(self.sites))))
    }

    fn start_server(&mut self, Request { limits, supervisor, .. }: Request) -> Result<StartedServer, RunnerError> {
        self.streams.reset(b"")?;
        let (command, coverage) = (&self.command.command, self.coverage.as_ref());
        let server = Server::start(command, limits, &self.workspace, &self.streams, coverage, supervisor)?;
        let remaining_executions =
            self.command.max_executions.map_or(u32::MAX, |max| max.min(self.next_server_executions));
        self.next_server_executions = self.next_server_executions.saturating_mul(2);
        Ok(StartedServer { server, limits, remaining_executions })
    }
}
