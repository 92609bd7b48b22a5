//! The grid of free cells and barriers.

use std::fmt::{self, Write};

use crate::{Heading, Pose};

/// A rectangle of cells, each free (`.`) or a barrier (`#`).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    rows: usize,
    columns: usize,
    free: Vec<bool>,
}

impl Board {
    /// A board without barriers.
    pub fn open(rows: usize, columns: usize) -> Self {
        Self { rows, columns, free: vec![true; rows * columns] }
    }

    /// A board whose free cells are those for which `is_free(row, column)` holds, asked row by row.
    pub fn from_fn(rows: usize, columns: usize, mut is_free: impl FnMut(usize, usize) -> bool) -> Self {
        let mut free = Vec::with_capacity(rows * columns);
        for row in 0..rows {
            free.extend((0..columns).map(|column| is_free(row, column)));
        }
        Self { rows, columns, free }
    }

    /// The height.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The width.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Whether the cell is on the board and free.
    pub fn is_free(&self, row: usize, column: usize) -> bool {
        row < self.rows && column < self.columns && self.free[row * self.columns + column]
    }

    /// Frees or bars a cell of the board.
    pub fn set_free(&mut self, row: usize, column: usize, free: bool) {
        assert!(column < self.columns, "column {column} is off the board");
        self.free[row * self.columns + column] = free;
    }

    /// The free cells, row by row.
    pub fn free_cells(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        (0..self.rows)
            .flat_map(|row| (0..self.columns).map(move |column| (row, column)))
            .filter(|&(row, column)| self.is_free(row, column))
    }

    /// Every pose that a run may start from, row by row.
    pub fn poses(&self) -> impl Iterator<Item = Pose> + '_ {
        self.free_cells().flat_map(|(row, column)| Heading::ALL.map(|heading| Pose::new(row, column, heading)))
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in 0..self.rows {
            for column in 0..self.columns {
                f.write_char(if self.is_free(row, column) { '.' } else { '#' })?;
            }
            f.write_char('\n')?;
        }
        Ok(())
    }
}
