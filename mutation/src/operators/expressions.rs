//! Replacing operators and opposite names, and dropping operands.

use super::Collector;
use crate::grammar::{Kind, Replacement};
use crate::mutant::Operator::{Arithmetic, DropOperand, InsertSeparator, Logical, Opposite, Relational};
use crate::tree::Node;

/// What all languages share.
#[rustfmt::skip]
const REPLACEMENTS: &[Replacement] = &[
    ("<", Relational, &["<=", ">"]), ("<=", Relational, &["<", "=="]), (">", Relational, &[">=", "<"]),
    (">=", Relational, &[">", "=="]), ("==", Relational, &["!="]), ("!=", Relational, &["=="]),
    ("&&", Logical, &["||"]), ("||", Logical, &["&&"]), ("and", Logical, &["or"]), ("or", Logical, &["and"]),
    ("!", Logical, &[""]), ("not", Logical, &[""]),
    ("+", Arithmetic, &["-"]), ("-", Arithmetic, &["+"]), ("*", Arithmetic, &["+"]), ("/", Arithmetic, &["%"]),
    ("%", Arithmetic, &["/"]), ("<<", Arithmetic, &[">>"]), (">>", Arithmetic, &["<<"]),
    ("|", Arithmetic, &["&"]), ("&", Arithmetic, &["|"]), ("^", Arithmetic, &["|"]),
    ("++", Arithmetic, &["--"]), ("--", Arithmetic, &["++"]),
    ("+=", Arithmetic, &["-=", "="]), ("-=", Arithmetic, &["+="]), ("*=", Arithmetic, &["+="]),
    ("|=", Arithmetic, &["="]), ("&=", Arithmetic, &["|="]), ("^=", Arithmetic, &["|="]),
];

const OPPOSITES: &[[&str; 2]] = &[["true", "false"], ["True", "False"], ["break", "continue"]];
const OPPOSITE_FUNCTIONS: &[[&str; 2]] = &[["min", "max"], ["front", "back"], ["any", "all"], ["minOf", "maxOf"]];

pub(super) fn mutate(collector: &mut Collector, node: Node) {
    let Some(parent) = node.parent() else { return };
    let is_infix_name = parent.name() == "infix_expression" && parent.operands().nth(1) == Some(node);
    if node.kind() == Kind::Token || is_infix_name {
        replace_operator(collector, node, parent);
    }
    insert_separator(collector, node);
    if matches!(node.kind(), Kind::Token | Kind::Identifier) {
        replace_opposite(collector, node);
    }
}

fn replace_operator(collector: &mut Collector, token: Node, expression: Node) {
    let mut table = token.tree.grammar.extra_replacements.iter().chain(REPLACEMENTS);
    let Some(&(text, operator, replacements)) = table.find(|(text, ..)| *text == token.text()) else { return };
    let is_applicable = match expression.kind() {
        Kind::Binary if text.starts_with("..") => expression.operands().count() == 2,
        Kind::Binary | Kind::Assignment => operator != Arithmetic || is_numeric(collector, expression),
        Kind::Unary => matches!(text, "!" | "not" | "++" | "--"),
        _ => false,
    };
    if !is_applicable || expression.has_error() {
        return;
    }
    for &replacement in replacements {
        collector.replace(token, replacement, operator);
    }
    if operator == Logical && expression.kind() == Kind::Binary {
        // Each edit covers only the deleted operand, so that it starts on that operand's line.
        let (Some(left), Some(right)) = (token.get_sibling(-1), token.get_sibling(1)) else { return };
        let site = collector.find_site(expression);
        collector.add(token, left.bytes().end..right.bytes().end, String::new(), DropOperand, site.clone());
        if !left.children().any(|child| child.text() == text) {
            collector.add(token, left.bytes().start..right.bytes().start, String::new(), DropOperand, site);
        }
    }
}

/// Whether `expression` is arithmetic as far as can be seen, and no concatenation, stream operation or iterator.
fn is_numeric(collector: &Collector, expression: Node) -> bool {
    let is_other_type = |text: &str| ["tring", "stream", "*"].iter().any(|part| text.contains(part));
    let has_other_type = |name: Node| collector.scopes.resolve_use(name).is_some_and(|it| is_other_type(&it.type_text));
    let is_other = |operand: Node| match operand.kind() {
        Kind::Text => true,
        Kind::Binary => operand.bytes().len() > 2000 || !is_numeric(collector, operand),
        Kind::Call => {
            ["strchr", "substr", "tring", "begin()", "end()"].iter().any(|part| operand.text().contains(part))
        }
        Kind::Identifier => matches!(operand.text(), "cin" | "cout" | "cerr") || has_other_type(operand),
        Kind::MemberAccess => operand.operands().next_back().is_some_and(has_other_type),
        _ => operand.text().starts_with("std::c"),
    };
    let declared_type =
        expression.parent().filter(|_| expression.follows("=")).and_then(|it| it.parent()?.find_child("type"));
    !expression.operands().any(is_other) && !declared_type.is_some_and(|it| is_other_type(it.text()))
}

/// Without a separator, `"" + 1 + 11` and `"" + 11 + 1` are the same key.
fn insert_separator(collector: &mut Collector, node: Node) {
    if node.kind() == Kind::Text && node.text().starts_with('f') {
        collector.replace(node, node.text().replace("}{", "},{"), InsertSeparator);
    } else if let (Some(left), Some(right), "+") = (node.get_sibling(-1), node.get_sibling(1), node.text()) {
        let mut terms =
            std::iter::successors(Some(left), |it| it.operands().next().filter(|_| it.kind() == Kind::Binary));
        let is_string = |term: Node| term.kind() == Kind::Binary && term.operands().any(|it| it.kind() == Kind::Text);
        let follows_separator =
            left.operands().next_back().is_some_and(|it| it.kind() == Kind::Text && it.text() != r#""""#);
        if node.kind() == Kind::Token && right.kind() != Kind::Text && !follows_separator && terms.any(is_string) {
            collector.replace(node, r#"+ "," +"#, InsertSeparator);
        }
    }
}

fn replace_opposite(collector: &mut Collector, node: Node) {
    let text = node.text();
    let is_called = || node.tree.text()[node.bytes().end..].starts_with('(');
    let find = |pairs: &'static [[&'static str; 2]]| {
        pairs.iter().find_map(|pair| Some(pair[1 - pair.iter().position(|&name| name == text)?]))
    };
    let Some(opposite) = find(OPPOSITES).or_else(|| find(OPPOSITE_FUNCTIONS).filter(|_| is_called())) else { return };
    let is_jump = matches!(text, "break" | "continue");
    let target = node.ancestors().find(|it| matches!(it.kind(), Kind::Loop | Kind::ForEach | Kind::Switch));
    // A new `break` can let a loop end that the compiler knows not to.
    let is_safe_jump = target.is_some_and(|it| it.kind() != Kind::Switch)
        && (text == "break"
            || !node.tree.grammar.checks_assignment
            || target.is_some_and(|it| it.kind() == Kind::ForEach));
    let is_loop_condition =
        node.ancestors().take(3).any(|it| it.field() == "condition" && it.parent_kind() == Kind::Loop);
    let is_valid = if is_jump { is_safe_jump } else { !is_loop_condition };
    if is_valid {
        collector.replace(node, opposite, Opposite);
    }
}
