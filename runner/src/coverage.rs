//! What an instrumented build reaches.

use karel_model::SourceLocation;

/// A probe in an instrumented build.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    /// What the probe records.
    pub kind: SiteKind,
    /// Its location in the solution's own files, as the user names them, or `None` inside a library.
    pub location: Option<SourceLocation>,
    /// Whether it is a library's code, inlined at that location.
    pub is_inlined: bool,
    /// The lines of that file that execute when it is hit.
    pub lines: Vec<u32>,
    /// Its index in the shared table.
    pub(crate) cell: usize,
}

/// What a probe records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SiteKind {
    /// The start of a basic block.
    Block,
    /// A comparison.
    Comparison,
}

/// What one execution did at one site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    /// An index into the solution's sites.
    pub site: u32,
    /// For a block, its hit count. For a comparison, the maximum of its smaller operand.
    pub count: u32,
    /// For a block, a bit for each predecessor, by hash: its edges. For a comparison, bit 0 if the
    /// operands were equal, and other bits for the magnitude and sign of their difference.
    pub outcome_bits: u32,
}

/// What one execution reached.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace {
    /// In the order of the sites.
    pub hits: Vec<Hit>,
    /// Blocks executed, plus a charge for the memory allocated.
    pub work: u64,
    /// Bytes of heap that it requested.
    pub allocated_bytes: u64,
    /// Whether it was stopped at the work limit.
    pub is_truncated: bool,
}

/// The size of the shared table. A native probe's cell follows from its address.
pub const CELL_COUNT: usize = 1 << 18;
