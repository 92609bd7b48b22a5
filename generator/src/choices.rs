//! The source of all randomness in the generator.
//!
//! Once a fuzzer's bytes are exhausted, every choice is 0. So 0 always selects the simplest option: false, the minimum,
//! or termination.

use std::ops::RangeInclusive;

use arbitrary::Unstructured;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// A stream of decisions.
pub trait Choices {
    /// Chooses from `0..count`. `count` is at least 1 and fits in 32 bits.
    fn choose_below(&mut self, count: usize) -> usize;
}

impl dyn Choices + '_ {
    /// Chooses uniformly from `range`.
    pub fn choose_in_range(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.choose_below(range.end() - range.start() + 1)
    }

    /// Chooses from `range`, with every order of magnitude about equally likely.
    pub fn choose_log_uniform(&mut self, range: RangeInclusive<usize>) -> usize {
        let width = range.end() - range.start();
        let bits = self.choose_in_range(0..=(usize::BITS - width.leading_zeros()) as usize);
        range.start() + self.choose_in_range(0..=width.min((1 << bits) - 1))
    }

    /// Returns true with probability 1/`count`.
    pub fn choose_one_in(&mut self, count: usize) -> bool {
        self.choose_below(count) + 1 == count
    }

    /// Chooses uniformly from `options`.
    pub fn choose_item<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.choose_below(options.len())]
    }

    /// Chooses an index with probability proportional to its weight. `weights` are not all 0.
    pub fn choose_weighted(&mut self, weights: &[usize]) -> usize {
        let mut remainder = self.choose_below(weights.iter().sum());
        let mut index = 0;
        while remainder >= weights[index] {
            remainder -= weights[index];
            index += 1;
        }
        index
    }

    /// Permutes `items` uniformly.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for index in 0..items.len() {
            items.swap(index, index + self.choose_below(items.len() - index));
        }
    }
}

/// Choices that are determined by a seed and a case index, identically on every platform.
#[derive(Clone, Debug)]
pub struct SeededChoices(Xoshiro256PlusPlus);

impl SeededChoices {
    /// The choices of case `index` under `seed`.
    pub fn new(seed: u64, index: u64) -> Self {
        // Mixing the seed first keeps neighbouring seeds from sharing cases.
        let mixed = Xoshiro256PlusPlus::seed_from_u64(seed).next_u64();
        Self(Xoshiro256PlusPlus::seed_from_u64(mixed ^ index))
    }
}

impl Choices for SeededChoices {
    fn choose_below(&mut self, count: usize) -> usize {
        // `rand`'s own ranges may change between its versions, and a seed's meaning must not.
        (((self.0.next_u64() >> 32) * count as u64) >> 32) as usize
    }
}

impl Choices for Unstructured<'_> {
    fn choose_below(&mut self, count: usize) -> usize {
        self.int_in_range(0..=count as u32 - 1).unwrap_or(0) as usize
    }
}
