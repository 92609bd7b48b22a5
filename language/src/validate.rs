//! The contest's rules. An input is valid when it can be read within the contest's limits and is,
//! byte for byte, what we print for it.

use crate::read::{parse, read_within};
use crate::{Case, ReadError, SizeLimits, decode};

impl Case {
    /// Whether the printed case can be read under `limits`.
    pub fn is_within(&self, limits: SizeLimits) -> bool {
        parse(&self.to_string(), limits).is_ok()
    }

    /// Whether the printed case follows the contest's rules.
    pub fn is_valid(&self) -> bool {
        self.is_within(SizeLimits::CONTEST)
    }
}

/// Reads a case, accepting nothing that the contest would not.
pub fn validate(bytes: &[u8]) -> Result<Case, ReadError> {
    let case = read_within(bytes, SizeLimits::CONTEST)?;
    let printed = case.to_string();
    if printed.as_bytes() == bytes {
        return Ok(case);
    }
    let text = decode(bytes);
    if encoding_rs::Encoding::for_bom(bytes).is_some() {
        return Err(ReadError::new(1, "", 0, "a byte-order mark: a valid input is plain ASCII"));
    }
    let same = text.bytes().zip(printed.bytes()).take_while(|(found, wanted)| found == wanted).count();
    let (before, rest) = text.split_at(same);
    let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
    let line = text[line_start..].lines().next().unwrap_or("");
    let column = same - line_start;
    let cause = match rest.chars().next() {
        None => "the last line must end in LF",
        Some('\r') => "lines must end in LF alone, without CR",
        Some('\n') => "a blank line",
        Some(found) if found.is_whitespace() => "stray white space: only one space, between fields, is allowed",
        Some('N' | 'E' | 'S' | 'W') if column > 0 => "the heading must be in lower case",
        Some('0' | '+') => "numbers must have no sign and no leading zero",
        Some(_) => "text above the header",
    };
    Err(ReadError::new(before.matches('\n').count() + 1, line, column, cause))
}
