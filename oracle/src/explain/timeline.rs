//! Choosing which parts of a run a page can step through.
//!
//! A frame is stored once however often it runs, so most runs fit whole. When one does not, the
//! budget goes to what users inspect: the start, the way into the cycle or the end, both ends of
//! the cycle, links spread evenly in between, and then the outer levels. Each omitted part is
//! played in a single step.

use std::collections::{BTreeMap, HashSet};

use karel_interpreter::Link;
use karel_language::{Fragment, Steps};
use karel_model::playback::{Checkpoint, FrameId, StepCount, Timeline};

use super::chain::Chain;
use super::frames::FrameSet;

/// The middle of a long chain is cut into at most this many equal parts, so that the slider can land in it.
const MAX_CHAIN_PARTS: usize = 256;

/// How many times the remaining budget is redistributed.
const FILL_PASSES: usize = 6;

/// The lead-in or the cycle.
struct Phase<'a> {
    links: &'a [Link],
    /// The frames of the links that the page holds, by the link's index.
    kept: BTreeMap<usize, FrameId>,
    /// How many links have been taken from the two ends.
    end_link_count: usize,
    /// An upper bound on the size of one [`Checkpoint`] as JSON.
    checkpoint_bytes: usize,
}

impl Phase<'_> {
    fn keep_link(&mut self, index: usize, frames: &mut FrameSet) {
        let Link { fragment, start, .. } = self.links[index];
        if self.kept.insert(index, frames.get_or_record((fragment, start))).is_none() {
            frames.bytes += self.checkpoint_bytes;
        }
    }

    /// Keeps one more link, at the end that has fewer. Returns whether there was one.
    fn keep_next_end_link(&mut self, frames: &mut FrameSet) -> bool {
        if self.end_link_count == self.links.len() {
            return false;
        }
        let inward = self.end_link_count / 2;
        self.keep_link(
            if self.end_link_count.is_multiple_of(2) { inward } else { self.links.len() - 1 - inward },
            frames,
        );
        self.end_link_count += 1;
        true
    }

    /// Keeps the link halfway, then those at the quarters, and so on until the frames take `limit` bytes.
    fn keep_spaced_links(&mut self, frames: &mut FrameSet, limit: usize) {
        for parts in (1..=MAX_CHAIN_PARTS.ilog2()).map(|halvings| 1 << halvings) {
            for part in (1..parts).step_by(2) {
                if frames.bytes >= limit || self.links.is_empty() {
                    return;
                }
                self.keep_link(self.links.len() * part / parts, frames);
            }
        }
    }

    /// The kept links with their step offsets. `position` must be at the first link.
    fn build_checkpoints(&self, position: &mut ChainPosition) -> Vec<Checkpoint> {
        let mut checkpoints = Vec::new();
        let mut skipped = 0;
        for (index, link) in self.links.iter().enumerate() {
            position.enter_link(link);
            if let Some(&frame) = self.kept.get(&index) {
                let ChainPosition { calls, loops, iteration, steps, .. } = *position;
                checkpoints.push(Checkpoint {
                    frame,
                    skipped,
                    calls,
                    loops,
                    iteration,
                    before: StepCount(steps),
                    after: StepCount::default(),
                });
                skipped = 0;
            } else {
                skipped += 1;
            }
            position.steps += link.steps;
        }
        // Summed from the back, because the last few of 10^400 steps do not survive a subtraction.
        let (mut after, mut unfilled) = (Steps::default(), checkpoints.iter_mut().rev());
        for (index, link) in self.links.iter().enumerate().rev() {
            if self.kept.contains_key(&index) {
                unfilled.next().expect("every kept link has a checkpoint").after = StepCount(after);
            }
            after += link.steps;
        }
        checkpoints
    }
}

/// A position on the chain.
struct ChainPosition {
    steps: Steps,
    calls: usize,
    loops: usize,
    iteration: usize,
    fragment: Option<Fragment>,
}

impl ChainPosition {
    fn enter_link(&mut self, link: &Link) {
        self.iteration = if self.fragment == Some(link.fragment) { self.iteration + 1 } else { 1 };
        self.fragment = Some(link.fragment);
        match link.fragment {
            Fragment::Procedure(_) => self.calls += 1,
            Fragment::Loop(_) => self.loops += usize::from(self.iteration == 1),
        }
    }
}

/// Returns a timeline of about `budget` bytes, and an upper bound on its size as JSON. Both ends of each
/// phase are always included and a frame is never truncated, so it can overshoot by a few frames.
pub fn build_timeline(mut frames: FrameSet, chain: &Chain, budget: usize) -> (Timeline, usize) {
    let checkpoint_bytes = bound_checkpoint_bytes(chain);
    let mut phases = [chain.lead_in, chain.cycle].map(|links| Phase {
        links,
        kept: BTreeMap::new(),
        end_link_count: 0,
        checkpoint_bytes,
    });
    for phase in &mut phases {
        phase.keep_next_end_link(&mut frames);
        phase.keep_next_end_link(&mut frames);
    }
    for (phase, parts) in phases.iter_mut().zip([4, 3]) {
        let limit = compute_limit(&frames, budget, parts);
        phase.keep_spaced_links(&mut frames, limit);
    }
    for _ in 0..FILL_PASSES {
        distribute_budget(&mut frames, &mut phases, budget);
    }

    let after = StepCount(chain.lead_in.iter().fold(Steps::default(), |sum, link| sum + link.steps));
    let mut lead_in = vec![Checkpoint {
        frame: frames.members()[0],
        skipped: 0,
        calls: 0,
        loops: 0,
        iteration: 0,
        before: StepCount::default(),
        after,
    }];
    let mut position = ChainPosition { steps: chain.program_steps, calls: 0, loops: 0, iteration: 0, fragment: None };
    lead_in.extend(phases[0].build_checkpoints(&mut position));
    position.steps = Steps::default();
    let cycle = phases[1].build_checkpoints(&mut position);
    // A period ends where it began, which may be in the middle of a loop.
    let period_counts = chain.cycle.first().map_or([0; 3], |first| {
        position.enter_link(first);
        [chain.cycle.len(), position.calls - cycle[0].calls, position.loops - cycle[0].loops]
    });

    let bytes = frames.bytes + checkpoint_bytes;
    let is_complete = frames.is_closed() && lead_in.iter().chain(&cycle).all(|checkpoint| checkpoint.skipped == 0);
    (Timeline { lead_in, cycle, period_counts, is_complete }, bytes)
}

/// An upper bound on the size of any [`Checkpoint`] of `chain` as JSON: a frame id, four counts of links and two of steps.
fn bound_checkpoint_bytes(chain: &Chain) -> usize {
    const FRAME_ID_DIGITS: usize = 5;
    const MAX_STEP_COUNT_DIGITS: usize = 16;
    const PUNCTUATION_BYTES: usize = 9;
    let links = chain.lead_in.iter().chain(chain.cycle);
    let total_steps = links.clone().fold(chain.program_steps, |sum, link| sum + link.steps);
    let step_digits = total_steps.saturating().to_string().len().min(MAX_STEP_COUNT_DIGITS);
    FRAME_ID_DIGITS + 4 * links.count().to_string().len() + 2 * step_digits + PUNCTUATION_BYTES
}

/// The size of the frames after they take 1/`parts` of the remaining `budget`.
fn compute_limit(frames: &FrameSet, budget: usize, parts: usize) -> usize {
    frames.bytes + budget.saturating_sub(frames.bytes) / parts
}

/// Distributes the remaining `budget`.
fn distribute_budget(frames: &mut FrameSet, phases: &mut [Phase; 2], budget: usize) {
    let limit = compute_limit(frames, budget, 3);
    while frames.bytes < limit && (phases[0].keep_next_end_link(frames) | phases[1].keep_next_end_link(frames)) {}

    let lead_in: Vec<FrameId> = std::iter::once(frames.members()[0]).chain(phases[0].kept.values().copied()).collect();
    let cycle: Vec<FrameId> = phases[1].kept.values().copied().collect();
    for (links, is_forward, parts) in [(&lead_in, true, 4), (&cycle, true, 3), (&lead_in, false, 3), (&cycle, false, 4)]
    {
        let limit = compute_limit(frames, budget, parts);
        record_callees_in_order(frames, links, is_forward, limit);
    }

    // Frames are listed after their callers, so this goes level by level.
    let links: HashSet<FrameId> = lead_in.into_iter().chain(cycle).collect();
    let limit = compute_limit(frames, budget, 2);
    let mut caller_index = 0;
    while let Some(&caller) = frames.members().get(caller_index) {
        for pair in frames.list_callees(caller, !links.contains(&caller)) {
            if frames.bytes >= limit {
                return;
            }
            frames.get_or_record(pair);
        }
        caller_index += 1;
    }
}

/// Includes frames as stepping through the links meets them: from the first on, or from the last back.
fn record_callees_in_order(frames: &mut FrameSet, links: &[FrameId], is_forward: bool, limit: usize) {
    let mut pending: Vec<_> = links.iter().flat_map(|&link| frames.list_callees(link, false)).collect();
    if is_forward {
        pending.reverse();
    }
    let mut seen = HashSet::new();
    while let Some(pair) = pending.pop().filter(|_| frames.bytes < limit) {
        let id = frames.get_or_record(pair);
        if seen.insert(id) {
            let known = pending.len();
            pending.extend(frames.list_callees(id, true));
            if is_forward {
                pending[known..].reverse();
            }
        }
    }
}
