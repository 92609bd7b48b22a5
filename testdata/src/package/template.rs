//! Filling in the bundled sources, each of which is valid as it stands.

/// Replaces `old` with `new` in `source`.
///
/// # Panics
///
/// Unless `old` occurs exactly once, so that an edit to an asset cannot silently disable a replacement.
pub fn replace_once(source: &str, old: &str, new: &str) -> String {
    assert_eq!(source.matches(old).count(), 1, "`{old}` must occur exactly once in `source`");
    source.replace(old, new)
}
