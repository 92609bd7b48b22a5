//! A problem in Hydro's own format: a Markdown statement, and `testdata/` with its configuration and a checker.

use super::{Files, Format, list_batches};
use crate::package::Package;
use crate::package::statement::{self, PROBLEM_NAME};
use crate::package::validator::TESTLIB_CHECKER;

/// Adds every file of `package` to `files`, except the tests and the manifest.
pub(super) fn add_files(package: &Package, files: &mut Files) {
    let (milliseconds, mib) = (package.limits.time.as_millis(), package.limits.memory_mib);
    // Hydro's own checker is sensitive to case, and the contest's is not.
    let mut config = format!(
        "type: default\ntime: {milliseconds}ms\nmemory: {mib}m\nchecker_type: testlib\nchecker: check.cpp\nsubtasks:\n"
    );
    // Hydro takes a score of 0 as a share of the remaining points, so the samples are not judged.
    for batch in list_batches(package, Format::Hydro).into_iter().filter(|batch| batch.points > 0) {
        config += &format!("- score: {}  # {}\n  type: min\n  cases:\n", batch.points, batch.name);
        for paths in batch.tests {
            let [input, answer] = [&paths.input, &paths.answer].map(|path| path.trim_start_matches("testdata/"));
            config += &format!("  - {{input: {input}, output: {answer}}}\n");
        }
    }
    files.add("testdata/config.yaml", config);
    files.add("testdata/check.cpp", TESTLIB_CHECKER);
    files.add("problem.yaml", format!("title: {PROBLEM_NAME}\n"));
    files.add("problem_en.md", statement::render_markdown(package));
}
