//! Serializes a case as text in the input format of the contest.

use karel_language::Case;
use serde::{Deserialize, Deserializer, Serializer, de};

pub fn serialize<S: Serializer>(case: &Case, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(case)
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Case, D::Error> {
    karel_language::read(String::deserialize(deserializer)?.as_bytes()).map_err(de::Error::custom)
}
