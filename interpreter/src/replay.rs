//! Playing measured code again one level at a time, with calls and loops answered from the memo.
//! This is how a run of 10^400 steps can be looked into anywhere.

use karel_language::{Answer, Fragment, Owner, Pose, Site, Steps};

use crate::analysis::{Analysis, FactId};
use crate::budget::Unlimited;
use crate::code::{Address, Op, UnitId};
use crate::grid::State;
use crate::machine::Observer;

/// One step of replayed code, with whatever it called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    /// The command.
    pub site: Site,
    /// What it did.
    pub action: Action,
    /// The pose before it.
    pub before: Pose,
    /// The pose after it. Only the last event of a replay can be `Inf`.
    pub after: Answer,
    /// The step itself and all that it entered; for `Inf`, the step alone.
    pub steps: Steps,
    /// The fact about what it entered, if its action is [`Action::Enter`].
    pub entered: Option<FactId>,
}

/// What a step did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// `m`, blocked or not.
    Move,
    /// `l`
    Left,
    /// An `i` tested its condition. The chosen branch's events follow.
    Branch {
        /// Whether the first branch was chosen.
        holds: bool,
    },
    /// A `u` found that its condition holds, so the loop is over.
    LoopEnds,
    /// A call, or a `u` whose condition does not hold. [`Analysis::replay`] looks inside.
    Enter(Fragment),
}

struct Recorder(Vec<(Address, State)>);

impl Observer for Recorder {
    fn step(&mut self, at: Address, state: State) {
        self.0.push((at, state));
    }
}

impl Analysis<'_> {
    /// The events of the current run's own program. That is the run which was measured last, from `start`.
    pub fn replay_run(&mut self, run: usize, start: Pose) -> Vec<Event> {
        self.events(Owner::Run(run), self.machine.code.main, start)
    }

    /// The events of a fragment that the current run entered from `start`. A loop's are one round:
    /// the last is the loop's next test, which ends it or enters the same fragment again.
    pub fn replay(&mut self, fragment: Fragment, start: Pose) -> Vec<Event> {
        let unit = self.unit(fragment);
        let entry = self.machine.code.units[usize::from(unit)].entry;
        let owner = match fragment {
            Fragment::Procedure(name) => Owner::Procedure(name),
            Fragment::Loop(site) => site.owner,
        };
        self.events(owner, entry, start)
    }

    /// The fact about a fragment that the current run entered from `start`.
    pub fn fact_id(&mut self, fragment: Fragment, start: Pose) -> FactId {
        let unit = self.unit(fragment);
        FactId(self.ledger.id_at(self.machine.layout.slot(unit, self.machine.grid.state(start))))
    }

    /// How many events have been replayed so far, for callers that bound their work.
    pub fn replayed(&self) -> usize {
        self.replayed
    }

    fn unit(&mut self, fragment: Fragment) -> UnitId {
        *self.units.entry(fragment).or_insert_with(|| {
            // From the back, where the loops of run after run are.
            let unit = self.machine.code.units.iter().rposition(|unit| unit.name.fragment() == fragment);
            unit.expect("the fragment belongs to a procedure or to the current run") as UnitId
        })
    }

    fn events(&mut self, owner: Owner, entry: Address, start: Pose) -> Vec<Event> {
        let mut recorder = Recorder(Vec::new());
        let Ok(end) = self.machine.execute(entry, start, &mut recorder, &mut Unlimited);
        self.replayed += recorder.0.len();
        let (grid, code) = (&self.machine.grid, &self.machine.code);
        let afters =
            recorder.0.iter().skip(1).map(|&(_, state)| Answer::Halts(grid.pose(state))).chain([grid.answer(end)]);
        let event = |(&(at, state), after): (&(Address, State), Answer)| {
            let (mut steps, mut entered) = (Steps::from(1), None);
            let action = match code.ops[usize::from(at)] {
                Op::Move => Action::Move,
                Op::Left(_) => Action::Left,
                Op::If(test, _) => Action::Branch { holds: grid.holds(test, state) },
                Op::Until(test, _) if grid.holds(test, state) => Action::LoopEnds,
                Op::Call(unit) | Op::Until(_, unit) => {
                    let id = self.ledger.id_at(self.machine.layout.slot(unit, state));
                    entered = Some(FactId(id));
                    if after != Answer::Inf {
                        steps += self.ledger.entry(id).cost.steps;
                    }
                    Action::Enter(code.callee_name(at).fragment())
                }
                Op::Jump(_) | Op::Return => unreachable!("these take no step"),
            };
            let site = Site { owner, offset: code.origins[usize::from(at)].offset.into() };
            Event { site, action, before: grid.pose(state), after, steps, entered }
        };
        recorder.0.iter().zip(afters).map(event).collect()
    }
}
