//! Text for people to read.

/// Whether `character` can change how a terminal shows the text around it, or hide in that text:
/// a control character, a line or paragraph separator, or an invisible format control.
pub fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            // Bidirectional marks, embeddings, overrides and isolates.
            '\u{061c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
            // Line and paragraph separators.
            | '\u{2028}' | '\u{2029}'
            // The soft hyphen, zero-width spaces and joiners, and invisible operators.
            | '\u{00ad}' | '\u{180e}' | '\u{200b}'..='\u{200d}' | '\u{2060}'..='\u{2064}' | '\u{feff}'
            // Deprecated shaping controls, annotation anchors, controls of particular notations, and tags.
            | '\u{206a}'..='\u{206f}' | '\u{fff9}'..='\u{fffb}' | '\u{13430}'..='\u{1343f}'
            | '\u{1bca0}'..='\u{1bca3}' | '\u{1d173}'..='\u{1d17a}' | '\u{e0001}' | '\u{e0020}'..='\u{e007f}'
        )
}

/// Makes `line`, which is untrusted, safe to show on a terminal. Each unprintable character is
/// replaced by exactly one visible character, so that column numbers stay valid.
pub fn printable(line: &str) -> String {
    let replace = |character: char| match character {
        '\t' => ' ',
        _ if is_unprintable(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    line.chars().map(replace).collect()
}

/// A number with commas between groups of three digits.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
