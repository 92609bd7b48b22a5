//! One part of a search.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Part `I` of `N`: every Nth case, from the Ith.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    /// `N`
    pub count: u64,
    /// `I`, from 1.
    pub number: u64,
}

impl Shard {
    /// The only part of an unsharded search.
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// The index in the whole search of this shard's case at `position`.
    pub fn get_case_index(self, position: u64) -> u64 {
        position * self.count + self.number - 1
    }

    /// How many of the first `case_count` cases belong to this shard.
    pub fn count_cases(self, case_count: u64) -> u64 {
        case_count.saturating_sub(self.number - 1).div_ceil(self.count)
    }
}

impl FromStr for Shard {
    type Err = String;

    /// Schedulers count from 0 or from 1. Accepting 0 as an alias of N supports both.
    fn from_str(text: &str) -> Result<Self, String> {
        let numbers =
            text.split_once('/').and_then(|(number, count)| Some((number.parse().ok()?, count.parse().ok()?)));
        match numbers {
            Some((0, count @ 1..=1_000_000)) => Ok(Self { number: count, count }),
            Some((number, count @ 1..=1_000_000)) if number <= count => Ok(Self { number, count }),
            _ => Err("expected I/N, such as 2/8, with I at most N and N from 1 to 1000000".to_owned()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}
