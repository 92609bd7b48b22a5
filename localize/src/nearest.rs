//! The nearest input that a solution passes. This needs no source.

use karel_language::Case;
use karel_model::Verdict;
use karel_oracle::create_test;
use karel_runner::{Deadline, Executor, Instrumentation, LaunchMode, Monitor, Solution, Timeouts};

/// A case that differs from `input` in one character, and that a new process was seen to pass.
pub fn find_nearest_passing(
    solution: &Solution,
    input: &Case,
    verdict: Verdict,
    monitor: &dyn Monitor,
) -> Option<Case> {
    let instrumentation =
        if verdict == Verdict::UndefinedBehaviour { Instrumentation::Sanitizers } else { Instrumentation::Plain };
    let mut executor = Executor::new(solution, instrumentation, monitor);
    let (deadline, timeout) =
        (Deadline::after(Timeouts::NEAREST_INPUT, monitor), 3 * solution.timeouts().hang_timeout());
    let is_passed = |case: &Case| {
        let test = create_test(case);
        let passes_in = |mode| executor.execute_within(&test, mode, timeout).is_ok_and(|result| result.is_pass());
        [LaunchMode::ForkServer, LaunchMode::NewProcess].into_iter().all(passes_in)
    };
    karel_generator::enumerate_neighbours(input).take_while(|_| !deadline.should_stop()).find(is_passed)
}
