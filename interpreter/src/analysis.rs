//! The interpreter with its books open: what runs cost, what it learned, and why an `inf` is one.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use karel_language::{Answer, Case, Fragment, Pose, Steps};

use crate::budget::{Budget, TooLarge};
use crate::code::{Translation, UnitId};
use crate::ledger::{Cost, EntryId, Ledger, Status};
use crate::machine::Machine;

/// Runs a case's programs like [`crate::Interpreter`], and keeps the evidence.
///
/// ```
/// use karel_interpreter::Analysis;
///
/// let case = karel_language::read(b"1 3 0 1\n...\n1 1 e\nun(m)\n")?;
/// let mut analysis = Analysis::new(&case);
/// analysis.measure(0, case.runs[0].start);
/// let lasso = analysis.lasso().expect("the robot never faces north");
/// assert_eq!(lasso.cycle[0].start.to_string(), "1 3 e");
/// assert_eq!((lasso.steps_before.exact(), lasso.period.exact()), (Some(5), Some(2)));
/// # Ok::<(), karel_language::ReadError>(())
/// ```
pub struct Analysis<'a> {
    pub(crate) machine: Machine<'a>,
    pub(crate) ledger: Ledger,
    budget: Budget,
    /// The unit of each fragment that has been asked about.
    pub(crate) units: HashMap<Fragment, UnitId, FixedState>,
    pub(crate) replayed: usize,
}

/// A run's answer and cost. The cost of an `inf` counts only up to the call or loop that never ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// How the run ends.
    pub answer: Answer,
    /// What it took.
    pub cost: Cost,
}

/// Names a [`Fact`] of one analysis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FactId(pub(crate) EntryId);

impl FactId {
    /// Facts are numbered from 0, so a table can hold something for each.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a fragment does from one pose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fact {
    /// Its number.
    pub id: FactId,
    /// The code.
    pub fragment: Fragment,
    /// The pose that it starts from.
    pub start: Pose,
    /// How it ends.
    pub answer: Answer,
}

/// A call or a round of a loop that never ends, because the next link does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    /// The code.
    pub fragment: Fragment,
    /// The pose that it starts from.
    pub start: Pose,
    /// Steps from its start to the start of the next link.
    pub steps: Steps,
}

/// Why a run never ends: a chain of links that comes back to one of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lasso {
    /// The links that happen once, outermost first.
    pub tail: Vec<Link>,
    /// The links that repeat; at least one. The last leads to the first.
    pub cycle: Vec<Link>,
    /// Steps from the start of the run to the start of the cycle.
    pub steps_before: Steps,
    /// Steps in one turn of the cycle.
    pub period: Steps,
    /// The most calls open at once before the cycle has turned once.
    pub depth: u32,
}

impl<'a> Analysis<'a> {
    /// An analysis with an empty memo.
    pub fn new(case: &'a Case) -> Self {
        let machine = Machine::new(case, Translation::Literal);
        let (ledger, budget) = (Ledger::new(machine.slots()), Budget::to_measure(machine.slots()));
        Self { machine, ledger, budget, units: HashMap::default(), replayed: 0 }
    }

    /// An analysis whose costs leave out what the memo saves. Its facts are the same, and come sooner.
    pub fn memoized(case: &'a Case) -> Self {
        let mut analysis = Self::new(case);
        analysis.ledger.charges_hits = false;
        analysis
    }

    /// Runs the program of the run at index `run` from a free cell.
    ///
    /// # Panics
    ///
    /// Where [`Analysis::try_measure`] refuses, which it never does on a valid case.
    #[inline]
    pub fn measure(&mut self, run: usize, start: Pose) -> Outcome {
        self.try_measure(run, start).expect("the case is small enough to measure")
    }

    /// The same for any readable case. What was learned before a refusal stays true, and can be replayed.
    #[inline(always)]
    pub fn try_measure(&mut self, run: usize, start: Pose) -> Result<Outcome, TooLarge> {
        (self.ledger.cost, self.ledger.awaited) = (Cost::default(), None);
        let answer = self.machine.run(run, start, &mut self.ledger, &mut self.budget);
        Ok(Outcome { answer: answer.inspect_err(|_| self.ledger.abandon())?, cost: *self.ledger.charge() })
    }

    /// Why the run measured last never ends, or `None` if it does.
    pub fn lasso(&self) -> Option<Lasso> {
        let first = self.ledger.awaited?;
        let next = |id: EntryId| match self.ledger.entry(id).status {
            Status::WaitsFor(next) => next,
            _ => unreachable!("only endless entries are waited for"),
        };
        // Floyd's method: the two meet in the cycle, as far from its start as `first` is.
        let (mut slow, mut fast) = (next(first), next(next(first)));
        while slow != fast {
            (slow, fast) = (next(slow), next(next(fast)));
        }
        let (mut open, mut depth) = (0, self.ledger.cost.depth);
        let mut link = |id: EntryId| {
            let cost = self.ledger.entry(id).cost;
            let Fact { fragment, start, .. } = self.fact(FactId(id));
            open += u32::from(matches!(fragment, Fragment::Procedure(_)));
            depth = depth.max(open + cost.depth);
            Link { fragment, start, steps: cost.steps }
        };
        let (mut tail, mut start) = (Vec::new(), first);
        while start != slow {
            tail.push(link(start));
            (start, slow) = (next(start), next(slow));
        }
        let turn = std::iter::successors(Some(start), |&id| Some(next(id)).filter(|&id| id != start));
        let cycle: Vec<Link> = turn.map(link).collect();
        let total = |from: Steps, links: &[Link]| links.iter().fold(from, |sum, link| sum + link.steps);
        let (steps_before, period) = (total(self.ledger.cost.steps, &tail), total(Steps::default(), &cycle));
        Some(Lasso { tail, cycle, steps_before, period, depth })
    }

    /// Everything learned so far. First what halts, each fact following from earlier ones; then
    /// what does not.
    pub fn facts(&self) -> impl Iterator<Item = Fact> + '_ {
        let is_endless = |&id: &EntryId| matches!(self.ledger.entry(id).status, Status::WaitsFor(_));
        let endless = (0..self.ledger.entries.len() as EntryId).filter(is_endless);
        self.ledger.ended.iter().copied().chain(endless).map(|id| self.fact(FactId(id)))
    }

    /// A fact of this analysis.
    pub fn fact(&self, id: FactId) -> Fact {
        let (entry, grid) = (self.ledger.entry(id.0), &self.machine.grid);
        let answer = match entry.status {
            Status::Ends(end) => Answer::Halts(grid.pose(end)),
            Status::Running | Status::WaitsFor(_) => Answer::Inf,
        };
        Fact { id, fragment: entry.name.fragment(), start: grid.pose(entry.start), answer }
    }
}
