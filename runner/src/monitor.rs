//! The caller's side of a long job: progress, events, interruption and the clock.

use std::time::{Duration, Instant};

use karel_model::ProgressEvent;

use crate::error::RunnerError;

/// Observes a job, and may interrupt it.
pub trait Monitor: Sync {
    /// Whether the user has asked to stop.
    fn is_interrupted(&self) -> bool {
        false
    }

    /// Receives the completed `fraction` of the job, from 0 to 1, a few times a second.
    fn report_progress(&self, _fraction: f64, _activity: &str) {}

    /// Receives an event that the user should see now.
    fn notify(&self, _event: ProgressEvent) {}

    /// The clock behind every [`Deadline`]. Tests supply their own.
    fn now(&self) -> Instant {
        Instant::now()
    }

    /// Returns [`RunnerError::Cancelled`] if the user has asked to stop.
    fn check_interruption(&self) -> Result<(), RunnerError> {
        if self.is_interrupted() { Err(RunnerError::Cancelled) } else { Ok(()) }
    }
}

/// A monitor that shows nothing and never interrupts.
pub struct Quiet;

impl Monitor for Quiet {}

/// A timeout that has started, on a monitor's clock.
#[derive(Clone, Copy)]
pub struct Deadline<'a> {
    monitor: &'a dyn Monitor,
    start: Instant,
    timeout: Duration,
}

impl<'a> Deadline<'a> {
    /// Starts `timeout` now.
    pub fn after(timeout: Duration, monitor: &'a dyn Monitor) -> Self {
        Self { monitor, start: monitor.now(), timeout }
    }

    /// The deadline with the same start and another `timeout`.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// The time since its start.
    pub fn elapsed(self) -> Duration {
        self.monitor.now().saturating_duration_since(self.start)
    }

    /// The time until it expires.
    pub fn remaining(self) -> Duration {
        self.timeout.saturating_sub(self.elapsed())
    }

    /// The elapsed part of the timeout, which passes 1 at the deadline.
    pub fn elapsed_fraction(self) -> f64 {
        self.elapsed().div_duration_f64(self.timeout)
    }

    /// Whether the timeout has elapsed.
    pub fn is_expired(self) -> bool {
        self.elapsed() >= self.timeout
    }

    /// Whether the timeout has elapsed, or the user has asked to stop.
    pub fn should_stop(self) -> bool {
        self.is_expired() || self.monitor.is_interrupted()
    }
}
