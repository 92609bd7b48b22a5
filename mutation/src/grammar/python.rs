//! Python.

use super::{Choice, Grammar, Kind, SchemaSyntax};
use crate::mutant::Operator::{Arithmetic, Relational};
use crate::site::SiteKind;
use crate::tree::Node;

/// The grammar of Python.
pub static PYTHON: Grammar = Grammar {
    load_language: || tree_sitter_python::LANGUAGE.into(),
    kinds: &[
        (Kind::Identifier, "identifier true false"),
        (Kind::Number, "integer"),
        (Kind::Function, "function_definition lambda"),
        (Kind::Block, "block module"),
        (Kind::Statement, "expression_statement delete_statement"),
        (Kind::Jump, "return_statement break_statement continue_statement raise_statement"),
        (Kind::If, "if_statement elif_clause"),
        (Kind::Loop, "while_statement"),
        (Kind::ForEach, "for_statement"),
        (Kind::Switch, "match_statement"),
        (Kind::Case, "case_clause"),
        (Kind::Conditional, "conditional_expression if_clause"),
        (Kind::Declaration, "parameters"),
        (Kind::Declarator, "pattern_list tuple_pattern default_parameter typed_parameter typed_default_parameter"),
        (Kind::Assignment, "assignment augmented_assignment"),
        (Kind::Binary, "binary_operator boolean_operator comparison_operator"),
        (Kind::Unary, "not_operator unary_operator"),
        (Kind::Call, "call"),
        (Kind::Parenthesized, "parenthesized_expression"),
        (Kind::List, "list tuple set dictionary"),
        (Kind::MemberAccess, "attribute"),
        (Kind::Text, "string concatenated_string"),
        (
            Kind::Opaque,
            "import_statement import_from_statement future_import_statement global_statement \
                        nonlocal_statement decorator type case_pattern assert_statement",
        ),
    ],
    find_extra_site,
    rejects_site,
    extra_replacements: &[
        ("in", Relational, &["not in"]),
        ("not in", Relational, &["in"]),
        ("is not", Relational, &["is"]),
        ("//", Arithmetic, &["%"]),
        ("%", Arithmetic, &["//"]),
    ],
    booleans: ["False", "True"],
    empty_statement: "pass",
    terminator: "",
    is_dynamic: true,
    checks_assignment: false,
    narrower_types: &[],
    wider_types: &[],
    collection_markers: &["= {}", "= []", "= set(", "= dict(", "= defaultdict("],
    schema: SchemaSyntax {
        runtime: include_str!("../../assets/schema.py"),
        is_runtime_first: true,
        is_runtime_in_each_file: false,
        statement: Choice {
            first_mutant: "if karel_enter(@site) == @id:\n @code",
            next_mutant: "elif karel_mutant == @id:\n @code",
            // A statement may follow on the same line, after a semicolon.
            original: "else: @code\npass",
        },
        expression: Choice {
            first_mutant: "((@code) if karel_enter(@site) == @id else",
            next_mutant: "(@code) if karel_mutant == @id else",
            original: "(@code))",
        },
        condition: "@code",
        probed_condition: "karel_branch(@site, (@code))",
    },
};

fn find_extra_site(node: Node) -> Option<SiteKind> {
    match node.parent_kind() {
        Kind::Conditional if node.follows("if") => Some(SiteKind::Condition),
        Kind::ForEach if node.follows("in") => Some(SiteKind::Value),
        _ => None,
    }
}

fn rejects_site(node: Node) -> bool {
    match node.kind() {
        // These would have to be indented anew, along with the sites in them.
        Kind::If | Kind::Loop | Kind::ForEach | Kind::Switch => true,
        Kind::Statement | Kind::Jump => {
            let is_docstring = node.operands().all(|it| it.kind() == Kind::Text) && node.kind() == Kind::Statement;
            // In `if a: b; c`, a new line for `c` needs one for `b`.
            let is_in_inline_block = node.parent().is_some_and(|block| !block.starts_line());
            is_docstring || (is_in_inline_block && node.follows(";"))
        }
        _ => false,
    }
}
