//! Generating the mutants of a file. Each module under `operators/` examines one node at a time.

mod capacity;
mod constants;
mod expressions;
mod insertions;
mod statements;
mod variables;

use std::collections::HashSet;
use std::ops::Range;

use crate::grammar::Kind;
use crate::mutant::{Mutant, Operator};
use crate::scope::Scopes;
use crate::site::{Site, find_enclosing_site};
use crate::tree::{Node, SyntaxTree};

/// Generation ends at about this many mutants, which bounds its time and memory.
const MAX_MUTANTS: usize = 50_000;

/// Collects the mutants of one file.
struct Collector<'a> {
    file: usize,
    scopes: &'a Scopes<'a>,
    mutants: Vec<Mutant>,
}

/// The mutants of `tree`, which is the solution's file number `file`, in source order.
/// Returns those found so far once `should_stop` is true.
pub fn generate_mutants(tree: &SyntaxTree, file: usize, should_stop: &dyn Fn() -> bool) -> Vec<Mutant> {
    let scopes = Scopes::new(tree);
    let (templates, size_names) = (insertions::Templates::new(tree, &scopes), capacity::list_size_names(tree));
    let mut collector = Collector { file, scopes: &scopes, mutants: Vec::new() };
    for node in tree.nodes().filter(|node| node.parent_kind() != Kind::Error) {
        if collector.mutants.len() >= MAX_MUTANTS || should_stop() {
            break;
        }
        statements::mutate(&mut collector, node);
        expressions::mutate(&mut collector, node);
        constants::mutate(&mut collector, node);
        variables::mutate(&mut collector, node);
        capacity::mutate(&mut collector, node, &size_names);
        insertions::mutate(&mut collector, node, &templates);
    }
    let (mut mutants, mut seen) = (collector.mutants, HashSet::new());
    mutants.retain(|mutant| mutant.before != mutant.after && seen.insert((mutant.bytes.clone(), mutant.after.clone())));
    mutants.sort_by_key(|mutant| mutant.bytes.start);
    mutants
}

impl Collector<'_> {
    /// Adds the mutant that replaces `node` by `after`.
    fn replace(&mut self, node: Node, after: impl Into<String>, operator: Operator) {
        let site = self.find_site(node);
        self.add(node, node.bytes(), after.into(), operator, site);
    }

    fn find_site(&self, node: Node) -> Option<Site> {
        find_enclosing_site(node).map(|(site, kind)| Site { file: self.file, bytes: site.bytes(), kind })
    }

    fn add(&mut self, node: Node, bytes: Range<usize>, after: String, operator: Operator, site: Option<Site>) {
        let Some(before) = node.tree.text().get(bytes.clone()).map(str::to_owned) else { return };
        let line = node.tree.find_line(bytes.start);
        self.mutants.push(Mutant { file: self.file, line, bytes, before, after, operator, site });
    }
}
