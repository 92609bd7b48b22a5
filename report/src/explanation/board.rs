//! A board with a run's path, in characters.

use std::ops::Range;

use karel_language::{Board, Pose, grouped};
use karel_model::RunPath;

/// A wider board is cropped.
const MAX_COLUMNS: usize = 70;

/// Up to this many columns, cells have a space between them and so look square.
const MAX_SPACED_COLUMNS: usize = 36;

/// The pose on which the picture is centred.
#[derive(Clone, Copy)]
pub enum Goal {
    /// It halts here.
    End(Pose),
    /// Its cycle starts here.
    Cycle(Pose),
}

/// At most `max_rows` rows of the board around the goal, between a ruler and a legend.
pub fn render_board(board: &Board, path: &RunPath, start: Pose, goal: Goal, max_rows: usize) -> String {
    let (letter, meaning, goal) = match goal {
        Goal::End(pose) => ('E', "end", pose.cell()),
        Goal::Cycle(pose) => ('C', "cycle start", pose.cell()),
    };
    let start = start.cell();
    let rows = select_window(board.rows(), max_rows, start.0, goal.0);
    let columns = select_window(board.columns(), MAX_COLUMNS, start.1, goal.1);
    let get_symbol = |cell: (usize, usize)| {
        let index = cell.0 * board.columns() + cell.1;
        match (cell == start, cell == goal) {
            (true, true) => '@',
            (true, false) => 'S',
            (false, true) => letter,
            _ if path.cycle[index] != 0 => '*',
            _ if path.lead_in[index] != 0 => 'o',
            _ if board.is_free(cell.0, cell.1) => '.',
            _ => '#',
        }
    };

    let pitch = if columns.len() <= MAX_SPACED_COLUMNS { 2 } else { 1 };
    let margin = rows.end.to_string().len() + 2;
    let mut lines = vec![String::new(), format!("{:margin$} {}", "", render_ruler(&columns, pitch))];
    let mut drawn = String::new();
    for row in rows.clone() {
        let cells: String = columns.clone().map(|column| format!("{:pitch$}", get_symbol((row, column)))).collect();
        lines.push(format!("{:margin$} {}", row + 1, cells.trim_end()));
        drawn += &cells;
    }

    let both = format!("start and {meaning}");
    let meanings = [('S', "start"), ('@', &both), ('o', "path"), (letter, meaning), ('*', "cycle"), ('#', "barrier")];
    let legend = meanings.iter().filter(|(symbol, _)| drawn.contains(*symbol));
    lines.push(legend.map(|(symbol, meaning)| format!("  {symbol} {meaning}")).collect::<Vec<_>>().join(" "));
    let crops = [format_crop("rows", &rows, board.rows()), format_crop("columns", &columns, board.columns())];
    let crops: Vec<String> = crops.into_iter().flatten().collect();
    if !crops.is_empty() {
        lines.push(format!("  Cropped to {}.", crops.join(" and ")));
    }
    if !path.is_complete {
        lines.push("  The case is too large to trace in full: the robot may visit more cells.".to_owned());
    }
    lines.join("\n") + "\n\n"
}

/// At most `size` of `length` indices: around the goal, and with the start if both fit.
fn select_window(length: usize, size: usize, start: usize, goal: usize) -> Range<usize> {
    let size = size.min(length);
    let centre = if start.abs_diff(goal) < size { (start + goal).div_ceil(2) } else { goal };
    let first = centre.saturating_sub(size / 2).min(length - size);
    first..first + size
}

/// Column numbers, each starting above its column: all of them while they are single digits.
fn render_ruler(columns: &Range<usize>, pitch: usize) -> String {
    let interval = if columns.end < 10 { 1 } else { 10 / pitch };
    let mut ruler = (columns.start + 1).to_string();
    for column in columns.clone().filter(|column| (column + 1) % interval == 0) {
        let width = (column - columns.start) * pitch;
        if ruler.len() < width {
            ruler = format!("{ruler:width$}{}", column + 1);
        }
    }
    ruler
}

fn format_crop(label: &str, shown: &Range<usize>, length: usize) -> Option<String> {
    let [first, last, all] = [shown.start + 1, shown.end, length].map(|number| grouped(number as u64));
    (shown.len() < length).then(|| format!("{label} {first} to {last} of {all}"))
}
