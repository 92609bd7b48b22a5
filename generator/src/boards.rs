//! Generates boards of a given size, and start poses on them.

use karel_language::{Board, Heading, Pose, SizeLimits};

use crate::Choices;

/// Generates a board in a random style, with at least one free cell.
pub fn generate_board(choices: &mut dyn Choices, rows: usize, columns: usize) -> Board {
    let mut board = match choices.choose_weighted(&[3, 5, 1, 1, 1]) {
        0 => Board::open(rows, columns),
        1 => {
            let barrier_period = choices.choose_item(&[12, 6, 4, 3, 2, 40]);
            generate_scattered_board(choices, rows, columns, barrier_period)
        }
        2 => generate_maze(choices, rows, columns),
        3 => build_corridor(rows, columns, choices.choose_one_in(2)),
        _ => build_spiral(rows, columns),
    };
    if board.free_cells().next().is_none() {
        board.set_free(choices.choose_below(rows), choices.choose_below(columns), true);
    }
    board
}

/// Each cell is a barrier with probability 1/`barrier_period`.
pub fn generate_scattered_board(
    choices: &mut dyn Choices,
    rows: usize,
    columns: usize,
    barrier_period: usize,
) -> Board {
    Board::from_fn(rows, columns, |_, _| !choices.choose_one_in(barrier_period))
}

/// Like [`generate_scattered_board`], but the first and the last cell are free.
pub fn generate_obstacles(choices: &mut dyn Choices, rows: usize, columns: usize, barrier_period: usize) -> Board {
    let mut board = generate_scattered_board(choices, rows, columns, barrier_period);
    board.set_free(0, 0, true);
    board.set_free(rows - 1, columns - 1, true);
    board
}

/// Corridors in which every cell is next to a barrier and no 2×2 square is free. So `ub(l)` and `ub(ml)` always halt.
pub fn generate_lattice(choices: &mut dyn Choices, rows: usize, columns: usize) -> Board {
    let mut board = Board::from_fn(rows, columns, |row, column| row % 2 == 0 || column % 2 == 0);
    for row in (2..rows).step_by(2) {
        for column in (2..columns).step_by(2) {
            let neighbours = [(row, column + 1), (row + 1, column), (row, column - 1), (row - 1, column)];
            if neighbours.iter().all(|&(row, column)| board.is_free(row, column)) {
                // A later crossing shares this barrier, which keeps most corridors connected.
                let (row, column) = choices.choose_item(&neighbours[..2]);
                board.set_free(row, column, false);
            }
        }
    }
    board
}

/// The number of kinds that [`generate_special_board`] has.
pub const SPECIAL_BOARD_COUNT: usize = 6;

/// Generates a board of a `kind` that solutions treat specially: one row, open and wide, disconnected, one cell,
/// one column, or open and tall.
pub fn generate_special_board(choices: &mut dyn Choices, limits: SizeLimits, kind: usize) -> Board {
    let (short_side, long_side) = (choices.choose_in_range(2..=5), choices.choose_in_range(6..=13));
    let sizes: [_; SPECIAL_BOARD_COUNT] =
        [(1, limits.columns), (short_side, long_side), (5, 6), (1, 1), (limits.rows, 1), (long_side, short_side)];
    let (rows, columns) = (sizes[kind].0.min(limits.rows), sizes[kind].1.min(limits.columns));
    match kind {
        // An isolated cell, two corridors and a room.
        2 => Board::from_fn(rows, columns, |row, column| row != 1 && column != 1),
        0 | 4 if choices.choose_one_in(2) => generate_obstacles(choices, rows, columns, 8),
        _ => Board::open(rows, columns),
    }
}

/// A spanning tree of the cells at even coordinates, from a randomized depth-first search.
fn generate_maze(choices: &mut dyn Choices, rows: usize, columns: usize) -> Board {
    let mut board = Board::from_fn(rows, columns, |row, column| (row, column) == (0, 0));
    let mut path: Vec<(usize, usize)> = vec![(0, 0)];
    while let Some(&(row, column)) = path.last() {
        let mut nodes =
            [(row, column + 2), (row + 2, column), (row, column.wrapping_sub(2)), (row.wrapping_sub(2), column)];
        choices.shuffle(&mut nodes);
        match nodes.into_iter().find(|&(r, c)| r < rows && c < columns && !board.is_free(r, c)) {
            Some(node) => {
                board.set_free(node.0, node.1, true);
                board.set_free(row.midpoint(node.0), column.midpoint(node.1), true);
                path.push(node);
            }
            None => drop(path.pop()),
        }
    }
    board
}

/// A single serpentine path along the rows, or along the columns if `is_vertical`.
fn build_corridor(rows: usize, columns: usize, is_vertical: bool) -> Board {
    Board::from_fn(rows, columns, |row, column| {
        let (line, position, length) = if is_vertical { (column, row, rows) } else { (row, column, columns) };
        line % 2 == 0 || position == if line % 4 == 1 { length - 1 } else { 0 }
    })
}

/// A single inward spiral: concentric rings, each opened below its first corner and joined to the next.
fn build_spiral(rows: usize, columns: usize) -> Board {
    Board::from_fn(rows, columns, |row, column| {
        let ring = row.min(column).min(rows - 1 - row).min(columns - 1 - column);
        (ring % 2 == 0) != ((row, column) == (ring + 1, ring))
    })
}

/// Chooses a pose on a free cell, with a bias towards the edges of `board`.
pub fn choose_start(choices: &mut dyn Choices, board: &Board) -> Pose {
    let mut choose_coordinate = |count: usize| match choices.choose_below(6) {
        0 => 0,
        1 => count - 1,
        _ => choices.choose_below(count),
    };
    let preferred_cell = (choose_coordinate(board.rows()), choose_coordinate(board.columns()));
    let cells = board.rows() * board.columns();
    let scan_order =
        (0..cells).map(|distance| (preferred_cell.0 * board.columns() + preferred_cell.1 + distance) % cells);
    let mut candidates = scan_order.map(|cell| (cell / board.columns(), cell % board.columns()));
    let (row, column) = candidates.find(|&(row, column)| board.is_free(row, column)).expect("a cell is free");
    Pose::new(row, column, choices.choose_item(&Heading::ALL))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spiral_is_a_single_path() {
        assert_eq!(build_spiral(5, 6).to_string(), "......\n#####.\n....#.\n.####.\n......\n");
    }

    #[test]
    fn corridor_turns_at_alternate_ends() {
        assert_eq!(build_corridor(5, 3, false).to_string(), "...\n##.\n...\n.##\n...\n");
    }

    #[test]
    fn maze_is_a_spanning_tree() {
        let node_count = 4 * 5;
        assert_eq!(generate_maze(&mut crate::SeededChoices::new(1, 0), 7, 9).free_cells().count(), 2 * node_count - 1);
    }
}
