//! Changing what a program can hold: the width of its integers, and the size of its arrays and bounds.

use std::collections::HashSet;

use super::Collector;
use super::constants::Literal;
use crate::grammar::Kind;
use crate::mutant::Operator;
use crate::site::defines_constant;
use crate::tree::{Node, SyntaxTree};

/// A smaller number is seldom a capacity: 4 is the number of headings.
const MIN_CAPACITY: u64 = 8;

/// The names that the sizes of arrays use.
pub(super) fn list_size_names(tree: &SyntaxTree) -> HashSet<&str> {
    tree.nodes()
        .filter(|&node| is_array_size(node))
        .flat_map(Node::descendants)
        .filter(|it| it.kind() == Kind::Identifier)
        .map(Node::text)
        .collect()
}

fn is_array_size(node: Node) -> bool {
    let is_macro_size = node.follows(";") && node.parent().is_some_and(|it| it.name() == "token_tree");
    node.kind() != Kind::Token
        && (matches!(node.field(), "size" | "length") || node.parent_kind() == Kind::ArraySize || is_macro_size)
}

pub(super) fn mutate(collector: &mut Collector, node: Node, size_names: &HashSet<&str>) {
    if node.kind() == Kind::Primitive {
        return change_type(collector, node);
    }
    let is_size_definition = || {
        let name = node.parent().and_then(|parent| parent.operands().find(|it| it.kind() == Kind::Identifier));
        name.is_some_and(|name| size_names.contains(name.text())) && defines_constant(node)
    };
    let is_value = node.follows("=") || node.name() == "preproc_arg";
    let is_named_size = is_array_size(node) && node.kind() == Kind::Identifier;
    let resized = match Literal::parse(node.text()).filter(|_| node.kind() == Kind::Number) {
        Some(literal) => {
            let is_bound = collector.find_site(node).is_some() && node.parent_kind() != Kind::List;
            let is_part_of_size = node.ancestors().skip(1).take(4).any(is_array_size);
            let is_capacity =
                is_array_size(node) || (is_bound && !is_part_of_size) || (is_value && is_size_definition());
            (is_capacity && literal.value >= MIN_CAPACITY)
                .then(|| [literal.value / 2, literal.value.saturating_mul(2)].map(|value| literal.format_with(value)))
        }
        // A named size is changed where it is defined.
        None if (is_array_size(node) && !is_named_size) || (is_value && is_size_definition()) => {
            let size = node.text().split("//").next().unwrap_or_default().trim();
            Some([format!("({size}) / 2"), format!("({size}) * 2")])
        }
        None => None,
    };
    for (after, operator) in resized.into_iter().flatten().zip([Operator::ShrinkSize, Operator::EnlargeSize]) {
        collector.replace(node, after, operator);
    }
}

fn change_type(collector: &mut Collector, node: Node) {
    let grammar = node.tree.grammar;
    let find =
        |types: &'static [(&str, &'static str)]| types.iter().find(|(name, _)| *name == node.text()).map(|it| it.1);
    let is_signature = node
        .ancestors()
        .find(|it| matches!(it.kind(), Kind::Function | Kind::Block))
        .is_some_and(|it| it.kind() == Kind::Function);
    let is_loop_counter = node.parent().is_some_and(|declaration| declaration.parent_kind() == Kind::Loop);
    // Most values in a signature or a loop counter are small, so narrowing them would waste builds.
    if let Some(narrower) = find(grammar.narrower_types).filter(|_| !is_signature && !is_loop_counter) {
        collector.add(node, node.bytes(), narrower.to_owned(), Operator::NarrowType, None);
    }
    if let Some(wider) = find(grammar.wider_types) {
        collector.add(node, node.bytes(), wider.to_owned(), Operator::WidenType, None);
    }
}
