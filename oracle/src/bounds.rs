//! Checking a case against [`Bounds`], and deriving bounds from cases.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use karel_interpreter::profile;
use karel_language::{Case, Steps};
use karel_model::{Bound, BoundViolation, Bounds, Measure};

use crate::measure::MeasureExt;

/// The operations on [`Bounds`] that need the interpreter.
pub trait BoundsExt {
    /// The maximum of every measure over `cases`.
    fn from_cases<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Self;

    /// The bounds that a valid `case` exceeds. Static measures come first, so `case` is interpreted only on demand.
    fn iter_violations(&self, case: &Case) -> impl Iterator<Item = BoundViolation>;

    /// Every bound that a valid `case` exceeds.
    fn find_violations(&self, case: &Case) -> Vec<BoundViolation> {
        self.iter_violations(case).collect()
    }

    /// Whether a valid `case` is within every bound.
    fn contains_case(&self, case: &Case) -> bool {
        self.iter_violations(case).next().is_none()
    }
}

impl BoundsExt for Bounds {
    fn from_cases<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Self {
        let mut maxima: BTreeMap<Measure, Steps> = BTreeMap::new();
        for case in cases {
            let profile = profile(case);
            for measure in Measure::iter_bounded() {
                let max = maxima.entry(measure).or_default();
                *max = measure.evaluate_for_bound(case, &profile).max(*max);
            }
        }
        maxima.into_iter().map(|(measure, max)| (measure, Bound::round_up(max))).collect()
    }

    fn iter_violations(&self, case: &Case) -> impl Iterator<Item = BoundViolation> {
        let (static_bounds, dynamic_bounds): (Vec<_>, Vec<_>) =
            self.iter().partition(|(measure, _)| measure.is_static());
        let profile = LazyCell::new(|| profile(case));
        static_bounds.into_iter().chain(dynamic_bounds).filter_map(move |(measure, bound)| {
            let value =
                if measure.is_static() { measure.evaluate(case) } else { measure.evaluate_for_bound(case, &profile) };
            let max = bound.value();
            (value > max).then_some(BoundViolation { measure, value, max })
        })
    }
}
