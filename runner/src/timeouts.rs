//! Every timeout and polling interval, in one type.

use std::time::Duration;

/// The fixed timeouts are constants. The others scale with a solution's start-up time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timeouts {
    /// What a new process takes on the minimal input.
    pub startup_time: Duration,
}

/// Processes and builds.
impl Timeouts {
    /// Between two measurements of a running process.
    pub const POLL_INTERVAL: Duration = Duration::from_millis(10);
    /// Between two progress reports, and two checks for an interruption while waiting.
    pub const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
    /// For a server to become ready.
    pub const SERVER_START: Duration = Duration::from_secs(30);
    /// For one step of a build. Judges allow 30 s.
    pub const BUILD_STEP: Duration = Duration::from_secs(60);
    /// Before the user is told that a build is still running.
    pub const SLOW_BUILD: Duration = Duration::from_secs(8);
    /// Without CPU time, before the portable backend counts a process as idle.
    pub const PORTABLE_IDLE: Duration = Duration::from_millis(250);
    /// For the minimal input, when the start-up time is measured.
    pub const CALIBRATION: Duration = Duration::from_secs(3);
    /// For a quick look at a solution, such as for a failure's denied paths.
    pub const PROBE: Duration = Duration::from_secs(1);
    /// What an execution still gets after Ctrl-C or a stage's deadline, so that its result is not lost.
    pub const GRACE_PERIOD: Duration = Duration::from_secs(1);
    /// The minimum for any execution.
    pub const MIN_EXECUTION: Duration = Duration::from_millis(30);

    /// For a small input, before it counts as a hang while shrinking.
    pub fn hang_timeout(self) -> Duration {
        Self::MIN_EXECUTION.max(3 * self.startup_time)
    }

    /// For an input with little work, before a search suspects a hang.
    pub fn suspicion_timeout(self) -> Duration {
        Duration::from_millis(200).max(4 * self.startup_time)
    }

    /// The minimum for a mutant. Many mutants hang.
    pub fn mutant_timeout(self) -> Duration {
        Duration::from_millis(15).max(self.startup_time)
    }
}

/// Searches and judging.
impl Timeouts {
    /// From the start of a default search to the end of its mutation stage, for native code on two jobs.
    pub const NATIVE_SEARCH: Duration = Duration::from_secs(19);
    /// The same, for an interpreter or a virtual machine.
    pub const MANAGED_SEARCH: Duration = Duration::from_secs(60);
    /// For the sanitizer stage on two jobs.
    pub const SANITIZER_STAGE: Duration = Duration::from_secs(5);
    /// The total of a solution's timeouts after which judging skips its remaining tests.
    pub const JUDGING_TIMEOUT_TOTAL: Duration = Duration::from_secs(20);
}

/// Triage.
impl Timeouts {
    /// For the executions that tell a deterministic result from a flaky one.
    pub const CONFIRMATION: Duration = Duration::from_millis(100);
    /// An execution that takes longer is not repeated for that purpose.
    pub const EXPENSIVE_EXECUTION: Duration = Duration::from_millis(500);
    /// For the executions that try to reproduce a rare failure.
    pub const REPRODUCTION: Duration = Duration::from_secs(3);
    /// For shrinking a solution's failure.
    pub const SHRINK: Duration = Duration::from_secs(12);
    /// For shrinking a slow or flaky failure, or a known fault's, where each candidate is expensive.
    pub const EXPENSIVE_SHRINK: Duration = Duration::from_secs(6);
    /// For shrinking a hang, which takes few steps and should be shown soon.
    pub const HANG_SHRINK: Duration = Duration::from_millis(1500);
    /// For shrinking a mismatch between our engines.
    pub const ENGINE_SHRINK: Duration = Duration::from_secs(20);
    /// For one execution of a diagnosis, and for checking a likely cause.
    pub const DIAGNOSIS: Duration = Duration::from_secs(3);
}

/// Localization.
impl Timeouts {
    /// For all of it, on two jobs.
    pub const LOCALIZATION: Duration = Duration::from_millis(9300);
    /// In Kotlin, where one compilation of the mutants takes longer than that.
    pub const KOTLIN_LOCALIZATION: Duration = Duration::from_secs(90);
    /// For finding the nearest passing input.
    pub const NEAREST_INPUT: Duration = Duration::from_millis(700);
    /// For collecting the spectrum.
    pub const SPECTRUM: Duration = Duration::from_millis(1200);
    /// For an execution that samples its stack. The JVM worker takes the sample after half of it.
    pub const STACK_SAMPLE: Duration = Duration::from_millis(600);
    /// For one execution of a sanitized or widened build.
    pub const LOCALIZATION_EXECUTION: Duration = Duration::from_secs(2);
}

/// Mutation analysis.
impl Timeouts {
    /// For all of it, on one solution.
    pub const MUTATION_ANALYSIS: Duration = Duration::from_secs(65);
    /// For shrinking the input that a surviving mutant fails.
    pub const WITNESS_SHRINK: Duration = Duration::from_millis(400);
}
