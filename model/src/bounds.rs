//! Upper bounds on the measures of a case: a setter's own limits, or the maxima of a test set.
//! `karel_oracle::BoundsExt` checks a case against them.

use std::collections::BTreeMap;

use karel_language::{SizeLimits, Steps};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::measure::Measure;

/// The maxima over the 20 inputs of the World Finals, as (measure, digits, exponent).
#[rustfmt::skip]
const CONTEST_MAXIMA: [(Measure, u64, u32); 18] = {
    use Measure::*;
    [
        (Depth, 1602, 0), (Rounds, 39, 0), (Steps, 312, 51), (Pairs, 161_677, 0), (LoopPairs, 291, 0), (Blocks, 4845, 0),
        (Cycle, 80, 0), (Tail, 5, 0), (Reentry, 511, 0), (Rows, 40, 0), (Columns, 40, 0), (Procedures, 26, 0), (Runs, 10, 0),
        (Length, 100, 0), (Nesting, 7, 0), (Commands, 3556, 0), (Loops, 119, 0), (Branches, 312, 0),
    ]
};

/// An optional maximum for each measure. The default has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "BTreeMap<Measure, Bound>", into = "BTreeMap<Measure, Bound>")]
pub struct Bounds([Option<Bound>; Measure::VARIANTS.len()]);

/// The number `digits` × 10^`exponent`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bound {
    digits: u64,
    exponent: u32,
}

/// A measure whose value for a case exceeds its bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BoundViolation {
    /// The bounded measure.
    pub measure: Measure,
    /// Its value for the case.
    pub value: Steps,
    /// The bound.
    #[serde(rename = "most")]
    pub max: Steps,
}

impl Bound {
    /// No step count in a readable input has more digits.
    const MAX_EXPONENT: u32 = 100_000;

    /// Parses `1000`, `1,000`, `2.5e9` or `10^9`.
    pub fn parse(text: &str) -> Option<Self> {
        let (digits, exponent) = match text.strip_prefix("10^") {
            Some(exponent) => ("1", exponent),
            None => text.split_once(['e', 'E']).unwrap_or((text, "0")),
        };
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        // Any other comma may be meant as a decimal point.
        if whole.split(',').skip(1).any(|group| group.len() != 3) {
            return None;
        }
        let digits = format!("{whole}{fraction}").replace([',', '_'], "").parse().ok()?;
        let exponent = exponent.parse::<u32>().ok()?.checked_sub(fraction.len() as u32)?;
        (exponent <= Self::MAX_EXPONENT).then_some(Self { digits, exponent })
    }

    /// A bound of at least `value`: exact below 2^63, and otherwise rounded up to three significant digits.
    pub fn round_up(value: Steps) -> Self {
        if let Some(digits) = value.exact() {
            return Self { digits, exponent: 0 };
        }
        let exponent = value.log10() as u32 - 2;
        Self { digits: 10f64.powf(value.log10() - f64::from(exponent)) as u64 + 1, exponent }
    }

    /// The number.
    pub fn value(self) -> Steps {
        let multiply_by_ten = |value: Steps| (1..10).fold(value, |sum, _| sum + value);
        (0..self.exponent).fold(self.digits.into(), |value, _| multiply_by_ten(value))
    }
}

impl std::fmt::Display for Bound {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.exponent == 0 { write!(f, "{}", self.digits) } else { write!(f, "{}e{}", self.digits, self.exponent) }
    }
}

impl Bounds {
    /// The maxima of the World Finals data.
    pub fn contest() -> Self {
        CONTEST_MAXIMA.into_iter().map(|(measure, digits, exponent)| (measure, Bound { digits, exponent })).collect()
    }

    /// Sets the bound on `measure`, replacing any previous one.
    pub fn with_bound(mut self, measure: Measure, bound: Bound) -> Self {
        self.0[measure as usize] = Some(bound);
        self
    }

    /// The bounds that hold where both `self` and `other` do.
    pub fn intersect(self, other: Self) -> Self {
        let is_tighter = |&(measure, bound): &(Measure, Bound)| {
            self.0[measure as usize].is_none_or(|own| bound.value() < own.value())
        };
        self.iter().chain(other.iter().filter(is_tighter)).collect()
    }

    /// Each bounded measure, with its bound.
    pub fn iter(&self) -> impl Iterator<Item = (Measure, Bound)> {
        Measure::VARIANTS.iter().zip(self.0).filter_map(|(&measure, bound)| Some((measure, bound?)))
    }

    /// Whether nothing is bounded.
    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    /// The maximum of a static `measure` over the valid cases within the bounds.
    pub fn get_static_max(&self, measure: Measure) -> usize {
        let max_value = measure.max_value().expect("the format bounds every static measure");
        self.0[measure as usize]
            .map_or(max_value, |bound| bound.value().saturating().clamp(measure.min_value(), max_value))
            as usize
    }

    /// The subset of the bounds that the generator satisfies by construction.
    pub fn to_size_limits(&self) -> SizeLimits {
        use Measure::{Columns, Length, Procedures, Rows, Runs};
        let [rows, columns, procedures, runs, length] =
            [Rows, Columns, Procedures, Runs, Length].map(|measure| self.get_static_max(measure));
        SizeLimits { rows, columns, procedures, runs, length, ..SizeLimits::CONTEST }
    }

    /// The equivalent command-line options, each preceded by a space.
    pub fn to_arguments(&self) -> String {
        if *self == Self::contest() {
            return " --like contest".to_owned();
        }
        self.iter().map(|(measure, bound)| format!(" --max-{measure} {bound}")).collect()
    }
}

impl FromIterator<(Measure, Bound)> for Bounds {
    fn from_iter<T: IntoIterator<Item = (Measure, Bound)>>(bounds: T) -> Self {
        bounds.into_iter().fold(Self::default(), |bounds, (measure, bound)| bounds.with_bound(measure, bound))
    }
}

impl From<BTreeMap<Measure, Bound>> for Bounds {
    fn from(bounds: BTreeMap<Measure, Bound>) -> Self {
        bounds.into_iter().collect()
    }
}

impl From<Bounds> for BTreeMap<Measure, Bound> {
    fn from(bounds: Bounds) -> Self {
        bounds.iter().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Bound;

    #[test]
    fn parse_accepts_integers_and_rejects_ambiguous_text() {
        let value = |text| Bound::parse(text).map(|bound| bound.value().saturating());
        for text in ["1000", "1,000", "1_000", "1e3", "1.0E3", "10^3"] {
            assert_eq!(value(text), Some(1000), "{text}");
        }
        for text in ["2,5", "2,5e3", "210^3", "2.5", "1e", "-1", ""] {
            assert_eq!(value(text), None, "{text}");
        }
    }
}
