//! Reports that open with a result and go on in sections, for a terminal or a browser.

mod html;
mod matrix;
mod structure;
mod text;

pub use matrix::{Mark, Matrix, MatrixRow};
pub use structure::{Block, Cell, Document, Section, Table, Tone};
