//! Our side of the servers in `assets/`.
//!
//! A server reads one byte for each execution: 1 to ask for a sample of the stack on standard error,
//! and otherwise 0. It writes a [`Reply`] when it is ready, and after each execution. Executions stay
//! in the server's process group, so one is stopped by killing the server.
#![allow(unsafe_code)]

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsRawFd, RawFd};
use std::time::Duration;

use karel_model::Limits;

use super::process::{Process, wait_until_readable};
use super::streams::Streams;
use super::table::CoverageTable;
use crate::command_line::CommandLine;
use crate::error::RunnerError;
use crate::os::running::{Exit, Running, Usage};
use crate::os::unix::parse_wait_status;
use crate::timeouts::Timeouts;
use crate::watch::{Control, Supervisor};
use crate::workspace::Workspace;

/// A server's descriptors. These are far above any that we have open ourselves.
pub const COVERAGE_DESCRIPTOR: RawFd = 996;
pub const REQUEST_DESCRIPTOR: RawFd = 997;
pub const REPLY_DESCRIPTOR: RawFd = 998;
const PARENT_PIPE_DESCRIPTOR: RawFd = 999;

/// Five native 64-bit integers, in this order.
struct Reply {
    /// As `wait` gives it.
    status: i64,
    /// Negative if executions run in the server's own process, whose time we then measure.
    cpu_microseconds: i64,
    peak_memory_kib: i64,
    /// Whether the server can take another request.
    is_reusable: i64,
    /// Negative unless later output has to be ignored.
    stdout_length: i64,
}

pub struct Server {
    /// `None` once it is dead.
    process: Option<Process>,
    requests: PipeWriter,
    replies: PipeReader,
    /// Whether executions run in the server's own process, and not in forks.
    executes_in_process: bool,
    _parent_pipe: PipeWriter,
}

impl Server {
    pub fn start(
        command: &CommandLine,
        limits: Limits,
        workspace: &Workspace,
        streams: &Streams,
        coverage: Option<&CoverageTable>,
        supervisor: Supervisor,
    ) -> Result<Self, RunnerError> {
        let ((request_reader, requests), (replies, reply_writer)) = (io::pipe()?, io::pipe()?);
        let (parent_pipe_reader, parent_pipe) = io::pipe()?;
        let mut descriptors = vec![
            (request_reader.as_raw_fd(), REQUEST_DESCRIPTOR),
            (reply_writer.as_raw_fd(), REPLY_DESCRIPTOR),
            (parent_pipe_reader.as_raw_fd(), PARENT_PIPE_DESCRIPTOR),
        ];
        descriptors.extend(coverage.map(|table| (table.file.as_raw_fd(), COVERAGE_DESCRIPTOR)));
        let process = match Process::start_with_descriptors(command, limits, workspace, streams, &descriptors) {
            Err(RunnerError::Start { .. }) => return Err(RunnerError::NoServer),
            process => process?,
        };
        kill_group_on_close(&parent_pipe_reader, &process);
        drop((request_reader, reply_writer));

        let mut server =
            Self { process: Some(process), requests, replies, executes_in_process: false, _parent_pipe: parent_pipe };
        for _ in 0..Timeouts::SERVER_START.div_duration_f64(Timeouts::PROGRESS_INTERVAL) as u32 {
            if wait_until_readable(&server.replies, Timeouts::PROGRESS_INTERVAL)? {
                server.executes_in_process =
                    server.read_reply().map_err(|_| RunnerError::NoServer)?.cpu_microseconds < 0;
                return Ok(server);
            } else if supervisor(Duration::ZERO) == Control::Cancel {
                return Err(RunnerError::Cancelled);
            }
        }
        Err(RunnerError::NoServer)
    }

    pub fn is_ready(&self) -> bool {
        self.process.is_some()
    }

    pub fn start_execution(&mut self, samples_stack: bool) -> Result<ServerExecution<'_>, RunnerError> {
        let process = self.process.take().ok_or(RunnerError::NoServer)?;
        let initial_own_cpu_time = self.executes_in_process.then(|| read_cpu_clock(&process));
        self.requests.write_all(&[samples_stack.into()]).map_err(|_| RunnerError::NoServer)?;
        Ok(ServerExecution {
            server: self,
            process,
            has_ended: false,
            first_polled_cpu_time: None,
            initial_own_cpu_time,
        })
    }

    fn read_reply(&mut self) -> io::Result<Reply> {
        let mut fields = [[0; 8]; 5];
        self.replies.read_exact(fields.as_flattened_mut())?;
        let [status, cpu_microseconds, peak_memory_kib, is_reusable, stdout_length] = fields.map(i64::from_ne_bytes);
        Ok(Reply { status, cpu_microseconds, peak_memory_kib, is_reusable, stdout_length })
    }
}

/// An execution in a server. It holds the server's process, and returns that only after a clean end.
pub struct ServerExecution<'a> {
    server: &'a mut Server,
    process: Process,
    has_ended: bool,
    /// What the server and its forks had used at the first poll. Earlier executions are not this one's cost.
    first_polled_cpu_time: Option<Duration>,
    /// What the server's own process had used at the start, if the execution runs in it.
    initial_own_cpu_time: Option<Duration>,
}

impl Running for ServerExecution<'_> {
    fn wait(&mut self, timeout: Duration) -> io::Result<bool> {
        self.has_ended = wait_until_readable(&self.server.replies, timeout)?;
        Ok(self.has_ended)
    }

    fn measure_usage(&mut self) -> Usage {
        let usage = self.process.measure_usage();
        let earlier = *self.first_polled_cpu_time.get_or_insert(usage.cpu_time);
        Usage { cpu_time: usage.cpu_time.saturating_sub(earlier), ..usage }
    }

    fn set_suspended(&mut self, is_suspended: bool) {
        self.process.set_suspended(is_suspended);
    }

    fn finish(mut self) -> io::Result<Exit> {
        let Some(Ok(reply)) = self.has_ended.then(|| self.server.read_reply()) else {
            // We stop the execution, or it has taken the server down, whose exit is then its own.
            self.process.wait(if self.has_ended { Timeouts::PROGRESS_INTERVAL } else { Duration::ZERO })?;
            return Ok(Exit::new(self.process.finish()?.kind, Duration::ZERO, 0));
        };
        let cpu_time = match self.initial_own_cpu_time {
            Some(initial) => read_cpu_clock(&self.process).saturating_sub(initial),
            None => Duration::from_micros(reply.cpu_microseconds as u64),
        };
        self.server.process = (reply.is_reusable != 0).then_some(self.process);
        let exit = Exit::new(parse_wait_status(reply.status as i32), cpu_time, (reply.peak_memory_kib as u64) << 10);
        Ok(Exit { stdout_length: reply.stdout_length.try_into().ok(), ..exit })
    }
}

/// The CPU time of all threads of `process`, or zero if it is gone.
fn read_cpu_clock(process: &Process) -> Duration {
    let (mut clock, mut time) = (0, libc::timespec::default());
    // SAFETY: both pointers are to live locals.
    unsafe {
        if libc::clock_getcpuclockid(process.pid.as_raw_pid(), &raw mut clock) == 0 {
            libc::clock_gettime(clock, &raw mut time);
        }
    }
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// Has the kernel kill the group of `process` when the other end of `pipe` closes, as it does if we are
/// killed ourselves. A fork does not die with its server otherwise.
fn kill_group_on_close(pipe: &PipeReader, process: &Process) {
    const F_SETSIG: libc::c_int = 10;
    // SAFETY: these set plain numbers on an open descriptor.
    unsafe {
        libc::fcntl(pipe.as_raw_fd(), libc::F_SETOWN, -process.pid.as_raw_pid());
        libc::fcntl(pipe.as_raw_fd(), F_SETSIG, libc::SIGKILL);
        libc::fcntl(pipe.as_raw_fd(), libc::F_SETFL, libc::O_ASYNC);
    }
}
