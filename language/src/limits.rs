//! How large an input may be.

use crate::Name;

/// The most bytes that we read as one input: room for the largest readable case, spaced out, in UTF-16.
pub const MAX_INPUT_BYTES: usize = 8 << 20;

/// Upper bounds on the parts of a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SizeLimits {
    /// Rows of the board.
    pub rows: usize,
    /// Columns of the board.
    pub columns: usize,
    /// Rows times columns.
    pub cells: usize,
    /// Procedures.
    pub procedures: usize,
    /// Characters in a body or a program.
    pub length: usize,
    /// Runs.
    pub runs: usize,
}

impl SizeLimits {
    /// The contest's rules.
    pub const CONTEST: Self =
        Self { rows: 40, columns: 40, cells: 1600, procedures: Name::COUNT, length: 100, runs: 10 };
    /// What every command but `validate` reads. Poses still fit in 16 bits.
    pub const READABLE: Self =
        Self { rows: 16_000, columns: 16_000, cells: 16_000, procedures: Name::COUNT, length: 1000, runs: 1000 };
}
