//! Writing what the machine learned as a certificate. `docs/certificates.md` gives the format.
//!
//! Claims are held, at ten bytes each, until every run is done: `inf` lines come after all `halt`
//! lines, and a case that is too large must leave no half of a certificate behind.

use std::io::{self, Write};

use karel_language::{Answer, Case, Fragment, Owner, Pose, Site};

use crate::budget::{Budget, TooLarge, Work};
use crate::code::{Address, Code, Translation, UnitName};
use crate::grid::{Grid, State};
use crate::machine::{Frame, Machine, Observer};
use crate::memo::Slot;

/// A proof of the answers to every run of a case.
pub struct Certificate {
    grid: Grid,
    claims: Claims,
    answers: Vec<Answer>,
}

struct Claims {
    /// Each with its start and its end, in the order that they ended.
    halting: Vec<(UnitName, State, State)>,
    endless: Vec<(UnitName, State)>,
}

impl Observer for Claims {
    #[inline]
    fn leave(&mut self, code: &Code, frame: Frame, end: State) {
        self.halting.push((code.callee_name(frame.call), frame.start, end));
    }

    fn stuck(&mut self, _slot: Slot, code: &Code, _call: Address, open: &[Frame]) {
        self.endless.extend(open.iter().map(|frame| (code.callee_name(frame.call), frame.start)));
    }
}

/// Proves the case's answers, unless that takes more lines than the checker has room for.
///
/// ```
/// let case = karel_language::read(b"1 1 1 1\n.\nA=A\n1 1 n\nA\n")?;
/// let mut text = Vec::new();
/// karel_interpreter::prove(&case)?.write(&mut text)?;
/// assert_eq!(text, b"karel-certificate 1\ninf A 1 1 n\nanswer inf\nend\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn prove(case: &Case) -> Result<Certificate, TooLarge> {
    Certificate::new(case, Work::TO_PROVE)
}

/// The text of the case's certificate, if it is small enough to hold in memory. A valid input's is.
pub fn certificate(case: &Case) -> Result<Vec<u8>, TooLarge> {
    let mut text = Vec::with_capacity(1024);
    Certificate::new(case, Work::TO_MEASURE)?.write(&mut text).expect("writing to memory cannot fail");
    Ok(text)
}

impl Certificate {
    fn new(case: &Case, allowed: Work) -> Result<Self, TooLarge> {
        let mut machine = Machine::new(case, Translation::Literal);
        let mut claims = Claims { halting: Vec::with_capacity(64), endless: Vec::with_capacity(64) };
        let mut budget = Budget::new(allowed);
        let mut answers = Vec::with_capacity(case.runs.len());
        for (index, run) in case.runs.iter().enumerate() {
            answers.push(machine.run(index, run.start, &mut claims, &mut budget)?);
        }
        Ok(Self { grid: machine.grid, claims, answers })
    }

    /// Writes the certificate's text.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(b"karel-certificate 1\n")?;
        let mut line = Vec::with_capacity(64);
        for &(name, start, end) in &self.claims.halting {
            out.write_all(self.line(&mut line, b"halt ", name, &[start, end]))?;
        }
        for &(name, start) in &self.claims.endless {
            out.write_all(self.line(&mut line, b"inf ", name, &[start]))?;
        }
        for answer in &self.answers {
            writeln!(out, "answer {answer}")?;
        }
        out.write_all(b"end\n")
    }

    /// There can be millions of lines, and `write!` would take most of the time.
    fn line<'a>(&self, line: &'a mut Vec<u8>, keyword: &[u8], name: UnitName, states: &[State]) -> &'a [u8] {
        line.clear();
        line.extend_from_slice(keyword);
        match name.fragment() {
            Fragment::Procedure(name) => line.push(name.letter() as u8),
            Fragment::Loop(Site { owner, offset }) => {
                match owner {
                    Owner::Procedure(name) => line.push(name.letter() as u8),
                    Owner::Run(index) => push_ordinal(line, index),
                }
                line.push(b':');
                push_ordinal(line, offset);
            }
        }
        for &state in states {
            push_pose(line, self.grid.pose(state));
        }
        line.push(b'\n');
        line
    }
}

/// Writes an index as people count, from 1.
fn push_ordinal(line: &mut Vec<u8>, index: usize) {
    line.extend_from_slice(itoa::Buffer::new().format(index + 1).as_bytes());
}

fn push_pose(line: &mut Vec<u8>, pose: Pose) {
    for coordinate in <[usize; 2]>::from(pose.cell()) {
        line.push(b' ');
        push_ordinal(line, coordinate);
    }
    line.extend_from_slice(&[b' ', pose.heading.letter() as u8]);
}
