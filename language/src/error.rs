//! Refusals that point at the line and the column.

use std::fmt;

use crate::printable;

/// Characters of a long line shown on each side of the fault.
const CONTEXT: usize = 50;

/// Why an input was refused, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ReadError {
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// What is wrong there.
    pub cause: String,
    excerpt: String,
}

impl ReadError {
    /// An error at the character of `text` that has `before` characters before it.
    pub(crate) fn new(line: usize, text: &str, before: usize, cause: impl Into<String>) -> Self {
        let skipped = before.saturating_sub(CONTEXT);
        let shown: String = text.chars().skip(skipped).take(2 * CONTEXT).collect();
        let excerpt = format!("  | {}\n  | {}^", printable(&shown), " ".repeat(before - skipped));
        Self { line, column: before + 1, cause: cause.into(), excerpt }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: {}\n{}", self.line, self.column, self.cause, self.excerpt)
    }
}
