//! Bounds on the machine's work, for everything that needs more than the answers.
//!
//! A readable input can enter 16 billion calls and rounds. Solving forgets or compresses them, but
//! a proof or a measurement keeps something for each. A budget is a count and not a time, so an
//! input is refused on every machine or on none. No valid input comes near the end of one.

use std::convert::Infallible;
use std::fmt;

use karel_language::grouped;

/// Decides whether the machine may go on.
pub trait Meter {
    type Refusal;

    /// The machine is about to open a slot, whose code has this many operations.
    fn open(&mut self, operations: usize) -> Result<(), Self::Refusal>;
    /// The machine has done work worth this many operations.
    fn spend(&mut self, operations: usize);
}

pub struct Unlimited;

impl Meter for Unlimited {
    type Refusal = Infallible;

    #[inline]
    fn open(&mut self, _operations: usize) -> Result<(), Infallible> {
        Ok(())
    }

    fn spend(&mut self, _operations: usize) {}
}

/// An amount of work. Entries bound the memory, and operations the time.
#[derive(Clone, Copy, Default)]
pub struct Work {
    pub entries: usize,
    pub operations: usize,
}

impl Work {
    /// For keeping tens of bytes for each entry. A valid input has at most 7.6 million entries.
    pub const TO_MEASURE: Self = Self { entries: 8_300_000, operations: 200_000_000 };
    /// For answering in seconds.
    pub const TO_ANSWER_SOON: Self = Self { entries: 50_000_000, operations: 600_000_000 };
    /// For a certificate that the checker has room for.
    pub const TO_PROVE: Self = Self { entries: 50_000_000, operations: 3_000_000_000 };
}

pub struct Budget {
    allowed: Work,
    spent: Work,
}

impl Budget {
    pub fn new(allowed: Work) -> Self {
        Self { allowed, spent: Work::default() }
    }

    /// For an observer that keeps tens of bytes for each entry, beside a memo of this many slots.
    pub fn to_measure(slots: usize) -> Self {
        let memo_in_entries = slots / 64;
        Self::new(Work { entries: Work::TO_MEASURE.entries - memo_in_entries, ..Work::TO_MEASURE })
    }
}

impl Meter for Budget {
    type Refusal = TooLarge;

    #[inline]
    fn open(&mut self, operations: usize) -> Result<(), TooLarge> {
        self.spent.entries += 1;
        self.spend(operations);
        if self.spent.entries > self.allowed.entries {
            Err(TooLarge::Entries(self.allowed.entries))
        } else if self.spent.operations > self.allowed.operations {
            Err(TooLarge::Operations(self.allowed.operations))
        } else {
            Ok(())
        }
    }

    #[inline]
    fn spend(&mut self, operations: usize) {
        self.spent.operations += operations;
    }
}

/// Why a case gets its answers and no more. Only an input far past the contest's limits is too large.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TooLarge {
    /// Its runs enter more than this many distinct calls and rounds.
    Entries(usize),
    /// The distinct calls and rounds that they enter hold more than this many commands.
    Operations(usize),
}

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (most, what) = match *self {
            Self::Entries(most) => (most, "distinct calls and rounds of loops"),
            Self::Operations(most) => (most, "commands, even with a memo"),
        };
        write!(f, "its runs go through more than {} {what}", grouped(most as u64))
    }
}

impl std::error::Error for TooLarge {}
