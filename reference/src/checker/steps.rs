//! A case's programs end to end, with a step for each character. A *position* counts through all of them.

use std::ops::Range;

use karel_language::{Case, Command, Condition, Name, Owner, Program, Site};

use super::claim::Place;
use super::rejection::Cause;

/// What a walk does at one character.
#[derive(Clone, Copy)]
pub enum Step {
    Move,
    Left,
    Call(Name),
    If { condition: Condition, otherwise: u32 },
    Until { condition: Condition, after: u32 },
    Goto(u32),
}

impl Step {
    /// The characters from an `i` or a `u` to the inside of its first brackets.
    pub const HEAD: u32 = "uC(".len() as u32;
}

/// A place that the case has: a procedure, or the position of a `u`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PlaceId {
    Body(Name),
    Loop(u32),
}

pub struct Steps {
    steps: Vec<Step>,
    /// The positions of each procedure by name, empty if it is undefined.
    bodies: [Range<u32>; Name::COUNT],
    /// The positions of each run's program.
    runs: Vec<Range<u32>>,
}

impl Steps {
    pub fn new(case: &Case) -> Self {
        let mut steps = Vec::with_capacity(case.programs().map(|(_, program)| program.text().len()).sum());
        let mut bodies: [Range<u32>; Name::COUNT] = Default::default();
        for procedure in &case.procedures {
            bodies[procedure.name.index()] = append(&mut steps, &procedure.body);
        }
        let runs = case.runs.iter().map(|run| append(&mut steps, &run.program)).collect();
        Self { steps, bodies, runs }
    }

    pub fn at(&self, position: u32) -> Step {
        self.steps[position as usize]
    }

    /// The positions of a program, and none if the case does not have it.
    #[inline]
    pub fn program(&self, owner: Owner) -> Range<u32> {
        match owner {
            Owner::Procedure(name) => self.bodies[name.index()].clone(),
            Owner::Run(run) => self.runs.get(run).cloned().unwrap_or_default(),
        }
    }

    #[inline]
    pub fn id(&self, place: Place) -> Result<PlaceId, Cause> {
        match place {
            Place::Body(name) if self.bodies[name.index()].is_empty() => Err(Cause::NoSuchPlace),
            Place::Body(name) => Ok(PlaceId::Body(name)),
            Place::Loop(site) => match self.program(site.owner).nth(site.offset) {
                Some(position) if matches!(self.at(position), Step::Until { .. }) => Ok(PlaceId::Loop(position)),
                Some(_) => Err(Cause::NotALoop),
                None => Err(Cause::NoSuchPlace),
            },
        }
    }

    pub fn place(&self, id: PlaceId) -> Place {
        let position = match id {
            PlaceId::Body(name) => return Place::Body(name),
            PlaceId::Loop(position) => position,
        };
        let procedures = (0..Name::COUNT).map(|index| Owner::Procedure(Name::new(index)));
        let mut owners = procedures.chain((0..self.runs.len()).map(Owner::Run));
        let owner = owners.find(|&owner| self.program(owner).contains(&position)).expect("loops lie in programs");
        Place::Loop(Site { owner, offset: (position - self.program(owner).start) as usize })
    }
}

/// Adds a step for each of the program's characters, and returns their positions.
fn append(steps: &mut Vec<Step>, program: &Program) -> Range<u32> {
    let first = steps.len();
    let position = |offset: usize| (first + offset) as u32;
    steps.extend((0..program.text().len()).map(|offset| Step::Goto(position(offset + 1))));
    let steps = &mut steps[first..];
    for node in program.nodes() {
        let after = position(node.span.end);
        // The end of a block's span is its closing bracket.
        steps[node.span.start] = match node.command {
            Command::Move => Step::Move,
            Command::Left => Step::Left,
            Command::Call(name) => Step::Call(name),
            Command::If(condition, then, otherwise) => {
                steps[then.span().end] = Step::Goto(after);
                Step::If { condition, otherwise: position(otherwise.span().start) }
            }
            Command::Until(condition, body) => {
                steps[body.span().end] = Step::Goto(position(node.span.start));
                Step::Until { condition, after }
            }
        };
    }
    position(0)..position(program.text().len())
}
