//! The times between which a time limit has to lie.

use std::time::Duration;

use karel_model::{JudgedSolution, OverallVerdict, SolutionTime, TimeMargins, Verdict};
use karel_runner::{Batch, Executor, Instrumentation, LaunchMode, Monitor, Solution};

use super::entry::Entry;
use super::format::Format;
use crate::error::Error;

/// Measures the margins between the `accepted` times, and those of `batch` on the `entries`, which are in `rows`.
pub fn measure_margins(
    accepted: impl Iterator<Item = SolutionTime>,
    batch: &Batch,
    rows: &[JudgedSolution],
    entries: &[Entry],
    format: Format,
    monitor: &dyn Monitor,
) -> Result<TimeMargins, Error> {
    let (accepted_factor, timeout_factor) = format.get_safety_factors();
    let slowest_accepted = accepted.max_by_key(|solution| solution.time);
    let mut slow_solutions = Vec::new();
    for (entry, row) in batch.entries.iter().zip(rows) {
        // Only the time limit can reject a solution that gives no wrong answer.
        let is_only_slow = row.iter_failures().all(|(_, result)| result.failure == Some(Verdict::TimeLimit));
        let Some(solution) = entry.solution.as_ref().ok().filter(|_| is_only_slow) else { continue };
        let (time, is_lower_bound) = match row.get_verdict() {
            OverallVerdict::Accepted => (row.get_max_time().unwrap_or_default(), false),
            _ => measure_beyond_limit(solution, row, entries, timeout_factor, monitor)?,
        };
        slow_solutions.push(SolutionTime { name: row.name.clone(), time, is_lower_bound });
    }
    let fastest_slow = slow_solutions.into_iter().min_by_key(|solution| solution.time);
    Ok(TimeMargins { slowest_accepted, fastest_slow, accepted_factor, timeout_factor })
}

/// Repeats the timeouts of `row` with `factor` times the limit. Returns the longest time, and whether it timed out again.
fn measure_beyond_limit(
    solution: &Solution,
    row: &JudgedSolution,
    entries: &[Entry],
    factor: f64,
    monitor: &dyn Monitor,
) -> Result<(Duration, bool), Error> {
    let mut executor = Executor::new(solution, Instrumentation::Plain, monitor);
    executor.limits.time = executor.limits.time.mul_f64(factor);
    let mut max_time = Duration::ZERO;
    for (index, _) in row.iter_failures() {
        monitor.report_progress(1.0, &format!("timing {} beyond the limit", row.name));
        let execution = executor
            .execute_within(&entries[index].to_test().to_model(), LaunchMode::NewProcess, Duration::MAX)?
            .execution;
        if execution.exit_kind.is_timeout() {
            return Ok((executor.limits.time, true));
        }
        max_time = max_time.max(execution.time);
    }
    // The tests that were skipped after repeated timeouts may take longer.
    Ok((max_time, row.is_stopped_early))
}
