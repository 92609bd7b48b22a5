//! The lines and branches of a source that no traced case has reached.

use std::collections::BTreeSet;
use std::path::Path;

use karel_model::UncoveredCode;
use karel_runner::{Site, SiteKind, SourceFile};

/// `is_site_reached` has an element for each of `sites`.
pub fn find_uncovered_code(file: &SourceFile, sites: &[Site], is_site_reached: &[bool]) -> UncoveredCode {
    // Compilers put their own clean-up code on closing braces.
    let has_code: Vec<bool> = file.decode_text().lines().map(|line| line.contains(char::is_alphanumeric)).collect();
    let is_code = |line: &u32| has_code.get(*line as usize - 1) == Some(&true);
    let (mut executable, mut executed, mut with_unreached_block) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for (site, &is_reached) in sites.iter().zip(is_site_reached) {
        let Some(location) = site.location.as_ref().filter(|location| Path::new(&location.file) == file.path) else {
            continue;
        };
        executable.extend(site.lines.iter().copied().filter(is_code));
        if is_reached {
            executed.extend(site.lines.iter().copied());
        } else if site.kind == SiteKind::Block && !site.is_inlined {
            with_unreached_block.extend(Some(location.line).filter(is_code));
        }
    }
    UncoveredCode {
        executable_line_count: executable.len(),
        lines: &executable - &executed,
        branches: &with_unreached_block & &executed,
    }
}
