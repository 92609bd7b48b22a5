//! What each line of a file declares, reads, writes and controls.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::grammar::Kind;
use crate::scope::{Scopes, Variable, is_member_name};
use crate::tree::{Node, SyntaxTree};

/// Parts of the names of methods that change their receiver.
const MUTATING_METHODS: &[&str] =
    &["put", "add", "push", "insert", "emplace", "append", "clear", "pop", "remove", "erase"];

/// Identifies a variable within its file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Declaration {
    /// Its name.
    pub name: String,
    /// The line that declares it.
    pub line: u32,
    /// Whether it is a named constant.
    pub is_constant: bool,
    /// Whether it has array dimensions.
    pub is_array: bool,
}

/// The facts about one line.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LineOutline {
    /// The variables that it names without declaring them.
    pub uses: BTreeSet<Declaration>,
    /// The variables that it declares, assigns to or changes.
    pub writes: BTreeSet<Declaration>,
    /// The line of the innermost branch or loop around it.
    pub controller: Option<u32>,
    /// Whether a loop starts on it.
    pub is_loop: bool,
    /// Whether it calls a function that can call the line's own function.
    pub is_recursive_call: bool,
    /// Whether it has a `return`, a `break` or a `continue`.
    pub is_jump: bool,
}

/// The outline of each line of `tree` that has code. It is incomplete if `should_stop` became true.
pub fn create_outline(tree: &SyntaxTree, should_stop: &dyn Fn() -> bool) -> BTreeMap<u32, LineOutline> {
    let (scopes, mut outline) = (Scopes::new(tree), BTreeMap::<u32, LineOutline>::new());
    let mut calls: BTreeMap<&str, Vec<(&str, u32)>> = BTreeMap::new();
    for node in tree.nodes().filter(|node| node.kind() != Kind::Token).take_while(|_| !should_stop()) {
        let line = outline
            .entry(node.line())
            .or_insert_with(|| LineOutline { controller: find_controller(node), ..LineOutline::default() });
        match node.kind() {
            Kind::Loop | Kind::ForEach => line.is_loop = true,
            Kind::Jump => line.is_jump = true,
            Kind::Identifier if let Some(variable) = scopes.resolve_use(node) => {
                line.uses.insert(describe_variable(variable));
                line.writes.extend(is_written(node).then(|| describe_variable(variable)));
            }
            Kind::Identifier if is_called(node) => {
                if let Some(caller) = node.ancestors().find_map(get_function_name).filter(|&name| name != node) {
                    calls.entry(caller.text()).or_default().push((node.text(), node.line()));
                }
            }
            _ => {}
        }
    }
    for variable in &scopes.variables {
        outline.entry(variable.name.line()).or_default().writes.insert(describe_variable(variable));
    }
    for (caller, callees) in &calls {
        for &(callee, line) in callees.iter().take_while(|_| !should_stop()) {
            outline.entry(line).or_default().is_recursive_call |= can_call(&calls, callee, caller);
        }
    }
    outline
}

fn describe_variable(variable: &Variable) -> Declaration {
    let (name, line) = (variable.name.text().to_owned(), variable.name.line());
    Declaration { name, line, is_constant: variable.is_constant(), is_array: variable.type_text.contains('[') }
}

fn find_controller(node: Node) -> Option<u32> {
    let is_control = |it: &Node| matches!(it.kind(), Kind::If | Kind::Loop | Kind::ForEach) && it.line() < node.line();
    node.ancestors().take_while(|it| it.kind() != Kind::Function).find(is_control).map(Node::line)
}

fn is_called(name: Node) -> bool {
    name.tree.text().get(name.bytes().end..).is_some_and(|rest| rest.starts_with('('))
}

/// Whether the identifier `name` starts, or is the member of, the target of an assignment or of a mutating method.
fn is_written(name: Node) -> bool {
    let method = name.get_sibling(2).filter(|&it| is_member_name(it) && is_called(it));
    let is_mutated = method.is_some_and(|method| MUTATING_METHODS.iter().any(|part| method.text().contains(part)));
    let is_target = |it: Node| {
        let is_update = it.parent().is_some_and(|parent| {
            parent.kind() == Kind::Unary && parent.children().any(|it| matches!(it.text(), "++" | "--"))
        });
        let is_whole =
            it.bytes().start == name.bytes().start || (is_member_name(name) && it.bytes().end == name.bytes().end);
        is_whole && (is_update || (it.field() == "left" && it.parent_kind() == Kind::Assignment))
    };
    is_mutated || name.ancestors().take(5).any(is_target)
}

fn get_function_name(node: Node<'_>) -> Option<Node<'_>> {
    let head = node.find_child("name").or(node.find_child("declarator")).filter(|_| node.kind() == Kind::Function)?;
    head.descendants().find(|&it| it.kind() == Kind::Identifier && (it == head || is_called(it)))
}

/// Whether `start` is `target`, or reaches it through `calls`.
fn can_call(calls: &BTreeMap<&str, Vec<(&str, u32)>>, start: &str, target: &str) -> bool {
    let (mut pending, mut seen) = (vec![start], BTreeSet::from([start]));
    while let Some(function) = pending.pop() {
        let callees = calls.get(function).into_iter().flatten().map(|&(callee, _)| callee);
        pending.extend(callees.filter(|callee| seen.insert(callee)));
    }
    seen.contains(target)
}
