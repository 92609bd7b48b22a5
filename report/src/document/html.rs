//! A document for a browser.

use std::ops::Range;
use std::path::Path;

use karel_language::printable;
use karel_model::FindingRecord;
use maud::{Html, html};
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};

use super::matrix::{Mark, Matrix, MatrixRow};
use super::structure::{Block, Cell, Document, Table, Tone};
use crate::html::{render_html_file, render_prose};

const STYLE: &str = include_str!("../../assets/document.css");

/// A matrix with more tests continues in another table, so that it fits the width of a phone and of a sheet of paper.
const MAX_TESTS_PER_TABLE: usize = 30;

/// With more columns than this, a phone shows their numbers rotated.
const MAX_UPRIGHT_NUMBERS: usize = 20;

/// Returns the contents of a file, or `None` if it cannot be read.
type FileReader<'a> = &'a dyn Fn(&Path) -> Option<Vec<u8>>;

impl Document {
    /// The document as one self-contained page, with no script. `read_file` supplies the tests that it embeds.
    pub fn render_html(&self, read_file: FileReader) -> String {
        let body = html! {
            section class={ "card result " (get_css_class(self.tone)) } {
                @for line in &self.result { p { (printable(line)) } }
            }
            @for section in self.sections.iter().filter(|section| !section.blocks.is_empty()) {
                section.card {
                    @if let Some(heading) = section.heading { h2 { (heading) } }
                    @for block in &section.blocks { (render_block(block, read_file)) }
                }
            }
        };
        render_html_file(&self.title, STYLE, body)
    }
}

fn render_block(block: &Block, read_file: FileReader) -> Html {
    html! {
        @match block {
            Block::Paragraph(text) => p { (printable(text)) },
            Block::Quotation(text) => pre { @for line in text.lines() { (printable(line)) "\n" } },
            Block::Table(table) => (render_table(table, read_file)),
            Block::Collapsed(label, block) => details { summary { (printable(label)) } (render_block(block, read_file)) },
            Block::Matrix(matrix) => (render_matrix(matrix)),
        }
    }
}

fn get_css_class(tone: Tone) -> &'static str {
    match tone {
        Tone::Good => "good",
        Tone::Bad => "bad",
        Tone::Neutral => "neutral",
    }
}

fn render_table(table: &Table, read_file: FileReader) -> Html {
    let alignment: Vec<_> =
        (0..table.header.len()).map(|column| table.is_numeric(column).then_some("number")).collect();
    html! {
        table.rows {
            thead { tr { @for (name, &alignment) in table.header.iter().zip(&alignment) {
                th scope="col" class=[alignment] { (name) }
            } } }
            tbody { @for row in &table.rows { tr { @for (column, cell) in row.iter().enumerate() {
                td class=[alignment[column]] data-label=(table.header[column]) {
                    @match cell {
                        Cell::Empty => {},
                        Cell::Text(_) | Cell::File(_) => (printable(&cell.to_text())),
                        Cell::Number(text) => (printable(text)),
                        Cell::Prose(text) => (render_prose(text)),
                        Cell::Toned(tone, text) => b class=(get_css_class(*tone)) { (printable(text)) },
                        Cell::Test { input, name } => (render_test_downloads(input, name, read_file)),
                    }
                }
            } } } }
        }
    }
}

/// Embeds both files of a test. A browser would save a link to a local file under that file's own name, which all
/// saved tests share.
fn render_test_downloads(input: &Path, name: &str, read_file: FileReader) -> Html {
    let to_portable = |character: char| if character.is_alphanumeric() { character } else { '-' };
    let file_stem: String = name.chars().map(to_portable).collect();
    html! {
        @for (path, extension) in [(input, "in"), (&input.with_file_name(FindingRecord::ANSWER_FILE), "ans")] {
            @if let Some(bytes) = read_file(path) {
                @let file_name = format!("{}.{extension}", file_stem.trim_matches('-'));
                @let url = format!("data:application/octet-stream,{}", percent_encode(&bytes, NON_ALPHANUMERIC));
                a.download download=(file_name) href=(url) { (file_name) } " "
            }
        }
        div.muted { (printable(&input.display().to_string())) }
    }
}

fn render_matrix(matrix: &Matrix) -> Html {
    let test_count = matrix.tests.len();
    let tests_per_table = test_count.div_ceil(test_count.div_ceil(MAX_TESTS_PER_TABLE).max(1)).max(1);
    let iter_descriptions = || matrix.rows.iter().filter_map(|row| Some((&row.name, row.description?)));
    html! {
        ul.legend {
            @for mark in matrix.collect_marks() {
                li { b class=[get_mark_class(mark)] { (mark.to_symbol()) } (mark.to_label()) }
            }
        }
        @for first_index in (0..test_count).step_by(tests_per_table) {
            (render_matrix_part(matrix, first_index..test_count.min(first_index + tests_per_table)))
        }
        @if iter_descriptions().next().is_some() {
            dl.faults { @for (name, description) in iter_descriptions() {
                div id=(name) { dt { (name) } dd { (render_prose(description)) } }
            } }
        }
    }
}

/// A failure is red on every page, whether or not the row was expected to fail.
fn get_mark_class(mark: Mark) -> Option<&'static str> {
    mark.to_failure().map(|_| get_css_class(Tone::Bad))
}

/// The columns `test_indices` under their numbers, and the list of those tests' names.
fn render_matrix_part(matrix: &Matrix, test_indices: Range<usize>) -> Html {
    html! {
        div.matrix-part {
            ol.tests start=(test_indices.start + 1) aria-label="Tests" {
                @for name in &matrix.tests[test_indices.clone()] { li { (printable(name)) } }
            }
            table class={ "matrix" @if test_indices.len() > MAX_UPRIGHT_NUMBERS { " dense" } } {
                thead {
                    tr {
                        th.name scope="row" { "Test" }
                        th.total scope="col" { "Fails" }
                        @for index in test_indices.clone() {
                            th scope="col" title=(printable(&matrix.tests[index])) { span { (index + 1) } }
                        }
                    }
                }
                tbody { @for row in &matrix.rows {
                    tr class=[row.is_uncaught().then_some("uncaught")] {
                        (render_row_name(row))
                        td.total { (row.count_failures()) }
                        @for index in test_indices.clone() {
                            @let mark = row.marks[index];
                            @let title = (mark != Mark::Passes)
                                .then(|| format!("{}: {}", printable(&matrix.tests[index]), mark.to_label()));
                            td class=[get_mark_class(mark)] title=[title] { (mark.to_symbol()) }
                        }
                    }
                } }
                tfoot { tr {
                    th.name scope="row" { "Each test catches" }
                    td.total {}
                    @for index in test_indices { td { span { (matrix.count_catches(index)) } } }
                } }
            }
        }
    }
}

fn render_row_name(row: &MatrixRow) -> Html {
    html! {
        th.name scope="row" title=[row.description.map(|description| description.replace('`', ""))] {
            @if row.description.is_some() { a href={ "#" (row.name) } { (row.name) } } @else { (printable(&row.name)) }
            @if row.is_uncaught() { " " em { "not caught" } }
        }
    }
}
