//! Searching for an input that breaks a solution that passes every given test.

use karel_harness::{Error, SearchOptions, Task, search_solution};
use karel_model::{FindingRecord, ProgressEvent};
use karel_runner::{Monitor, Solution};

/// Stresses `solution`, up to the first finding.
pub fn stress_survivor(
    solution: &Solution,
    options: &SearchOptions,
    monitor: &dyn Monitor,
) -> Result<Option<FindingRecord>, Error> {
    monitor.notify(ProgressEvent::Survives(solution.name()));
    let finding = search_solution(solution, Task::Stress, options, monitor)?.findings.pop();
    if finding.is_none() {
        monitor.check_interruption()?;
    }
    Ok(finding)
}
