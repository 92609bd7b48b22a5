//! The memoized machine.
//!
//! The memo has a *slot* for each unit and pose, holding `UNKNOWN`, `OPEN` or the pose that the
//! unit ends at. The rules:
//!
//! - Entering an `UNKNOWN` slot marks it `OPEN` and pushes a frame; returning fills it in.
//! - Entering an `OPEN` slot repeats a state that has not returned yet, so the run never ends.
//! - Every slot on the stack then waits for that one, so none of them ever returns. They stay
//!   `OPEN`, which tells later runs the same.

use karel_language::{Answer, Case, Pose};

use crate::budget::Meter;
use crate::code::{Address, Code, Op, Translation};
use crate::grid::{FIRST_POSE, Grid, State, left};
use crate::memo::{Layout, OPEN, Slot, UNKNOWN};
use crate::sweep::{self, Demand};

/// More frames than a valid input needs. A larger stack is given back after its run.
const KEPT_FRAMES: usize = 1 << 23;

/// Is told what the machine does. Every method is empty by default, and then costs nothing.
pub trait Observer {
    /// Sweeps fill slots without telling anyone.
    const ALLOWS_SWEEPS: bool = false;

    /// The operation at this address is about to take one step.
    fn step(&mut self, _at: Address, _state: State) {}
    /// The operation at `call` opened a slot.
    fn enter(&mut self, _slot: Slot, _code: &Code, _call: Address, _state: State) {}
    /// The innermost open slot has ended.
    fn leave(&mut self, _code: &Code, _frame: Frame, _end: State) {}
    /// The operation at `call` took its result from a slot.
    fn reuse(&mut self, _slot: Slot, _code: &Code, _call: Address) {}
    /// The operation at `call` met an open slot, and the machine stopped inside these frames.
    fn stuck(&mut self, _slot: Slot, _code: &Code, _call: Address, _open: &[Frame]) {}
}

pub struct Unobserved;

impl Observer for Unobserved {
    const ALLOWS_SWEEPS: bool = true;
}

/// An open slot: the operation that entered it, and the pose then.
#[derive(Clone, Copy)]
pub struct Frame {
    pub call: Address,
    pub start: State,
}

pub struct Machine<'a> {
    case: &'a Case,
    pub grid: Grid,
    pub code: Code<'a>,
    pub layout: Layout,
    memo: Vec<State>,
    stack: Vec<Frame>,
    /// For each procedure.
    demands: Vec<Demand>,
    current_run: Option<usize>,
    /// Slots of the current run's own loops that are in use. The next run takes over their rows.
    run_slots: Vec<u32>,
}

impl<'a> Machine<'a> {
    pub fn new(case: &'a Case, translation: Translation) -> Self {
        let (grid, code) = (Grid::new(&case.board), Code::new(case, translation));
        let loops_in = |text: &str| text.bytes().filter(|&letter| letter == b'u').count();
        let run_units = case.runs.iter().map(|run| loops_in(run.program.text())).max().unwrap_or(0);
        // Zeroed memory is mapped lazily, so rows cost only as far as they are used.
        let memo = vec![UNKNOWN; (code.shared_units + run_units) * grid.width()];
        let procedures = case.procedures.len();
        let layout = Layout::new(grid.width(), procedures, code.shared_units - procedures);
        let demands = vec![Demand::new(grid.width()); procedures];
        Self {
            case,
            grid,
            code,
            layout,
            memo,
            stack: Vec::with_capacity(128),
            demands,
            current_run: None,
            run_slots: Vec::with_capacity(128),
        }
    }

    pub fn slots(&self) -> usize {
        self.memo.len()
    }

    /// The answer of a run's program. After a refusal the memo holds only what was finished.
    #[inline(always)]
    pub fn run<M: Meter>(
        &mut self,
        run: usize,
        start: Pose,
        observer: &mut impl Observer,
        meter: &mut M,
    ) -> Result<Answer, M::Refusal> {
        if self.current_run != Some(run) {
            self.load_run(run);
        }
        let end = self.execute(self.code.main, start, observer, meter);
        if self.stack.capacity() > KEPT_FRAMES {
            self.stack = Vec::new();
        }
        Ok(self.grid.answer(end?))
    }

    fn load_run(&mut self, run: usize) {
        for slot in self.run_slots.drain(..) {
            self.memo[slot as Slot] = UNKNOWN;
        }
        self.code.load_run(self.case, run);
        self.current_run = Some(run);
    }

    /// Runs from `entry` to the `Return` that ends that code. Gives the pose there, unless it never gets there.
    #[inline(always)]
    pub fn execute<O: Observer, M: Meter>(
        &mut self,
        entry: Address,
        start: Pose,
        observer: &mut O,
        meter: &mut M,
    ) -> Result<Option<State>, M::Refusal> {
        let Self { grid, code, memo, stack, demands, run_slots, .. } = self;
        let (ops, memo, layout) = (&code.ops[..], &mut memo[..], self.layout);
        let (mut at, mut state) = (usize::from(entry), grid.state(start));
        // A test for each kind of operation, in the order that they tend to come. One `match` would
        // be an indirect jump, which takes longer than most operations do.
        loop {
            while let op @ (Op::Call(unit) | Op::Until(_, unit)) = ops[at] {
                let call = at as Address;
                observer.step(call, state);
                at += 1;
                let slot = match op {
                    Op::Until(test, _) if grid.holds(test, state) => continue,
                    Op::Until(..) => layout.slot(unit, state),
                    _ => layout.slot_in_row(unit, state),
                };
                if memo[slot] >= FIRST_POSE {
                    observer.reuse(slot, code, call);
                    state = memo[slot];
                    continue;
                }
                if memo[slot] == OPEN {
                    observer.stuck(slot, code, call, stack);
                    stack.clear();
                    return Ok(None);
                }
                let callee = &code.units[usize::from(unit)];
                if let Err(refusal) = meter.open(callee.length()) {
                    for Frame { call, start } in stack.drain(..) {
                        memo[layout.slot(code.callee(call), start)] = UNKNOWN;
                    }
                    return Err(refusal);
                }
                memo[slot] = OPEN;
                if let Some(demand) = demands.get_mut(usize::from(unit)) {
                    demand.count_miss();
                } else if usize::from(unit) >= code.shared_units {
                    run_slots.push(slot as u32);
                }
                stack.push(Frame { call, start: state });
                observer.enter(slot, code, call, state);
                at = callee.entry.into();
                // Going round at once would be right too, but compiles to slower look-ups.
                break;
            }
            if let Op::Move = ops[at] {
                observer.step(at as Address, state);
                (at, state) = (at + 1, grid.forward(state));
            }
            if let Op::Left(turns) = ops[at] {
                observer.step(at as Address, state);
                (at, state) = (at + 1, left(state, turns));
            }
            while let Op::If(test, otherwise) = ops[at] {
                observer.step(at as Address, state);
                if grid.holds(test, state) {
                    // This keeps the choice a jump, which the processor predicts instead of waiting for the pose.
                    std::hint::black_box(());
                    at += 1;
                } else {
                    at = otherwise.into();
                }
            }
            if let Op::Jump(target) = ops[at] {
                at = target.into();
            }
            while let Op::Return = ops[at] {
                let Some(frame @ Frame { call, start }) = stack.pop() else { return Ok(Some(state)) };
                let unit = code.callee(call);
                memo[layout.slot(unit, start)] = state;
                observer.leave(code, frame, state);
                if O::ALLOWS_SWEEPS && demands.get_mut(usize::from(unit)).is_some_and(|it| it.is_due(layout.width)) {
                    sweep::fill_row(grid, code, layout, memo, unit);
                    meter.spend(sweep::cost(code, layout, unit));
                }
                at = usize::from(call) + 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::{Budget, TooLarge, Unlimited, Work};

    struct Watching;

    impl Observer for Watching {}

    #[test]
    fn the_memo_has_room_for_the_procedures_their_loops_and_the_loops_of_one_run() {
        let case = karel_language::read(b"1 1 2 2\n.\nA=ub(m)\nB=ub(m)\n1 1 n\nun(l)us(l)\n1 1 n\nue(l)\n").unwrap();
        let slots = [Translation::Shortened, Translation::Literal].map(|it| Machine::new(&case, it).slots());
        assert_eq!(slots, [(2 + 1 + 2) * 8, (2 + 2 + 2) * 8]);
    }

    #[test]
    fn a_refusal_leaves_no_slot_open() {
        let case = karel_language::read(b"1 9 1 1\n.........\nA=ub(m)\n1 1 e\nA\n").unwrap();
        let (start, mut machine) = (case.runs[0].start, Machine::new(&case, Translation::Literal));
        let mut run = |entries, operations| {
            let answer = machine.run(0, start, &mut Watching, &mut Budget::new(Work { entries, operations }));
            answer.map(|answer| answer.to_string())
        };
        // One call of one operation, and eight rounds of two.
        assert_eq!(run(8, 17), Err(TooLarge::Entries(8)));
        assert_eq!(run(9, 16), Err(TooLarge::Operations(16)));
        assert_eq!(run(9, 17), Ok("1 9 e".to_owned()));
    }

    /// How many slots are filled after each of nine runs from different poses.
    fn filled(observer: &mut impl Observer) -> Vec<usize> {
        let case = karel_language::read(b"1 5 1 1\n.....\nA=ml\n1 1 n\nA\n").unwrap();
        let mut machine = Machine::new(&case, Translation::Shortened);
        let run = |start| {
            let Ok(_) = machine.run(0, start, observer, &mut Unlimited);
            machine.memo.iter().filter(|&&slot| slot != UNKNOWN).count()
        };
        case.board.poses().take(9).map(run).collect()
    }

    #[test]
    fn the_eighth_miss_sweeps_the_row_unless_someone_is_watching() {
        assert_eq!(filled(&mut Unobserved), [1, 2, 3, 4, 5, 6, 7, 20, 20]);
        assert_eq!(filled(&mut Watching), [1, 2, 3, 4, 5, 6, 7, 8, 9]);
    }
}
