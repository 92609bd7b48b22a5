//! Writing the file that `--html` names.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, bail};
use karel_harness::atomic_fs;
use karel_model::{Feedback, FindingRecord, Judging};
use karel_report::document::Document;

use crate::files::{format_path, format_read_error};
use crate::terminal::print_note;

/// The generator tag of a page that karel wrote is within this many bytes of its start.
const HEADER_BYTES: u64 = 1024;

/// Checks that `path` is writable, and is new, empty or a page that karel wrote. A finding's own
/// page is never replaced.
pub fn check_page_path(path: &Path) -> anyhow::Result<()> {
    atomic_fs::check_replaceable(path).context("cannot write the page")?;
    let Ok(canonical_path) = path.canonicalize() else { return Ok(()) };
    if canonical_path.ends_with(FindingRecord::PAGE_FILE) && canonical_path.with_file_name(FindingRecord::FILE).exists()
    {
        bail!("{} is a finding's own page: choose another path", format_path(path));
    }
    let mut header = Vec::new();
    File::open(canonical_path)
        .and_then(|file| file.take(HEADER_BYTES).read_to_end(&mut header))
        .with_context(|| format_read_error(path))?;
    if !header.is_empty() && !String::from_utf8_lossy(&header).contains(karel_report::GENERATOR_MARK) {
        bail!("{} exists and is not a page that karel wrote: choose another path, or remove it", format_path(path));
    }
    Ok(())
}

pub fn write_page(path: &Path, html: &str) -> anyhow::Result<()> {
    check_page_path(path)?;
    atomic_fs::replace_file(path, html.as_bytes())?;
    print_note(format!("Wrote {}", format_path(path)));
    Ok(())
}

/// Writes a page into `directory` for each element of `feedback`, named after its author.
pub fn write_feedback(directory: &Path, feedback: &[Feedback], judging: &Judging) -> anyhow::Result<()> {
    const MAX_STEM_CHARS: usize = 60;
    std::fs::create_dir_all(directory).with_context(|| format!("cannot create {}", format_path(directory)))?;
    let mut used_names = HashSet::new();
    for feedback in feedback {
        let sanitize =
            |character: char| if character.is_alphanumeric() || "-_. ".contains(character) { character } else { '_' };
        let stem: String = feedback.author.trim_start_matches('.').chars().take(MAX_STEM_CHARS).map(sanitize).collect();
        let mut names = [format!("{stem}.html")].into_iter().chain((2..).map(|number| format!("{stem}-{number}.html")));
        // Some file systems ignore case.
        let path =
            directory.join(names.find(|name| used_names.insert(name.to_lowercase())).expect("`names` is infinite"));
        check_page_path(&path)?;
        let document = karel_report::build_feedback_document(feedback, &judging.tests, judging.limits);
        atomic_fs::replace_file(&path, document.render_html(&|_| None).as_bytes())?;
    }
    print_note(format!("Wrote a page for each author in {}", format_path(directory)));
    Ok(())
}

/// Writes `document` as a page at `path`, with the tests that it offers embedded.
pub fn write_document(path: &Path, document: &Document) -> anyhow::Result<()> {
    write_page(path, &document.render_html(&|file| std::fs::read(file).ok()))
}
