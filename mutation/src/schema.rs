//! A mutant schema: one program that holds many mutants, and executes the one that is selected.
//!
//! Each site becomes a choice between its mutants and its original code. The runtime in `assets/` does the rest:
//!
//! - At start-up it reads `MUTANT FUEL` from the file that `$KAREL_SELECTOR` names. `MUTANT` is a mutant's index plus
//!   one, 0 for none, or -1 for none with probes.
//! - Each visit to a site uses one unit of fuel. With none left it exits with status 121, so a mutant that hangs
//!   ends soon, and at the same point under any load.
//! - Site `s` has probe `3s` for a visit, and a condition has `3s + 1` for false and `3s + 2` for true. When a
//!   probe's count reaches a power of two, it writes U+001E and its number as a line to standard error. So the
//!   report is small, and survives a crash.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::iter::Peekable;
use std::ops::Range;

use crate::mutant::Mutant;
use crate::site::{Site, SiteKind};
use crate::tree::SyntaxTree;

/// The files of a schema.
pub struct Schema {
    /// The text of each file of the solution.
    pub texts: Vec<String>,
    /// In the order that the probes number them.
    pub sites: Vec<Site>,
    /// For each site, the indices of its mutants.
    pub mutants_by_site: Vec<Vec<usize>>,
    spans: Vec<Span>,
}

/// The lines of a schema's file that hold some mutants.
struct Span {
    file: usize,
    lines: Range<u32>,
    mutants: Vec<usize>,
}

impl Schema {
    /// Writes those of `mutants` that have a site into `trees`, whose first is the main file.
    pub fn new(trees: &[SyntaxTree], mutants: &[Mutant]) -> Self {
        let mut groups: HashMap<&Site, Vec<usize>> = HashMap::new();
        for (index, mutant) in mutants.iter().enumerate() {
            mutant.site.iter().for_each(|site| groups.entry(site).or_default().push(index));
        }
        let mut groups = Vec::from_iter(groups);
        groups.sort_by_key(|(site, _)| {
            (site.file, site.bytes.start, site.kind != SiteKind::Insertion, Reverse(site.bytes.end))
        });
        let (sites, mutants_by_site): (Vec<Site>, Vec<_>) =
            groups.into_iter().map(|(site, group)| (site.clone(), group)).unzip();

        let (mut texts, mut spans) = (Vec::new(), Vec::new());
        for (file, tree) in trees.iter().enumerate() {
            let syntax = &tree.grammar.schema;
            let runtime = syntax.runtime.replace("@site_count", &sites.len().to_string());
            let mut writer = Writer {
                tree,
                mutants,
                mutants_by_site: &mutants_by_site,
                text: String::new(),
                line: 1,
                spans: &mut spans,
            };
            let code_start = find_code_start(tree.text());
            writer.write(&tree.text()[..code_start]);
            if (file == 0 && syntax.is_runtime_first) || syntax.is_runtime_in_each_file {
                writer.write(&runtime);
            }
            let mut own_sites = sites
                .iter()
                .enumerate()
                .filter(|(_, site)| site.file == file && site.bytes.start >= code_start)
                .peekable();
            writer.write_range(code_start..tree.text().len(), &mut own_sites);
            if file == 0 && !syntax.is_runtime_first {
                writer.write(&format!("\n{runtime}"));
            }
            texts.push(blank_line_directives(&writer.text));
        }
        Self { texts, sites, mutants_by_site, spans }
    }

    /// The indices of the mutants that may cause a compile error on `line` of the schema's `file`.
    pub fn find_mutants_at(&self, file: usize, line: u32) -> BTreeSet<usize> {
        let spans = self.spans.iter().filter(|span| span.file == file && span.lines.contains(&line));
        spans.min_by_key(|span| span.lines.len()).into_iter().flat_map(|span| span.mutants.iter().copied()).collect()
    }
}

/// The offset after what has to come first in a file: a byte-order mark, and Python's imports from `__future__`.
fn find_code_start(text: &str) -> usize {
    match text.rfind("\nfrom __future__").map(|offset| offset + 1).or(text.starts_with("from __future__").then_some(0))
    {
        Some(start) => text[start..].find('\n').map_or(text.len(), |length| start + length + 1),
        None => text.len() - text.trim_start_matches('\u{feff}').len(),
    }
}

/// `text` with each `#line` directive emptied, so that compilers and sanitizers name its true lines.
pub fn blank_line_directives(text: &str) -> String {
    let is_directive = |line: &str| {
        let Some(directive) = line.trim_start().strip_prefix('#').map(str::trim_start) else { return false };
        let mut arguments = directive.strip_prefix("line").unwrap_or(directive).split_whitespace();
        let has_number = arguments.next().is_some_and(|number| number.bytes().all(|byte| byte.is_ascii_digit()));
        has_number && arguments.next().map_or(directive.starts_with("line"), |name| name.starts_with('"'))
    };
    text.split_inclusive('\n').map(|line| if is_directive(line) { "\n" } else { line }).collect()
}

/// Writes one file of a schema.
struct Writer<'a> {
    tree: &'a SyntaxTree,
    mutants: &'a [Mutant],
    mutants_by_site: &'a [Vec<usize>],
    text: String,
    line: u32,
    spans: &'a mut Vec<Span>,
}

impl<'a> Writer<'a> {
    fn write(&mut self, text: &str) {
        self.line += text.matches('\n').count() as u32;
        self.text += text;
    }

    /// Copies `bytes` of the source, with a choice for each of the next `sites` that is within them.
    fn write_range(&mut self, bytes: Range<usize>, sites: &mut Peekable<impl Iterator<Item = (usize, &'a Site)>>) {
        let mut copied = bytes.start;
        while let Some((number, site)) = sites.next_if(|(_, site)| site.bytes.start < bytes.end) {
            self.write(&self.tree.text()[copied..site.bytes.start]);
            self.write_choice(number, site, sites);
            copied = site.bytes.end;
        }
        self.write(&self.tree.text()[copied..bytes.end]);
    }

    /// Each mutant gets lines of its own, so that a compile error's line identifies it.
    fn write_choice(
        &mut self,
        number: usize,
        site: &Site,
        sites: &mut Peekable<impl Iterator<Item = (usize, &'a Site)>>,
    ) {
        let (tree, grammar, first_line) = (self.tree, self.tree.grammar, self.line);
        let is_statement = matches!(site.kind, SiteKind::Statement | SiteKind::Insertion);
        let choice = if is_statement { &grammar.schema.statement } else { &grammar.schema.expression };
        let [mutant_wrapper, original_wrapper] = match site.kind {
            SiteKind::Condition => [grammar.schema.condition, grammar.schema.probed_condition],
            _ => ["@code"; 2],
        };
        let line_break = self.start_choice(site, is_statement);
        let split = |template: &str, wrapper: &str, id: usize| {
            let template = template.replace("@code", wrapper).replace('\n', &line_break);
            let template = template.replace("@site", &number.to_string()).replace("@id", &id.to_string());
            let (prefix, suffix) = template.split_once("@code").expect("every template has code");
            (prefix.to_owned(), suffix.to_owned())
        };
        let indices = &self.mutants_by_site[number];
        for (position, &index) in indices.iter().enumerate() {
            let template = if position == 0 { choice.first_mutant } else { choice.next_mutant };
            let (prefix, suffix) = split(template, mutant_wrapper, index + 1);
            let (code, start_line) = (self.mutants[index].apply_within(tree, site.bytes.clone()), self.line);
            self.write(&[&prefix, code.trim_end(), &suffix, &line_break].concat());
            self.spans.push(Span { file: site.file, lines: start_line..self.line, mutants: vec![index] });
        }
        let (prefix, suffix) = split(choice.original, original_wrapper, 0);
        self.write(&prefix);
        match site.kind {
            SiteKind::Insertion => self.write(&[grammar.empty_statement, &suffix, &line_break].concat()),
            _ => {
                self.write_range(site.bytes.clone(), sites);
                self.write(&suffix);
            }
        }
        self.spans.push(Span { file: site.file, lines: first_line..self.line + 1, mutants: indices.clone() });
    }

    /// Starts a new line where indentation requires one. Returns what separates the lines of the choice.
    fn start_choice(&mut self, site: &Site, is_statement: bool) -> String {
        let line_start = self.tree.get_line_range(self.tree.find_line(site.bytes.start)).start;
        let before = &self.tree.text()[line_start..site.bytes.start];
        if !self.tree.grammar.is_dynamic {
            return "\n".to_owned();
        }
        let indentation = &before[..before.len() - before.trim_start().len()];
        let line_break = format!("\n{indentation}{}", if before.trim_end().ends_with(':') { " " } else { "" });
        if is_statement && indentation != before {
            self.write(&line_break);
        }
        line_break
    }
}
