//! Checking inputs against the contest's rules and the user's bounds, and nothing more.

use std::io;
use std::path::Path;

use karel_model::{Bounds, CheckedInput, SkipReason, SkippedFile, Validation, Validity};
use karel_oracle::BoundsExt;

use crate::discovery::{TestFiles, is_zip};
use crate::error::Error;

/// Whether `path` is a directory or a zip file, and not one input.
pub fn is_collection(path: &Path) -> bool {
    path.is_dir() || is_zip(path)
}

/// Checks `bytes`, the result of reading an input, against the contest's rules and `bounds`.
pub fn validate_input(bytes: io::Result<Vec<u8>>, bounds: Bounds) -> Validity {
    match bytes.map(|bytes| karel_language::validate(&bytes)) {
        Ok(Ok(case)) => {
            let violations = bounds.find_violations(&case);
            if violations.is_empty() { Validity::Valid } else { Validity::OutOfBounds(violations) }
        }
        Ok(Err(error)) => Validity::Invalid(error),
        Err(error) => Validity::Unreadable(error.to_string()),
    }
}

/// Checks every input in `data_path`, a directory or a zip file.
pub fn validate_collection(data_path: &Path, bounds: Bounds) -> Result<Validation, Error> {
    let TestFiles { listing, pairs, answers_without_input, skipped, .. } = TestFiles::discover(data_path)?;
    let to_full_path = |path: &str| data_path.join(path).display().to_string();
    let inputs = pairs.iter().map(|pair| &pair.input);
    let inputs = inputs.map(|file| CheckedInput {
        name: to_full_path(&file.path),
        validity: validate_input(listing.read(file), bounds),
    });
    let answers = pairs.iter().flat_map(|pair| &pair.answer).chain(&answers_without_input);
    let skipped = answers.map(|file| SkippedFile::new(&file.path, SkipReason::Answer)).chain(skipped);
    Ok(Validation {
        inputs: inputs.collect(),
        skipped: skipped.map(|file| SkippedFile::new(to_full_path(&file.path), file.reason)).collect(),
    })
}
