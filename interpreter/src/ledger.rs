//! The observer that records what each slot cost, so that a memo hit counts as the work it saves.

use crate::code::{Address, Code, Op, UnitName};
use crate::grid::State;
use crate::machine::{Frame, Observer};
use crate::memo::{Slot, SlotMap};
use karel_language::Steps;

/// What running some code takes when nothing is memoized.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// Steps taken.
    pub steps: Steps,
    /// The most calls open at once.
    pub depth: u32,
    /// The most calls, and branches and loops around them, open at once.
    pub open_blocks: u32,
    /// The most rounds of any one loop that ended.
    pub longest_loop: u32,
    /// Rounds of loops, leaving out those inside the procedures called.
    pub(crate) own_rounds: u64,
    /// For a loop's own slot, the rounds from here to its end.
    rounds_left: u32,
}

impl Cost {
    /// Adds the cost of a slot that the operation at `call` entered.
    #[inline(always)]
    fn include(&mut self, inner: &Self, code: &Code, call: Address) {
        self.steps += inner.steps;
        self.longest_loop = self.longest_loop.max(inner.longest_loop);
        if let Op::Until(..) = code.ops[usize::from(call)] {
            self.depth = self.depth.max(inner.depth);
            self.open_blocks = self.open_blocks.max(inner.open_blocks);
            self.own_rounds = self.own_rounds.saturating_add(inner.own_rounds);
            if code.is_next_round(call) {
                self.rounds_left = inner.rounds_left;
            }
        } else {
            let around = u32::from(code.origins[usize::from(call)].nesting);
            self.depth = self.depth.max(inner.depth + 1);
            self.open_blocks = self.open_blocks.max(inner.open_blocks + 1 + around);
        }
    }
}

/// An index into [`Ledger::entries`].
pub type EntryId = u32;

/// A slot that has been entered. There can be millions.
// In this order, the processor does not stall on copying the name together with padding.
#[repr(C)]
pub struct Entry {
    pub name: UnitName,
    pub start: State,
    pub status: Status,
    /// The whole cost, or if it never ends, the cost until it starts to wait.
    pub cost: Cost,
}

#[derive(Clone, Copy)]
pub enum Status {
    /// Or given up, when the budget ran out.
    Running,
    Ends(State),
    WaitsFor(EntryId),
}

pub struct Ledger {
    pub entries: Vec<Entry>,
    /// The entries that ended, in that order.
    pub ended: Vec<EntryId>,
    /// The cost of the last run's own program.
    pub cost: Cost,
    /// What the last run's program waits for, if it got stuck.
    pub awaited: Option<EntryId>,
    /// Whether a memo hit counts as the work that it saves. Looking that up is most of a heavy run's time.
    pub charges_hits: bool,
    entry_of: SlotMap<EntryId>,
    running: Vec<EntryId>,
    /// Steps of the innermost running code that are not in its cost yet.
    uncharged: u64,
}

impl Ledger {
    pub fn new(slots: usize) -> Self {
        Self {
            entries: Vec::with_capacity(slots.min(256)),
            ended: Vec::with_capacity(slots.min(256)),
            cost: Cost::default(),
            awaited: None,
            charges_hits: true,
            entry_of: SlotMap::new(slots),
            running: Vec::with_capacity(16),
            uncharged: 0,
        }
    }

    pub fn id_at(&self, slot: Slot) -> EntryId {
        self.entry_of.get(slot)
    }

    pub fn entry(&self, id: EntryId) -> &Entry {
        &self.entries[id as usize]
    }

    /// Gives up every running entry, and leaves in `cost` the steps that the run had taken.
    pub fn abandon(&mut self) {
        self.charge();
        let open = self.running.drain(..).map(|id| std::mem::take(&mut self.entries[id as usize].cost));
        let steps = open.fold(self.cost.steps, |sum, cost| sum + cost.steps);
        self.cost = Cost { steps, ..Cost::default() };
    }

    /// Brings the cost of the innermost running code up to date, and returns it.
    #[inline]
    pub fn charge(&mut self) -> &mut Cost {
        let steps = std::mem::take(&mut self.uncharged).into();
        let cost = self.innermost();
        cost.steps += steps;
        cost
    }

    #[inline]
    fn innermost(&mut self) -> &mut Cost {
        self.running.last().map_or(&mut self.cost, |&id| &mut self.entries[id as usize].cost)
    }
}

impl Observer for Ledger {
    #[inline]
    fn step(&mut self, _at: Address, _state: State) {
        self.uncharged += 1;
    }

    #[inline(always)]
    fn enter(&mut self, slot: Slot, code: &Code, call: Address, start: State) {
        self.charge();
        let id = self.entries.len() as EntryId;
        self.entries.push(Entry {
            name: code.callee_name(call),
            start,
            status: Status::Running,
            cost: Cost::default(),
        });
        self.entry_of.set(slot, id);
        self.running.push(id);
    }

    #[inline(always)]
    fn leave(&mut self, code: &Code, Frame { call, .. }: Frame, end: State) {
        let cost = self.charge();
        if let Op::Until(..) = code.ops[usize::from(call)] {
            cost.rounds_left += 1;
            cost.own_rounds = cost.own_rounds.saturating_add(1);
            cost.longest_loop = cost.longest_loop.max(cost.rounds_left);
        }
        let cost = *cost;
        let id = self.running.pop().expect("the machine leaves only what it entered");
        self.entries[id as usize].status = Status::Ends(end);
        self.ended.push(id);
        self.innermost().include(&cost, code, call);
    }

    #[inline(always)]
    fn reuse(&mut self, slot: Slot, code: &Code, call: Address) {
        if self.charges_hits {
            let cost = self.entry(self.id_at(slot)).cost;
            self.innermost().include(&cost, code, call);
        }
    }

    fn stuck(&mut self, slot: Slot, _code: &Code, _call: Address, _open: &[Frame]) {
        self.charge();
        let mut awaited = self.id_at(slot);
        while let Some(id) = self.running.pop() {
            self.entries[id as usize].status = Status::WaitsFor(awaited);
            awaited = id;
        }
        self.awaited = Some(awaited);
    }
}
