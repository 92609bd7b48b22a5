//! Which slow executions to skip under `--ignore`.
//!
//! An ignored verdict can take the whole time limit to reach, on a third of all cases. But only running to the
//! end tells which verdict a slow execution gets. So slow executions are grouped by what is known when they are
//! cut off. Each group runs to the end until it gets an ignored verdict, and from then on with exponential backoff.
//! Every skipped case is counted in the summary.

use std::collections::HashMap;

use karel_language::{Answer, Case};
use karel_model::{Execution, ExitKind};
use karel_oracle::has_little_work;

/// An execution that has used this much memory so soon is growing a stack or a table, and not only spinning.
const GROWING_MEMORY_BYTES: u64 = 32 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SlowGroup {
    exit_kind: ExitKind,
    is_memory_growing: bool,
    has_infinite_run: bool,
    has_little_work: bool,
}

#[derive(Default)]
pub struct SkipPolicy(HashMap<SlowGroup, Backoff>);

#[derive(Default)]
struct Backoff {
    consecutive_ignored_count: u32,
    remaining_skips: u64,
}

impl SlowGroup {
    pub fn classify(case: &Case, expected: &[Answer], cut_off: &Execution) -> Self {
        Self {
            exit_kind: cut_off.exit_kind,
            is_memory_growing: cut_off.memory_bytes > GROWING_MEMORY_BYTES,
            has_infinite_run: expected.contains(&Answer::Inf),
            has_little_work: has_little_work(case),
        }
    }
}

impl SkipPolicy {
    /// Whether to skip the next execution of `group`.
    pub fn take_skip(&mut self, group: SlowGroup) -> bool {
        let backoff = self.0.entry(group).or_default();
        backoff.remaining_skips.checked_sub(1).map(|remaining| backoff.remaining_skips = remaining).is_some()
    }

    /// Records whether an execution of `group` that ran to its end got an ignored verdict.
    pub fn record_result(&mut self, group: SlowGroup, is_ignored: bool) {
        let backoff = self.0.entry(group).or_default();
        backoff.consecutive_ignored_count = if is_ignored { backoff.consecutive_ignored_count + 1 } else { 0 };
        backoff.remaining_skips = 4_u64.saturating_pow(backoff.consecutive_ignored_count) - 1;
    }
}
