//! The cases that differ from one in a single character.

use karel_language::{Case, validate};

/// Every valid case with one character substituted, deleted or inserted, in that order. Within each group the last
/// lines come first, since those are the programs.
pub fn enumerate_neighbours(case: &Case) -> impl Iterator<Item = Case> {
    let text = case.to_string().into_bytes();
    let offsets = || (0..text.len()).rev();
    let substitutions = offsets()
        .flat_map(|offset| get_replacements(text[offset]).iter().map(move |new| (offset..offset + 1, Some(*new))));
    let deletions = offsets().map(|offset| (offset..offset + 1, None));
    let insertions = offsets().flat_map(|offset| (*b"lm").map(|new| (offset..offset, Some(new))));
    let edits: Vec<_> = substitutions.chain(deletions).chain(insertions).collect();
    edits.into_iter().filter_map(move |(span, new)| {
        let mut edited = text.clone();
        edited.splice(span, new);
        validate(&edited).ok().filter(|_| edited != text)
    })
}

fn get_replacements(letter: u8) -> &'static [u8] {
    match letter {
        b'm' | b'l' | b'A'..=b'Z' => b"ml",
        b'b' | b'n' | b'e' | b's' | b'w' => b"nesbw",
        b'.' | b'#' => b".#",
        b'0'..=b'9' => b"123",
        _ => b"",
    }
}
