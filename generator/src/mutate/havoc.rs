//! Havoc: a stack of random edits.

use karel_language::{Case, Owner};

use super::span::choose_owner;
use super::{code, environment};
use crate::choices::Choices;

/// Returns `case` after several edits, some of which splice code from `donor`.
///
/// Starting a solution costs more than one run. So the runs are often duplicated up to the limit of ten, and each copy
/// is either mutated independently or left to test the same code from another start pose.
pub fn apply_havoc(choices: &mut dyn Choices, case: &Case, donor: &Case) -> Case {
    let mut mutant = case.clone();
    if choices.choose_one_in(3) {
        environment::isolate_run(choices, &mut mutant);
    }
    for _ in 0..choices.choose_item(&[1, 1, 2, 0, 4]) {
        if choices.choose_one_in(4) {
            environment::mutate_environment(choices, &mut mutant);
        } else {
            let owner = choose_owner(choices, &mutant);
            code::mutate_code(choices, &mut mutant, owner, donor);
        }
    }
    if !choices.choose_one_in(4) {
        let (first_copy, edit_count) = (mutant.runs.len(), choices.choose_item(&[1, 0, 1, 2]));
        environment::fill_runs(choices, &mut mutant);
        for run in (first_copy..mutant.runs.len()).flat_map(|run| std::iter::repeat_n(run, edit_count)) {
            code::mutate_code(choices, &mut mutant, Owner::Run(run), donor);
        }
    }
    mutant
}
