//! A problem directory for DMOJ, in which each group is a batch.

use super::{Files, Format, list_batches};
use crate::package::{Package, statement};

/// DMOJ's own checker is sensitive to case and line breaks, and the contest's is not.
const CHECKER: &str = include_str!("../../../assets/checker.py");

/// Adds every file of `package` to `files`, except the tests and the manifest.
pub(super) fn add_files(package: &Package, files: &mut Files) {
    let (seconds, kib) = (package.limits.time.as_secs_f64(), package.limits.memory_mib << 10);
    let mut settings =
        format!("# Set the limits on the site: {seconds} s and {kib} KB.\nchecker: checker.py\ntest_cases:\n");
    for batch in list_batches(package, Format::Dmoj) {
        settings += &format!("- points: {}  # {}\n  batched:\n", batch.points, batch.name);
        for paths in batch.tests {
            settings += &format!("  - {{in: {}, out: {}}}\n", paths.input, paths.answer);
        }
    }
    files.add("init.yml", settings);
    files.add("checker.py", CHECKER);
    files.add("problem.txt", statement::render_markdown(package));
}
