//! Kotlin.

use super::{Choice, Grammar, Kind, SchemaSyntax};
use crate::mutant::Operator::{Arithmetic, Relational};
use crate::site::SiteKind;
use crate::tree::Node;

/// The grammar of Kotlin.
pub static KOTLIN: Grammar = Grammar {
    load_language: || tree_sitter_kotlin_ng::LANGUAGE.into(),
    kinds: &[
        (Kind::Identifier, "identifier"),
        (Kind::Number, "number_literal"),
        (Kind::Function, "function_declaration lambda_literal anonymous_function"),
        (Kind::TypeBody, "class_body"),
        (Kind::Block, "block"),
        (Kind::Jump, "return_expression throw_expression"),
        (Kind::If, "if_expression"),
        (Kind::Loop, "while_statement do_while_statement"),
        (Kind::ForEach, "for_statement"),
        (Kind::Switch, "when_expression"),
        (Kind::Case, "when_entry"),
        (Kind::Declaration, "property_declaration parameter class_parameter"),
        (Kind::Declarator, "variable_declaration multi_variable_declaration"),
        (Kind::Binding, "is_expression"),
        (Kind::Assignment, "assignment"),
        (Kind::Binary, "binary_expression infix_expression range_expression"),
        (Kind::Unary, "unary_expression"),
        (Kind::Call, "call_expression"),
        (Kind::Parenthesized, "parenthesized_expression"),
        (Kind::List, "value_arguments"),
        (Kind::MemberAccess, "navigation_expression"),
        (Kind::Text, "string_literal multiline_string_literal"),
        (Kind::Primitive, "user_type"),
        (Kind::Opaque, "import package_header annotation file_annotation"),
        (Kind::Other, "function_body"),
    ],
    find_extra_site,
    rejects_site,
    extra_replacements: &[
        ("until", Relational, &[".."]),
        ("..", Relational, &["..<"]),
        ("shl", Arithmetic, &["shr"]),
        ("shr", Arithmetic, &["shl"]),
    ],
    booleans: ["false", "true"],
    empty_statement: "Unit",
    terminator: "",
    is_dynamic: false,
    checks_assignment: true,
    // No integer type converts implicitly, so a mutant with another type would not compile.
    narrower_types: &[],
    wider_types: &[],
    collection_markers: &["HashMap", "HashSet", "ArrayList", "mutableMapOf", "mutableSetOf", "mutableListOf"],
    schema: SchemaSyntax {
        runtime: include_str!("../../assets/schema.kt"),
        is_runtime_first: false,
        is_runtime_in_each_file: false,
        statement: CHOICE,
        expression: CHOICE,
        condition: "@code",
        probed_condition: "KarelSchema.branch(@site, @code)",
    },
};

const CHOICE: Choice = Choice {
    first_mutant: "when (KarelSchema.enter(@site)) { @id -> { @code }",
    next_mutant: "@id -> { @code }",
    original: "else -> { @code } }",
};

/// The grammar has no node for a statement: it is an expression in a block, or the body of a branch or a loop.
fn find_extra_site(node: Node) -> Option<SiteKind> {
    let parent = node.parent()?;
    let is_body = match parent.kind() {
        Kind::Block => true,
        Kind::If | Kind::Loop | Kind::ForEach | Kind::Case => [")", "else", "->"].iter().any(|it| node.follows(it)),
        _ => parent.name() == "function_body" && node.follows("="),
    };
    let is_used_as_value =
        node.ancestors().skip(1).take_while(|it| !matches!(it.kind(), Kind::Loop | Kind::ForEach)).any(|it| {
            it.follows("=")
                || matches!(it.parent_kind(), Kind::Jump | Kind::Assignment | Kind::List)
                || it.name() == "lambda_literal"
        });
    match node.kind() {
        Kind::Token | Kind::Block | Kind::Declaration | Kind::Function => None,
        // Without the jump, the enclosing expression would have another type.
        Kind::Jump if is_used_as_value => None,
        Kind::Assignment | Kind::Jump => is_body.then_some(SiteKind::Statement),
        _ if is_used_as_value || node.follows("=") => is_body.then_some(SiteKind::Value),
        _ => is_body.then_some(SiteKind::Statement),
    }
}

fn rejects_site(node: Node) -> bool {
    let is_constant =
        |it: Node| it.kind() == Kind::Declaration && it.children().take(1).any(|it| it.text().contains("const"));
    // A comparison with `null` narrows a type.
    let is_null_test = node.field() == "condition" && node.descendants().any(|it| it.text() == "null");
    let is_operand = matches!(node.kind(), Kind::Jump | Kind::If | Kind::Switch)
        && !node.follows("=")
        && find_extra_site(node).is_none();
    is_null_test || is_operand || node.ancestors().any(is_constant)
}
