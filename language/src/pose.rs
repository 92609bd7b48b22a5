//! Where a robot stands, and what a run answers.

use std::fmt;

/// The way a robot faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Heading {
    /// Towards row 1.
    North,
    /// Away from column 1.
    East,
    /// Away from row 1.
    South,
    /// Towards column 1.
    West,
}

impl Heading {
    /// Every heading, in the order of `heading as usize`.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// The heading's letter in inputs and answers.
    pub fn letter(self) -> char {
        ['n', 'e', 's', 'w'][self as usize]
    }

    /// The heading that a lower-case letter stands for.
    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|heading| heading.letter() == letter)
    }
}

/// A cell and a heading. Rows and columns count from 0 here, and from 1 in print.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pose {
    /// 0 is the northmost.
    pub row: u16,
    /// 0 is the westmost.
    pub column: u16,
    /// The way the robot faces.
    pub heading: Heading,
}

impl Pose {
    /// A pose on a board of a readable size, whose coordinates always fit.
    pub fn new(row: usize, column: usize, heading: Heading) -> Self {
        Self { row: row as u16, column: column as u16, heading }
    }

    /// The row and the column.
    pub fn cell(self) -> (usize, usize) {
        (self.row.into(), self.column.into())
    }
}

impl fmt::Display for Pose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (row, column) = self.cell();
        write!(f, "{} {} {}", row + 1, column + 1, self.heading.letter())
    }
}

/// One line of output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Answer {
    /// The run ends at this pose.
    Halts(Pose),
    /// The run never ends.
    Inf,
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Halts(pose) => pose.fmt(f),
            Self::Inf => f.write_str("inf"),
        }
    }
}

/// The output of a right solution: a line for each answer.
pub fn print_answers(answers: &[Answer]) -> String {
    answers.iter().map(|answer| format!("{answer}\n")).collect()
}
