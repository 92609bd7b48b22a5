//! A document for a terminal.

use karel_language::printable;
use unicode_width::UnicodeWidthStr;

use super::matrix::{Matrix, MatrixRow};
use super::structure::{Block, Cell, Document, Table};

/// A matrix with more tests than this continues in another block, so that lines do not wrap.
const TESTS_PER_BLOCK: usize = 80;

/// A terminal shows only the end of a longer text, so that repeats the result.
const LINES_ON_SCREEN: usize = 50;

impl Document {
    /// The document as aligned plain text. A matrix has one character for each test, under a ruler
    /// that counts the tests from 1.
    pub fn render_text(&self) -> String {
        let result = self.result.iter().map(|line| printable(line));
        let mut lines: Vec<String> = result.clone().collect();
        for section in self.sections.iter().filter(|section| !section.blocks.is_empty()) {
            lines.push(String::new());
            if let Some(heading) = section.heading {
                lines.extend([heading.to_owned(), "-".repeat(heading.len())]);
            }
            let is_table = |block: &Block| matches!(block, Block::Table(_) | Block::Matrix(_));
            for (index, block) in section.blocks.iter().enumerate() {
                if index > 0 && (is_table(block) || is_table(&section.blocks[index - 1])) {
                    lines.push(String::new());
                }
                lines.extend(render_block(block));
            }
        }
        if lines.len() > LINES_ON_SCREEN {
            lines.push(String::new());
            lines.extend(result);
        }
        lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect()
    }
}

fn render_block(block: &Block) -> Vec<String> {
    match block {
        Block::Paragraph(text) => vec![printable(text)],
        Block::Quotation(text) => text.lines().map(|line| format!("    {}", printable(line))).collect(),
        Block::Table(table) => render_table(table),
        Block::Collapsed(label, block) => [vec![printable(label)], render_block(block)].concat(),
        Block::Matrix(matrix) => render_matrix(matrix),
    }
}

fn render_table(table: &Table) -> Vec<String> {
    let header = table.header.iter().map(|&name| name.to_owned()).collect();
    let rows = table.rows.iter().map(|row| row.iter().map(Cell::to_text).collect());
    align_columns([header].into_iter().chain(rows), |column| table.is_numeric(column))
}

/// Rows of equally many cells, in columns.
fn align_columns(rows: impl Iterator<Item = Vec<String>>, is_numeric: impl Fn(usize) -> bool) -> Vec<String> {
    let rows: Vec<Vec<String>> = rows.map(|row| row.iter().map(|cell| printable(cell)).collect()).collect();
    let mut lines = vec![String::new(); rows.len()];
    for column in 0..rows[0].len() {
        let width = rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
        let is_numeric = is_numeric(column);
        for (line, row) in lines.iter_mut().zip(&rows) {
            let (cell, padding) = (&row[column], " ".repeat(width - row[column].width()));
            *line += &if is_numeric { format!("{padding}{cell}  ") } else { format!("{cell}{padding}  ") };
        }
    }
    lines
}

fn render_matrix(matrix: &Matrix) -> Vec<String> {
    let legend: Vec<_> =
        matrix.collect_marks().iter().map(|mark| format!("{} {}", mark.to_symbol(), mark.to_label())).collect();
    let mut lines = vec![legend.join("   "), String::new()];
    for first in (0..matrix.tests.len()).step_by(TESTS_PER_BLOCK) {
        let tests = first..matrix.tests.len().min(first + TESTS_PER_BLOCK);
        let build_row = |row: &MatrixRow| {
            let symbols: String = row.marks[tests.clone()].iter().map(|mark| mark.to_symbol()).collect();
            let suffix = if row.is_uncaught() { "  not caught" } else { "" };
            vec![row.name.clone(), row.count_failures().to_string(), symbols + suffix]
        };
        let header = vec![String::new(), "Fails".to_owned(), render_ruler(first, tests.len())];
        lines
            .extend(align_columns([header].into_iter().chain(matrix.rows.iter().map(build_row)), |column| column == 1));
        lines.push(String::new());
    }
    let build_key_row = |(test, name): (usize, &String)| {
        [
            Cell::Number((test + 1).to_string()),
            Cell::Number(matrix.count_catches(test).to_string()),
            Cell::Text(name.clone()),
        ]
    };
    lines.extend(render_block(&Block::new_table(
        ["Test", "Catches", "Name"],
        matrix.tests.iter().enumerate().map(build_key_row),
    )));
    lines
}

/// The numbers of the first test and of every tenth, each starting above its test.
fn render_ruler(skipped: usize, tests: usize) -> String {
    let mut ruler = (skipped + 1).to_string();
    for tenth in (10..=tests).step_by(10) {
        ruler = format!("{ruler:width$}{}", skipped + tenth, width = tenth - 1);
    }
    ruler
}
