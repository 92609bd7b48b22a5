//! The faulty engine: a memoized interpreter such as a contestant writes, with one injected fault.

use std::collections::{HashMap, HashSet};

use karel_language::{Answer, Case, Name};

use super::kind::{Counter, Cycle, FaultKind, InfinityFault, MemoFault, Repetition};
use super::program::{Graph, Node, NodeId};
use super::world::Tables;
use karel_model::ExitKind;

/// The memo holds these marks, or a pose number plus `DONE`. Narrow entries keep it in the processor's cache.
const UNSEEN: u16 = 0;
const OPEN: u16 = 1;
const DONE: u16 = 2;

/// Why a run has no final pose.
enum Stop {
    Inf,
    AbnormalExit(ExitKind),
}

struct Frame {
    call: NodeId,
    routine: u16,
    slot: u32,
    start: u32,
    /// The capped counter before this frame added to it.
    count: u64,
}

struct Engine<'a> {
    kind: FaultKind,
    tables: &'a Tables,
    graph: &'a Graph<'a>,
    memo: Vec<u16>,
    /// Steps that each slot took, for counters that count them again; or the step at which it was opened.
    slot_steps: Vec<u64>,
    stack: Vec<Frame>,
    steps: u64,
    count: u64,
    open_calls: [u32; Name::COUNT],
}

/// Returns the answers of a solution with the fault `kind`, or its abnormal exit.
pub fn solve(case: &Case, kind: FaultKind) -> Result<Vec<Answer>, ExitKind> {
    solve_until(case, kind, |_| false)
}

/// The same, but it stops once `is_enough` holds for the answers so far.
pub fn solve_until(
    case: &Case,
    kind: FaultKind,
    is_enough: impl Fn(&[Answer]) -> bool,
) -> Result<Vec<Answer>, ExitKind> {
    if let FaultKind::Capacity(count, capacity, exit_kind) = kind
        && count(case) > capacity
    {
        return Err(exit_kind);
    }
    let (tables, graph) = (&Tables::new(&case.board, kind), &Graph::new(case, kind));
    let slots = graph.rows * tables.after_move.len();
    let records_steps = matches!(
        kind,
        FaultKind::CounterLimit(Counter::Steps | Counter::StepsWithoutLoopMemo, ..)
            | FaultKind::FalseCycle(Repetition::InnerRound)
    );
    let (memo, slot_steps) = (vec![UNSEEN; slots], vec![0; if records_steps { slots } else { 0 }]);
    let mut engine =
        Engine { kind, tables, graph, memo, slot_steps, stack: Vec::new(), steps: 0, count: 0, open_calls: [0; _] };

    let mut answers: Vec<Answer> = Vec::new();
    let mut answer_by_start = HashMap::new();
    for (&entry, run) in graph.run_entries.iter().zip(&case.runs) {
        let answer = match engine.run(entry, tables.encode_start(run.start)) {
            Ok(end) => Answer::Halts(tables.decode_pose(end)),
            Err(Stop::Inf) => Answer::Inf,
            Err(Stop::AbnormalExit(exit_kind)) => return Err(exit_kind),
        };
        engine.reset_after_run();
        answers.push(match kind {
            FaultKind::Memo(MemoFault::KeepsMain) => *answer_by_start.entry(run.start).or_insert(answer),
            FaultKind::LostInfinity(InfinityFault::FlagNotReset) if answers.contains(&Answer::Inf) => Answer::Inf,
            _ => answer,
        });
        if is_enough(&answers) {
            break;
        }
    }
    Ok(answers)
}

fn is_loop(routine: u16) -> bool {
    usize::from(routine) >= Name::COUNT
}

impl Engine<'_> {
    fn run(&mut self, mut node_id: NodeId, mut pose: u32) -> Result<u32, Stop> {
        let (tables, nodes) = (self.tables, &self.graph.nodes[..]);
        let mut visited = matches!(self.kind, FaultKind::FalseCycle(Repetition::Pose)).then(|| HashSet::from([pose]));
        let can_skip_calls = !matches!(
            self.kind,
            FaultKind::Memo(_) | FaultKind::FalseCycle(Repetition::Call) | FaultKind::CounterLimit(Counter::Steps, ..)
        );
        loop {
            if can_skip_calls {
                (node_id, pose) = self.skip_known_calls(node_id, pose);
            }
            self.steps = self.steps.saturating_add(1);
            (node_id, pose) = match nodes[node_id as usize] {
                Node::Move(next) => {
                    let after_move = tables.after_move[pose as usize];
                    if after_move != pose && visited.as_mut().is_some_and(|visited| !visited.insert(after_move)) {
                        return Err(Stop::Inf);
                    }
                    (next, after_move)
                }
                Node::Left(next) => (next, tables.after_turn[pose as usize]),
                Node::If(bits, then, _) | Node::Enter(bits, _, then)
                    if tables.true_conditions[pose as usize] & bits != 0 =>
                {
                    (then, pose)
                }
                Node::If(_, _, otherwise) => (otherwise, pose),
                Node::Enter(_, routine, next) => {
                    let slot = self.get_slot(routine, pose);
                    match self.memo[slot] {
                        UNSEEN => (self.enter_routine(node_id, routine, slot, pose)?, pose),
                        OPEN => self.handle_open_entry(node_id, slot, pose)?,
                        entry_value => (next, self.read_memo(node_id, routine, slot, (entry_value - DONE).into())?),
                    }
                }
                Node::Return => {
                    self.check_counter_limit()?;
                    let Some(frame) = self.stack.pop() else { return Ok(pose) };
                    self.leave_routine(&frame, pose);
                    (self.get_continuation(frame.call), pose)
                }
            };
        }
    }

    /// Heavy cases are mostly calls that the memo answers, and most faults do not affect those.
    #[inline]
    fn skip_known_calls(&mut self, mut node_id: NodeId, mut pose: u32) -> (NodeId, u32) {
        let (memo, width, mut calls) = (&self.memo[..], self.tables.after_move.len(), 0);
        while let Node::Enter(_, routine, next) = self.graph.nodes[node_id as usize]
            && !is_loop(routine)
            && let entry_value @ DONE.. = memo[self.graph.routines[usize::from(routine)].row * width..][pose as usize]
        {
            (node_id, pose, calls) = (next, (entry_value - DONE).into(), calls + 1);
        }
        self.steps = self.steps.saturating_add(calls);
        (node_id, pose)
    }

    #[inline]
    fn get_slot(&self, routine: u16, pose: u32) -> usize {
        let key = self.tables.keys[usize::from(is_loop(routine))][pose as usize] as usize;
        let slot = self.graph.routines[usize::from(routine)].row * self.tables.after_move.len() + key;
        if let FaultKind::Memo(MemoFault::Hashed(buckets)) = self.kind { slot % buckets } else { slot }
    }

    fn get_continuation(&self, call: NodeId) -> NodeId {
        let Node::Enter(_, _, next) = self.graph.nodes[call as usize] else { unreachable!("only these push frames") };
        next
    }

    fn enter_routine(&mut self, call: NodeId, routine: u16, slot: usize, start: u32) -> Result<NodeId, Stop> {
        let context = self.graph.contexts[call as usize];
        let count = if self.slot_steps.is_empty() { self.count } else { self.steps };
        self.memo[slot] = OPEN;
        self.stack.push(Frame { call, routine, slot: slot as u32, start, count });
        if let Some(open) = self.open_calls.get_mut(usize::from(routine)) {
            *open += 1;
            if *open > 1 && matches!(self.kind, FaultKind::FalseCycle(Repetition::OpenProcedure)) {
                return Err(Stop::Inf);
            }
        }
        if let FaultKind::CounterLimit(counter, ..) = self.kind {
            self.count = match (counter, is_loop(routine)) {
                (Counter::Rounds, true) if !context.repeats => 1,
                (Counter::Depth | Counter::CallEntries, false) | (Counter::Rounds | Counter::LoopEntries, true) => {
                    self.count + 1
                }
                (Counter::Blocks, false) => self.count + 1 + u64::from(context.nesting),
                (Counter::Commands, false) => self.count + 1 + u64::from(context.offset),
                _ => self.count,
            };
        }
        self.check_counter_limit()?;
        Ok(self.graph.routines[usize::from(routine)].entry)
    }

    fn leave_routine(&mut self, frame: &Frame, end: u32) {
        self.memo[frame.slot as usize] = end as u16 + DONE;
        if let Some(open) = self.open_calls.get_mut(usize::from(frame.routine)) {
            *open -= 1;
        }
        match self.kind {
            FaultKind::CounterLimit(Counter::Steps | Counter::StepsWithoutLoopMemo, ..) => {
                self.slot_steps[frame.slot as usize] = self.steps - frame.count;
            }
            FaultKind::FalseCycle(Repetition::InnerRound) => self.slot_steps[frame.slot as usize] = frame.count,
            FaultKind::CounterLimit(Counter::CallEntries | Counter::LoopEntries, ..) => {}
            _ => self.count = frame.count,
        }
    }

    #[inline]
    fn read_memo(&mut self, node_id: NodeId, routine: u16, slot: usize, end: u32) -> Result<u32, Stop> {
        match (self.kind, is_loop(routine)) {
            (FaultKind::FalseCycle(Repetition::Call), false) | (FaultKind::FalseCycle(Repetition::LoopRound), true) => {
                return Err(Stop::Inf);
            }
            // The slot was opened after the round that has just ended, so from inside it.
            (FaultKind::FalseCycle(Repetition::InnerRound), true)
                if self.graph.contexts[node_id as usize].repeats
                    && self.stack.last().is_some_and(|round| self.slot_steps[slot] > round.count) =>
            {
                return Err(Stop::Inf);
            }
            (FaultKind::Memo(MemoFault::ResultBits(bits)), _) => return Ok(end % (1 << bits)),
            (FaultKind::CounterLimit(Counter::Steps, ..), _)
            | (FaultKind::CounterLimit(Counter::StepsWithoutLoopMemo, ..), true) => {
                self.steps = self.steps.saturating_add(self.slot_steps[slot]);
            }
            _ => {}
        }
        Ok(end)
    }

    fn check_counter_limit(&self) -> Result<(), Stop> {
        let FaultKind::CounterLimit(counter, limit, exit_kind) = self.kind else { return Ok(()) };
        let counts_steps = matches!(counter, Counter::Steps | Counter::StepsWithoutLoopMemo | Counter::Work);
        let count = if counts_steps { self.steps } else { self.count };
        if count > limit { Err(exit_kind.map_or(Stop::Inf, Stop::AbnormalExit)) } else { Ok(()) }
    }

    /// Handles a cycle. Returns the node and pose at which to continue, if the fault ignores it.
    fn handle_open_entry(&mut self, node_id: NodeId, slot: usize, pose: u32) -> Result<(NodeId, u32), Stop> {
        self.check_counter_limit()?;
        match self.kind {
            FaultKind::UndetectedCycle(is_missed, exit_kind) if is_missed(&self.describe_cycle(slot)) => {
                Err(Stop::AbnormalExit(exit_kind))
            }
            FaultKind::LostInfinity(InfinityFault::LeavesLoop) if self.graph.contexts[node_id as usize].repeats => {
                Ok((self.get_continuation(node_id), pose))
            }
            FaultKind::LostInfinity(InfinityFault::InBranch) => {
                let (mut call, mut start) = (node_id, pose);
                while !self.graph.contexts[call as usize].in_branch {
                    Frame { call, start, .. } = self.stack.pop().ok_or(Stop::Inf)?;
                }
                Ok((self.get_continuation(call), start))
            }
            _ => Err(Stop::Inf),
        }
    }

    fn describe_cycle(&self, slot: usize) -> Cycle {
        let first =
            self.stack.iter().rposition(|frame| frame.slot as usize == slot).expect("open slots are on the stack");
        let cycle_frames = &self.stack[first..];
        let called: HashSet<u16> =
            cycle_frames.iter().map(|frame| frame.routine).filter(|&routine| !is_loop(routine)).collect();
        let tail = self.stack[..=first]
            .iter()
            .rev()
            .take_while(|frame| self.graph.contexts[frame.call as usize].repeats)
            .count();
        let has_empty_body = self.graph.routines[usize::from(cycle_frames[0].routine)].has_empty_body;
        Cycle { procedures: called.len(), length: cycle_frames.len(), tail, has_empty_body }
    }

    /// Resets the state for the next run.
    fn reset_after_run(&mut self) {
        let mut is_below_call = false;
        for frame in self.stack.drain(..).rev() {
            let is_stale = match self.kind {
                FaultKind::LostInfinity(InfinityFault::InLaterRuns) => true,
                FaultKind::LostInfinity(InfinityFault::InLaterLoops) => is_loop(frame.routine) && is_below_call,
                _ => false,
            };
            is_below_call |= !is_loop(frame.routine);
            self.memo[frame.slot as usize] = if is_stale { frame.start as u16 + DONE } else { UNSEEN };
        }
        if matches!(self.kind, FaultKind::FalseCycle(_)) {
            self.memo = vec![UNSEEN; self.memo.len()];
        }
        if !matches!(self.kind, FaultKind::CounterLimit(Counter::CallEntries | Counter::LoopEntries, ..)) {
            self.count = 0;
        }
        (self.steps, self.open_calls) = (0, [0; _]);
    }
}
