//! The package formats, and writing a package in one of them.
//!
//! The files are first rendered in memory, as a pure function of the [`Package`], and then written
//! atomically. So equal packages give equal bytes, and an error leaves nothing on disk.

mod archive;
mod dmoj;
mod hydro;
mod kattis;
mod paths;
mod polygon;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use karel_harness::atomic_fs;
use karel_model::{Limits, TestGroup};
use karel_runner::Monitor;
use strum::{Display, IntoStaticStr, VariantArray};

use super::contents::Package;
use crate::error::Error;
pub use paths::{TestPaths, list_test_paths, list_test_stems};

/// The layout of a package.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    /// The legacy version of the problem package format, which problemtools reads.
    Legacy,
    /// Version 2025-09 of the problem package format, which BAPCtools reads.
    #[strum(to_string = "2025-09")]
    Version2025,
    /// One zip file for DOMjudge: the legacy layout with flat data, a time limit, and a plain-text statement.
    Domjudge,
    /// A full package of Codeforces' Polygon.
    Polygon,
    /// A problem directory for DMOJ, with a batch for each group.
    Dmoj,
    /// A problem in Hydro's own format, with a subtask for each group.
    Hydro,
    /// Numbered `.in` and `.ans` files in one directory, and the manifest.
    Plain,
}

impl Format {
    /// Returns the default format for a package at `destination`.
    pub fn from_destination(destination: &Path) -> Self {
        if has_zip_extension(destination) { Self::Domjudge } else { Self::Legacy }
    }

    /// Whether the judges that read this format compile with `ONLINE_JUDGE` defined.
    pub fn defines_online_judge(self) -> bool {
        !matches!(self, Self::Legacy | Self::Version2025 | Self::Domjudge)
    }

    /// Whether a package in this format includes example solutions.
    pub fn includes_solutions(self) -> bool {
        !matches!(self, Self::Dmoj | Self::Hydro | Self::Plain)
    }

    /// Whether it can give points for subtasks.
    pub fn has_scores(self) -> bool {
        !matches!(self, Self::Domjudge | Self::Plain)
    }

    /// The contest's memory limit, or the most that this format's judge allows by default.
    pub fn get_default_memory_mib(self) -> u64 {
        match self {
            Self::Hydro => 512,
            Self::Polygon | Self::Dmoj => 1024,
            _ => Limits::default().memory_mib,
        }
    }

    /// The most tests that its judge accepts with `time_limit`, if it has a maximum.
    pub fn get_max_test_count(self, time_limit: Duration) -> Option<usize> {
        // Hydro allows 100 files, and 600 s of limits in all.
        (self == Self::Hydro).then(|| 48.min((600.0 / time_limit.as_secs_f64()) as usize))
    }

    /// The factors that should separate the time limit from the accepted solutions, and from the slow ones.
    pub fn get_safety_factors(self) -> (f64, f64) {
        match self {
            Self::Legacy | Self::Domjudge => (5.0, 2.0),
            Self::Version2025 => (2.0, 1.5),
            _ => (2.0, 2.0),
        }
    }
}

/// The tests of one group, which earn their points only together.
struct TestBatch {
    name: String,
    points: u32,
    tests: Vec<TestPaths>,
}

/// The groups of `package`. Without subtasks, the secret ones share 100 points equally.
fn list_batches(package: &Package, format: Format) -> Vec<TestBatch> {
    let tests: Vec<_> =
        package.tests.iter().map(|test| test.group).zip(list_test_paths(&package.tests, format)).collect();
    let groups: Vec<_> = tests.chunk_by(|(group, _), (next_group, _)| group == next_group).collect();
    let mut remaining_group_count = groups.iter().filter(|tests| tests[0].0 != TestGroup::Sample).count() as u32;
    let mut remaining_points = 100;
    let create_batch = |tests: &[(TestGroup, TestPaths)]| {
        let points = match tests[0].0 {
            TestGroup::Sample => 0,
            TestGroup::Subtask(number) => package.subtasks[number - 1].points,
            _ => {
                let points = remaining_points / remaining_group_count;
                (remaining_points, remaining_group_count) = (remaining_points - points, remaining_group_count - 1);
                points
            }
        };
        TestBatch {
            name: tests[0].0.to_string(),
            points,
            tests: tests.iter().map(|(_, paths)| paths.clone()).collect(),
        }
    };
    groups.into_iter().map(create_batch).collect()
}

/// A package's files: their contents by relative path, with `/` as the separator.
#[derive(Default)]
struct Files(BTreeMap<String, Vec<u8>>);

impl Files {
    fn add(&mut self, path: impl Into<String>, contents: impl AsRef<[u8]>) {
        self.0.insert(path.into(), contents.as_ref().to_vec());
    }

    /// Iterates in the order of the paths.
    fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.iter().map(|(path, contents)| (path.as_str(), contents.as_slice()))
    }
}

/// Writes all of `package` or none of it.
///
/// `destination` is a new path, whose missing parents are created, or an empty directory. A new path
/// becomes a zip file if it ends in `.zip`. [`Format::Domjudge`] is always one: an empty directory
/// receives `karel.zip`.
pub fn write_package(
    package: &Package,
    format: Format,
    destination: &Path,
    monitor: &dyn Monitor,
) -> Result<(), Error> {
    let files = render_files(package, format);
    let create_zip = || archive::create_zip(&files).map_err(Error::wrap_io("create the zip file for", destination));
    match (format, destination.is_dir()) {
        (Format::Domjudge, true) => {
            atomic_fs::create_new_directory(destination, &[(archive::DEFAULT_FILE_NAME, create_zip()?)], monitor)?;
        }
        (_, false) if format == Format::Domjudge || has_zip_extension(destination) => {
            atomic_fs::create_new_file(destination, &create_zip()?, monitor)?;
        }
        _ => {
            let files: Vec<_> = files.iter().map(|(path, bytes)| (path, bytes.to_vec())).collect();
            atomic_fs::create_new_directory(destination, &files, monitor)?;
        }
    }
    Ok(())
}

fn render_files(package: &Package, format: Format) -> Files {
    let mut files = Files::default();
    files.add("manifest.json", &package.manifest);
    for (test, paths) in package.tests.iter().zip(list_test_paths(&package.tests, format)) {
        files.add(paths.input, &test.input);
        files.add(paths.answer, &test.answer);
    }
    match format {
        Format::Legacy | Format::Version2025 | Format::Domjudge => kattis::add_files(package, format, &mut files),
        Format::Polygon => polygon::add_files(package, &mut files),
        Format::Dmoj => dmoj::add_files(package, &mut files),
        Format::Hydro => hydro::add_files(package, &mut files),
        Format::Plain => {}
    }
    files
}

fn has_zip_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// Whether judges' tools would reject the short name of the package that was written at `destination`.
pub fn has_invalid_short_name(destination: &Path, format: Format) -> bool {
    let path = destination.canonicalize().unwrap_or(destination.to_owned());
    let short_name = match (format, path.is_dir()) {
        (Format::Legacy | Format::Version2025, true) => path.file_name(),
        (Format::Legacy | Format::Version2025 | Format::Domjudge, false) => path.file_stem(),
        // A zip file inside a directory has the default name, and the other formats have no short name.
        _ => None,
    };
    let is_allowed = |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    short_name.is_some_and(|name| !name.as_encoded_bytes().iter().all(is_allowed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_name_comes_from_the_written_path() {
        let root = tempfile::tempdir().unwrap();
        for directory in ["karel.v2/data", "karel2"] {
            std::fs::create_dir_all(root.path().join(directory)).unwrap();
        }
        for (name, format, is_invalid) in [
            ("karel2", Format::Legacy, false),
            ("karel.v2", Format::Legacy, true),
            ("karel.v2/data/..", Format::Version2025, true),
            ("karel.v2", Format::Domjudge, false),
            ("karel.zip", Format::Domjudge, false),
            ("Karel.zip", Format::Domjudge, true),
            ("Karel.zip", Format::Polygon, false),
        ] {
            assert_eq!(has_invalid_short_name(&root.path().join(name), format), is_invalid, "{name} as {format}");
        }
    }
}
