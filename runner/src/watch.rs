//! Watching one execution: its time, memory, output, files and processes, against the limits.
//!
//! Input and output are files, so there is no pipe to fill. The execution is polled while it runs.
//! When it ends or is stopped, so is everything that it started.

use std::time::{Duration, Instant};

use karel_model::{Execution, ExitKind, Limits, Signal};

use crate::error::RunnerError;
use crate::os::{Running, Streams, Usage};
use crate::timeouts::Timeouts;
use crate::workspace::Workspace;

/// How far past the memory limit a solution gets before it is stopped. A stack limit as large as
/// the memory limit then overflows first, every time, so the verdict is always the same.
const MEMORY_MARGIN_BYTES: u64 = 64 << 20;

/// Decides at each poll what to do with an execution that has used the given time so far.
pub type Supervisor<'a> = &'a dyn Fn(Duration) -> Control;

/// What to do with an execution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// Let it continue, within its limits.
    Continue,
    /// Suspend it, and ask again. That call may use the scheduler's slot for another execution.
    Suspend,
    /// End it as a timeout.
    CutOff,
    /// End it with [`RunnerError::Cancelled`].
    Cancel,
}

impl Control {
    /// Continues unless `is_cancelled`.
    pub fn cancel_if(is_cancelled: bool) -> Self {
        if is_cancelled { Self::Cancel } else { Self::Continue }
    }
}

/// A supervisor that cuts an execution off after `timeout`, and cancels it once `is_cancelled`.
pub fn cut_off_after(timeout: Duration, is_cancelled: impl Fn() -> bool) -> impl Fn(Duration) -> Control {
    move |time| if time > timeout { Control::CutOff } else { Control::cancel_if(is_cancelled()) }
}

/// Watches an execution to its end, and restores its workspace.
pub fn watch(
    running: impl Running,
    streams: &Streams,
    workspace: &Workspace,
    limits: Limits,
    supervisor: Supervisor,
) -> Result<Execution, RunnerError> {
    let execution = poll_until_exit(running, streams, workspace, limits, supervisor);
    let leftovers = workspace.restore()?;
    let mut execution = execution?;
    if workspace.did_exceed_file_limit(&leftovers) {
        execution.exit_kind = ExitKind::FileLimit;
    }
    Ok(Execution { created_files: leftovers.file_names, ..execution })
}

fn poll_until_exit(
    mut running: impl Running,
    streams: &Streams,
    workspace: &Workspace,
    limits: Limits,
    supervisor: Supervisor,
) -> Result<Execution, RunnerError> {
    let memory_limit = limits.memory_mib.saturating_mul(1 << 20);
    let (mut peak, mut idle_time, mut last_poll) = (Usage::default(), Duration::ZERO, Instant::now());
    let mut stop_reason = None;
    while stop_reason.is_none() && !running.wait(Timeouts::POLL_INTERVAL)? {
        let usage = running.measure_usage();
        // If we were delayed ourselves, we did not see what the solution did meanwhile.
        let observed = std::mem::replace(&mut last_poll, Instant::now()).elapsed().min(2 * Timeouts::POLL_INTERVAL);
        if !usage.is_busy {
            idle_time += observed;
        }
        let cpu_time = peak.cpu_time.max(usage.cpu_time);
        peak = Usage { cpu_time, ..if usage.memory_bytes > peak.memory_bytes { usage } else { peak } };
        streams.trim_stderr()?;

        let time = cpu_time.max(idle_time);
        let timeout = if idle_time > cpu_time { ExitKind::IdleTimeout } else { ExitKind::CpuTimeout };
        stop_reason = if workspace.isolation.is_some() && usage.task_count > Limits::MAX_TASKS {
            Some(ExitKind::ProcessLimit)
        } else if streams.measure_stdout()? > Limits::MAX_OUTPUT_BYTES {
            Some(ExitKind::OutputLimit)
        } else if workspace.exceeds_file_limit(usage.unlinked_file_bytes) {
            Some(ExitKind::FileLimit)
        } else if usage.memory_bytes > memory_limit.saturating_add(MEMORY_MARGIN_BYTES) {
            Some(classify_memory_exhaustion(peak))
        } else {
            match ask_supervisor(&mut running, supervisor, time) {
                Control::Cancel => return Err(RunnerError::Cancelled),
                Control::CutOff => Some(timeout),
                Control::Continue | Control::Suspend => (time > limits.time).then_some(timeout),
            }
        };
    }
    let exit = running.finish()?;
    let (mut stdout, stderr) = streams.read()?;
    stdout.truncate(exit.stdout_length.unwrap_or(usize::MAX));
    let cpu_time = exit.cpu_time.max(peak.cpu_time);
    let memory_bytes = peak.memory_bytes.max(if exit.is_memory_upper_bound { 0 } else { exit.memory_bytes });
    let is_segmentation_fault = exit.kind == ExitKind::Signal(Signal::SEGMENTATION_FAULT);
    let exit_kind = match stop_reason {
        Some(reason) => reason,
        None if stdout.len() as u64 > Limits::MAX_OUTPUT_BYTES => ExitKind::OutputLimit,
        None if memory_bytes > memory_limit && !is_segmentation_fault => classify_memory_exhaustion(peak),
        None if cpu_time > limits.time => ExitKind::CpuTimeout,
        None => exit.kind,
    };
    let is_memory_upper_bound = memory_bytes == 0 && exit.is_memory_upper_bound;
    Ok(Execution {
        stdout: String::from_utf8_lossy(&stdout).into_owned(),
        stderr: String::from_utf8_lossy(&stderr).into_owned(),
        time: cpu_time.max(idle_time),
        memory_bytes: if is_memory_upper_bound { exit.memory_bytes } else { memory_bytes },
        is_memory_upper_bound,
        has_read_stdin: exit_kind == ExitKind::Exit(0) || streams.has_read_stdin()?,
        ..Execution::from_exit_kind(exit_kind)
    })
}

fn ask_supervisor(running: &mut impl Running, supervisor: Supervisor, time: Duration) -> Control {
    let control = supervisor(time);
    if control != Control::Suspend {
        return control;
    }
    running.set_suspended(true);
    let control = supervisor(time);
    running.set_suspended(false);
    control
}

/// A stack without a limit of its own overflows by filling the memory.
fn classify_memory_exhaustion(usage: Usage) -> ExitKind {
    if usage.stack_bytes > usage.memory_bytes / 2 { ExitKind::StackOverflow } else { ExitKind::OutOfMemory }
}
