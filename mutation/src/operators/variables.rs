//! Reading a similar variable: one of the same type, with the nearest name and declaration.

use std::cmp::Reverse;

use super::Collector;
use crate::grammar::Kind;
use crate::mutant::Operator;
use crate::scope::{Variable, is_member_name};
use crate::tree::Node;

pub(super) fn mutate(collector: &mut Collector, node: Node) {
    if node.kind() != Kind::Identifier || !is_read(node) || collector.find_site(node).is_none() {
        return;
    }
    let scopes = collector.scopes;
    let Some(variable) = scopes.resolve_use(node) else { return };
    // A member of `std::pair` is not the user's member of that name.
    let receiver = node.get_sibling(-2).filter(|_| is_member_name(node)).and_then(|it| scopes.resolve_use(it));
    let may_be_pair = receiver.is_some_and(|it| it.type_text.is_empty() || it.type_text.contains("pair"));
    if may_be_pair && matches!(node.text(), "first" | "second") {
        return;
    }
    let is_visible = |other: &&Variable| match is_member_name(node) {
        true => other.owner == variable.owner,
        false => scopes.resolve(other.name.text(), node.bytes().start).is_some_and(|found| found.name == other.name),
    };
    let candidates =
        scopes.list_neighbours(variable).filter(|other| is_interchangeable(variable, other)).filter(is_visible);
    let nearest = candidates.min_by_key(|other| {
        (Reverse(measure_shared_affix(node.text(), other.name.text())), other.name.index.abs_diff(variable.name.index))
    });
    if let Some(other) = nearest {
        collector.replace(node, other.name.text(), Operator::SimilarVariable);
    }
}

/// Whether the identifier `node` is a value that is read, and no callee, keyword argument or target of an assignment.
fn is_read(node: Node) -> bool {
    let value = if node.parent_kind() == Kind::MemberAccess && is_member_name(node) {
        node.parent().unwrap_or(node)
    } else {
        node
    };
    let is_target = value.field() == "left" && value.parent_kind() != Kind::Binary;
    let is_pattern = node.parent_kind() == Kind::Declarator && !node.follows("=");
    !is_target && !is_pattern && !matches!(value.field(), "function" | "name" | "pattern") && node.text() != "self"
}

fn is_interchangeable(variable: &Variable, other: &Variable) -> bool {
    let grammar = variable.name.tree.grammar;
    let has_same_type = match variable.type_text.as_str() {
        // Without types, only names that are declared together are likely to be alike.
        "" => grammar.is_dynamic && other.declaration == variable.declaration && other.name.text() != "self",
        type_text => other.type_text == type_text,
    };
    let is_assigned = !grammar.checks_assignment || !other.is_assigned_later();
    has_same_type && is_assigned && other.is_local() == variable.is_local() && other.name.text() != variable.name.text()
}

/// The length of the longest common prefix or suffix, or 0 if that is too short to be a word.
fn measure_shared_affix(first: &str, second: &str) -> usize {
    let prefix = first.bytes().zip(second.bytes()).take_while(|(left, right)| left == right).count();
    let suffix = first.bytes().rev().zip(second.bytes().rev()).take_while(|(left, right)| left == right).count();
    Some(prefix.max(suffix)).filter(|&length| length >= 3).unwrap_or(0)
}
