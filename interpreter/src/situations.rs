//! The situations that a case puts a memo in. A solution's mistakes hide in the rare ones: a loop
//! that is entered again while it is open, a result left by a run that never ended.

use std::collections::BTreeSet;

use karel_language::{Answer, Case};

use crate::budget::Budget;
use crate::code::{Address, Code, Op, Translation};
use crate::grid::State;
use crate::machine::{Frame, Machine, Observer};
use crate::memo::{Slot, SlotMap};

/// A call or a round of a loop, and all that was so at the time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Situation {
    /// Whether it is a loop's round, not a call.
    pub is_round: bool,
    /// Whether it is a round after the loop's first.
    pub is_later_round: bool,
    /// Whether the same code is open further out.
    pub is_reentered: bool,
    /// What the memo held for it.
    pub memory: Memory,
    /// Whether the run went on to halt, so that a wrong result can show.
    pub run_halts: bool,
}

/// What a memo can hold for some code and a pose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Memory {
    /// Nothing.
    Empty,
    /// What this run put there.
    ThisRun,
    /// What this run put there while the same code was open further out.
    InnerCall,
    /// What an earlier run that halted put there.
    EarlierRun,
    /// What an earlier run that never ended put there.
    EndlessRun,
}

impl Situation {
    /// Doubles with each thing that is out of the ordinary.
    pub fn rarity(self) -> usize {
        let memory = match self.memory {
            Memory::Empty => 0,
            Memory::ThisRun | Memory::EarlierRun => 1,
            Memory::EndlessRun => 2,
            Memory::InnerCall => 3,
        };
        let traits = [self.is_round, self.is_later_round, self.is_reentered, self.run_halts];
        1 << (memory + traits.into_iter().filter(|&holds| holds).count())
    }
}

struct Watcher {
    /// For each slot, the run that opened it and whether its code was open already.
    openers: SlotMap<(u16, bool)>,
    /// The units open now. The rounds of one loop count once.
    open: Vec<u32>,
    /// For each run so far, whether it halted.
    halted: Vec<bool>,
    met: Vec<Situation>,
}

impl Watcher {
    fn meet(&mut self, code: &Code, call: Address, slot: Option<Slot>) -> Situation {
        let (unit, is_later_round) = (usize::from(code.callee(call)), code.is_next_round(call));
        self.open.resize(code.units.len(), 0);
        let memory = match slot.map(|slot| self.openers.get(slot)) {
            None => Memory::Empty,
            Some((run, was_inner)) => match self.halted.get(usize::from(run)) {
                None if was_inner => Memory::InnerCall,
                None => Memory::ThisRun,
                Some(true) => Memory::EarlierRun,
                Some(false) => Memory::EndlessRun,
            },
        };
        let is_round = matches!(code.ops[usize::from(call)], Op::Until(..));
        let is_reentered = self.open[unit] > u32::from(is_later_round);
        let situation = Situation { is_round, is_later_round, is_reentered, memory, run_halts: false };
        if !self.met.contains(&situation) {
            self.met.push(situation);
        }
        situation
    }
}

impl Observer for Watcher {
    fn enter(&mut self, slot: Slot, code: &Code, call: Address, _state: State) {
        let situation = self.meet(code, call, None);
        self.openers.set(slot, (self.halted.len() as u16, situation.is_reentered));
        self.open[usize::from(code.callee(call))] += u32::from(!situation.is_later_round);
    }

    fn leave(&mut self, code: &Code, Frame { call, .. }: Frame, _end: State) {
        self.open[usize::from(code.callee(call))] -= u32::from(!code.is_next_round(call));
    }

    fn reuse(&mut self, slot: Slot, code: &Code, call: Address) {
        self.meet(code, call, Some(slot));
    }

    fn stuck(&mut self, slot: Slot, code: &Code, call: Address, _open: &[Frame]) {
        self.meet(code, call, Some(slot));
        self.open.clear();
    }
}

/// The distinct situations of all runs, each from its own start; in a case that is
/// [too large](crate::TooLarge), of the runs before the one that makes it so.
pub fn situations(case: &Case) -> BTreeSet<Situation> {
    let mut machine = Machine::new(case, Translation::Literal);
    let mut watcher =
        Watcher { openers: SlotMap::new(machine.slots()), open: Vec::new(), halted: Vec::new(), met: Vec::new() };
    let mut budget = Budget::to_measure(machine.slots());
    let mut situations = BTreeSet::new();
    for (index, run) in case.runs.iter().enumerate() {
        let Ok(answer) = machine.run(index, run.start, &mut watcher, &mut budget) else { break };
        let run_halts = answer != Answer::Inf;
        watcher.halted.push(run_halts);
        situations.extend(watcher.met.drain(..).map(|situation| Situation { run_halts, ..situation }));
    }
    situations
}
