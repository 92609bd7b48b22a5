//! The samples: the fixed ones that the statement explains, or others that fit the bounds.

use karel_generator::{Family, Variant};
use karel_language::{Answer, Case, validate};
use karel_model::{Bounds, Recipe};
use karel_oracle::{BoundsExt, RecipeExt};

const FIXED_SAMPLES: [(&str, &str); 2] = [
    (include_str!("../../assets/sample-1.in"), "Moves, turns, branches and loops, one of them endless"),
    (
        include_str!("../../assets/sample-2.in"),
        "Procedures: a repeated call, and recursion that ends and that does not",
    ),
];

/// The cases of each family that a sample is selected from.
const CANDIDATE_COUNT: u64 = 300;

/// A sample of about this many bytes can be followed by hand.
const READABLE_BYTES: usize = 80;

/// Returns the fixed samples with their descriptions, in the order in which the statement explains them.
pub fn load_samples() -> Vec<(Case, &'static str)> {
    FIXED_SAMPLES
        .map(|(input, description)| (validate(input.as_bytes()).expect("a sample is valid"), description))
        .into()
}

/// Whether the fixed samples are within `bounds`.
pub fn has_fixed_samples(bounds: Bounds) -> bool {
    load_samples().iter().all(|(case, _)| bounds.contains_case(case))
}

/// Returns the samples of a package with `bounds`. They do not depend on its seed.
pub fn select_samples(bounds: Bounds) -> Vec<(Case, &'static str)> {
    if has_fixed_samples(bounds) {
        return load_samples();
    }
    let select_sample = |family| {
        let generate = |index| Recipe { bounds, ..Recipe::new(family, Variant::default(), 0, index) }.generate_case();
        (0..CANDIDATE_COUNT).map(generate).max_by_key(rate_sample).expect("there are candidates")
    };
    let mut cases = Vec::from([Family::Tiny, Family::Small].map(select_sample));
    cases.dedup();
    cases.into_iter().map(|case| (case, "A small case within the bounds")).collect()
}

/// A good sample shows movement, both kinds of answer and every kind of command, and is short.
fn rate_sample(case: &Case) -> impl Ord + use<> {
    let answers = karel_interpreter::solve(case);
    let has_movement = answers.iter().zip(&case.runs).any(|(answer, run)| {
        matches!(answer, Answer::Halts(end) if (end.row, end.column) != (run.start.row, run.start.column))
    });
    let has_command = |letter: char| case.programs().any(|(_, program)| program.text().contains(letter));
    let features =
        [has_movement, answers.contains(&Answer::Inf), has_command('i'), has_command('u'), !case.procedures.is_empty()];
    let excess_bytes = case.to_string().len().saturating_sub(READABLE_BYTES);
    (features.into_iter().filter(|&is_present| is_present).count(), std::cmp::Reverse(excess_bytes))
}
