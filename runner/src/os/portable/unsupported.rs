//! This backend has no servers, no coverage and no sandbox. These types have no values.

use std::io;
use std::path::{Path, PathBuf};

use karel_model::Limits;

use super::process::Process;
use super::streams::Streams;
use crate::command_line::CommandLine;
use crate::coverage::{Site, Trace};
use crate::error::RunnerError;
use crate::sandbox::{Access, Sandbox};
use crate::watch::Supervisor;
use crate::workspace::Workspace;

pub const COVERAGE_DESCRIPTOR: i32 = -1;
pub const REQUEST_DESCRIPTOR: i32 = -1;
pub const REPLY_DESCRIPTOR: i32 = -1;

pub enum Server {}
pub enum CoverageTable {}
pub enum Isolation {}

pub fn detect_sandbox() -> Sandbox {
    Sandbox::Unavailable
}

impl Server {
    pub fn start(
        _: &CommandLine,
        _: Limits,
        _: &Workspace,
        _: &Streams,
        _: Option<&CoverageTable>,
        _: Supervisor,
    ) -> Result<Self, RunnerError> {
        Err(RunnerError::NoServer)
    }

    pub fn is_ready(&self) -> bool {
        match *self {}
    }

    pub fn start_execution(&mut self, _samples_stack: bool) -> Result<Process, RunnerError> {
        match *self {}
    }
}

impl CoverageTable {
    pub fn new() -> Result<Self, RunnerError> {
        Err(RunnerError::NoServer)
    }

    pub fn set_work_limit(&self, _max_hits: u64) {
        match *self {}
    }

    pub fn clear(&self, _sites: &[Site]) {
        match *self {}
    }

    pub fn read(&self, _sites: &[Site]) -> Trace {
        match *self {}
    }
}

impl Isolation {
    pub fn new(sandbox: Sandbox, _: &Access, _: &Path) -> io::Result<Option<Self>> {
        if sandbox.is_enabled() { Err(io::ErrorKind::Unsupported.into()) } else { Ok(None) }
    }

    pub fn enable_path_reports(&mut self) {
        match *self {}
    }

    pub fn get_private_root(&self) -> Option<PathBuf> {
        match *self {}
    }

    pub fn find_mount_point(&self, _relative_path: &Path) -> Option<&Path> {
        match *self {}
    }

    pub fn count_mount_points(&self) -> usize {
        match *self {}
    }
}
