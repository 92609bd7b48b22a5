//! Forcing conditions, and deleting statements and cases.

use super::Collector;
use crate::grammar::Kind;
use crate::mutant::Operator;
use crate::site::{SiteKind, classify_site};
use crate::tree::Node;

pub(super) fn mutate(collector: &mut Collector, node: Node) {
    let grammar = node.tree.grammar;
    match classify_site(node) {
        Some(SiteKind::Condition) => {
            let owner = node.ancestors().skip(1).find(|it| it.kind() != Kind::Parenthesized);
            // A loop whose condition is true never ends, which any test shows.
            let outcome_count = if owner.is_some_and(|it| it.kind() == Kind::Loop) { 1 } else { 2 };
            for outcome in &grammar.booleans[..outcome_count] {
                collector.replace(node, *outcome, Operator::ForceCondition);
            }
        }
        Some(SiteKind::Statement) if is_deletable(collector, node) => {
            collector.replace(node, grammar.empty_statement, Operator::DeleteStatement);
        }
        Some(SiteKind::Value) if node.parent_kind() == Kind::ForEach && grammar.is_dynamic => {
            collector.replace(node, "()", Operator::DeleteStatement);
        }
        _ if node.kind() == Kind::Case && is_case_deletable(node) => {
            let site = node.find_ancestor(Kind::Switch).and_then(|switch| collector.find_site(switch));
            collector.add(node, node.bytes(), String::new(), Operator::DeleteCase, site);
        }
        _ => {}
    }
}

/// Whether the program still compiles without `statement`, and no other operator has the same effect.
fn is_deletable(collector: &Collector, statement: Node) -> bool {
    let grammar = statement.tree.grammar;
    let inner = statement.operands().next().filter(|_| statement.kind() == Kind::Statement).unwrap_or(statement);
    let has_else =
        |node: Node| node.find_child("alternative").is_some() || node.children().any(|it| it.text() == "else");
    match inner.kind() {
        Kind::If => {
            let condition = inner.find_child("condition");
            let can_force = condition
                .into_iter()
                .flat_map(Node::descendants)
                .any(|it| classify_site(it) == Some(SiteKind::Condition));
            !can_force && !has_else(inner)
        }
        Kind::Loop | Kind::Switch | Kind::Block => false,
        Kind::Jump => {
            let owner = statement.ancestors().skip(1).find(|it| it.kind() != Kind::Block);
            let is_optional = owner.is_some_and(|it| it.kind() == Kind::If && !has_else(it));
            let is_alone = statement.parent().is_some_and(|it| it.kind() == Kind::If || it.operands().count() == 1);
            let ends_case = inner.text().starts_with("break") && owner.is_some_and(|it| it.name() != "match_arm");
            if is_optional { !is_alone } else { grammar.is_dynamic || ends_case }
        }
        Kind::Assignment if grammar.checks_assignment => {
            let target = inner
                .operands()
                .next()
                .map(|it| if it.kind() == Kind::MemberAccess { it.operands().next_back().unwrap_or(it) } else { it });
            let variable =
                target.filter(|it| it.kind() == Kind::Identifier).and_then(|it| collector.scopes.resolve_use(it));
            let is_in_constructor =
                statement.find_ancestor(Kind::Function).is_none_or(|it| it.name() == "constructor_declaration");
            !is_in_constructor && variable.is_none_or(|variable| !variable.is_assigned_later())
        }
        _ => statement.text() != grammar.empty_statement,
    }
}

/// The last case is often the default, and without a default a `match` has to list every case.
fn is_case_deletable(case: Node) -> bool {
    let last = case.parent().and_then(|cases| cases.operands().next_back());
    let is_default = |it: Node| ["default", "else", "_ ", "case _"].iter().any(|start| it.text().starts_with(start));
    let needs_default = matches!(case.name(), "match_arm" | "switch_rule" | "when_entry");
    !is_default(case) && last.is_some_and(|last| is_default(last) || !needs_default && last != case)
}
