//! A source file's syntax tree, with each node classified by a [`Kind`] that all languages share.

use std::ops::{ControlFlow, Range};

use tree_sitter::{ParseOptions, ParseState, Parser};

use crate::grammar::{Grammar, Kind};

/// Nodes below this depth are left out, so that a walk to the root takes constant time.
const MAX_DEPTH: usize = 120;

/// The elements of a longer list are left out. It is data, and mutants of it would crowd out the others.
const MAX_LIST_LENGTH: usize = 32;

/// A parsed source file.
pub struct SyntaxTree {
    text: String,
    pub(crate) grammar: &'static Grammar,
    /// In source order, each before its children.
    nodes: Vec<NodeData>,
    line_starts: Vec<usize>,
}

struct NodeData {
    name: &'static str,
    kind: Kind,
    field: &'static str,
    bytes: Range<usize>,
    has_error: bool,
    parent: Option<usize>,
    /// The index among its parent's children.
    position: usize,
    children: Vec<usize>,
}

/// A node of a [`SyntaxTree`].
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub tree: &'a SyntaxTree,
    pub index: usize,
}

impl SyntaxTree {
    /// Parses `text`, tolerating syntax errors. Returns `None` once `should_stop` is true.
    pub fn parse(text: &str, grammar: &'static Grammar, should_stop: &dyn Fn() -> bool) -> Option<Self> {
        let mut parser = Parser::new();
        parser.set_language(&(grammar.load_language)()).expect("the grammar suits this version of tree-sitter");
        let mut poll = |_: &ParseState| if should_stop() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let mut read = |offset: usize, _| text.as_bytes().get(offset..).unwrap_or_default();
        let options = ParseOptions::new().progress_callback(&mut poll);
        let parsed = parser.parse_with_options(&mut read, None, Some(options))?;
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(offset, _)| offset + 1)).collect();
        let mut tree = Self { text: text.to_owned(), grammar, nodes: Vec::new(), line_starts };
        tree.add_subtree(&mut parsed.walk(), None, 0, should_stop);
        (!should_stop()).then_some(tree)
    }

    fn add_subtree(
        &mut self,
        cursor: &mut tree_sitter::TreeCursor,
        parent: Option<usize>,
        depth: usize,
        should_stop: &dyn Fn() -> bool,
    ) {
        let (node, index) = (cursor.node(), self.nodes.len());
        if node.is_extra() && !node.is_error() {
            return;
        }
        let (name, kind) = if node.is_named() { self.grammar.classify(node.kind()) } else { ("", Kind::Token) };
        let position = parent.map_or(0, |parent| self.nodes[parent].children.len());
        parent.inspect(|&parent| self.nodes[parent].children.push(index));
        let field = FIELDS.iter().find(|&&field| Some(field) == cursor.field_name()).unwrap_or(&"");
        let (bytes, has_error) = (node.byte_range(), node.has_error());
        self.nodes.push(NodeData { name, kind, field, bytes, has_error, parent, position, children: Vec::new() });
        let is_leaf = matches!(kind, Kind::Opaque | Kind::Text | Kind::Primitive)
            || (kind == Kind::List && node.named_child_count() > MAX_LIST_LENGTH);
        if !is_leaf && depth < MAX_DEPTH && !should_stop() && cursor.goto_first_child() {
            self.add_subtree(cursor, Some(index), depth + 1, should_stop);
            while cursor.goto_next_sibling() {
                self.add_subtree(cursor, Some(index), depth + 1, should_stop);
            }
            cursor.goto_parent();
        }
    }

    /// The source text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether the parser met a syntax error, or a macro that it could not see through.
    pub fn has_error(&self) -> bool {
        self.get_node(0).has_error()
    }

    /// The number of lines.
    pub fn line_count(&self) -> u32 {
        self.line_starts.len() as u32
    }

    /// The number, from 1, of the line that has the byte at `offset`.
    pub fn find_line(&self, offset: usize) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32
    }

    /// The bytes of `line` without its line break. Empty if there is no such line.
    pub fn get_line_range(&self, line: u32) -> Range<usize> {
        let Some(&start) = self.line_starts.get((line as usize).wrapping_sub(1)) else { return 0..0 };
        start..self.line_starts.get(line as usize).map_or(self.text.len(), |next| next - 1)
    }

    /// The text of `line`.
    pub fn get_line_text(&self, line: u32) -> &str {
        &self.text[self.get_line_range(line)]
    }

    pub(crate) fn get_node(&self, index: usize) -> Node<'_> {
        Node { tree: self, index }
    }

    pub(crate) fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.nodes.len()).map(|index| self.get_node(index))
    }
}

/// The field names that the grammars agree on, and that the engine reads.
#[rustfmt::skip]
const FIELDS: &[&str] = &[
    "alternative", "attribute", "body", "condition", "declarator", "default_value", "dimensions", "field", "function",
    "left", "length", "name", "object", "pattern", "right", "size", "type", "value",
];

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'a> Node<'a> {
    fn data(self) -> &'a NodeData {
        &self.tree.nodes[self.index]
    }

    pub fn kind(self) -> Kind {
        self.data().kind
    }

    /// The grammar's own name for it, if its table lists that.
    pub fn name(self) -> &'static str {
        self.data().name
    }

    /// Its role in its parent, if that is one of [`FIELDS`].
    pub fn field(self) -> &'static str {
        self.data().field
    }

    pub fn bytes(self) -> Range<usize> {
        self.data().bytes.clone()
    }

    pub fn text(self) -> &'a str {
        self.tree.text.get(self.bytes()).unwrap_or_default()
    }

    pub fn line(self) -> u32 {
        self.tree.find_line(self.bytes().start)
    }

    pub fn has_error(self) -> bool {
        self.data().has_error
    }

    pub fn parent(self) -> Option<Self> {
        Some(self.tree.get_node(self.data().parent?))
    }

    /// [`Kind::Other`] for the root.
    pub fn parent_kind(self) -> Kind {
        self.parent().map_or(Kind::Other, Self::kind)
    }

    /// Itself, its parent, and so on.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    pub fn find_ancestor(self, kind: Kind) -> Option<Self> {
        self.ancestors().find(|node| node.kind() == kind)
    }

    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> {
        self.data().children.iter().map(move |&index| self.tree.get_node(index))
    }

    /// Its children without keywords and punctuation.
    pub fn operands(self) -> impl DoubleEndedIterator<Item = Self> {
        self.children().filter(|child| child.kind() != Kind::Token)
    }

    pub fn find_child(self, field: &str) -> Option<Self> {
        self.children().find(|child| child.field() == field)
    }

    /// Itself and everything below it, in source order.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let last = std::iter::successors(Some(self), |node| node.children().next_back()).last().unwrap_or(self);
        (self.index..=last.index).map(|index| self.tree.get_node(index))
    }

    /// The sibling that is `offset` positions after it.
    pub fn get_sibling(self, offset: isize) -> Option<Self> {
        let position = self.data().position.checked_add_signed(offset)?;
        Some(self.tree.get_node(*self.parent()?.data().children.get(position)?))
    }

    /// Whether its previous sibling is `token`.
    pub fn follows(self, token: &str) -> bool {
        self.get_sibling(-1).is_some_and(|previous| previous.text() == token)
    }

    /// The white space at the start of its first line.
    pub fn get_indentation(self) -> &'a str {
        let line = self.tree.get_line_text(self.line());
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    pub fn starts_line(self) -> bool {
        self.tree.get_line_range(self.line()).start + self.get_indentation().len() == self.bytes().start
    }
}
