//! Test discovery in a directory or a zip file. Every file is accounted for: as part of a test, as
//! an answer without an input, or as skipped.

mod listing;
mod pairing;
mod scope;

use std::collections::HashSet;
use std::path::Path;

use karel_model::{SkipReason, SkippedFile};

use crate::error::Error;
pub use listing::{ListedFile, Listing, is_zip};
pub use pairing::FilePair;
use pairing::Pairing;
use scope::Scope;
pub use scope::{OUTPUT_MARKER_FILE, SUGGESTION_PREFIX};

/// The files of some test data, classified by their paths.
pub struct TestFiles {
    pub listing: Listing,
    /// In natural order: `2` is before `10`.
    pub pairs: Vec<FilePair>,
    pub answers_without_input: Vec<ListedFile>,
    pub skipped: Vec<SkippedFile>,
    /// Whether the tests are karel's findings and suggestions, which are read only if there are no others.
    pub is_karel_output: bool,
}

impl TestFiles {
    /// Discovers the tests in `data_path`: a directory, a zip file, or one input next to its answer.
    pub fn discover(data_path: &Path) -> Result<Self, Error> {
        let listing = Listing::open(data_path)?;
        let mut pairing = classify_files(&listing, false);
        let is_karel_output = pairing.pairs.is_empty();
        if is_karel_output {
            pairing = classify_files(&listing, true);
        }
        let Pairing { mut pairs, answers_without_input, mut skipped } = pairing;
        skipped.extend(listing.skipped.iter().cloned());
        skip_linked_pairs(&mut pairs, &mut skipped);
        pairs.sort_by_cached_key(|pair| to_natural_sort_key(&pair.name));
        skipped.sort();
        if pairs.is_empty() {
            return Err(Error::NoTests { data_path: data_path.to_owned(), skipped });
        }
        Ok(Self { listing, pairs, answers_without_input, skipped, is_karel_output })
    }
}

fn classify_files(listing: &Listing, includes_karel_output: bool) -> Pairing {
    let scope = Scope::new(listing);
    let (mut files, mut skipped) = (Vec::new(), Vec::new());
    for file in &listing.files {
        match scope.find_skip_reason(&file.path) {
            Some(SkipReason::OwnResults) if includes_karel_output => files.push(file.clone()),
            Some(reason) => skipped.push(SkippedFile::new(&file.path, reason)),
            None => files.push(file.clone()),
        }
    }
    let mut pairing = pairing::pair_files(files, |file| listing.read(file).ok());
    // A test's description and a group's settings are part of the data, so they are not worth a note.
    pairing.skipped.retain(|file| ![".desc", ".yaml"].iter().any(|extension| file.path.ends_with(extension)));
    pairing.skipped.extend(skipped);
    pairing
}

/// Moves each pair that only links to another pair from `pairs` to `skipped`. The groups of a
/// package often link to each other's tests, and those must not be reported as duplicates.
fn skip_linked_pairs(pairs: &mut Vec<FilePair>, skipped: &mut Vec<SkippedFile>) {
    pairs.sort_by_key(|pair| pair.input.is_symlinked);
    let mut seen_locations = HashSet::new();
    pairs.retain(|FilePair { input, answer, .. }| {
        let locations = (input.location.clone(), answer.as_ref().map(|answer| answer.location.clone()));
        let is_first = seen_locations.insert(locations);
        if !is_first {
            let files = [input].into_iter().chain(answer);
            skipped.extend(files.map(|file| SkippedFile::new(&file.path, SkipReason::SameFile)));
        }
        is_first
    });
}

/// Pads each number in `name` with zeros, so that numbers sort by value.
fn to_natural_sort_key(name: &str) -> String {
    let chunks = name.as_bytes().chunk_by(|byte, next| byte.is_ascii_digit() == next.is_ascii_digit());
    let pad_number = |chunk: &[u8]| {
        let text = String::from_utf8_lossy(chunk);
        if chunk[0].is_ascii_digit() { format!("{text:0>20}") } else { text.into_owned() }
    };
    chunks.map(pad_number).collect()
}
