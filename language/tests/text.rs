//! Sanitizing untrusted text for a terminal.

use karel_language::printable;

#[test]
fn control_and_format_characters_are_replaced() {
    for character in
        "\x1b\r\u{9b}\u{ad}\u{61c}\u{200b}\u{200f}\u{2028}\u{202a}\u{202e}\u{2066}\u{feff}\u{e0041}".chars()
    {
        assert_eq!(printable(&format!("a{character}b")), "a\u{fffd}b", "{character:?}");
    }
}

#[test]
fn visible_text_is_unchanged() {
    let text = "e\u{301} решение שלום 解答 \u{a0}\u{202f}–🤖";
    assert_eq!(printable(text), text);
}
