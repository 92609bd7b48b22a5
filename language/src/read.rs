//! Reading a case as people save, type or paste it.
//!
//! The lines have to be the contest's, in its order. Encoding, line endings, blank lines, white
//! space, the case of a start heading and titles above the header do not matter.

mod lines;

use std::borrow::Cow;
use std::io::{self, Read};

use crate::{Board, Case, Heading, MAX_INPUT_BYTES, Name, Pose, Procedure, Program, ReadError, Run, SizeLimits};
use lines::{Line, Lines};

const HEADER: &str = "the header `rows columns procedures runs`";

/// Reads a case of up to [`SizeLimits::READABLE`].
pub fn read(bytes: &[u8]) -> Result<Case, ReadError> {
    read_within(bytes, SizeLimits::READABLE)
}

/// Takes an input's bytes from `source`, stopping as soon as there are too many to [`read`].
pub fn read_bytes(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(MAX_INPUT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The text of a file: UTF-8, or what its byte-order mark says.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

pub(crate) fn read_within(bytes: &[u8], limits: SizeLimits) -> Result<Case, ReadError> {
    if bytes.len() > MAX_INPUT_BYTES {
        let cause = format!("the input is larger than {} MiB, and no readable case is", MAX_INPUT_BYTES >> 20);
        return Err(ReadError::new(1, "", 0, cause));
    }
    parse(&decode(bytes), limits)
}

pub(crate) fn parse(text: &str, limits: SizeLimits) -> Result<Case, ReadError> {
    let mut lines = Lines::new(text);
    let header = find_header(&mut lines)?;
    let [rows, columns, procedures, runs] = header.words(HEADER)?;
    let row_count = rows.number("the number of rows", 1, limits.rows)?;
    let column_count = columns.number("the number of columns", 1, limits.columns)?;
    if row_count * column_count > limits.cells {
        return Err(rows.error(format!(
            "the board has {} cells, and the most is {}",
            row_count * column_count,
            limits.cells
        )));
    }
    let procedure_count = procedures.number("the number of procedures", 0, limits.procedures)?;
    let run_count = runs.number("the number of runs", 1, limits.runs)?;

    let board = board(&mut lines, row_count, column_count)?;
    let procedures = definitions(&mut lines, procedure_count, limits)?;
    let mut runs = Vec::with_capacity(run_count);
    for number in 1..=run_count {
        let start = start(lines.expect(|| format!("run {number} of {run_count}"))?, &board)?;
        let line = lines.expect(|| format!("the program of run {number}"))?;
        let program = program(line, 0, limits)?;
        check_calls(line, 0, &program, &procedures)?;
        runs.push(Run { start, program });
    }
    match lines.next() {
        Some(extra) => {
            Err(extra.error_at_mark(0, format!("text after the last run (the header announces {run_count})")))
        }
        None => Ok(Case { board, procedures, runs }),
    }
}

/// Skips titles. A damaged header, or a board without one, is not a title: its own error says more.
fn find_header<'a>(lines: &mut Lines<'a>) -> Result<Line<'a>, ReadError> {
    let is_title = |line: &Line| {
        let starts_with_numbers = line.text.split_whitespace().take(2).all(|word| word.parse::<i64>().is_ok());
        let is_wordless_data = line.text.contains(char::is_numeric) && !line.text.contains(char::is_alphabetic);
        let is_row = line.marks().all(|(_, mark)| matches!(mark, '.' | '#'));
        !(starts_with_numbers || is_wordless_data || is_row)
    };
    let first = lines.expect(|| HEADER.to_owned())?;
    if let Some(offset) = first.text.find('\0') {
        return Err(first.error(offset, "a NUL character: this is not text, or is UTF-16 without a byte-order mark"));
    }
    let header = [first].into_iter().chain(lines).find(|line| !is_title(line));
    header.ok_or_else(|| first.error_at_mark(0, format!("expected {HEADER}")))
}

fn board(lines: &mut Lines, rows: usize, columns: usize) -> Result<Board, ReadError> {
    let mut board = Board::open(rows, columns);
    for row in 0..rows {
        let line = lines.expect(|| format!("row {} of {rows}", row + 1))?;
        let mut width = 0;
        for (offset, mark) in line.marks() {
            match mark {
                '.' | '#' if width < columns => board.set_free(row, width, mark == '.'),
                '.' | '#' => {}
                _ => {
                    return Err(
                        line.error(offset, format!("expected '.' or '#' in row {} of {rows}, found {mark:?}", row + 1))
                    );
                }
            }
            width += 1;
        }
        if width != columns {
            return Err(
                line.error_at_mark(columns, format!("this row's width is {width}, and the header announces {columns}"))
            );
        }
    }
    Ok(board)
}

fn definitions(lines: &mut Lines, count: usize, limits: SizeLimits) -> Result<Vec<Procedure>, ReadError> {
    const BEFORE_BODY: usize = "X=".len();
    let mut procedures: Vec<Procedure> = Vec::with_capacity(count);
    let mut sources = Vec::with_capacity(count);
    for number in 1..=count {
        let what = || format!("procedure {number} of {count}");
        let line = lines.expect(what)?;
        let mut marks = line.marks().map(|(_, mark)| mark);
        let Some(name) = marks.next().and_then(Name::from_letter) else {
            return Err(line.error_at_mark(0, format!("expected {}, as `X=body` with a name from A to Z", what())));
        };
        if marks.next() != Some('=') {
            return Err(line.error_at_mark(1, format!("expected '=' after the name {name}")));
        }
        if procedures.iter().any(|earlier| earlier.name == name) {
            return Err(line.error_at_mark(0, format!("{name} is defined twice")));
        }
        procedures.push(Procedure { name, body: program(line, BEFORE_BODY, limits)? });
        sources.push(line);
    }
    for (line, procedure) in sources.into_iter().zip(&procedures) {
        check_calls(line, BEFORE_BODY, &procedure.body, &procedures)?;
    }
    Ok(procedures)
}

/// The program that follows the first `skipped` marks of the line.
fn program(line: Line, skipped: usize, limits: SizeLimits) -> Result<Program, ReadError> {
    let mut marks = line.marks().skip(skipped);
    let text: String = marks.by_ref().take(limits.length).map(|(_, mark)| mark).collect();
    if let Some((offset, _)) = marks.next() {
        return Err(line.error(offset, format!("a program has at most {} characters", limits.length)));
    }
    Program::new(text).map_err(|error| line.error_at_mark(skipped + error.offset, error.cause))
}

fn check_calls(line: Line, skipped: usize, program: &Program, procedures: &[Procedure]) -> Result<(), ReadError> {
    match program.calls().find(|(_, name)| procedures.iter().all(|procedure| procedure.name != *name)) {
        Some((offset, name)) => {
            Err(line.error_at_mark(skipped + offset, format!("{name} is called but never defined")))
        }
        None => Ok(()),
    }
}

fn start(line: Line, board: &Board) -> Result<Pose, ReadError> {
    let [row, column, heading] = line.words("a start `row column heading`")?;
    let cell = (row.number("the row", 1, board.rows())? - 1, column.number("the column", 1, board.columns())? - 1);
    let facing = heading.text.parse::<char>().ok().and_then(|letter| Heading::from_letter(letter.to_ascii_lowercase()));
    let facing = facing.ok_or_else(|| heading.error("the heading must be n, e, s or w"))?;
    if !board.is_free(cell.0, cell.1) {
        return Err(row.error("the run starts on a barrier"));
    }
    Ok(Pose::new(cell.0, cell.1, facing))
}
