//! What a case asks of a solution: its answers, and how much work they take.

use karel_language::Case;
use karel_model::Test;

use crate::measure::count_max_steps;

/// Even a solution with no memo takes this many steps in an instant.
const MAX_STEPS_OF_LITTLE_WORK: u64 = 10_000;

/// An input of this size has no room for a count or a depth that exceeds a bound.
const MAX_TINY_BYTES: usize = 40;

/// `case` with the production interpreter's answers.
pub fn create_test(case: &Case) -> Test {
    Test::new(case, karel_interpreter::solve(case))
}

/// Whether a solution that is slow on `case` is hanging.
pub fn has_little_work(case: &Case) -> bool {
    count_max_steps(case) <= MAX_STEPS_OF_LITTLE_WORK.into()
}

/// Whether the size of `case` cannot be why a solution fails on it.
pub fn is_tiny(case: &Case) -> bool {
    case.to_string().len() <= MAX_TINY_BYTES
}
