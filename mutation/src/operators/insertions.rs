//! Inserting code that may be missing: a reset or an early exit.

use super::Collector;
use crate::grammar::Kind;
use crate::mutant::Operator;
use crate::scope::{Scopes, Variable, is_member_name};
use crate::site::{Site, SiteKind, classify_site};
use crate::tree::{Node, SyntaxTree};

/// Of each of the two kinds.
const MAX_TEMPLATES: usize = 24;
const MAX_TEMPLATE_BYTES: usize = 160;

/// Parts of the names of functions that reset what they are given.
const RESET_FUNCTIONS: &[&str] = &["clear", "fill", "memset", "assign", "reset"];

/// The statements that may be inserted.
pub(super) struct Templates<'a> {
    resets: Vec<Template<'a>>,
    guards: Vec<Template<'a>>,
}

struct Template<'a> {
    text: String,
    /// The statement that it copies, or the declaration of the collection that it clears.
    origin: Node<'a>,
    variables: Vec<&'a Variable<'a>>,
}

impl<'a> Templates<'a> {
    pub fn new(tree: &'a SyntaxTree, scopes: &'a Scopes<'a>) -> Self {
        let copy = |origin: Node<'a>| {
            let names = origin.descendants().filter(|&it| it.kind() == Kind::Identifier && !is_member_name(it));
            let text = origin.text().lines().map(str::trim).collect::<Vec<_>>().join(" ");
            let is_variable = |name: &Node| {
                name.text().starts_with(char::is_lowercase)
                    && !matches!(name.field(), "function" | "name")
                    && !["true", "false", "null"].contains(&name.text())
            };
            // The scope of a name that a pattern binds is unknown.
            let variables = names.filter(is_variable).map(|name| scopes.resolve_use(name)).collect::<Option<_>>()?;
            Some(Template { text, origin, variables })
        };
        // A comment would swallow the rest of the joined lines.
        let is_copyable = |node: &Node| {
            node.bytes().len() <= MAX_TEMPLATE_BYTES
                && !node.has_error()
                && !node.text().contains("//")
                && !node.text().contains('#')
        };
        let statements = || tree.nodes().filter(|node| node.parent_kind() == Kind::Block).filter(is_copyable);
        let clears = scopes.variables.iter().filter_map(create_clear);
        let resets = statements().filter(|&node| is_reset(node, scopes)).filter_map(copy).chain(clears);
        let guards = statements().filter(|&node| find_guard_exit(node).is_some()).filter_map(copy);
        Self { resets: resets.take(MAX_TEMPLATES).collect(), guards: guards.take(MAX_TEMPLATES).collect() }
    }
}

/// The expression of `node` if that is an expression statement, or else `node`.
fn unwrap_statement(node: Node<'_>) -> Node<'_> {
    node.operands().next().filter(|_| node.kind() == Kind::Statement).unwrap_or(node)
}

/// Whether `statement` clears a collection, or assigns a literal to a variable that outlives the function.
fn is_reset(statement: Node, scopes: &Scopes) -> bool {
    let expression = unwrap_statement(statement);
    match (expression.kind(), expression.operands().next(), expression.operands().next_back()) {
        (Kind::Call, ..) => {
            RESET_FUNCTIONS.iter().any(|name| expression.text().split('(').next().is_some_and(|it| it.contains(name)))
        }
        // In Python the copy would make a new local variable.
        (Kind::Assignment, Some(target), Some(value)) if value.follows("=") && !statement.tree.grammar.is_dynamic => {
            let is_shared = target.kind() == Kind::Identifier
                && scopes.resolve_use(target).is_some_and(|it| !it.is_local() && !it.type_text.contains("final"));
            let is_literal =
                matches!(value.kind(), Kind::Number | Kind::Unary) || !value.text().contains(char::is_lowercase);
            is_shared && (is_literal || matches!(value.text(), "false" | "null"))
        }
        _ => false,
    }
}

/// The statement that clears `variable`, if that is a collection which outlives a call.
fn create_clear<'a>(variable: &'a Variable<'a>) -> Option<Template<'a>> {
    let (origin, grammar) = (variable.declaration, variable.name.tree.grammar);
    let head = origin.text().split(['(', '\n']).next().filter(|_| origin.bytes().len() <= MAX_TEMPLATE_BYTES)?;
    let is_collection = grammar.collection_markers.iter().any(|marker| head.contains(marker.trim_end_matches('(')));
    let is_fixed = variable.type_text.contains('[')
        || variable.type_text.contains("const")
        || variable.owner.kind() == Kind::Function && !grammar.is_dynamic;
    let text = format!("{}.clear(){}", variable.name.text(), grammar.terminator);
    (is_collection && !is_fixed && !variable.is_local()).then(|| Template { text, origin, variables: vec![variable] })
}

/// The jump of `statement`, if that is an `if` with no `else` and only a jump in it.
fn find_guard_exit(statement: Node<'_>) -> Option<Node<'_>> {
    let guard = unwrap_statement(statement);
    let body = guard.operands().next_back().filter(|_| guard.kind() == Kind::If && guard.operands().count() == 2)?;
    let only = if body.kind() == Kind::Block {
        body.operands().next().filter(|_| body.operands().count() == 1)?
    } else {
        body
    };
    Some(unwrap_statement(only)).filter(|jump| jump.kind() == Kind::Jump)
}

/// Inserts templates before `node`, if that is a statement.
pub(super) fn mutate(collector: &mut Collector, node: Node, templates: &Templates) {
    let Some(block) =
        node.parent().filter(|it| it.kind() == Kind::Block && !it.has_error() && node.kind() != Kind::Token)
    else {
        return;
    };
    let is_executed =
        classify_site(node).is_some() || node.descendants().take(50).any(|it| classify_site(it).is_some());
    if !is_executed || node.kind() == Kind::Function || (node.tree.grammar.is_dynamic && !node.starts_line()) {
        return;
    }
    let previous = (1..=2).filter_map(|distance| node.get_sibling(-distance)).find(|it| it.kind() != Kind::Token);
    let scopes = collector.scopes;
    let is_in_scope = |template: &&Template| {
        let is_same = |variable: &&Variable| {
            let found = scopes.resolve(variable.name.text(), node.bytes().start);
            found.is_some_and(|it| {
                it.name == variable.name && !(node.tree.grammar.checks_assignment && it.is_assigned_later())
            })
        };
        template.origin != node && Some(template.origin) != previous && template.variables.iter().all(is_same)
    };
    let is_loop = |it: &Node| matches!(it.kind(), Kind::Loop | Kind::ForEach);
    let starts_outer_loop = previous.is_none()
        && block.parent().is_some_and(|it| is_loop(&it))
        && block.ancestors().filter(is_loop).count() == 1;
    let resets = templates.resets.iter().filter(|template| {
        !template.variables.is_empty()
            && (starts_outer_loop
                || previous.is_some_and(|it| is_loop(&unwrap_statement(it)) && mentions(it, template)))
    });
    let guards = templates
        .guards
        .iter()
        .filter(|template| previous.is_some_and(|it| assigns(it, template)) && can_exit(node, template.origin));
    let resets = resets.filter(is_in_scope).map(|it| (it, Operator::InsertReset));
    for (template, operator) in resets.chain(guards.filter(is_in_scope).map(|it| (it, Operator::InsertGuard))) {
        let bytes = node.bytes().start..node.bytes().start;
        let site = Site { file: collector.file, bytes: bytes.clone(), kind: SiteKind::Insertion };
        collector.add(node, bytes, format!("{}\n{}", template.text, node.get_indentation()), operator, Some(site));
    }
}

/// Whether `statement` names a variable of `template`.
fn mentions(statement: Node, template: &Template) -> bool {
    let is_used = |name: Node| {
        template.variables.iter().any(|variable| variable.name.text() == name.text() && !variable.is_constant())
    };
    statement.descendants().take(500).any(|it| it.kind() == Kind::Identifier && is_used(it))
}

/// Whether `statement` assigns to a variable of `template`.
fn assigns(statement: Node, template: &Template) -> bool {
    let mut targets =
        statement.descendants().take(500).filter(|it| it.field() == "left" && it.parent_kind() == Kind::Assignment);
    targets.any(|target| mentions(target, template))
}

/// Whether the jump of `guard` is valid before `node`.
fn can_exit(node: Node, guard: Node) -> bool {
    let find_loop = |it: Node<'_>| {
        it.ancestors().skip(1).find(|it| matches!(it.kind(), Kind::Loop | Kind::ForEach)).map(|it| it.index)
    };
    let is_return = find_guard_exit(guard).is_some_and(|jump| jump.text().starts_with("return"));
    node.find_ancestor(Kind::Function) == guard.find_ancestor(Kind::Function)
        && (is_return || find_loop(node) == find_loop(guard))
}
