//! Programs as one flat list of operations, which can be read as nested ranges or followed as jumps.
//!
//! | Command | Operations |
//! |---|---|
//! | `m`, `l`, a call | `Apply` |
//! | `iC(P)(Q)` | `If`, P, `Jump` to the end, Q |
//! | `uC(P)` | `Until`, P, `Jump` to the `Until` |

use std::ops::Range;

use karel_language::{Block, Case, Command, Name, Program};

use super::space;

/// A set of procedures: bit k is the one defined k-th.
pub(super) type Procedures = u32;

pub(super) fn iter_members(mut set: Procedures) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = set.trailing_zeros() as usize;
        set &= set.checked_sub(1)?;
        Some(lowest)
    })
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Op {
    Apply {
        table: u32,
    },
    If {
        set: u8,
        otherwise: u32,
        end: u32,
    },
    /// `number` counts the loops of one program, from 0.
    Until {
        set: u8,
        number: u32,
        end: u32,
    },
    Jump {
        to: u32,
    },
}

/// One program's part of the code.
#[derive(Debug, Default)]
pub(super) struct Routine {
    pub(super) ops: Range<usize>,
    pub(super) loops: usize,
    pub(super) callees: Procedures,
}

/// Every program of a case.
#[derive(Debug, Default)]
pub(super) struct Code {
    pub(super) ops: Vec<Op>,
    pub(super) bodies: Vec<Routine>,
    pub(super) runs: Vec<Routine>,
    /// The index at which each name is defined.
    indices: [usize; Name::COUNT],
}

impl Code {
    pub(super) fn load(&mut self, case: &Case) {
        self.ops.clear();
        self.bodies.clear();
        self.runs.clear();
        for (index, procedure) in case.procedures.iter().enumerate() {
            self.indices[procedure.name.index()] = index;
        }
        for procedure in &case.procedures {
            let routine = self.routine(&procedure.body);
            self.bodies.push(routine);
        }
        for run in &case.runs {
            let routine = self.routine(&run.program);
            self.runs.push(routine);
        }
    }

    /// The first operation of each of a block's commands, in order.
    pub(super) fn commands(&self, block: Range<usize>) -> impl Iterator<Item = usize> {
        let in_block = move |at: usize| (at < block.end).then_some(at);
        std::iter::successors(in_block(block.start), move |&at| match self.ops[at] {
            Op::If { end, .. } | Op::Until { end, .. } => in_block(end as usize),
            Op::Apply { .. } | Op::Jump { .. } => in_block(at + 1),
        })
    }

    fn routine(&mut self, program: &Program) -> Routine {
        let mut routine = Routine::default();
        let start = self.ops.len();
        self.emit(program.block(), &mut routine);
        Routine { ops: start..self.ops.len(), ..routine }
    }

    fn emit(&mut self, block: Block, routine: &mut Routine) {
        for node in block {
            let head = self.reserve();
            self.ops[head] = match node.command {
                Command::Move => Op::Apply { table: space::MOVE as u32 },
                Command::Left => Op::Apply { table: space::LEFT as u32 },
                Command::Call(name) => {
                    let callee = self.indices[name.index()];
                    routine.callees |= 1 << callee;
                    Op::Apply { table: space::get_table_index(callee) as u32 }
                }
                Command::If(condition, then, otherwise) => {
                    self.emit(then, routine);
                    let jump = self.reserve();
                    self.emit(otherwise, routine);
                    let end = self.ops.len() as u32;
                    self.ops[jump] = Op::Jump { to: end };
                    Op::If { set: space::get_set_index(condition), otherwise: jump as u32 + 1, end }
                }
                Command::Until(condition, body) => {
                    let number = routine.loops as u32;
                    routine.loops += 1;
                    self.emit(body, routine);
                    self.ops.push(Op::Jump { to: head as u32 });
                    Op::Until { set: space::get_set_index(condition), number, end: self.ops.len() as u32 }
                }
            };
        }
    }

    /// Reserves space for an operation whose targets are not known yet.
    fn reserve(&mut self) -> usize {
        self.ops.push(Op::Jump { to: 0 });
        self.ops.len() - 1
    }
}
