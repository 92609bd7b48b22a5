//! Programs compiled to a flat list of operations.
//!
//! A procedure and a loop both become a *unit*: code that ends in `Return` and has a row in the
//! memo. A loop's unit is its body followed by the loop again, so a round is a tail call and
//! one rule finds endless loops and endless recursion alike.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use karel_language::{Block, Case, Command, Condition, Fragment, Name, Owner, Site};

use crate::grid::Test;

/// An index into [`Code::ops`]. Only one run is compiled at a time, so 27 programs have to fit.
pub type Address = u16;

/// An index into [`Code::units`].
pub type UnitId = u16;

/// A [`Fragment`] in six bytes.
#[derive(Clone, Copy)]
pub enum UnitName {
    Procedure(Name),
    ProcedureLoop(Name, u16),
    RunLoop(u16, u16),
}

impl UnitName {
    pub fn fragment(self) -> Fragment {
        let loop_at = |owner, offset: u16| Fragment::Loop(Site { owner, offset: offset.into() });
        match self {
            Self::Procedure(name) => Fragment::Procedure(name),
            Self::ProcedureLoop(name, offset) => loop_at(Owner::Procedure(name), offset),
            Self::RunLoop(run, offset) => loop_at(Owner::Run(run.into()), offset),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Op {
    Move,
    /// This many left turns.
    Left(u16),
    Call(UnitId),
    /// Calls the loop's unit unless the test holds.
    Until(Test, UnitId),
    /// Goes to the address unless the test holds. The operation before that address is a `Jump`.
    If(Test, Address),
    Jump(Address),
    Return,
}

/// Where an operation came from.
#[derive(Clone, Copy)]
pub struct Origin {
    pub offset: u16,
    /// Brackets open around it.
    pub nesting: u16,
}

#[derive(Clone, Copy)]
pub struct Unit {
    pub name: UnitName,
    pub entry: Address,
    /// The address of its `Return`.
    pub exit: Address,
}

impl Unit {
    /// The most steps that one pass through it takes.
    #[inline]
    pub fn length(&self) -> usize {
        usize::from(self.exit - self.entry)
    }
}

/// How closely the operations follow the text.
#[derive(Clone, Copy, PartialEq)]
pub enum Translation {
    /// Each step is one operation, and each loop has its own unit. Observers rely on both.
    Literal,
    /// Only the answers stay the same:
    ///
    /// - Loops that read the same are one unit.
    /// - A loop whose body ends in a loop on the same condition has no second round, so it is a branch.
    /// - A choice between equal branches is no choice.
    /// - Turns in a row are one operation.
    Shortened,
}

/// A loop whose unit is still to be compiled.
struct PendingLoop<'a> {
    unit: UnitId,
    test: Test,
    body: Block<'a>,
    origin: Origin,
}

pub struct Code<'a> {
    pub ops: Vec<Op>,
    pub origins: Vec<Origin>,
    pub units: Vec<Unit>,
    /// How many units belong to procedures. The rest are the current run's loops.
    pub shared_units: usize,
    /// Where the current run's program starts.
    pub main: Address,
    unit_of: [UnitId; Name::COUNT],
    pending: Vec<PendingLoop<'a>>,
    translation: Translation,
    /// The loops of the procedures and of the current run. A literal translation keeps none.
    known_loops: HashMap<(Condition, &'a str), UnitId, FixedState>,
}

impl<'a> Code<'a> {
    /// Compiles the procedures.
    pub fn new(case: &'a Case, translation: Translation) -> Self {
        let length = case.programs().take(Name::COUNT).map(|(_, program)| program.text().len() + 1).sum();
        let mut code = Self {
            ops: Vec::with_capacity(length),
            origins: Vec::with_capacity(length),
            units: Vec::with_capacity(Name::COUNT),
            shared_units: 0,
            main: 0,
            unit_of: [0; Name::COUNT],
            pending: Vec::new(),
            translation,
            known_loops: HashMap::default(),
        };
        for procedure in &case.procedures {
            code.unit_of[procedure.name.index()] = code.declare(UnitName::Procedure(procedure.name));
        }
        for (unit, procedure) in case.procedures.iter().enumerate() {
            (code.units[unit].entry, code.units[unit].exit) =
                code.program(Owner::Procedure(procedure.name), procedure.body.block());
        }
        code.shared_units = code.units.len();
        code.main = code.here();
        code
    }

    /// Compiles a run's program in place of the last one.
    pub fn load_run(&mut self, case: &'a Case, run: usize) {
        self.ops.truncate(self.main.into());
        self.origins.truncate(self.main.into());
        if self.units.len() > self.shared_units {
            self.known_loops.retain(|_, unit| usize::from(*unit) < self.shared_units);
        }
        self.units.truncate(self.shared_units);
        self.program(Owner::Run(run), case.runs[run].program.block());
    }

    /// The unit that a `Call` or an `Until` enters.
    #[inline]
    pub fn callee(&self, call: Address) -> UnitId {
        let (Op::Call(unit) | Op::Until(_, unit)) = self.ops[usize::from(call)] else {
            unreachable!("nothing else enters a unit")
        };
        unit
    }

    #[inline]
    pub fn callee_name(&self, call: Address) -> UnitName {
        self.units[usize::from(self.callee(call))].name
    }

    /// Whether the operation is a loop's test at the end of its own round.
    #[inline]
    pub fn is_next_round(&self, call: Address) -> bool {
        matches!(self.ops[usize::from(call)], Op::Until(_, unit) if call + 1 == self.units[usize::from(unit)].exit)
    }

    /// The command that the operation came from, while the run at index `run` is loaded.
    pub fn site(&self, at: Address, run: usize) -> Site {
        // Procedures come in order, each followed by its loops, and then the run.
        let procedure = self.units[..self.shared_units].iter().rev().find_map(|unit| match unit.name {
            UnitName::Procedure(name) if (unit.entry..self.main).contains(&at) => Some(Owner::Procedure(name)),
            _ => None,
        });
        Site { owner: procedure.unwrap_or(Owner::Run(run)), offset: self.origins[usize::from(at)].offset.into() }
    }

    /// Compiles a program and then its loops. Returns the program's entry and exit.
    fn program(&mut self, owner: Owner, block: Block<'a>) -> (Address, Address) {
        let entry = self.here();
        self.block(owner, block, 0);
        let exit = self.emit(Op::Return, Origin { offset: 0, nesting: 0 });
        while let Some(PendingLoop { unit, test, body, origin }) = self.pending.pop() {
            self.units[usize::from(unit)].entry = self.here();
            self.block(owner, body, origin.nesting + 1);
            self.emit(Op::Until(test, unit), origin);
            self.units[usize::from(unit)].exit = self.emit(Op::Return, origin);
        }
        (entry, exit)
    }

    fn block(&mut self, owner: Owner, block: Block<'a>, nesting: u16) {
        let shortens = self.translation == Translation::Shortened;
        let mut follows_turn = false;
        for node in block {
            let origin = Origin { offset: node.span.start as u16, nesting };
            match node.command {
                Command::Move => _ = self.emit(Op::Move, origin),
                Command::Left => match self.ops.last_mut() {
                    Some(Op::Left(turns)) if shortens && follows_turn => *turns += 1,
                    _ => _ = self.emit(Op::Left(1), origin),
                },
                Command::Call(name) => _ = self.emit(Op::Call(self.unit_of[name.index()]), origin),
                Command::Until(condition, body) if shortens && ends_in_loop(body, condition) => {
                    self.branch(owner, origin, condition, None, body);
                }
                Command::Until(condition, body) => {
                    let unit = self.loop_unit(owner, origin, condition, body);
                    self.emit(Op::Until(Test::new(condition), unit), origin);
                }
                Command::If(_, then, otherwise) if shortens && then.text() == otherwise.text() => {
                    self.block(owner, then, nesting + 1);
                }
                Command::If(condition, then, otherwise) => self.branch(owner, origin, condition, Some(then), otherwise),
            }
            follows_turn = matches!(node.command, Command::Left);
        }
    }

    fn branch(
        &mut self,
        owner: Owner,
        origin: Origin,
        condition: Condition,
        then: Option<Block<'a>>,
        otherwise: Block<'a>,
    ) {
        // Both jumps are patched once their targets are known.
        let branch = self.emit(Op::Return, origin);
        if let Some(then) = then {
            self.block(owner, then, origin.nesting + 1);
        }
        let skip = self.emit(Op::Return, origin);
        self.ops[usize::from(branch)] = Op::If(Test::new(condition), self.here());
        self.block(owner, otherwise, origin.nesting + 1);
        self.ops[usize::from(skip)] = Op::Jump(self.here());
    }

    fn loop_unit(&mut self, owner: Owner, origin: Origin, condition: Condition, body: Block<'a>) -> UnitId {
        let fresh = self.units.len() as UnitId;
        let unit = match self.translation {
            Translation::Literal => fresh,
            Translation::Shortened => *self.known_loops.entry((condition, body.text())).or_insert(fresh),
        };
        if unit == fresh {
            self.declare(match owner {
                Owner::Procedure(name) => UnitName::ProcedureLoop(name, origin.offset),
                Owner::Run(run) => UnitName::RunLoop(run as u16, origin.offset),
            });
            self.pending.push(PendingLoop { unit, test: Test::new(condition), body, origin });
        }
        unit
    }

    fn declare(&mut self, name: UnitName) -> UnitId {
        let id = self.units.len() as UnitId;
        self.units.push(Unit { name, entry: 0, exit: 0 });
        id
    }

    fn emit(&mut self, op: Op, origin: Origin) -> Address {
        let address = self.here();
        self.ops.push(op);
        self.origins.push(origin);
        address
    }

    fn here(&self) -> Address {
        self.ops.len() as Address
    }
}

/// Whether the block's last command is a loop on this condition.
fn ends_in_loop(block: Block, condition: Condition) -> bool {
    let mut depth = 0;
    let last_brackets = block.text().bytes().rposition(|letter| {
        depth += i32::from(letter == b')') - i32::from(letter == b'(');
        depth == 0
    });
    last_brackets.is_some_and(|open| block.text().as_bytes()[..open].ends_with(&[b'u', condition.letter() as u8]))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many operations and loop units a run's program comes to, leaving out its own `Return`.
    fn size(program: &str, translation: Translation) -> (usize, usize) {
        let case = karel_language::read(format!("1 1 0 1\n.\n1 1 n\n{program}\n").as_bytes()).unwrap();
        let mut code = Code::new(&case, translation);
        code.load_run(&case, 0);
        (code.ops.len() - 1, code.units.len())
    }

    #[test]
    fn each_shortening_applies() {
        let sizes = [
            ("ub(m)ub(m)", (8, 2), (5, 1)),
            ("ub(lub(m))", (8, 2), (7, 1)),
            ("un(un(ib()(l)))", (9, 2), (8, 1)),
            ("in(m)(m)", (4, 0), (1, 0)),
            ("lllmll", (6, 0), (3, 0)),
        ];
        for (program, literal, shortened) in sizes {
            assert_eq!(size(program, Translation::Literal), literal, "{program}");
            assert_eq!(size(program, Translation::Shortened), shortened, "{program}");
        }
    }

    #[test]
    fn near_misses_are_not_shortened() {
        let programs = [
            "ub(m)un(m)",
            "ub(un(l))",
            "ub(ub(m)l)",
            "ub(in()(ub(m)))",
            "ub(ib(m)())",
            "ub()",
            "in(m)(l)",
            "lib()(l)l",
        ];
        for program in programs {
            assert_eq!(size(program, Translation::Shortened), size(program, Translation::Literal), "{program}");
        }
    }
}
