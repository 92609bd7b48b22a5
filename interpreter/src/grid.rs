//! The board as tables over 16-bit pose numbers.

use karel_language::{Answer, Board, Condition, Heading, Pose};

/// Four times a cell's number, from 1, plus a heading. The numbers of cell 0 are left for marks.
pub type State = u16;

/// The least number that is a pose.
pub const FIRST_POSE: State = 4;

/// A condition, as the bit of [`Grid::holds`]'s table that stands for it.
#[derive(Clone, Copy)]
pub struct Test(u8);

impl Test {
    pub fn new(condition: Condition) -> Self {
        match condition {
            Condition::Facing(heading) => Self(1 << heading as u8),
            Condition::Blocked => Self(16),
        }
    }

    /// For a test of the heading, what [`heading`] has to be.
    pub fn wanted_heading(self) -> Option<State> {
        Some(self.0.trailing_zeros() as State).filter(|&bit| bit < 4)
    }
}

pub struct Grid {
    columns: u16,
    ahead: Vec<State>,
    conditions: Vec<u8>,
}

impl Grid {
    pub fn new(board: &Board) -> Self {
        let width = usize::from(FIRST_POSE) + 4 * board.rows() * board.columns();
        let mut grid = Self { columns: board.columns() as u16, ahead: vec![0; width], conditions: vec![0; width] };
        for (row, column) in board.free_cells() {
            let neighbours =
                [(row.wrapping_sub(1), column), (row, column + 1), (row + 1, column), (row, column.wrapping_sub(1))];
            for (heading, (next_row, next_column)) in Heading::ALL.into_iter().zip(neighbours) {
                let here = grid.state(Pose::new(row, column, heading));
                let (ahead, blocked) = if board.is_free(next_row, next_column) {
                    (grid.state(Pose::new(next_row, next_column, heading)), 0)
                } else {
                    (here, Test::new(Condition::Blocked).0)
                };
                grid.ahead[usize::from(here)] = ahead;
                grid.conditions[usize::from(here)] = Test::new(Condition::Facing(heading)).0 + blocked;
            }
        }
        grid
    }

    /// One more than the largest [`State`].
    pub fn width(&self) -> usize {
        self.ahead.len()
    }

    #[inline]
    pub fn state(&self, pose: Pose) -> State {
        FIRST_POSE + 4 * (pose.row * self.columns + pose.column) + pose.heading as State
    }

    #[inline]
    pub fn pose(&self, state: State) -> Pose {
        let cell = (state - FIRST_POSE) / 4;
        Pose {
            row: cell / self.columns,
            column: cell % self.columns,
            heading: Heading::ALL[usize::from(heading(state))],
        }
    }

    /// The answer of a run that ends at this pose, or never.
    #[inline]
    pub fn answer(&self, end: Option<State>) -> Answer {
        end.map_or(Answer::Inf, |end| Answer::Halts(self.pose(end)))
    }

    #[inline]
    pub fn forward(&self, state: State) -> State {
        self.ahead[usize::from(state)]
    }

    #[inline]
    pub fn holds(&self, test: Test, state: State) -> bool {
        self.conditions[usize::from(state)] & test.0 != 0
    }
}

#[inline]
pub fn heading(state: State) -> State {
    state % 4
}

#[inline]
pub fn left(state: State, turns: u16) -> State {
    state / 4 * 4 + state.wrapping_sub(turns) % 4
}
