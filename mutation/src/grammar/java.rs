//! Java.

use super::{Choice, Grammar, Kind, SchemaSyntax};
use crate::site::SiteKind;
use crate::tree::Node;

/// The grammar of Java.
pub static JAVA: Grammar = Grammar {
    load_language: || tree_sitter_java::LANGUAGE.into(),
    kinds: &[
        (Kind::Identifier, "identifier true false"),
        (Kind::Number, "decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal"),
        (Kind::Function, "method_declaration constructor_declaration lambda_expression record_declaration"),
        (Kind::TypeBody, "class_body enum_body interface_body"),
        (Kind::Block, "block constructor_body"),
        (Kind::Statement, "expression_statement"),
        (Kind::Jump, "return_statement break_statement continue_statement throw_statement yield_statement"),
        (Kind::If, "if_statement"),
        (Kind::Loop, "while_statement do_statement for_statement"),
        (Kind::ForEach, "enhanced_for_statement"),
        (Kind::Switch, "switch_expression"),
        (Kind::Case, "switch_block_statement_group switch_rule"),
        (Kind::Conditional, "ternary_expression"),
        (Kind::Declaration, "local_variable_declaration field_declaration formal_parameter"),
        (Kind::Declarator, "variable_declarator"),
        (Kind::Binding, "instanceof_expression"),
        (Kind::Assignment, "assignment_expression"),
        (Kind::Binary, "binary_expression"),
        (Kind::Unary, "unary_expression update_expression"),
        (Kind::Call, "method_invocation"),
        (Kind::Parenthesized, "parenthesized_expression"),
        (Kind::List, "array_initializer"),
        (Kind::ArraySize, "dimensions_expr"),
        (Kind::MemberAccess, "field_access"),
        (Kind::Text, "string_literal"),
        (Kind::Primitive, "integral_type type_identifier"),
        (Kind::Opaque, "import_declaration package_declaration annotation marker_annotation switch_label"),
        (Kind::Other, "labeled_statement"),
    ],
    find_extra_site,
    rejects_site,
    extra_replacements: &[],
    booleans: ["false", "true"],
    empty_statement: ";",
    terminator: ";",
    is_dynamic: false,
    checks_assignment: true,
    // Narrowing needs a cast at every assignment, so such a mutant would not compile.
    narrower_types: &[],
    wider_types: &[("byte", "int"), ("short", "int")],
    collection_markers: &["Map<", "Set<", "List<", "Deque<"],
    schema: SchemaSyntax {
        runtime: include_str!("../../assets/schema.java"),
        is_runtime_first: false,
        is_runtime_in_each_file: false,
        statement: Choice {
            first_mutant: "{ if (KarelSchema.enter(@site) == @id) { @code } else",
            next_mutant: "if (KarelSchema.MUTANT == @id) { @code } else",
            original: "{ @code } }",
        },
        expression: Choice {
            first_mutant: "(KarelSchema.enter(@site) == @id ? (@code) :",
            next_mutant: "KarelSchema.MUTANT == @id ? (@code) :",
            original: "(@code))",
        },
        condition: "@code",
        probed_condition: "KarelSchema.branch(@site, @code)",
    },
};

/// Whether `node` is a `switch` that yields a value.
fn is_switch_value(node: Node) -> bool {
    node.kind() == Kind::Switch
        && !matches!(node.parent_kind(), Kind::Block | Kind::Case | Kind::If | Kind::Loop | Kind::ForEach)
}

/// Whether `node` is what follows the arrow in a `switch` that yields a value.
fn is_rule_value(node: Node) -> bool {
    node.follows("->")
        && node.kind() == Kind::Statement
        && node.find_ancestor(Kind::Switch).is_some_and(is_switch_value)
}

fn find_extra_site(node: Node) -> Option<SiteKind> {
    let parent = node.parent().filter(|_| !matches!(node.kind(), Kind::Token | Kind::List))?;
    let is_int_table = parent.kind() == Kind::List && get_declared_type(node).is_some_and(|it| it.starts_with("int"));
    (is_int_table || is_rule_value(parent)).then_some(SiteKind::Value)
}

fn get_declared_type(node: Node<'_>) -> Option<&str> {
    Some(node.find_ancestor(Kind::Declaration)?.find_child("type")?.text())
}

fn rejects_site(node: Node) -> bool {
    // Only a constant converts implicitly to these types.
    let is_narrow_value = node.follows("=") && matches!(get_declared_type(node), Some("byte" | "short" | "char"));
    // The compiler tracks what a condition assigns, and a choice would hide that.
    let is_assigning_condition =
        node.parent_kind() == Kind::Parenthesized && node.descendants().any(|it| it.kind() == Kind::Assignment);
    let is_labeled = node.parent().is_some_and(|parent| parent.name() == "labeled_statement");
    is_narrow_value || is_assigning_condition || is_labeled || is_rule_value(node) || is_switch_value(node)
}
