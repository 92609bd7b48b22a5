//! Poses as points, commands as tables over them, and conditions as sets of them.
//!
//! The points form four *sheets*, each a copy of the free cells: east, north, west and south. One
//! more point, the last, stands for "undefined". Nothing here computes a neighbour or a heading:
//!
//! - `l` carries each sheet onto the next.
//! - `m` links the cells that follow each other along a row or a column, and fixes all others.
//! - A heading holds on its sheet, and `b` at the fixed points of `m`.
//! - Every table fixes the undefined point and every condition holds there, so composing tables
//!   needs no special case for it.

use karel_language::{Answer, Board, Condition, Heading, Pose};

/// The number of a pose, or [`Space::undefined`].
pub(super) type Point = u16;

/// The table of `m`.
pub(super) const MOVE: usize = 0;
/// The table of `l`.
pub(super) const LEFT: usize = 1;

/// The table of the procedure defined at this index.
pub(super) const fn get_table_index(procedure: usize) -> usize {
    procedure + 2
}

const EAST: usize = 0;
const NORTH: usize = 1;
const WEST: usize = 2;
const SOUTH: usize = 3;
const SHEETS: usize = 4;

/// The sets are the four sheets, and then this one.
const BLOCKED: usize = SHEETS;

fn get_sheet_index(heading: Heading) -> usize {
    match heading {
        Heading::East => EAST,
        Heading::North => NORTH,
        Heading::West => WEST,
        Heading::South => SOUTH,
    }
}

/// The set of the points where a condition holds.
pub(super) fn get_set_index(condition: Condition) -> u8 {
    match condition {
        Condition::Facing(heading) => get_sheet_index(heading) as u8,
        Condition::Blocked => BLOCKED as u8,
    }
}

/// The points of one board, and the tables and sets over them.
#[derive(Debug, Default)]
pub(super) struct Space {
    columns: usize,
    /// For each cell, row by row, its index in a sheet if it is free.
    cell_indices: Vec<Option<Point>>,
    /// How many points a sheet has.
    sheet_size: usize,
    /// What each point stands for.
    answers: Vec<Answer>,
    /// The sets, end to end: whether each point is a member.
    members: Vec<bool>,
    /// The tables, end to end.
    pub(super) entries: Vec<Point>,
}

impl Space {
    /// Lays out the board's points, and allocates the tables of procedures that halt nowhere.
    pub(super) fn load(&mut self, board: &Board, procedures: usize) {
        self.number_points(board);
        let (size, undefined) = (self.size(), self.undefined());
        self.entries.clear();
        self.entries.extend(0..=undefined);
        self.entries.extend_from_within(..);
        self.entries.resize(get_table_index(procedures) * size, undefined);

        let sheet_size = self.sheet_size;
        self.table_mut(LEFT)[..undefined.into()].rotate_left(sheet_size);
        for row in 0..board.rows() {
            self.link((row * self.columns..).take(self.columns), EAST, WEST);
        }
        for column in 0..self.columns {
            self.link((column..self.cell_indices.len()).step_by(self.columns), SOUTH, NORTH);
        }
        self.define_sets();
    }

    fn number_points(&mut self, board: &Board) {
        self.columns = board.columns();
        self.sheet_size = board.free_cells().count();
        self.cell_indices.clear();
        self.cell_indices.resize(board.rows() * board.columns(), None);
        self.answers.clear();
        self.answers.resize(SHEETS * self.sheet_size + 1, Answer::Inf);
        for (cell_index, (row, column)) in board.free_cells().enumerate() {
            self.cell_indices[row * self.columns + column] = Some(cell_index as Point);
            for heading in Heading::ALL {
                let pose = Pose::new(row, column, heading);
                self.answers[get_sheet_index(heading) * self.sheet_size + cell_index] = Answer::Halts(pose);
            }
        }
    }

    /// Lets `m` lead along a line of cells on the sheet `onward`, and against it on the sheet `back`.
    fn link(&mut self, line: impl Iterator<Item = usize>, onward: usize, back: usize) {
        let [onward, back] = [onward, back].map(|sheet| (sheet * self.sheet_size) as Point);
        let moves = &mut self.entries[MOVE * self.answers.len()..];
        let mut previous = None;
        for cell in line {
            if let (Some(earlier), Some(later)) = (previous, self.cell_indices[cell]) {
                moves[usize::from(onward + earlier)] = onward + later;
                moves[usize::from(back + later)] = back + earlier;
            }
            previous = self.cell_indices[cell];
        }
    }

    fn define_sets(&mut self) {
        let size = self.size();
        self.members.clear();
        self.members.resize(SHEETS * size, false);
        for (sheet, set) in self.members.chunks_mut(size).enumerate() {
            set[sheet * self.sheet_size..][..self.sheet_size].fill(true);
            set[size - 1] = true;
        }
        let moves = &self.entries[MOVE * size..][..size];
        self.members.extend(moves.iter().enumerate().map(|(point, &moved)| usize::from(moved) == point));
    }

    /// The number of points, the undefined one included.
    pub(super) fn size(&self) -> usize {
        self.answers.len()
    }

    pub(super) fn undefined(&self) -> Point {
        (self.size() - 1) as Point
    }

    pub(super) fn point(&self, pose: Pose) -> Point {
        let (row, column) = pose.cell();
        let cell_index = self.cell_indices[row * self.columns + column].expect("a run starts on a free cell");
        (get_sheet_index(pose.heading) * self.sheet_size) as Point + cell_index
    }

    pub(super) fn answer(&self, point: Point) -> Answer {
        self.answers[usize::from(point)]
    }

    /// Replaces `out` with what the table's entries stand for, in the order of `Board::poses`.
    pub(super) fn answers_by_pose(&self, table: &[Point], out: &mut Vec<Answer>) {
        let sheets =
            Heading::ALL.map(|heading| &table[get_sheet_index(heading) * self.sheet_size..][..self.sheet_size]);
        out.resize(SHEETS * self.sheet_size, Answer::Inf);
        for (cell_index, cell) in out.as_chunks_mut::<SHEETS>().0.iter_mut().enumerate() {
            *cell = sheets.map(|sheet| self.answer(sheet[cell_index]));
        }
    }

    pub(super) fn set(&self, set: u8) -> &[bool] {
        &self.members[usize::from(set) * self.size()..][..self.size()]
    }

    pub(super) fn contains(&self, set: u8, point: Point) -> bool {
        self.members[usize::from(set) * self.size() + usize::from(point)]
    }

    pub(super) fn table(&self, table: usize) -> &[Point] {
        &self.entries[table * self.size()..][..self.size()]
    }

    pub(super) fn table_mut(&mut self, table: usize) -> &mut [Point] {
        let size = self.size();
        &mut self.entries[table * size..][..size]
    }
}
