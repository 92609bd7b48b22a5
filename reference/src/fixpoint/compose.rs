//! The table of a program whose callees are all solved, built from its last command to its first.
//!
//! No robot is ever carried forward. The table in hand says where the *rest* of the program ends
//! from each point, and is the identity when there is no rest. A command goes in front of it:
//!
//! | Command | The new table at p |
//! |---|---|
//! | `m`, `l` or a call, with table T | rest(T(p)) |
//! | `iC(P)(Q)` | P in front of the rest if p is in C, and Q in front of the rest if not |
//! | `uC(P)` | rest(L(p)), where L is the limit of squaring the table of one round |

use std::hint::select_unpredictable as select;
use std::ops::Range;

use super::code::{Code, Op, Routine};
use super::space::{Point, Space};

type Table = Vec<Point>;

#[derive(Debug, Default)]
pub(super) struct Composer {
    /// The table that was built last.
    result: Table,
    /// Tables whose memory can be used again.
    free_tables: Vec<Table>,
    /// The first operations of the commands that are still to go in front, last command on top.
    commands: Vec<usize>,
}

impl Composer {
    /// Where the routine takes each point.
    pub(super) fn table(&mut self, space: &Space, code: &Code, routine: &Routine) -> &[Point] {
        let table = self.block(space, code, routine.ops.clone());
        self.free_tables.push(std::mem::replace(&mut self.result, table));
        &self.result
    }

    fn block(&mut self, space: &Space, code: &Code, block: Range<usize>) -> Table {
        let mut table = self.allocate_table(space.size());
        table.iter_mut().enumerate().for_each(|(point, entry)| *entry = point as Point);
        self.prepend_block(space, code, block, &mut table);
        table
    }

    fn prepend_block(&mut self, space: &Space, code: &Code, block: Range<usize>, rest: &mut Table) {
        let outer_commands = self.commands.len();
        self.commands.extend(code.commands(block));
        while self.commands.len() > outer_commands {
            let at = self.commands.pop().expect("the block has a command left");
            match code.ops[at] {
                Op::Apply { table } => self.prepend_table(space.table(table as usize), rest),
                Op::If { set, otherwise, end } => {
                    let mut inside = self.allocate_table(rest.len());
                    inside.copy_from_slice(rest);
                    self.prepend_block(space, code, at + 1..otherwise as usize - 1, &mut inside);
                    self.prepend_block(space, code, otherwise as usize..end as usize, rest);
                    for ((entry, &inside), &is_member) in rest.iter_mut().zip(&inside).zip(space.set(set)) {
                        *entry = select(is_member, inside, *entry);
                    }
                    self.free_tables.push(inside);
                }
                Op::Until { set, end, .. } => {
                    let mut round = self.block(space, code, at + 1..end as usize - 1);
                    repeat_until(space.set(set), space.undefined(), &mut round);
                    self.prepend_table(&round, rest);
                    self.free_tables.push(round);
                }
                Op::Jump { .. } => unreachable!("no command starts with a jump"),
            }
        }
    }

    fn prepend_table(&mut self, first: &[Point], rest: &mut Table) {
        let mut both = self.allocate_table(first.len());
        let then = |point: Point| rest[usize::from(point)];
        // In batches, since the loop itself would cost as much as the look-ups.
        let ((batches, last), (results, last_results)) = (first.as_chunks::<8>(), both.as_chunks_mut::<8>());
        results.iter_mut().zip(batches).for_each(|(result, batch)| *result = batch.map(then));
        last_results.iter_mut().zip(last).for_each(|(result, &point)| *result = then(point));
        self.free_tables.push(std::mem::replace(rest, both));
    }

    /// A table that is yet to be filled in.
    fn allocate_table(&mut self, size: usize) -> Table {
        let mut table = self.free_tables.pop().unwrap_or_default();
        table.resize(size, 0);
        table
    }
}

/// Turns the table of a loop's body into the table of the loop, which ends at the points in `exits`.
fn repeat_until(exits: &[bool], undefined: Point, table: &mut [Point]) {
    let is_exit = |point: Point| exits[usize::from(point)];
    // At an exit, further rounds change nothing.
    let mut exit_count = 0;
    for (point, next) in table.iter_mut().enumerate() {
        *next = select(exits[point], point as Point, *next);
        exit_count += usize::from(is_exit(*next));
    }
    // While any point can still get out, the one nearest to an exit does so in the next pass.
    while exit_count < table.len() {
        let before = std::mem::take(&mut exit_count);
        for point in 0..table.len() {
            let next = table[usize::from(table[point])];
            table[point] = next;
            exit_count += usize::from(is_exit(next));
        }
        if exit_count == before {
            for next in table {
                *next = select(is_exit(*next), *next, undefined);
            }
            return;
        }
    }
}
