//! Sites: the statements and expressions that a schema can replace by a choice at run time.

use std::ops::Range;

use crate::grammar::Kind;
use crate::tree::Node;

/// Every mutant of a site repeats its text, so a longer one would make the schema too large.
const MAX_SITE_BYTES: usize = 2000;

/// How a site is used, which decides how a choice is written there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SiteKind {
    /// The empty position before a statement.
    Insertion,
    /// A whole statement.
    Statement,
    /// The condition of a branch or a loop.
    Condition,
    /// Any other expression, such as an initializer.
    Value,
}

/// A range of source text that has mutants. Two sites are disjoint, or one contains the other.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    /// The index of its file among the solution's.
    pub file: usize,
    /// Its range in that file.
    pub bytes: Range<usize>,
    /// How it is used.
    pub kind: SiteKind,
}

/// The innermost site that contains `node`, with its kind.
pub(crate) fn find_enclosing_site(node: Node<'_>) -> Option<(Node<'_>, SiteKind)> {
    let mut candidates = node.ancestors().take_while(|it| it.bytes().len() <= MAX_SITE_BYTES && !is_site_barrier(*it));
    candidates.find_map(|candidate| Some((candidate, classify_site(candidate)?)))
}

/// Whether an edit in `node` changes a declaration, and not only what is executed.
fn is_site_barrier(node: Node) -> bool {
    matches!(node.kind(), Kind::CompileTime | Kind::TypeBody | Kind::Block) || matches!(node.field(), "size" | "length")
}

/// The kind of site that `node` is, if it is one.
pub(crate) fn classify_site(node: Node) -> Option<SiteKind> {
    let grammar = node.tree.grammar;
    if node.has_error() || node.parent_kind() == Kind::Error || node.bytes().len() > MAX_SITE_BYTES {
        return None;
    }
    let kind = match node.kind() {
        Kind::Token | Kind::Function => return None,
        _ if is_condition(node) => SiteKind::Condition,
        _ if is_initializer(node) => SiteKind::Value,
        _ if let Some(kind) = (grammar.find_extra_site)(node) => kind,
        Kind::Statement | Kind::Jump | Kind::If | Kind::Loop | Kind::ForEach | Kind::Switch => SiteKind::Statement,
        _ => return None,
    };
    // A loop on a literal never ends as far as the compiler knows, and other code may rely on that.
    let is_fixed_condition = kind == SiteKind::Condition
        && (node.descendants().any(|it| it.kind() == Kind::Binding) || grammar.booleans.contains(&node.text()));
    let is_compile_time = node.find_ancestor(Kind::CompileTime).is_some();
    (!is_fixed_condition && !is_compile_time && !(grammar.rejects_site)(node)).then_some(kind)
}

/// Whether `node` is a condition, without the parentheses that its statement requires.
fn is_condition(node: Node) -> bool {
    let is_field =
        |it: Node| it.field() == "condition" && matches!(it.parent_kind(), Kind::If | Kind::Loop | Kind::Conditional);
    match node.parent() {
        _ if node.kind() == Kind::Declaration => false,
        Some(parent) if parent.kind() == Kind::Parenthesized => {
            is_field(parent) && parent.operands().next_back() == Some(node)
        }
        _ => is_field(node) && node.kind() != Kind::Parenthesized,
    }
}

fn is_initializer(node: Node) -> bool {
    let is_declared = matches!(node.parent_kind(), Kind::Declaration | Kind::Declarator) && node.follows("=");
    // Braces are no expression, and a string may initialize an array.
    is_declared && !node.text().starts_with('{') && node.kind() != Kind::Text && !defines_constant(node)
}

/// Whether the initializer `value` makes a named constant, which array sizes and case labels may use.
pub(crate) fn defines_constant(value: Node) -> bool {
    let Some(declaration) = value.find_ancestor(Kind::Declaration) else { return false };
    let header = &value.tree.text()[declaration.bytes().start..value.bytes().start];
    let is_constant_part = |part: Node| match part.kind() {
        Kind::Identifier => !part.text().contains(char::is_lowercase),
        kind => matches!(kind, Kind::Number | Kind::Token | Kind::Binary | Kind::Unary | Kind::Parenthesized),
    };
    let keywords = ["const", "constexpr", "final", "#define"];
    header.split_whitespace().take(4).any(|word| keywords.contains(&word)) && value.descendants().all(is_constant_part)
}
