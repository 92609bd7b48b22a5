//! The one way to execute a solution. Every execution gets the same treatment:
//!
//! - It waits for a slot of the scheduler, and runs in the sandbox, in clean directories, under the limits.
//! - It uses a fork server only while that is trusted, and otherwise a new process.
//! - It is judged against the test's answers.

mod fork_server;
mod in_process;
mod new_process;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use fork_server::ForkServer;
pub(crate) use in_process::Function;
pub use in_process::InProcess;
use karel_model::{Execution, ExitKind, FailureSignature, Limits, ProgressEvent, Test, Verdict};
use new_process::NewProcess;

use crate::coverage::Trace;
use crate::error::RunnerError;
use crate::monitor::Monitor;
use crate::os;
use crate::solution::{Program, Solution};
use crate::timeouts::Timeouts;
use crate::watch::{Supervisor, cut_off_after};

/// A sanitized build needs this many times the memory of a plain one.
const SANITIZED_MEMORY_FACTOR: u64 = 2;

/// The denied paths that are named for one failure.
const MAX_DENIED_PATHS: usize = 3;

/// Which build of a solution to execute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instrumentation {
    /// The one that a judge would run.
    Plain,
    /// One that records what it reaches. It runs only in a fork server.
    Coverage,
    /// One that reports undefined behaviour.
    Sanitizers,
}

/// How an execution starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaunchMode {
    /// As on a judge.
    NewProcess,
    /// From a server that has the solution loaded: a fork, or a long-lived JVM.
    ForkServer,
}

/// What a backend needs for one execution.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "each field has its type's documentation")]
pub struct Request<'a> {
    pub input: &'a [u8],
    pub limits: Limits,
    pub instrumentation: Instrumentation,
    pub launch_mode: LaunchMode,
    pub supervisor: Supervisor<'a>,
}

/// One judged execution.
#[derive(Clone, Debug)]
pub struct ExecutionResult {
    /// What the solution did.
    pub execution: Execution,
    /// `None` if it passes, or under the sanitizers, if they report nothing.
    pub signature: Option<FailureSignature>,
    /// Whether it was stopped before its time limit. Its `time limit` is then only a suspicion.
    pub is_cut_off: bool,
    /// The build that was executed.
    pub instrumentation: Instrumentation,
    /// How it did start.
    pub launch_mode: LaunchMode,
    /// What a coverage build reached.
    pub trace: Option<Trace>,
}

impl ExecutionResult {
    /// `None` if it has no failure.
    pub fn verdict(&self) -> Option<Verdict> {
        self.signature.as_ref().map(|signature| signature.verdict)
    }

    /// Whether it ran to its end without a failure.
    pub fn is_pass(&self) -> bool {
        self.signature.is_none() && !self.is_cut_off
    }
}

/// Executes one build of a solution on test after test. It stays on the thread that created it.
pub struct Executor<'a> {
    /// What it executes.
    pub solution: &'a Solution,
    /// Receives its events, and may interrupt it.
    pub monitor: &'a dyn Monitor,
    /// At first the host's, with more memory for a sanitized build.
    pub limits: Limits,
    /// A coverage build is cut off after this many hits.
    pub work_limit: u64,
    /// Whether a JVM's server prints the stack of a slow execution, which costs much memory.
    pub samples_stack: bool,
    /// Variables to add to the solution's environment. They have to be set before the first execution.
    pub environment: Vec<(&'static str, OsString)>,
    instrumentation: Instrumentation,
    new_process: Option<NewProcess>,
    fork_server: Option<ForkServer<'a>>,
}

impl<'a> Executor<'a> {
    /// The build with `instrumentation` has to be [prepared](Solution::prepare_build) before the first execution.
    pub fn new(solution: &'a Solution, instrumentation: Instrumentation, monitor: &'a dyn Monitor) -> Self {
        let mut limits = solution.host.limits;
        if instrumentation == Instrumentation::Sanitizers {
            limits.stack_mib = Some(limits.memory_mib.min(os::get_max_stack_mib().unwrap_or(u64::MAX)));
            limits.memory_mib *= SANITIZED_MEMORY_FACTOR;
        }
        let (work_limit, samples_stack) = (u64::MAX, false);
        Self {
            solution,
            monitor,
            limits,
            work_limit,
            samples_stack,
            environment: Vec::new(),
            instrumentation,
            new_process: None,
            fork_server: None,
        }
    }

    /// Executes `test` for at most `timeout`, or until the user asks to stop.
    pub fn execute_within(
        &mut self,
        test: &Test,
        preferred_mode: LaunchMode,
        timeout: Duration,
    ) -> Result<ExecutionResult, RunnerError> {
        let monitor = self.monitor;
        self.execute(test, preferred_mode, &cut_off_after(timeout, || monitor.is_interrupted()))
    }

    /// Executes `test` once. The result says whether `preferred_mode` could be used.
    pub fn execute(
        &mut self,
        test: &Test,
        preferred_mode: LaunchMode,
        supervisor: Supervisor,
    ) -> Result<ExecutionResult, RunnerError> {
        let (instrumentation, limits) = (self.instrumentation, self.limits);
        let launch_mode = self.select_launch_mode(preferred_mode);
        let request = Request { input: &test.input, limits, instrumentation, launch_mode, supervisor };
        let (mut execution, trace) = match self.launch(request) {
            Err(RunnerError::NoServer) if instrumentation != Instrumentation::Coverage => {
                self.solution.disable_fork_server(ProgressEvent::ForkServerUnavailable, self.monitor);
                return self.execute(test, LaunchMode::NewProcess, supervisor);
            }
            result => result?,
        };
        if trace.as_ref().is_some_and(|trace| trace.is_truncated) {
            execution.exit_kind = ExitKind::CpuTimeout;
        }
        if let (Some(source), Some(builds)) = (self.solution.source(), self.solution.get_builds())
            && !execution.stderr.is_empty()
        {
            execution.stderr = source.restore_paths(&execution.stderr, &builds.main_copy);
        }
        let signature = match instrumentation {
            Instrumentation::Sanitizers => FailureSignature::from_sanitizer_report(&execution),
            _ => FailureSignature::from_execution(&execution, &test.expected),
        };
        let is_cut_off = execution.exit_kind.is_timeout() && execution.time <= limits.time;
        Ok(ExecutionResult { execution, signature, is_cut_off, instrumentation, launch_mode, trace })
    }

    /// Executes `test` once more, and returns the first few paths that the sandbox denied it.
    pub fn find_denied_paths(&self, test: &Test) -> Result<Vec<PathBuf>, RunnerError> {
        let host = &self.solution.host;
        let Some(build) = self.solution.get_build(self.instrumentation).filter(|_| host.sandbox.is_enabled()) else {
            return Ok(Vec::new());
        };
        let supervisor = cut_off_after(Timeouts::PROBE, || self.monitor.is_interrupted());
        let (instrumentation, launch_mode) = (self.instrumentation, LaunchMode::NewProcess);
        let request =
            Request { input: &test.input, limits: self.limits, instrumentation, launch_mode, supervisor: &supervisor };
        let _slot = host.scheduler.acquire_slot();
        let mut paths = NewProcess::new(build, host.sandbox, &self.environment)?.list_denied_paths(request)?;
        let mut seen = std::collections::HashSet::new();
        paths.retain(|path| seen.insert(path.clone()));
        paths.truncate(MAX_DENIED_PATHS);
        Ok(paths)
    }

    fn select_launch_mode(&self, preferred_mode: LaunchMode) -> LaunchMode {
        let has_server = match &self.solution.program {
            Program::InProcess(program) => program.has_fork_server(),
            Program::External(_) => self.solution.get_build(self.instrumentation).is_some_and(|it| it.server.is_some()),
        };
        match self.instrumentation {
            Instrumentation::Coverage => LaunchMode::ForkServer,
            _ if has_server && self.solution.is_fork_server_trusted() => preferred_mode,
            _ => LaunchMode::NewProcess,
        }
    }

    fn launch(&mut self, request: Request) -> Result<(Execution, Option<Trace>), RunnerError> {
        let (solution, sandbox) = (self.solution, self.solution.host.sandbox);
        let _slot = solution.host.scheduler.acquire_slot();
        if let Program::InProcess(program) = &solution.program {
            return Ok((program.execute(request)?, None));
        }
        let build = solution.get_build(self.instrumentation).expect("the build is prepared");
        match request.launch_mode {
            LaunchMode::NewProcess => {
                let backend =
                    get_or_create(&mut self.new_process, || NewProcess::new(build, sandbox, &self.environment))?;
                Ok((backend.execute(request)?, None))
            }
            LaunchMode::ForkServer => {
                let backend =
                    get_or_create(&mut self.fork_server, || ForkServer::new(build, sandbox, &self.environment))?;
                backend.execute(request, self.work_limit, self.samples_stack)
            }
        }
    }
}

fn get_or_create<T>(
    slot: &mut Option<T>,
    create: impl FnOnce() -> Result<T, RunnerError>,
) -> Result<&mut T, RunnerError> {
    match slot {
        Some(value) => Ok(value),
        empty => Ok(empty.insert(create()?)),
    }
}
