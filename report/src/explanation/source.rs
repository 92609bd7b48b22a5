//! Program text, with carets under the commands of a cycle.

use std::collections::BTreeSet;

use karel_language::{Case, Owner, Site};
use karel_model::CycleSites;

/// How many characters of a program fit on a line with its label and two ellipses.
const MAX_EXCERPT_CHARS: usize = 62;

/// Renders the program of `run`, and every program that has one of `sites`.
pub fn render_sources(case: &Case, run: Owner, sites: &CycleSites) -> String {
    let unmarked_run = sites.programs.iter().all(|(owner, _)| *owner != run).then(|| (run, BTreeSet::new()));
    let (mut text, mut is_complete) = (String::new(), sites.is_complete);
    for (owner, offsets) in unmarked_run.iter().chain(&sites.programs) {
        let (lines, shows_all_offsets) = render_excerpt(case, *owner, offsets);
        text += &lines;
        is_complete &= shows_all_offsets;
    }
    if !is_complete {
        text += "  The cycle may pass through more commands than are marked.\n";
    }
    text
}

/// A program's line and a line of carets, and whether every offset fitted in.
fn render_excerpt(case: &Case, owner: Owner, offsets: &BTreeSet<usize>) -> (String, bool) {
    let text = case.program(owner).text();
    let mut carets = vec![' '; text.len()];
    for &offset in offsets {
        let end = case.node(Site { owner, offset }).span.end;
        // Carets under the whole of a loop would hide the sites inside it.
        let end = if offsets.range(offset + 1..end).next().is_some() { offset + 2 } else { end };
        carets[offset..end].fill('^');
    }
    let first = offsets.first().map_or(0, |offset| offset.saturating_sub(MAX_EXCERPT_CHARS / 4));
    let first = first.min(text.len().saturating_sub(MAX_EXCERPT_CHARS));
    let shown = first..text.len().min(first + MAX_EXCERPT_CHARS);
    let format_ellipsis = |is_truncated: bool| if is_truncated { "..." } else { "" };
    let label = match owner {
        Owner::Procedure(name) => format!("  {name}={}", format_ellipsis(first > 0)),
        Owner::Run(_) => format!("  program: {}", format_ellipsis(first > 0)),
    };
    let mut lines = format!("{label}{}{}\n", &text[shown.clone()], format_ellipsis(shown.end < text.len()));
    if !offsets.is_empty() {
        let carets: String = carets[shown.clone()].iter().collect();
        lines += &format!("{}{}\n", " ".repeat(label.len()), carets.trim_end());
    }
    (lines, offsets.iter().all(|offset| shown.contains(offset)))
}
