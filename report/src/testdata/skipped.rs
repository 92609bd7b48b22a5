//! Rendering the files that were not used.

use std::collections::BTreeMap;
use std::path::Path;

use karel_model::{SkipReason, SkippedFile};

use crate::document::Block;
use crate::format::format_count;

/// If more files than this share a reason, they are grouped by extension.
const MAX_UNGROUPED_FILES: usize = 12;

/// A larger group is only counted. The JSON names every file.
const MAX_NAMED_PER_GROUP: usize = 3;

/// Formats one line for each reason that occurs in `files`.
pub fn format_skipped_files(files: &[SkippedFile]) -> Vec<String> {
    let mut by_reason: BTreeMap<SkipReason, Vec<&SkippedFile>> = BTreeMap::new();
    for file in files {
        by_reason.entry(file.reason).or_default().push(file);
    }
    by_reason
        .iter()
        .map(|(&reason, files)| format!("Skipped ({}): {}", format_reason(reason), format_paths(files)))
        .collect()
}

pub fn build_skipped_blocks(files: &[SkippedFile]) -> impl Iterator<Item = Block> {
    format_skipped_files(files).into_iter().map(Block::Paragraph)
}

fn format_reason(reason: SkipReason) -> &'static str {
    match reason {
        SkipReason::Unreadable => "a broken link, or unreadable",
        SkipReason::LinkLoop => "a link to a directory that it is in",
        SkipReason::SameFile => "a link to a test that is read under another name",
        SkipReason::SecondAnswer => "a second answer to one input",
        SkipReason::RepeatedZipEntry => "replaced by a later entry of the zip file with the same name",
        SkipReason::NotATest => "not named as an input or an answer",
        SkipReason::Answer => "an answer, which only grade and judge read",
        SkipReason::NotJudged => "not in the package's judged tests",
        SkipReason::OwnResults => "karel's own results",
        SkipReason::NotASolution => "not a source in a known language, or an executable",
        SkipReason::PartOfSolution => "a part or a build of a solution beside it",
        SkipReason::Helper => "a helper script or an unused module",
        SkipReason::InstalledPackages => "a virtual environment or installed packages",
        SkipReason::BuildDirectory => "a build directory",
        SkipReason::InvalidZip => "not a readable zip file",
        SkipReason::TooLarge => "over the limits on zip files",
        SkipReason::EmptyDirectory => "an empty directory",
        SkipReason::Hidden => "hidden",
    }
}

/// The phrase that follows a count of files like `file`, or `None` if it must be named.
fn format_group_label(file: &SkippedFile, groups_by_extension: bool) -> Option<String> {
    match file.reason {
        SkipReason::NotJudged | SkipReason::OwnResults => Some(format!("in {}/", file.path.split_once('/')?.0)),
        SkipReason::Unreadable | SkipReason::LinkLoop | SkipReason::NotASolution | SkipReason::Helper => None,
        _ if groups_by_extension => Some(format!("named *.{}", Path::new(&file.path).extension()?.display())),
        _ => None,
    }
}

fn format_paths(files: &[&SkippedFile]) -> String {
    let mut groups: BTreeMap<Option<String>, Vec<&str>> = BTreeMap::new();
    for file in files {
        groups.entry(format_group_label(file, files.len() > MAX_UNGROUPED_FILES)).or_default().push(&file.path);
    }
    let format_group = |(label, paths): (Option<String>, Vec<&str>)| match label {
        Some(label) if paths.len() > MAX_NAMED_PER_GROUP => {
            format!("{} {label}", format_count(paths.len() as u64, "file"))
        }
        _ => paths.join(", "),
    };
    groups.into_iter().map(format_group).collect::<Vec<_>>().join(", ")
}
