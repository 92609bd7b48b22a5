//! The parts of a document. Any string may be untrusted, and is escaped by both renderers.

use std::path::PathBuf;

use super::matrix::Matrix;

/// A report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    /// The name of its page.
    pub title: String,
    /// The conclusion, in a line or a few.
    pub result: Vec<String>,
    /// How the conclusion is styled.
    pub tone: Tone,
    /// In the order of reading. Empty sections are omitted.
    pub sections: Vec<Section>,
}

/// How a result should look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// Nothing is wrong.
    Good,
    /// Something is.
    Bad,
    /// It is not known.
    Neutral,
}

/// A heading and its blocks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    /// `None` for a section that continues the result.
    pub heading: Option<&'static str>,
    /// In the order of reading.
    pub blocks: Vec<Block>,
}

impl Section {
    /// A section with a heading.
    pub fn new(heading: &'static str, blocks: impl IntoIterator<Item = Block>) -> Self {
        Self { heading: Some(heading), ..Self::from_blocks(blocks) }
    }

    /// A section without one. A table with no rows is omitted.
    pub fn from_blocks(blocks: impl IntoIterator<Item = Block>) -> Self {
        let has_content = |block: &Block| !matches!(block, Block::Table(table) if table.rows.is_empty());
        Self { heading: None, blocks: blocks.into_iter().filter(has_content).collect() }
    }
}

/// One part of a section.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Block {
    /// One line.
    Paragraph(String),
    /// Lines that another program wrote.
    Quotation(String),
    /// An ordinary table.
    Table(Table),
    /// A block that a page shows only after a click on this label.
    Collapsed(String, Box<Block>),
    /// Which tests catch which faults or solutions.
    Matrix(Matrix),
}

impl Block {
    /// A table with this `header` and these `rows`.
    pub fn new_table<const N: usize>(header: [&'static str; N], rows: impl IntoIterator<Item = [Cell; N]>) -> Self {
        Self::Table(Table { header: header.into(), rows: rows.into_iter().map(Vec::from).collect() })
    }
}

/// An ordinary table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    /// A name for each column.
    pub header: Vec<&'static str>,
    /// A cell for each column.
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    pub(super) fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|row| matches!(row[column], Cell::Number(_)))
    }
}

/// The content of a table cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cell {
    /// Nothing.
    Empty,
    /// A name, shown as it is.
    Text(String),
    /// Our own text, in which backticks mark code.
    Prose(String),
    /// Right-aligned.
    Number(String),
    /// A verdict.
    Toned(Tone, String),
    /// The path of a file or a directory.
    File(PathBuf),
    /// A saved test, which a page offers for download with its answers.
    Test {
        /// The path of the input, which has a finding's answer file beside it.
        input: PathBuf,
        /// What the downloaded files are named after.
        name: String,
    },
}

impl Cell {
    pub(super) fn to_text(&self) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Text(text) | Self::Prose(text) | Self::Number(text) | Self::Toned(_, text) => text.clone(),
            Self::File(path) | Self::Test { input: path, .. } => path.display().to_string(),
        }
    }
}

impl Tone {
    /// A result is good only if it `is_complete`.
    pub(crate) fn from_result(has_failure: bool, is_complete: bool) -> Self {
        match (has_failure, is_complete) {
            (true, _) => Self::Bad,
            (false, true) => Self::Good,
            (false, false) => Self::Neutral,
        }
    }
}
