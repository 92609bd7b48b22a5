//! A certificate's lines that are not blank, one at a time, however they were saved.

use std::io::{self, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::rejection::Cause;

/// With [`MAX_BLANK_LINES`], this keeps an endless input from using endless memory or time.
const MAX_LINE_BYTES: usize = 1000;
const MAX_BLANK_LINES: usize = 1000;

/// How much is read at a time, whenever less than the longest line is left.
const CHUNK_BYTES: usize = 1 << 16;

pub struct Lines<R> {
    source: DecodeReaderBytes<R, [u8; 512]>,
    buffer: Vec<u8>,
    /// Where the next line starts in `buffer`.
    start: usize,
    is_at_eof: bool,
    number: usize,
}

impl<R: Read> Lines<R> {
    pub fn new(source: R) -> Self {
        let decoder = DecodeReaderBytesBuilder::new().build_with_buffer(source, [0; _]);
        let source = decoder.expect("the buffer holds a character");
        Self { source, buffer: Vec::with_capacity(1024), start: 0, is_at_eof: false, number: 0 }
    }

    /// The number of the current line, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// The next line that is not blank, or `None` at the end of the file.
    #[inline(always)]
    pub fn next(&mut self) -> Result<Option<&[u8]>, Cause> {
        for _ in 0..=MAX_BLANK_LINES {
            self.number += 1;
            if self.buffer.len() - self.start <= MAX_LINE_BYTES && !self.is_at_eof {
                self.read_chunk().map_err(|error| Cause::Unreadable(error.to_string()))?;
            }
            let rest = &self.buffer[self.start..];
            if rest.is_empty() {
                return Ok(None);
            }
            let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
            if length >= MAX_LINE_BYTES {
                return Err(Cause::LongLine { max: MAX_LINE_BYTES });
            }
            let ending = match rest[length..] {
                [] => 0,
                [b'\r', b'\n', ..] => 2,
                _ => 1,
            };
            let line = self.start..self.start + length;
            self.start = line.end + ending;
            if !rest[..length].iter().all(u8::is_ascii_whitespace) {
                return Ok(Some(&self.buffer[line]));
            }
        }
        Err(Cause::BlankLines { max: MAX_BLANK_LINES })
    }

    fn read_chunk(&mut self) -> io::Result<()> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        let read = self.source.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut self.buffer)?;
        self.is_at_eof = read < CHUNK_BYTES;
        Ok(())
    }
}
