//! Suggested tests for the known faults that some data does not detect. All of them are distinct
//! inputs, so that adding them creates no duplicates.

use std::collections::HashSet;
use std::ops::ControlFlow::{Break, Continue};
use std::path::{Path, PathBuf};

use karel_generator::{FamilyKind, shrink_case};
use karel_harness::{Error, Schedule, SearchOptions, atomic_fs};
use karel_interpreter::solve;
use karel_language::{Case, print_answers};
use karel_model::FindingRecord;
use karel_model::Recipe;
use karel_oracle::{Fault, RecipeExt, find_subruns};
use karel_runner::Monitor;
use rayon::prelude::*;

use crate::discovery::{OUTPUT_MARKER_FILE, SUGGESTION_PREFIX};

/// A suggested input is shrunk only if it is shorter than this. A longer one fails because of its size.
const SHRINK_THRESHOLD_BYTES: usize = 300;

/// Cases that are tried at once. It is fixed, so that the suggestions do not depend on the number of jobs.
const CHUNK_SIZE: usize = 4;

/// A random family with boards up to this size is cheap.
const MAX_SMALL_SIZE: usize = 16;

/// For each of the `faults`, finds a case that detects it and is not in `used_cases`, among the
/// first pass of a search with `seed`. After an interruption, returns those found so far.
pub fn find_suggestions(
    faults: &[&Fault],
    mut used_cases: HashSet<Case>,
    seed: u64,
    monitor: &dyn Monitor,
) -> Vec<Option<Case>> {
    let mut suggestions: Vec<Option<Case>> = vec![None; faults.len()];
    let schedule = Schedule::new(&SearchOptions::new(seed)).expect("the default options have no bounds");
    let mut recipes: Vec<_> = (0..schedule.first_pass_length()).map(|index| schedule.get_recipe(index)).collect();
    // Small random cases find most faults, and the best suggestions. Packed cases are slow, and too large to read.
    recipes.sort_by_key(|recipe| {
        (
            recipe.family.get_part_count() > 1,
            recipe.family.kind() != FamilyKind::Random || recipe.family.max_size() > MAX_SMALL_SIZE,
        )
    });
    for chunk in recipes.chunks(CHUNK_SIZE) {
        let pending: Vec<usize> = (0..faults.len()).filter(|&index| suggestions[index].is_none()).collect();
        if pending.is_empty() || monitor.is_interrupted() {
            break;
        }
        let detect_faults = |recipe: &Recipe| {
            let case = recipe.generate_case();
            let answers = solve(&case);
            let detected: Vec<usize> = pending
                .par_iter()
                .copied()
                .filter(|&index| faults[index].find_failure(&case, &answers).is_some())
                .collect();
            (case, detected)
        };
        for (case, detected) in chunk.par_iter().map(detect_faults).collect::<Vec<_>>() {
            for index in detected {
                if suggestions[index].is_none() {
                    suggestions[index] = derive_unused_case(faults[index], &case, &used_cases);
                    used_cases.extend(suggestions[index].clone());
                }
            }
        }
    }
    suggestions
}

/// Derives from `case` one that detects `fault` and is not in `used_cases`: by shrinking it if it
/// is short, and otherwise by reordering its procedures.
fn derive_unused_case(fault: &Fault, case: &Case, used_cases: &HashSet<Case>) -> Option<Case> {
    let is_suitable = |case: &Case| !used_cases.contains(case) && fault.find_failure(case, &solve(case)).is_some();
    if case.to_string().len() < SHRINK_THRESHOLD_BYTES {
        let (Continue(shrunk) | Break(shrunk)) =
            shrink_case(case, find_subruns, |case: &Case| Continue(is_suitable(case)));
        return (!used_cases.contains(&shrunk)).then_some(shrunk);
    }
    // Few cases are as deep or as long as this one, and the order of its procedures does not matter.
    let rotate_procedures = |offset: usize| {
        let mut case = case.clone();
        case.procedures.rotate_left(offset);
        case
    };
    (0..case.procedures.len().max(1)).map(rotate_procedures).find(is_suitable)
}

/// Marks `output_directory`, so that the suggestions in it are never read as part of the data around it.
pub fn mark_output_directory(output_directory: &Path) -> Result<(), Error> {
    let contents = b"karel does not read the suggested tests in this directory as test data.\n";
    atomic_fs::replace_file(&output_directory.join(OUTPUT_MARKER_FILE), contents)
}

/// Saves `case` and its answers under `output_directory`, and returns the path of the input.
pub fn save_suggestion(fault: &Fault, case: &Case, output_directory: &Path) -> Result<PathBuf, Error> {
    let input = case.to_string();
    let digest = atomic_fs::compute_digest(input.as_bytes());
    let directory = output_directory.join(format!("{SUGGESTION_PREFIX}{}-{}", fault.name, &digest[..10]));
    mark_output_directory(output_directory)?;
    let files =
        [(FindingRecord::INPUT_FILE, input.into()), (FindingRecord::ANSWER_FILE, print_answers(&solve(case)).into())];
    atomic_fs::create_directory(&directory, &files)?;
    Ok(directory.join(FindingRecord::INPUT_FILE))
}
