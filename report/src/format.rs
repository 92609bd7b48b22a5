//! Formatting helpers that many messages share.

use std::time::Duration;

use karel_language::{grouped, printable};
use karel_model::BoundViolation;

/// "1 case", "2,000 cases".
pub fn format_count(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// Formats a time limit without rounding.
pub fn format_time_limit(limit: Duration) -> String {
    format!("{} s", limit.as_secs_f64())
}

/// Formats a measured duration, rounded.
pub fn format_duration(duration: Duration) -> String {
    if duration < Duration::from_secs(1) {
        format!("{} ms", duration.as_millis().max(1))
    } else {
        format!("{:.1} s", duration.as_secs_f64())
    }
}

/// "2,000 calls deep against 1,602; 9 levels of brackets against 7".
pub fn format_violations(violations: &[BoundViolation]) -> String {
    let format_one =
        |BoundViolation { measure, value, max }: &BoundViolation| format!("{value} {} against {max}", measure.unit());
    violations.iter().map(format_one).collect::<Vec<_>>().join("; ")
}

/// Indents each line of `text` by four spaces.
pub fn indent_lines(text: &str) -> String {
    text.lines().map(|line| format!("    {line}\n")).collect()
}

/// The first `max_chars` characters of `text` as one printable line, with an ellipsis if there were more.
pub fn truncate_line(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((offset, _)) => printable(&text[..offset]) + "…",
        None => printable(text),
    }
}

/// Truncates the `tokens` that a solution printed for one answer, and escapes the invisible non-ASCII characters.
pub fn format_printed_answer(tokens: &str) -> String {
    const MAX_ANSWER_CHARS: usize = 48;
    let escape = |character: char| {
        if character.is_ascii() { character.to_string() } else { character.escape_debug().to_string() }
    };
    truncate_line(&tokens.chars().map(escape).collect::<String>(), MAX_ANSWER_CHARS)
}
