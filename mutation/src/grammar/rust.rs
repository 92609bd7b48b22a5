//! Rust.

use super::{Choice, Grammar, Kind, SchemaSyntax};
use crate::mutant::Operator::Relational;
use crate::site::SiteKind;
use crate::tree::Node;

/// The grammar of Rust.
pub static RUST: Grammar = Grammar {
    load_language: || tree_sitter_rust::LANGUAGE.into(),
    kinds: &[
        (Kind::Identifier, "identifier field_identifier"),
        (Kind::Number, "integer_literal"),
        (Kind::Function, "function_item closure_expression"),
        (Kind::TypeBody, "field_declaration_list"),
        (Kind::Block, "block"),
        (Kind::Statement, "expression_statement"),
        (Kind::Jump, "return_expression break_expression continue_expression"),
        (Kind::If, "if_expression"),
        (Kind::Loop, "while_expression loop_expression"),
        (Kind::ForEach, "for_expression"),
        (Kind::Switch, "match_expression"),
        (Kind::Case, "match_arm"),
        (Kind::Conditional, "match_pattern"),
        (Kind::Declaration, "let_declaration parameter field_declaration const_item static_item closure_parameters"),
        (Kind::Declarator, "tuple_pattern mut_pattern reference_pattern"),
        (Kind::CompileTime, "array_type type_arguments enum_variant_list const_block"),
        (Kind::Binding, "let_condition let_chain"),
        (Kind::Assignment, "assignment_expression compound_assignment_expr"),
        (Kind::Binary, "binary_expression range_expression"),
        (Kind::Unary, "unary_expression"),
        (Kind::Call, "call_expression"),
        (Kind::Parenthesized, "parenthesized_expression"),
        (Kind::List, "array_expression"),
        (Kind::MemberAccess, "field_expression"),
        (Kind::Text, "string_literal raw_string_literal"),
        (Kind::Primitive, "primitive_type type_identifier"),
        (
            Kind::Opaque,
            "use_declaration attribute_item inner_attribute_item macro_definition scoped_identifier label \
                        lifetime shorthand_field_initializer",
        ),
        (Kind::Other, "token_tree"),
    ],
    find_extra_site,
    rejects_site,
    extra_replacements: &[("..", Relational, &["..="]), ("..=", Relational, &[".."])],
    booleans: ["false", "true"],
    empty_statement: "",
    terminator: ";",
    is_dynamic: false,
    checks_assignment: true,
    narrower_types: &[("u64", "u32"), ("u32", "u16"), ("u16", "u8"), ("i64", "i32"), ("i32", "i16"), ("i16", "i8")],
    wider_types: &[("u16", "u32"), ("i16", "i32"), ("i8", "i32"), ("u8", "u32")],
    collection_markers: &["Map<", "Set<", "Vec<", "Map::new", "Set::new", "Vec::new"],
    schema: SchemaSyntax {
        runtime: include_str!("../../assets/schema.rs"),
        is_runtime_first: false,
        is_runtime_in_each_file: false,
        statement: Choice {
            first_mutant: "match crate::karel_schema::enter(@site) { @id => { @code }",
            next_mutant: "@id => { @code }",
            original: "_ => { @code } }",
        },
        expression: Choice {
            first_mutant: "(match crate::karel_schema::enter(@site) { @id => @code,",
            next_mutant: "@id => @code,",
            original: "_ => @code })",
        },
        condition: "@code",
        probed_condition: "crate::karel_schema::branch(@site, @code)",
    },
};

/// The value of a block, of a match arm or of a closure.
fn find_extra_site(node: Node) -> Option<SiteKind> {
    let is_tail = node.parent_kind() == Kind::Block && node.get_sibling(1).is_some_and(|next| next.text() == "}");
    let is_expression =
        !matches!(node.kind(), Kind::Token | Kind::Block | Kind::Statement | Kind::Declaration | Kind::Function);
    (is_expression && (is_tail || node.follows("=>") && node.parent_kind() == Kind::Case)).then_some(SiteKind::Value)
}

fn rejects_site(node: Node) -> bool {
    let is_constant = |it: Node| match it.kind() {
        Kind::Function => it.children().take(2).any(|modifiers| modifiers.text().starts_with("const")),
        _ => matches!(it.name(), "const_item" | "static_item"),
    };
    // These are expressions. The statement or the value that holds one is the site.
    let is_inner = matches!(node.kind(), Kind::Jump | Kind::If | Kind::Loop | Kind::ForEach | Kind::Switch)
        && !node.follows("=")
        && find_extra_site(node).is_none();
    is_inner || node.ancestors().any(is_constant)
}
