//! A whole input, and its printed form.

use std::fmt;

use crate::{Board, Name, Node, Pose, Program};

/// One input: a board, procedures and runs. It prints in the contest's format.
///
/// Engines rely on what reading guarantees: names are distinct, every called name is defined,
/// every start is a free cell, and [`crate::SizeLimits::READABLE`] holds. Check a case that you built or
/// edited with [`Case::is_within`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    /// The board of every run.
    pub board: Board,
    /// In the order of the input.
    pub procedures: Vec<Procedure>,
    /// In the order of the input.
    pub runs: Vec<Run>,
}

/// A line `X=body`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Procedure {
    /// `X`
    pub name: Name,
    /// `body`
    pub body: Program,
}

/// A start pose and a program.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Run {
    /// Where the robot starts.
    pub start: Pose,
    /// What it runs.
    pub program: Program,
}

/// Whose text a program is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Owner {
    /// The body of this procedure.
    Procedure(Name),
    /// The program of the run at this index, from 0.
    Run(usize),
}

/// The place of a command in a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    /// The program that holds it.
    pub owner: Owner,
    /// Where it starts in that program's text, from 0.
    pub offset: usize,
}

impl Case {
    /// The text that `owner`, which is part of this case, names.
    pub fn program(&self, owner: Owner) -> &Program {
        self.programs().find(|&(found, _)| found == owner).expect("the owner is part of the case").1
    }

    /// The text of [`Case::program`], to edit.
    pub fn program_mut(&mut self, owner: Owner) -> &mut Program {
        let position = self.programs().position(|(found, _)| found == owner);
        position.and_then(|position| self.programs_mut().nth(position)).expect("the owner is part of the case")
    }

    /// The command at `site`, which is part of this case.
    pub fn node(&self, site: Site) -> Node<'_> {
        self.program(site.owner).node_at(site.offset).expect("a command starts at every site")
    }

    /// The text of [`Case::node`].
    pub fn command_text(&self, site: Site) -> &str {
        &self.program(site.owner).text()[self.node(site).span]
    }

    /// The first name that no procedure has.
    pub fn unused_name(&self) -> Option<Name> {
        (0..Name::COUNT).map(Name::new).find(|&name| self.procedures.iter().all(|procedure| procedure.name != name))
    }

    /// Every body, then every run's program.
    pub fn programs(&self) -> impl Iterator<Item = (Owner, &Program)> {
        let bodies = self.procedures.iter().map(|procedure| (Owner::Procedure(procedure.name), &procedure.body));
        bodies.chain(self.runs.iter().enumerate().map(|(index, run)| (Owner::Run(index), &run.program)))
    }

    /// The programs of [`Case::programs`], to edit.
    pub fn programs_mut(&mut self) -> impl Iterator<Item = &mut Program> {
        let bodies = self.procedures.iter_mut().map(|procedure| &mut procedure.body);
        bodies.chain(self.runs.iter_mut().map(|run| &mut run.program))
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { board, procedures, runs } = self;
        write!(f, "{} {} {} {}\n{board}", board.rows(), board.columns(), procedures.len(), runs.len())?;
        for Procedure { name, body } in procedures {
            writeln!(f, "{name}={body}")?;
        }
        for Run { start, program } in runs {
            writeln!(f, "{start}\n{program}")?;
        }
        Ok(())
    }
}

/// A unit of code that a run enters: the target of a call or of a loop iteration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fragment {
    /// A procedure's whole body.
    Procedure(Name),
    /// The loop at this site, from the start of a round to the loop's end.
    Loop(Site),
}
