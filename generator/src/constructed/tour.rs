//! A tour of every pose of a board, and code that takes the robot from each pose to the next.
//!
//! The tour goes through the free cells row by row, and in each cell faces east, north, west and
//! south. Barriers stand only at the east ends of rows, so every row starts in the first column.

use karel_language::{Board, Heading, Pose, SizeLimits};

use crate::choices::Choices;

/// Forward, or at a wall back to the far end of the passage. The heading stays.
pub const WRAPPING_MOVE: &str = "ib(llub(m)ll)(m)";

/// To the next pose, and from the last to the first.
pub const NEXT: &str = "lie(ib(llub(m)lib(llub(m)ll)(m)l)(m))()";

/// Undoes [`NEXT`].
pub const PREVIOUS: &str = "ie(llib(lllib(llub(m)ll)(m)lllub(m))(mll))()lll";

/// From where [`format_step`] runs `at_end`, to the tour's first pose.
pub const RESTART: &str = "llub(m)lll";

/// From where [`format_step`] runs `at_end`, to the first pose of the tour's last cell.
pub const BACK_TO_LAST_CELL: &str = "lub(m)";

/// Goes to the next pose and runs `then`. From the last pose it goes to the start of the last row
/// instead, facing south and blocked, and runs `at_end`.
pub fn format_step(then: char, at_end: &str) -> String {
    format!("lie(ib(llub(m)lib({at_end})(ml{then}))(m{then}))({then})")
}

pub struct Tour {
    pub board: Board,
    pub poses: Vec<Pose>,
}

impl Tour {
    /// A tour of at least `poses` poses, on a board that is not much larger.
    pub fn with_pose_count(choices: &mut dyn Choices, limits: SizeLimits, poses: usize) -> Self {
        let cells = poses.div_ceil(4).max(2);
        Self::build_smallest(choices, limits, |widths| widths.iter().sum::<usize>() >= cells)
    }

    /// A tour with at least `poses` poses that are not blocked, on a board that is not much larger.
    pub fn with_unblocked_pose_count(choices: &mut dyn Choices, limits: SizeLimits, poses: usize) -> Self {
        Self::build_smallest(choices, limits, |widths| {
            let horizontal_edges: usize = widths.iter().map(|width| width - 1).sum();
            let vertical_edges: usize = widths.windows(2).map(|pair| pair[0].min(pair[1])).sum();
            2 * (horizontal_edges + vertical_edges) >= poses
        })
    }

    /// Grows a rectangle until `is_large_enough` accepts its row widths, then turns surplus cells into barriers.
    fn build_smallest(
        choices: &mut dyn Choices,
        limits: SizeLimits,
        is_large_enough: impl Fn(&[usize]) -> bool,
    ) -> Self {
        let aspect_ratio = choices.choose_item(&[1, 2, 3]);
        let (mut rows, mut columns) = (1, 2);
        while !is_large_enough(&vec![columns; rows]) {
            if columns < limits.columns && (columns < rows * aspect_ratio || rows == limits.rows) {
                columns += 1
            } else {
                rows += 1
            }
        }
        let mut widths = vec![columns; rows];
        for _ in 0..limits.rows.max(limits.columns) {
            let row = choices.choose_below(rows);
            widths[row] -= 1;
            if widths[row] == 0 || !is_large_enough(&widths) {
                widths[row] += 1;
            }
        }
        let board = Board::from_fn(rows, columns, |row, column| column < widths[row]);
        let headings = [Heading::East, Heading::North, Heading::West, Heading::South];
        let poses = board
            .free_cells()
            .flat_map(|(row, column)| headings.map(|heading| Pose::new(row, column, heading)))
            .collect();
        Self { board, poses }
    }

    /// The first of the tour's last `count` poses.
    pub fn get_pose_from_end(&self, count: usize) -> Pose {
        self.poses[self.poses.len() - count]
    }

    /// The poses with a free cell ahead, in the tour's order.
    pub fn list_unblocked_poses(&self) -> Vec<Pose> {
        let is_unblocked = |pose: &Pose| {
            let (row, column) = pose.cell();
            match pose.heading {
                Heading::North => self.board.is_free(row.wrapping_sub(1), column),
                Heading::East => self.board.is_free(row, column + 1),
                Heading::South => self.board.is_free(row + 1, column),
                Heading::West => column > 0,
            }
        };
        self.poses.iter().copied().filter(is_unblocked).collect()
    }
}
