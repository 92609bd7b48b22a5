//! Finds two words of `m` and `l` with the same string hash.
//!
//! Both words have the same length and an odd number of turns, so a loop on a heading around either one halts.

use std::collections::HashMap;

use crate::choices::{Choices, SeededChoices};

/// A hash function on text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextHash {
    /// `hash = (hash * base + letter) % modulus`. A collision holds for any initial value, prefix and suffix, and when
    /// a constant is subtracted from each letter. `modulus` is at most 2^64.
    Polynomial {
        /// The multiplier.
        base: u64,
        /// The modulus.
        modulus: u128,
    },
    /// `hash = (hash ^ letter) * multiplier` in 32 bits, as in FNV-1a. A collision holds for any suffix.
    XorMultiply {
        /// The initial value.
        basis: u32,
        /// The multiplier.
        multiplier: u32,
    },
}

/// The largest modulus for which a birthday search is used.
const MAX_BIRTHDAY_MODULUS: u128 = 1 << 32;

/// Words of this length have many collisions in 32 bits, and three loops around them fit in a line.
const BIRTHDAY_LENGTH: usize = 28;
const MAX_BIRTHDAY_SAMPLES: usize = 1 << 19;

impl TextHash {
    /// The hash `hash = hash * multiplier ^ letter`, as in FNV-1. It has the collisions of the returned one.
    pub const fn from_multiply_xor(basis: u32, multiplier: u32) -> Self {
        Self::XorMultiply { basis: basis.wrapping_mul(multiplier), multiplier }
    }

    /// The hash of `text`.
    pub fn hash_text(self, text: &[u8]) -> u64 {
        match self {
            Self::Polynomial { base, modulus } if modulus <= MAX_BIRTHDAY_MODULUS => {
                let modulus = modulus as u64;
                let base = base % modulus;
                text.iter().fold(0, |hash, &letter| (hash * base + u64::from(letter)) % modulus)
            }
            Self::Polynomial { base, modulus } => {
                text.iter().fold(0, |hash, &letter| (hash * u128::from(base) + u128::from(letter)) % modulus) as u64
            }
            Self::XorMultiply { basis, multiplier } => {
                text.iter().fold(basis, |hash, &letter| (hash ^ u32::from(letter)).wrapping_mul(multiplier)).into()
            }
        }
    }

    /// Returns two distinct words that collide after `prefix`, or `None` if the bounded search finds none.
    pub fn find_collision(self, prefix: &str) -> Option<[String; 2]> {
        let choices = &mut SeededChoices::new(0, self.hash_text(b"ml"));
        match self {
            Self::Polynomial { base, modulus } if modulus > MAX_BIRTHDAY_MODULUS => {
                find_wide_collision(choices, base, modulus)
            }
            _ => self.find_birthday_collision(choices, prefix),
        }
    }

    fn find_birthday_collision(self, choices: &mut dyn Choices, prefix: &str) -> Option<[String; 2]> {
        let mut words_by_hash = HashMap::new();
        let mut text = [prefix.as_bytes(), &[0; BIRTHDAY_LENGTH]].concat();
        (0..MAX_BIRTHDAY_SAMPLES).find_map(|_| {
            let word = make_turns_odd(choices.choose_below(1 << BIRTHDAY_LENGTH) as u128, 1);
            text.splice(prefix.len().., iter_letters(word, BIRTHDAY_LENGTH));
            let other = words_by_hash.insert(self.hash_text(&text), word as u32).map(u128::from)?;
            (other != word).then(|| [word, other].map(|word| format_word(word, BIRTHDAY_LENGTH)))
        })
    }
}

/// A word is a bit set of its turns, in which bit 0 is the last letter.
fn iter_letters(word: u128, length: usize) -> impl Iterator<Item = u8> {
    (0..length).rev().map(move |bit| if word >> bit & 1 == 1 { b'l' } else { b'm' })
}

fn format_word(word: u128, length: usize) -> String {
    iter_letters(word, length).map(char::from).collect()
}

/// Flips the single bit of `flip_mask` if `word` has an even number of turns.
fn make_turns_odd(word: u128, flip_mask: u128) -> u128 {
    if word.count_ones() % 2 == 1 { word } else { word ^ flip_mask }
}

/// The difference between two words: the turns that only the first has, those of the second, and the difference of their hashes.
#[derive(Clone, Copy)]
struct Difference {
    value: i128,
    turns: [u128; 2],
}

/// Wagner's generalized birthday algorithm. The letters are divided among eight lists of differences. Two lists merge
/// into the sums that are closest to 0, which removes 17 bits; the last merge removes 34.
fn find_wide_collision(choices: &mut dyn Choices, base: u64, modulus: u128) -> Option<[String; 2]> {
    const LIST_COUNT: usize = 8;
    const LENGTH: usize = 11 * LIST_COUNT;
    const LIST_SIZE: usize = 1 << 17;
    let powers: Vec<u128> =
        std::iter::successors(Some(1), |power| Some(power * u128::from(base) % modulus)).take(LENGTH).collect();
    if powers[LENGTH - 2] == 0 {
        // An even base shifts the first letters out of the hash.
        return Some([1, 2].map(|index| format_word(1 << (LENGTH - index), LENGTH)));
    }
    let modulus = modulus as i128;
    let create_list = |first_bit: usize| {
        let mut list = vec![Difference { value: 0, turns: [0, 0] }];
        for bit in (first_bit..LENGTH).step_by(LIST_COUNT) {
            for index in 0..list.len() {
                for (side, sign) in [(0, 1), (1, -1)] {
                    let mut difference = list[index];
                    difference.turns[side] |= 1 << bit;
                    difference.value += sign * powers[bit] as i128;
                    difference.value -= modulus * i128::from(difference.value > modulus / 2);
                    difference.value += modulus * i128::from(difference.value < -modulus / 2);
                    list.push(difference);
                }
            }
        }
        list.truncate(LIST_SIZE);
        list
    };
    let (mut lists, mut max_value): (Vec<_>, _) = ((0..LIST_COUNT).map(create_list).collect(), modulus / 2);
    while lists.len() > 1 {
        max_value = if lists.len() == 2 { 0 } else { max_value / LIST_SIZE as i128 };
        let (pairs, _) = lists.as_chunks_mut::<2>();
        lists = pairs.iter_mut().map(|pair| merge_lists(pair, max_value, 2 * LIST_SIZE)).collect();
    }
    let is_usable = |differing: u128| differing != 0 && differing.count_ones().is_multiple_of(2);
    let turns = lists[0].iter().map(|difference| difference.turns).find(|turns| is_usable(turns[0] | turns[1]))?;
    let common_mask = !(turns[0] | turns[1]) & ((1 << LENGTH) - 1);
    let common_turns = (0..LENGTH).fold(0, |word, _| word << 1 | choices.choose_below(2) as u128) & common_mask;
    let flip_mask = 1u128.checked_shl(common_mask.trailing_zeros())?;
    Some(turns.map(|turns| format_word(make_turns_odd(turns | common_turns, flip_mask), LENGTH)))
}

/// Returns at most `max_size` sums of one difference from each list, whose magnitude is at most `max_value`.
fn merge_lists([first, second]: &mut [Vec<Difference>; 2], max_value: i128, max_size: usize) -> Vec<Difference> {
    // A stable sort gives the same collision in every version of the standard library.
    first.sort_by_cached_key(|difference| -difference.value);
    second.sort_by_cached_key(|difference| difference.value);
    let mut window_start = 0;
    let sums = first.iter().flat_map(|left| {
        window_start += second[window_start..].iter().take_while(|right| left.value + right.value < -max_value).count();
        let sums = second[window_start..].iter().map(move |right| Difference {
            value: left.value + right.value,
            turns: [0, 1].map(|side| left.turns[side] | right.turns[side]),
        });
        sums.take_while(|sum| sum.value <= max_value)
    });
    sums.take(max_size).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn collisions_are_distinct_words_with_equal_hashes_and_odd_turns() {
        for hash in [
            TextHash::Polynomial { base: 131, modulus: 1_000_000_007 },
            TextHash::Polynomial { base: 256, modulus: 1 << 64 },
            TextHash::Polynomial { base: 131, modulus: 1 << 64 },
            TextHash::Polynomial { base: 911_382_323, modulus: (1 << 61) - 1 },
            TextHash::XorMultiply { basis: 2_166_136_261, multiplier: 16_777_619 },
        ] {
            let words = hash.find_collision("ub(").unwrap_or_else(|| panic!("no collision for {hash:?}"));
            let [first, second] = words.each_ref().map(|word| hash.hash_text(format!("ub({word})").as_bytes()));
            assert_eq!(first, second, "{hash:?}");
            assert_ne!(words[0], words[1]);
            assert!(words.iter().all(|word| word.matches('l').count() % 2 == 1), "{words:?}");
        }
    }

    #[test]
    fn multiply_xor_collision_holds_for_fnv_1() {
        let hash_fnv_1 = |word: &String| {
            word.bytes().fold(2_166_136_261, |hash: u32, letter| hash.wrapping_mul(16_777_619) ^ u32::from(letter))
        };
        let [first, second] = TextHash::from_multiply_xor(2_166_136_261, 16_777_619).find_collision("").unwrap();
        assert_eq!(hash_fnv_1(&first), hash_fnv_1(&second));
    }
}
