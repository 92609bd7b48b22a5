//! Every case up to a size.

use std::fmt;

use karel_generator::{SystemEnumerator, enumerate_boards};
use karel_language::{Board, Case, Heading, Pose, Run, SizeLimits};

use super::{GeneratedInput, Source};
use crate::error::Error;

/// The bounds of an exhaustive check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scope {
    /// At most this many procedures.
    pub procedures: usize,
    /// At most this many commands, over all bodies and the program.
    pub commands: usize,
    /// Boards that fit in these rows and columns, as they are or transposed.
    pub board: (usize, usize),
}

impl Scope {
    const MAX_CELLS: usize = 16;

    fn enumerate(self) -> Result<(SystemEnumerator, Vec<Board>), Error> {
        let Some(systems) = SystemEnumerator::new(self.procedures, self.commands) else {
            return Err(Error::InvalidCommandCount(SystemEnumerator::MAX_COMMANDS));
        };
        if !(1..=Self::MAX_CELLS).contains(&self.board.0.saturating_mul(self.board.1)) {
            return Err(Error::InvalidBoardSize(Self::MAX_CELLS));
        }
        let boards = enumerate_boards(self.board.0, self.board.1);
        if systems.count().checked_mul(4 * (Self::MAX_CELLS * boards.len()) as u64).is_none() {
            return Err(Error::ScopeTooLarge);
        }
        Ok((systems, boards))
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { procedures, commands, board: (rows, columns) } = self;
        write!(f, "up to {procedures} procedures and {commands} commands in all, boards up to {rows}x{columns}")
    }
}

/// Each system on each board, for engines, which go through the poses themselves.
pub struct EverySystem {
    systems: SystemEnumerator,
    boards: Vec<Board>,
}

impl EverySystem {
    pub fn new(scope: Scope) -> Result<Self, Error> {
        let (systems, boards) = scope.enumerate()?;
        Ok(Self { systems, boards })
    }
}

impl Source for EverySystem {
    fn generate_input(&self, index: u64) -> GeneratedInput {
        let boards = self.boards.len() as u64;
        let (procedures, program) = self.systems.get(index / boards);
        let board = self.boards[(index % boards) as usize].clone();
        let (row, column) = board.free_cells().next().expect("a cell is free");
        GeneratedInput::from(Case {
            board,
            procedures,
            runs: vec![Run { start: Pose::new(row, column, Heading::North), program }],
        })
    }

    fn pass_length(&self) -> u64 {
        self.systems.count() * self.boards.len() as u64
    }

    fn batch_size(&self) -> u64 {
        512
    }
}

/// Each run of each system on each board, ten to an input.
pub struct EveryRun {
    systems: SystemEnumerator,
    boards: Vec<Board>,
    /// For a group of systems: a board, and the first of ten of the group's runs on it.
    packs: Vec<(usize, usize)>,
}

impl EveryRun {
    /// A cell has four poses, so the runs of five systems always divide into tens.
    const SYSTEMS_PER_GROUP: usize = 5;
    const RUNS_PER_PACK: usize = SizeLimits::CONTEST.runs;

    pub fn new(scope: Scope) -> Result<Self, Error> {
        let (systems, boards) = scope.enumerate()?;
        let list_packs = |(index, board): (usize, &Board)| {
            (0..Self::SYSTEMS_PER_GROUP * board.poses().count())
                .step_by(Self::RUNS_PER_PACK)
                .map(move |first| (index, first))
        };
        Ok(Self { packs: boards.iter().enumerate().flat_map(list_packs).collect(), systems, boards })
    }
}

impl Source for EveryRun {
    /// Neighbouring systems mostly share their procedures. Where they do not, the pack is split.
    fn generate_input(&self, index: u64) -> GeneratedInput {
        let packs = self.packs.len() as u64;
        let (board, first) = self.packs[(index % packs) as usize];
        let board = &self.boards[board];
        let poses: Vec<Pose> = board.poses().collect();
        let mut cases: Vec<Case> = Vec::new();
        for run in first..first + Self::RUNS_PER_PACK {
            let system = index / packs * Self::SYSTEMS_PER_GROUP as u64 + (run / poses.len()) as u64;
            if system < self.systems.count() {
                let (procedures, program) = self.systems.get(system);
                let run = Run { start: poses[run % poses.len()], program };
                match cases.last_mut() {
                    Some(case) if case.procedures == procedures => case.runs.push(run),
                    _ => cases.push(Case { board: board.clone(), procedures, runs: vec![run] }),
                }
            }
        }
        GeneratedInput { cases, recipe: None }
    }

    fn pass_length(&self) -> u64 {
        self.systems.count().div_ceil(Self::SYSTEMS_PER_GROUP as u64) * self.packs.len() as u64
    }
}
