//! The directories that contain no tests, whatever their files are named: the parts of a problem
//! package that are not judged, and karel's own output.

use std::collections::HashSet;
use std::iter;

use karel_harness::SearchOptions;
use karel_model::{FindingRecord, SkipReason};

use super::listing::{ListedFile, Listing};

/// The prefix of the directory of each test that a grade suggests.
pub const SUGGESTION_PREFIX: &str = "offer-";

/// Marks the output directory that suggestions were written to. One that is copied elsewhere is a test.
pub const OUTPUT_MARKER_FILE: &str = ".karel-results";

/// The subdirectories of a package that a judge runs. The others contain inputs that are meant to
/// be invalid, or copies of the samples.
type JudgedDirectories = &'static [&'static str];

/// The file that identifies each package format, with the format's judged directories.
const PACKAGE_LAYOUTS: [(&str, JudgedDirectories); 2] =
    [("problem.yaml", &["data/sample/", "data/secret/"]), ("problem.xml", &["tests/"])];

/// The judged directories when the root of the listing is a package's `data/`.
const DATA_LAYOUT: JudgedDirectories = &["sample/", "secret/"];

/// Sets of directories, each a path prefix: it ends in `/`, or is empty for the root. A path is
/// classified by looking up its ancestors, so the cost does not depend on the sizes of the sets.
#[derive(Default)]
pub struct Scope<'a> {
    /// Packages that have at least one judged file.
    package_directories: HashSet<&'a str>,
    judged_directories: HashSet<&'a str>,
    finding_directories: HashSet<&'a str>,
    output_directories: HashSet<&'a str>,
}

impl<'a> Scope<'a> {
    pub fn new(listing: &'a Listing) -> Self {
        let paths = listing.files.iter().map(|file| file.path.as_str());
        let skipped_paths = listing.skipped.iter().map(|file| file.path.as_str());
        let mut scope = Self {
            finding_directories: find_directories_with(FindingRecord::FILE, paths.clone()),
            output_directories: find_directories_with(OUTPUT_MARKER_FILE, skipped_paths),
            ..Self::default()
        };
        for (marker_file, layout) in PACKAGE_LAYOUTS {
            scope.add_packages(listing, &find_directories_with(marker_file, paths.clone()), layout);
        }
        if listing.is_in_package {
            scope.add_packages(listing, &HashSet::from([""]), DATA_LAYOUT);
        }
        scope
    }

    /// Adds each of the `candidates` that has a file in one of the judged directories of `layout`.
    fn add_packages(&mut self, listing: &'a Listing, candidates: &HashSet<&str>, layout: JudgedDirectories) {
        for ListedFile { path, .. } in &listing.files {
            for (directory, rest) in split_at_ancestors(path).filter(|(directory, _)| candidates.contains(directory)) {
                if let Some(judged) = layout.iter().find(|&judged| rest.starts_with(judged)) {
                    self.package_directories.insert(directory);
                    self.judged_directories.insert(&path[..directory.len() + judged.len()]);
                }
            }
        }
    }

    /// Returns why the file at `path` is not a test, if its directory rules that out.
    pub fn find_skip_reason(&self, path: &str) -> Option<SkipReason> {
        let is_under = |directories: &HashSet<&str>| {
            split_at_ancestors(path).any(|(directory, _)| directories.contains(directory))
        };
        let is_output = |(directory, rest): (&str, &str)| {
            rest.split_once('/').is_some_and(|(name, _)| name == SearchOptions::DEFAULT_OUTPUT_DIRECTORY)
                || (self.output_directories.contains(directory) && rest.starts_with(SUGGESTION_PREFIX))
        };
        if is_under(&self.finding_directories) || split_at_ancestors(path).any(is_output) {
            Some(SkipReason::OwnResults)
        } else if is_under(&self.package_directories) && !is_under(&self.judged_directories) {
            Some(SkipReason::NotJudged)
        } else {
            None
        }
    }
}

/// Returns the parent directory of each of the `paths` whose last component is `file_name`.
fn find_directories_with<'a>(file_name: &str, paths: impl Iterator<Item = &'a str>) -> HashSet<&'a str> {
    let prefixes = paths.filter_map(|path| path.strip_suffix(file_name));
    prefixes.filter(|prefix| prefix.is_empty() || prefix.ends_with('/')).collect()
}

/// Yields each ancestor directory of `path`, from the root down, with the rest of the path.
fn split_at_ancestors(path: &str) -> impl Iterator<Item = (&str, &str)> {
    let boundaries = path.match_indices('/').map(|(index, _)| index + 1);
    iter::once(0).chain(boundaries).map(|boundary| path.split_at(boundary))
}

#[cfg(test)]
mod tests {
    use super::super::listing::Location;
    use super::*;

    fn create_listing(paths: impl IntoIterator<Item = String>) -> Listing {
        let mut listing = Listing::default();
        let list_file = |path| ListedFile { path, location: Location::Archive(0), is_symlinked: false };
        listing.files.extend(paths.into_iter().map(list_file));
        listing
    }

    #[test]
    fn skip_reason_depends_on_ancestor_directories() {
        let expected = [
            ("loose/1.in", None),
            ("kattis/problem.yaml", Some(SkipReason::NotJudged)),
            ("kattis/data/secret/group/1.in", None),
            ("kattis/data/invalid_input/1.in", Some(SkipReason::NotJudged)),
            ("kattis/tests/01", Some(SkipReason::NotJudged)),
            ("kattis/nested/problem.xml", Some(SkipReason::NotJudged)),
            ("kattis/nested/tests/01", None),
            ("kattis-2/1.in", None),
            ("no-judged-files/problem.yaml", None),
            ("no-judged-files/1.in", None),
            ("loose/karel-findings/1.in", Some(SkipReason::OwnResults)),
            ("loose/karel-findings-2/1.in", None),
            ("crash/finding.json", Some(SkipReason::OwnResults)),
            ("crash/input.in", Some(SkipReason::OwnResults)),
        ];
        let listing = create_listing(expected.map(|(path, _)| path.to_owned()));
        let scope = Scope::new(&listing);
        assert_eq!(expected.map(|(path, _)| (path, scope.find_skip_reason(path))), expected);
    }

    #[test]
    fn each_of_16000_packages_has_its_own_judged_directory() {
        let list_package = |index| ["problem.yaml", "data/secret/1.in"].map(|path| format!("{index}/{path}"));
        let listing = create_listing((0..16_000).flat_map(list_package));
        let scope = Scope::new(&listing);
        let judged_files = listing.files.iter().filter(|file| scope.find_skip_reason(&file.path).is_none());
        assert_eq!((judged_files.count(), scope.judged_directories.len()), (16_000, 16_000));
    }
}
