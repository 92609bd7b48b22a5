//! Structure-aware mutation of a case. A valid case stays valid: an edit that would invalidate it is skipped.

mod amplify;
mod code;
mod environment;
mod havoc;
mod point;
mod span;

use karel_language::Case;

use crate::choices::Choices;

/// How far [`mutate_case`] moves from its input.
#[derive(Clone, Copy, Debug)]
pub enum Mutation<'a> {
    /// One minimal edit, for hill climbing and for sampling the neighbourhood of a failing case.
    Point,
    /// Several stacked edits, for coverage-guided search.
    Havoc {
        /// A second case to splice code from.
        donor: &'a Case,
    },
    /// Amplifies up to three patterns to the size limits, to expose exponential time and integer overflow.
    Amplify,
}

/// Returns a mutated copy of `case`.
pub fn mutate_case(choices: &mut dyn Choices, case: &Case, mutation: Mutation) -> Case {
    match mutation {
        Mutation::Point => point::apply_point_mutation(choices, case),
        Mutation::Havoc { donor } => havoc::apply_havoc(choices, case, donor),
        Mutation::Amplify => amplify::amplify_patterns(choices, case),
    }
}
