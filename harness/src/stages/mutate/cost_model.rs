//! What a case costs, by counts alone. The stage spends a budget of this cost, so the same seed gives
//! the same cases on any machine and with any number of jobs, unless the clock ends it sooner.

use karel_runner::Runtime;

use crate::sources::Feedback;

const NANOSECONDS_PER_SECOND: u64 = 1_000_000_000;

/// Our own interpreter measures each case, whatever the solution's language.
const COST_PER_MEASURED_STEP: u64 = 15;

/// Costs are about nanoseconds of one core.
#[derive(Clone, Copy)]
pub struct CostModel {
    /// Of executing any case at all.
    per_case: u64,
    /// Of each block that a traced execution passes.
    per_hit: u64,
    /// Of each step that a memoized solution needs.
    per_step: u64,
    /// A case that needs more steps than this is left to the heavy families.
    pub max_steps: u64,
    /// What a default search spends.
    pub budget: u64,
}

impl CostModel {
    /// For a solution with this `runtime`, or one of which only the command is known.
    pub fn new(runtime: Option<Runtime>) -> Self {
        let (per_case, per_hit, per_step, max_steps, seconds) = match runtime {
            Some(Runtime::Native) => (450_000, 5, 30, 3_000_000, 26),
            Some(Runtime::Interpreter) => (2_500_000, 500, 1000, 200_000, 50),
            Some(Runtime::VirtualMachine) => (2_000_000, 0, 100, 1_000_000, 40),
            None => (1_500_000, 0, 50, 1_000_000, 20),
        };
        Self { per_case, per_hit, per_step, max_steps, budget: seconds * NANOSECONDS_PER_SECOND }
    }

    /// The cost of a case with this `feedback`, or of one that was skipped or failed.
    pub fn compute_cost(&self, feedback: Option<&Feedback>) -> u64 {
        let Some(Feedback { trace, memoized_steps, .. }) = feedback else {
            return self.per_case + COST_PER_MEASURED_STEP * self.max_steps;
        };
        // An execution that was truncated is then made in full, without probes.
        let hit_count = if trace.is_truncated { 2 * trace.work } else { trace.work };
        self.per_case + self.per_hit * hit_count + self.per_step * memoized_steps
    }
}
