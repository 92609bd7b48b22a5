//! One line of a certificate, as a value. Nothing here knows the case.

use karel_language::{Answer, Heading, Name, Owner, Pose, Site};

use super::claim::{Claim, Entry, Place};
use super::rejection::{Cause, Expected};

#[derive(Clone, Copy, PartialEq)]
pub enum Line {
    Header,
    Claim(Claim),
    End,
    /// Its first word is no keyword.
    Unknown,
    EndOfFile,
}

impl Line {
    /// What is wrong if the line comes where something else has to.
    pub fn to_mismatch(self, expected: Expected) -> Cause {
        if self == Self::EndOfFile { Cause::CutShort(expected) } else { Cause::Unexpected(expected) }
    }
}

#[inline(always)]
pub fn parse_line(text: Option<&[u8]>) -> Result<Line, Cause> {
    let Some(text) = text else { return Ok(Line::EndOfFile) };
    match (Tokenizer { rest: text }).line() {
        Ok(Line::Unknown) | Err(_) if str::from_utf8(text).is_err() => Err(Cause::NotText),
        parsed => parsed,
    }
}

#[derive(Clone, Copy)]
struct Tokenizer<'a> {
    rest: &'a [u8],
}

impl<'a> Tokenizer<'a> {
    #[inline(always)]
    fn line(mut self) -> Result<Line, Cause> {
        let line = match self.next() {
            b"halt" => Line::Claim(Claim::Halt(self.entry()?, self.pose()?)),
            b"inf" => Line::Claim(Claim::Inf(self.entry()?)),
            b"answer" => Line::Claim(Claim::Answer(self.answer()?)),
            b"karel-certificate" if self.next() == b"1" => Line::Header,
            b"karel-certificate" => return Err(Cause::UnknownVersion),
            b"end" => Line::End,
            _ => return Ok(Line::Unknown),
        };
        if self.next().is_empty() { Ok(line) } else { Err(Cause::ExtraText) }
    }

    /// The next word, which is empty at the end of the line.
    #[inline(always)]
    fn next(&mut self) -> &'a [u8] {
        let text = self.rest.trim_ascii_start();
        let length = text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len());
        let word;
        (word, self.rest) = text.split_at(length);
        word
    }

    #[inline(always)]
    fn entry(&mut self) -> Result<Entry, Cause> {
        let Some(place) = parse_place(self.next()) else { return Err(Cause::NoSuchPlace) };
        Ok(Entry { place, pose: self.pose()? })
    }

    fn answer(&mut self) -> Result<Answer, Cause> {
        let mut ahead = *self;
        if ahead.next() == b"inf" {
            *self = ahead;
            return Ok(Answer::Inf);
        }
        self.pose().map(Answer::Halts)
    }

    #[inline(always)]
    fn pose(&mut self) -> Result<Pose, Cause> {
        let (row, column) = (parse_ordinal(self.next()), parse_ordinal(self.next()));
        let heading = parse_letter(self.next()).and_then(Heading::from_letter);
        let (Some(row), Some(column), Some(heading)) = (row, column, heading) else { return Err(Cause::NotAPose) };
        match (row.try_into(), column.try_into()) {
            (Ok(row), Ok(column)) => Ok(Pose { row, column, heading }),
            _ => Err(Cause::NotFree { row, column }),
        }
    }
}

/// `A`, `A:5` or `3:1`.
#[inline(always)]
fn parse_place(word: &[u8]) -> Option<Place> {
    let name = |word| parse_letter(word).and_then(Name::from_letter);
    let Some(colon) = word.iter().position(|&byte| byte == b':') else { return name(word).map(Place::Body) };
    let (program, character) = (&word[..colon], &word[colon + 1..]);
    let owner = match name(program) {
        Some(name) => Owner::Procedure(name),
        None => Owner::Run(parse_ordinal(program)?),
    };
    Some(Place::Loop(Site { owner, offset: parse_ordinal(character)? }))
}

fn parse_letter(word: &[u8]) -> Option<char> {
    if let &[byte] = word { Some(byte.into()) } else { None }
}

/// The index, from 0, of a number that counts from 1.
#[inline(always)]
fn parse_ordinal(word: &[u8]) -> Option<usize> {
    let mut number: usize = 0;
    for &byte in word {
        let digit = char::from(byte).to_digit(10)?;
        number = number.checked_mul(10)?.checked_add(digit as usize)?;
    }
    number.checked_sub(1)
}
