//! A shortcut for procedures that are wanted from many poses.
//!
//! The machine's look-ups each wait for the one before. A sweep runs a body from all poses side by
//! side, one *lane* a pose, so the processor overlaps them. It uses only what the memo already
//! knows: a lane that meets an unknown or open slot holds a mark from then on, and is left for the
//! machine. Answers are the same with or without sweeps.

use crate::code::{Address, Code, Op, UnitId};
use crate::grid::{FIRST_POSE, Grid, State, heading, left};
use crate::memo::{Layout, UNKNOWN};

/// How often a procedure has missed the memo, which says when to sweep it: once a thirty-second of
/// its row has been asked for, then at each doubling while most of the row is left. So it has at
/// most five sweeps, and time stays linear.
#[derive(Clone)]
pub struct Demand {
    misses: usize,
    due_at: usize,
}

impl Demand {
    pub fn new(width: usize) -> Self {
        Self { misses: 0, due_at: (width / 32).max(8) }
    }

    #[inline]
    pub fn count_miss(&mut self) {
        self.misses += 1;
    }

    #[inline]
    pub fn is_due(&mut self, width: usize) -> bool {
        if self.misses < self.due_at {
            return false;
        }
        self.due_at = 2 * self.misses;
        self.due_at < width
    }
}

/// What a sweep is worth in the machine's operations, of which each takes as long as about 16 lanes.
pub fn cost(code: &Code, layout: Layout, unit: UnitId) -> usize {
    code.units[usize::from(unit)].length() * layout.width / 16
}

/// Fills every unknown slot of the procedure's row that follows from the memo as it stands.
#[inline(never)]
pub fn fill_row(grid: &Grid, code: &Code, layout: Layout, memo: &mut [State], unit: UnitId) {
    let width = grid.width();
    let mut lanes: Vec<State> = (0..width as State).collect();
    let bounds = code.units[usize::from(unit)];
    Sweep { grid, ops: &code.ops, layout, memo }.run(bounds.entry, bounds.exit, &mut lanes);
    for (slot, end) in memo[layout.slot(unit, 0)..].iter_mut().zip(lanes) {
        if *slot == UNKNOWN && end >= FIRST_POSE {
            *slot = end;
        }
    }
}

struct Sweep<'a> {
    grid: &'a Grid,
    ops: &'a [Op],
    layout: Layout,
    memo: &'a [State],
}

impl Sweep<'_> {
    /// Marks are the poses of a cell that leads nowhere, so no operation turns one into a pose.
    fn run(&self, mut at: Address, end: Address, lanes: &mut [State]) {
        let grid = self.grid;
        while at != end && lanes.iter().any(|&lane| lane >= FIRST_POSE) {
            let op = self.ops[usize::from(at)];
            at += 1;
            match op {
                Op::Move => advance(lanes, |state| grid.forward(state)),
                Op::Left(turns) => lanes.iter_mut().for_each(|lane| *lane = left(*lane, turns)),
                Op::Call(unit) => {
                    let row = &self.memo[self.layout.slot(unit, 0)..][..grid.width()];
                    advance(lanes, |state| row[usize::from(state)]);
                }
                Op::Until(test, unit) => {
                    advance(lanes, |state| {
                        if grid.holds(test, state) { state } else { self.memo[self.layout.slot(unit, state)] }
                    });
                }
                Op::If(test, otherwise) => {
                    let skip = otherwise - 1;
                    let Op::Jump(join) = self.ops[usize::from(skip)] else { unreachable!("a branch ends in a jump") };
                    let (mut if_true, mut if_false) = (lanes.to_vec(), lanes.to_vec());
                    self.run(at, skip, &mut if_true);
                    self.run(otherwise, join, &mut if_false);
                    // A heading needs no look-up, so the processor tests many lanes at once.
                    match test.wanted_heading() {
                        Some(wanted) => choose(lanes, &if_true, &if_false, |state| heading(state) == wanted),
                        None => choose(lanes, &if_true, &if_false, |state| grid.holds(test, state)),
                    }
                    at = join;
                }
                Op::Jump(_) | Op::Return => unreachable!("branches and units are swept up to their last operation"),
            }
        }
    }
}

#[inline]
fn choose(lanes: &mut [State], if_true: &[State], if_false: &[State], holds: impl Fn(State) -> bool) {
    for ((lane, &if_true), &if_false) in lanes.iter_mut().zip(if_true).zip(if_false) {
        *lane = if holds(*lane) { if_true } else { if_false };
    }
}

#[inline]
fn advance(lanes: &mut [State], step: impl Fn(State) -> State) {
    // A cell's four poses at a time, so that the loop itself costs little beside the look-ups.
    for cell in lanes.as_chunks_mut::<4>().0 {
        *cell = cell.map(&step);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::Translation;
    use crate::machine::Machine;
    use crate::memo::OPEN;

    /// The states of the two cells of the board below.
    const WEST_CELL: State = FIRST_POSE;
    const EAST_CELL: State = FIRST_POSE + 4;
    const N: State = 0;
    const E: State = 1;
    const S: State = 2;
    const W: State = 3;

    /// The first procedure's row after a sweep, given a memo that holds only `known`: unit, start and end.
    fn swept(procedures: &[&str], known: &[(UnitId, State, State)]) -> Vec<State> {
        let text = format!("1 2 {} 1\n..\n{}\n1 1 n\nm\n", procedures.len(), procedures.join("\n"));
        let case = karel_language::read(text.as_bytes()).unwrap();
        let machine = Machine::new(&case, Translation::Shortened);
        let mut memo = vec![UNKNOWN; machine.slots()];
        for &(unit, start, end) in known {
            memo[machine.layout.slot(unit, start)] = end;
        }
        let (before, width) = (memo.clone(), machine.grid.width());
        fill_row(&machine.grid, &machine.code, machine.layout, &mut memo, 0);
        assert_eq!(memo[..FIRST_POSE.into()], [UNKNOWN; 4], "marks have no results");
        assert_eq!(memo[width..], before[width..], "other rows stay as they are");
        memo[FIRST_POSE.into()..width].to_vec()
    }

    #[test]
    fn sweeps_are_due_at_each_doubling_while_most_of_the_row_is_left() {
        let due_at = |width| {
            let mut demand = Demand::new(width);
            let is_due = |_: &usize| {
                demand.count_miss();
                demand.is_due(width)
            };
            (1..=width).filter(is_due).collect::<Vec<_>>()
        };
        assert_eq!(due_at(16), []);
        assert_eq!(due_at(20), [8]);
        assert_eq!(due_at(100), [8, 16, 32]);
        assert_eq!(due_at(1024), [32, 64, 128, 256]);
    }

    #[test]
    fn a_body_without_calls_is_filled_for_every_pose() {
        let from_west = [WEST_CELL + S, EAST_CELL + N, WEST_CELL + N, WEST_CELL + E];
        let from_east = [EAST_CELL + S, EAST_CELL + W, EAST_CELL + N, WEST_CELL + S];
        assert_eq!(swept(&["A=ib(l)(m)l"], &[]), [from_west, from_east].concat());
    }

    #[test]
    fn a_lane_that_meets_an_unknown_or_open_slot_is_left_unknown() {
        assert_eq!(swept(&["A=Bl", "B=m"], &[]), [UNKNOWN; 8]);
        let known = [(1, WEST_CELL + E, EAST_CELL + E), (1, WEST_CELL + S, OPEN)];
        assert_eq!(swept(&["A=Bl", "B=m"], &known), [&[UNKNOWN, EAST_CELL + N][..], &[UNKNOWN; 6]].concat());
    }

    #[test]
    fn a_loop_is_skipped_or_looked_up() {
        let from_west = [WEST_CELL + N, EAST_CELL + E, WEST_CELL + S, WEST_CELL + W];
        let from_east = [EAST_CELL + N, EAST_CELL + E, EAST_CELL + S, UNKNOWN];
        assert_eq!(swept(&["A=ub(m)"], &[(1, WEST_CELL + E, EAST_CELL + E)]), [from_west, from_east].concat());
    }

    #[test]
    fn an_open_slot_of_the_row_stays_open() {
        assert_eq!(swept(&["A=m"], &[(0, WEST_CELL + N, OPEN)])[..2], [OPEN, EAST_CELL + E]);
    }

    #[test]
    fn a_sweep_stops_once_every_lane_is_a_mark() {
        let case = karel_language::read(b"1 1 1 1\n.\nA=l\n1 1 n\nA\n").unwrap();
        let Machine { grid, code, layout, .. } = Machine::new(&case, Translation::Shortened);
        let mut lanes = [UNKNOWN; 4];
        Sweep { grid: &grid, ops: &code.ops, layout, memo: &[] }.run(
            code.units[0].entry,
            code.units[0].exit,
            &mut lanes,
        );
        assert_eq!(lanes, [UNKNOWN; 4], "a turn would have made other marks of them");
    }
}
