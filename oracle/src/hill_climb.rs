//! Hill climbing: mutate a case, and keep the mutations that do not decrease an objective.

use karel_generator::{Choices, Mutation, mutate_case};
use karel_language::Case;

use karel_model::panics;

/// Returns the best of `iterations` candidates. The first third come from `sample`, to find a starting point; the
/// rest are mutations of the best so far. Ties are accepted, so that the search crosses plateaus.
///
/// `objective` runs the interpreter. A case on which it panics is returned at once, so that the checks report it.
pub fn maximize_objective<Value: Ord>(
    choices: &mut dyn Choices,
    sample: impl Fn(&mut dyn Choices) -> Case,
    objective: impl Fn(&Case) -> Value,
    iterations: u64,
) -> Case {
    let mut best = sample(choices);
    let Ok(mut best_value) = panics::catch(|| objective(&best)) else { return best };
    for iteration in 0..iterations {
        let mut candidate =
            if iteration < iterations / 3 { sample(choices) } else { mutate_case(choices, &best, Mutation::Point) };
        while choices.choose_one_in(3) {
            candidate = mutate_case(choices, &candidate, Mutation::Point);
        }
        let Ok(value) = panics::catch(|| objective(&candidate)) else { return candidate };
        if value >= best_value {
            (best_value, best) = (value, candidate);
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use karel_generator::{Family, SeededChoices, Variant};

    use super::*;

    #[test]
    fn returns_the_case_on_which_the_objective_panics() {
        for panic_index in [0, 1, 20] {
            let evaluated = RefCell::new(Vec::new());
            let objective = |case: &Case| {
                evaluated.borrow_mut().push(case.clone());
                assert!(evaluated.borrow().len() <= panic_index, "injected panic");
            };
            let sample = |choices: &mut dyn Choices| Family::Small.generate(choices, Variant::default());
            let result = maximize_objective(&mut SeededChoices::new(1, 0), sample, objective, 30);
            assert_eq!(evaluated.take()[panic_index..], [result]);
        }
    }
}
