//! Generating the case of a [`Recipe`].

use karel_generator::{Choices, Context, Ending, Family, FamilyKind, SeededChoices, Variant};
use karel_interpreter::Interpreter;
use karel_language::{Answer, Case, Pose, SizeLimits};
use karel_model::{BoundViolation, Bounds, HillClimb, Measure, Recipe};

use crate::bounds::BoundsExt;
use crate::hill_climb::maximize_objective;
use crate::measure::MeasureExt;

/// The number of samples of a random family at full size, before the size limits are reduced to satisfy the bounds.
const FULL_SIZE_ATTEMPTS: usize = 3;

/// The case that is within all bounds. A solution's time on it is its startup cost.
pub fn create_minimal_case() -> Case {
    karel_language::read(b"1 1 0 1\n.\n1 1 n\nm\n").expect("the minimal case is valid")
}

/// Whether `family` has any case within `bounds`.
pub fn has_case_within_bounds(family: Family, bounds: Bounds) -> bool {
    Ending::BOTH.into_iter().any(|ending| {
        Recipe::new(family, Variant { size: Some(1), ending: Some(ending) }, 0, 0).fit_to_bounds(bounds).is_some()
    })
}

/// The operations on a [`Recipe`] that need the interpreter.
pub trait RecipeExt {
    /// Sets `bounds`, and reduces the size of a constructed family until its case is within them.
    /// The result may depend on the ending, as only one variant has a cycle. `None` if no size fits.
    fn fit_to_bounds(self, bounds: Bounds) -> Option<Recipe>;

    /// Generates the case, which is within the recipe's bounds.
    fn generate_case(&self) -> Case;
}

impl RecipeExt for Recipe {
    fn fit_to_bounds(self, bounds: Bounds) -> Option<Self> {
        let mut recipe = Self { bounds, ..self };
        if bounds.is_empty() || self.family.kind() == FamilyKind::Random {
            return Some(recipe);
        }
        let limits = bounds.to_size_limits();
        recipe.size = self.size.min(self.family.find_max_size(limits));
        while recipe.size > 0 {
            let case = sample_case(&recipe, &mut SeededChoices::new(self.seed, self.index), limits);
            match bounds.iter_violations(&case).next() {
                None => return Some(recipe),
                Some(violation) => recipe.size = reduce_size(recipe.size, violation),
            }
        }
        None
    }

    fn generate_case(&self) -> Case {
        let choices = &mut SeededChoices::new(self.seed, self.index);
        let sample = |choices: &mut dyn Choices| sample_case_within_bounds(self, choices);
        let Some(HillClimb { measure, iterations }) = self.hill_climb else { return sample(choices) };
        let objective = |case: &Case| self.bounds.contains_case(case).then(|| measure.evaluate(case));
        maximize_objective(choices, sample, objective, iterations)
    }
}

fn sample_case(recipe: &Recipe, choices: &mut dyn Choices, limits: SizeLimits) -> Case {
    let variant = Variant { size: Some(recipe.size), ending: Some(recipe.ending) };
    let context = Context { limits, index: recipe.index as usize, solver: solve_from_poses };
    recipe.family.generate_in_context(choices, variant, context)
}

/// The [`karel_generator::Solver`] that uses the interpreter.
pub fn solve_from_poses(case: &Case, starts: &[Pose]) -> Vec<Answer> {
    let mut interpreter = Interpreter::new(case);
    starts.iter().map(|&start| interpreter.answer(0, start)).collect()
}

/// Rejection sampling, with size limits that decrease after [`FULL_SIZE_ATTEMPTS`].
fn sample_case_within_bounds(recipe: &Recipe, choices: &mut dyn Choices) -> Case {
    let full_limits = recipe.bounds.to_size_limits();
    let reduce = |limits: &SizeLimits| {
        Some(SizeLimits { procedures: limits.procedures * 7 / 8, length: limits.length * 7 / 8, ..*limits })
    };
    let reduced_limits = std::iter::successors(Some(full_limits), reduce).take_while(|limits| limits.length > 0);
    std::iter::repeat_n(full_limits, FULL_SIZE_ATTEMPTS)
        .chain(reduced_limits)
        .map(|limits| sample_case(recipe, choices, limits))
        .find(|case| recipe.bounds.contains_case(case))
        .unwrap_or_else(create_minimal_case)
}

/// Estimates the largest size without the violation, assuming that the measure is proportional to `size`.
/// Some measures grow faster, so a small size decreases by at most a quarter per call.
fn reduce_size(size: usize, BoundViolation { measure, value, max }: BoundViolation) -> usize {
    const SMALL_SIZE: usize = 200;
    let ratio = match measure {
        Measure::Steps => max.log10() / value.log10(),
        _ => max.saturating() as f64 / value.saturating() as f64,
    };
    let min_size = if size < SMALL_SIZE { size * 3 / 4 } else { size.isqrt() };
    ((size as f64 * ratio + 1e-6) as usize).max(min_size).min(size - 1)
}
