//! Guesses a solution's string hashes from the integer constants in its source, in any language.

use karel_generator::TextHash;
use regex_lite::{Captures, Regex};

/// Each hash costs a search for a collision, of up to a few tenths of a second.
const MAX_HASHES: usize = 24;

/// The smallest constants that are taken for a multiplier, and for a modulus or an initial value.
const MIN_BASE: u128 = 17;
const MIN_MODULUS: u128 = 1000;

/// A literal, alone or as in `1e9 + 7`, `10**9 + 7` and `(1ULL << 61) - 1`.
const CONSTANT_PATTERN: &str = r"\b(\d[\w']*)(?:\s*(<<|\*\*)\s*(\d+))?(?:\)?\s*([-+])\s*(\d+)\b)?";

/// Returns the hashes that the constants in `source_text` can form, those of its most hash-like constants first.
pub fn list_likely_hashes(source_text: &str) -> Vec<TextHash> {
    let mut constants = extract_constants(source_text);
    // Sizes and masks are constants too. A multiplier or a modulus is usually prime, and otherwise large.
    constants.retain(|&value| value >= MIN_BASE && (has_no_small_factor(value) || (value % 2 == 1 && !is_mask(value))));
    constants.sort_by_key(|&value| !has_no_small_factor(value));
    let mut ranked = Vec::new();
    for (base_rank, &constant) in constants.iter().enumerate() {
        let base = constant as u64;
        // A collision modulo 2^64 is also one in every narrower integer.
        ranked.push((2 * base_rank, TextHash::Polynomial { base, modulus: 1 << 64 }));
        for (rank, &other) in constants.iter().enumerate().filter(|&(_, &it)| it >= MIN_MODULUS && it != constant) {
            let (rank, basis, multiplier) = (base_rank + rank, other as u32, base as u32);
            ranked.push((rank, TextHash::Polynomial { base, modulus: other }));
            ranked.push((rank + 1, TextHash::XorMultiply { basis, multiplier }));
            ranked.push((rank + 2, TextHash::from_multiply_xor(basis, multiplier)));
        }
    }
    ranked.sort_by_key(|&(rank, _)| rank);
    ranked.into_iter().take(MAX_HASHES).map(|(_, hash)| hash).collect()
}

/// The distinct constants below 2^64, in the order of the text.
fn extract_constants(source_text: &str) -> Vec<u128> {
    let pattern = Regex::new(CONSTANT_PATTERN).expect("the pattern is valid");
    let mut constants = Vec::new();
    for captures in pattern.captures_iter(source_text) {
        // In `hash * 131 + 1` the sum is no constant, so the literal counts as well.
        for value in [parse_literal(&captures[1]), evaluate_expression(&captures)].into_iter().flatten() {
            if value < 1 << 64 && !constants.contains(&value) {
                constants.push(value);
            }
        }
    }
    constants
}

fn evaluate_expression(captures: &Captures) -> Option<u128> {
    let get_group = |index| captures.get(index).map(|group| group.as_str());
    let literal = parse_literal(&captures[1])?;
    let power = match get_group(2) {
        Some("<<") => literal.checked_mul(2u128.checked_pow(get_group(3)?.parse().ok()?)?)?,
        Some(_) => literal.checked_pow(get_group(3)?.parse().ok()?)?,
        None => literal,
    };
    let offset = get_group(5)?.parse().ok()?;
    if get_group(4)? == "+" { power.checked_add(offset) } else { power.checked_sub(offset) }
}

/// Parses a decimal or hexadecimal literal with any separators, exponent and type suffix.
fn parse_literal(literal: &str) -> Option<u128> {
    let literal = literal.replace(['_', '\''], "").to_lowercase();
    let (text, radix) = literal.strip_prefix("0x").map_or((&literal[..], 10), |digits| (digits, 16));
    let (digits, suffix) = text.split_at(text.find(|letter: char| !letter.is_digit(radix)).unwrap_or(text.len()));
    let exponent = suffix.strip_prefix('e').and_then(|exponent| exponent.parse().ok()).unwrap_or(0);
    u128::from_str_radix(digits, radix).ok()?.checked_mul(10u128.checked_pow(exponent)?)
}

/// A test for primes that is exact below 2^12.
fn has_no_small_factor(value: u128) -> bool {
    (2..64).all(|factor| factor == value || !value.is_multiple_of(factor))
}

fn is_mask(value: u128) -> bool {
    (value + 1).is_power_of_two()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constants_are_read_in_each_notation() {
        for (text, expected) in [
            ("1'000'000'007ULL", 1_000_000_007),
            ("0x0100_0193u32", 16_777_619),
            ("(int)1e9 + 9", 1_000_000_009),
            ("10**9+7", 1_000_000_007),
            ("(1ULL << 61) - 1", (1 << 61) - 1),
            ("hash * 131 + 1", 131),
        ] {
            assert!(extract_constants(text).contains(&expected), "{text}");
        }
        assert_eq!(extract_constants("uint64_t x2 = 1e99 + (1 << 999) - 1;"), [1]);
    }

    #[test]
    fn base_is_combined_with_each_modulus_and_with_overflow() {
        let hashes = list_likely_hashes("int memo[26][6400], mask = 255; h = (h * 9973 + c) % 1000000021;");
        for modulus in [1_000_000_021, 1 << 64] {
            assert!(hashes.contains(&TextHash::Polynomial { base: 9973, modulus }), "{hashes:?}");
        }
    }

    #[test]
    fn sizes_and_masks_form_no_hash() {
        assert_eq!(list_likely_hashes("int memo[26][6400]; row = pose >> 8 & 63;"), []);
    }
}
