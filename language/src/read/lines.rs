//! The lines of an input, and errors that point into them.

use crate::ReadError;

/// A line without its ending.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    number: usize,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    /// An error at byte `offset` of the line.
    pub fn error(self, offset: usize, cause: impl Into<String>) -> ReadError {
        ReadError::new(self.number, self.text, self.text[..offset].chars().count(), cause)
    }

    /// The characters that are not white space.
    pub fn marks(self) -> impl Iterator<Item = (usize, char)> + 'a {
        self.text.char_indices().filter(|(_, found)| !found.is_whitespace())
    }

    /// An error at the mark with this index, or at the end of the line if there are fewer.
    pub fn error_at_mark(self, index: usize, cause: impl Into<String>) -> ReadError {
        self.error(self.marks().nth(index).map_or(self.text.len(), |(offset, _)| offset), cause)
    }

    /// Exactly `N` words, which together are `what`.
    pub fn words<const N: usize>(self, what: &str) -> Result<[Word<'a>; N], ReadError> {
        let word = |text: &'a str| Word { line: self, offset: text.as_ptr().addr() - self.text.as_ptr().addr(), text };
        let words: Vec<_> = self.text.split_whitespace().take(N + 1).map(word).collect();
        let offset = words.get(N).map_or(self.text.len(), |extra| extra.offset);
        words.try_into().map_err(|_| self.error(offset, format!("expected {what}: {N} fields, separated by spaces")))
    }
}

/// A field of a line.
#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    line: Line<'a>,
    offset: usize,
    pub text: &'a str,
}

impl Word<'_> {
    pub fn error(self, cause: impl Into<String>) -> ReadError {
        self.line.error(self.offset, cause)
    }

    pub fn number(self, what: &str, least: usize, most: usize) -> Result<usize, ReadError> {
        let number = self.text.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| self.error(format!("{what} must be a number from {least} to {most}")))
    }
}

/// The lines that are not blank. A line ends in LF, CRLF or CR.
pub(super) struct Lines<'a> {
    rest: &'a str,
    lines_read: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, lines_read: 0 }
    }

    /// The next line, which has to be there.
    pub fn expect(&mut self, what: impl FnOnce() -> String) -> Result<Line<'a>, ReadError> {
        self.next()
            .ok_or_else(|| ReadError::new(self.lines_read + 1, "", 0, format!("the input ends before {}", what())))
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        while !self.rest.is_empty() {
            let (text, rest) = self.rest.split_at(self.rest.find(['\n', '\r']).unwrap_or(self.rest.len()));
            self.rest = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or("");
            self.lines_read += 1;
            if !text.trim_start().is_empty() {
                return Some(Line { number: self.lines_read, text });
            }
        }
        None
    }
}
