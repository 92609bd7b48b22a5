//! The variables of a source file, with their types as written and their scopes.

use std::collections::HashMap;
use std::ops::Range;

use crate::grammar::Kind;
use crate::site::defines_constant;
use crate::tree::{Node, SyntaxTree};

/// A look-up examines this many declarations at most, so that it takes constant time.
const MAX_CANDIDATES: usize = 200;

/// A longer type is cut to this many characters.
const MAX_TYPE_LENGTH: usize = 200;

/// A variable, a parameter, a member or a named constant.
pub(crate) struct Variable<'a> {
    /// Its name in its declaration.
    pub name: Node<'a>,
    pub declaration: Node<'a>,
    /// Its modifiers, type and array dimensions. Empty if the type is inferred.
    pub type_text: String,
    pub initializer: Option<Node<'a>>,
    /// The block, function, loop, type body or file that it belongs to.
    pub owner: Node<'a>,
    visibility: Range<usize>,
}

impl Variable<'_> {
    pub fn is_member(&self) -> bool {
        self.owner.kind() == Kind::TypeBody
    }

    pub fn is_local(&self) -> bool {
        self.owner.find_ancestor(Kind::Function).is_some()
    }

    /// Whether it is a local variable that gets its first value after its declaration.
    pub fn is_assigned_later(&self) -> bool {
        self.initializer.is_none() && self.owner.kind() == Kind::Block
    }

    /// Whether it names a number.
    pub fn is_constant(&self) -> bool {
        let is_python_constant = |value: Node| {
            let is_numeric = matches!(value.kind(), Kind::Number | Kind::Binary | Kind::Unary);
            value.tree.grammar.is_dynamic
                && is_numeric
                && !self.name.text().contains(char::is_lowercase)
                && !self.is_local()
        };
        self.initializer.is_some_and(|value| defines_constant(value) || is_python_constant(value))
    }
}

/// All variables of a file.
pub(crate) struct Scopes<'a> {
    /// In source order.
    pub variables: Vec<Variable<'a>>,
    by_name: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Scopes<'a> {
    pub fn new(tree: &'a SyntaxTree) -> Self {
        let mut scopes = Self { variables: Vec::new(), by_name: HashMap::new() };
        for variable in tree.nodes().filter_map(read_declaration) {
            let name = variable.name.text();
            let is_reassignment = tree.grammar.is_dynamic
                && scopes.resolve(name, variable.name.bytes().start).is_some_and(|known| known.owner == variable.owner);
            if !is_reassignment {
                scopes.by_name.entry(name).or_default().push(scopes.variables.len());
                scopes.variables.push(variable);
            }
        }
        scopes
    }

    fn list_named(&self, name: &str) -> impl Iterator<Item = &Variable<'a>> {
        self.by_name.get(name).into_iter().flatten().take(MAX_CANDIDATES).map(|&index| &self.variables[index])
    }

    /// The variable that `name` means at the byte `offset`.
    pub fn resolve(&self, name: &str, offset: usize) -> Option<&Variable<'a>> {
        self.list_named(name).filter(|it| it.visibility.contains(&offset)).max_by_key(|it| it.visibility.start)
    }

    /// The variable that the identifier `node` uses. A member is found by its name alone, if that is unique.
    pub fn resolve_use(&self, node: Node) -> Option<&Variable<'a>> {
        if !is_member_name(node) {
            return self.resolve(node.text(), node.bytes().start).filter(|variable| variable.name != node);
        }
        let mut members = self.list_named(node.text()).filter(|it| it.is_member());
        members.next().filter(|_| members.next().is_none())
    }

    /// The other variables that are declared near `variable`.
    pub fn list_neighbours(&self, variable: &Variable) -> impl Iterator<Item = &Variable<'a>> {
        let name_index = variable.name.index;
        let position = self.variables.partition_point(|other| other.name.index < name_index);
        let nearby = self.variables.iter().skip(position.saturating_sub(MAX_CANDIDATES / 8)).take(MAX_CANDIDATES / 4);
        nearby.filter(move |other| other.name.index != name_index)
    }
}

/// Whether the identifier `node` follows the dot or the arrow of a member access.
pub(crate) fn is_member_name(node: Node) -> bool {
    node.follows(".") || (node.follows("->") && node.parent_kind() == Kind::MemberAccess)
}

/// The variable that `name` declares, if it is the identifier of a declaration.
fn read_declaration(name: Node<'_>) -> Option<Variable<'_>> {
    let is_dynamic = name.tree.grammar.is_dynamic;
    let is_name_position = |node: Node| match node.field() {
        "" => !["=", "in", ":", ")"].iter().any(|token| node.follows(token)),
        field => matches!(field, "declarator" | "name" | "pattern" | "left"),
    };
    if name.kind() != Kind::Identifier {
        return None;
    }
    let mut positions = name.ancestors().take_while(|&node| is_name_position(node));
    let declarator = positions.find(|node| node.parent_kind() != Kind::Declarator)?;
    let is_assignment = |node: Node| is_dynamic && node.kind() == Kind::Assignment;
    let declaration = declarator
        .parent()
        .filter(|&it| matches!(it.kind(), Kind::Declaration | Kind::ForEach) || is_assignment(it))?;
    let owner = declaration.ancestors().find(|node| match node.kind() {
        Kind::Function => true,
        Kind::Block | Kind::TypeBody | Kind::Loop | Kind::ForEach | Kind::If | Kind::Case if !is_dynamic => true,
        _ => node.parent().is_none(),
    })?;
    let is_hoisted = owner.kind() == Kind::TypeBody || (is_dynamic && owner.parent().is_none());
    let start = match declaration.kind() {
        _ if is_hoisted => owner.bytes().start,
        Kind::ForEach => declaration.operands().next_back()?.bytes().start,
        _ if declaration.name() == "declaration" => declarator.bytes().end,
        _ => declaration.bytes().end,
    };
    // A prototype's parameters are visible nowhere.
    let is_prototype = owner.kind() != Kind::Function && declaration.name().ends_with("parameter_declaration");
    let is_value = |node: &Node| node.follows("=") || node.name() == "preproc_arg";
    let later_siblings = (1..=4).map_while(|offset| declarator.get_sibling(offset)).take_while(|it| it.text() != ",");
    let initializer = declarator.children().chain(later_siblings).find(is_value);
    let type_text = format_type(name, declarator, declaration);
    (!is_prototype).then(|| Variable {
        name,
        declaration,
        type_text,
        initializer,
        owner,
        visibility: start..owner.bytes().end,
    })
}

fn format_type(name: Node, declarator: Node, declaration: Node) -> String {
    let mut annotations =
        [name, declarator].into_iter().filter_map(|it| it.get_sibling(2).filter(|it| it.follows(":")));
    let is_prefix_type = declaration.find_child("type").is_some_and(|it| it.index < name.index);
    let text = if is_prefix_type {
        let modifiers = declaration.operands().take_while(|it| !matches!(it.field(), "declarator" | "name"));
        let wrappers = name.ancestors().skip(1).take_while(|it| it.kind() == Kind::Declarator);
        let shape = wrappers.flat_map(|it| it.children().take_while(|child| child.text() != "="));
        let shape =
            shape.filter(|it| !matches!(it.kind(), Kind::Declarator | Kind::Identifier) && it.field() != "value");
        modifiers.chain(shape).take(20).map(Node::text).collect::<Vec<_>>().join(" ")
    } else {
        annotations.next().filter(|_| declaration.kind() != Kind::ForEach).map_or("", Node::text).to_owned()
    };
    let is_inferred = text.split(' ').any(|word| matches!(word, "auto" | "var"));
    if is_inferred { String::new() } else { text.chars().take(MAX_TYPE_LENGTH).collect() }
}
