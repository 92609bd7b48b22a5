//! C and C++.

use super::{Choice, Grammar, Kind, SchemaSyntax};
use crate::site::SiteKind;
use crate::tree::Node;

/// The grammar of C.
pub static C: Grammar = COMMON;

/// The grammar of C++.
pub static CPP: Grammar = Grammar {
    load_language: || tree_sitter_cpp::LANGUAGE.into(),
    find_extra_site: find_cpp_site,
    booleans: ["false", "true"],
    collection_markers: &["map<", "set<", "vector<", "deque<"],
    ..COMMON
};

const COMMON: Grammar = Grammar {
    load_language: || tree_sitter_c::LANGUAGE.into(),
    kinds: &[
        (Kind::Identifier, "identifier field_identifier true false"),
        (Kind::Number, "number_literal preproc_arg"),
        (Kind::Function, "function_definition lambda_expression"),
        (Kind::TypeBody, "field_declaration_list"),
        (Kind::Block, "compound_statement"),
        (Kind::Statement, "expression_statement"),
        (Kind::Jump, "return_statement break_statement continue_statement goto_statement throw_statement"),
        (Kind::If, "if_statement"),
        (Kind::Loop, "while_statement do_statement for_statement"),
        (Kind::ForEach, "for_range_loop"),
        (Kind::Switch, "switch_statement"),
        (Kind::Case, "case_statement"),
        (Kind::Conditional, "conditional_expression"),
        (
            Kind::Declaration,
            "declaration field_declaration parameter_declaration optional_parameter_declaration preproc_def",
        ),
        (
            Kind::Declarator,
            "init_declarator pointer_declarator reference_declarator array_declarator structured_binding_declarator",
        ),
        (Kind::CompileTime, "template_argument_list enumerator_list bitfield_clause"),
        (Kind::Assignment, "assignment_expression"),
        (Kind::Binary, "binary_expression"),
        (Kind::Unary, "unary_expression update_expression"),
        (Kind::Call, "call_expression"),
        (Kind::Parenthesized, "parenthesized_expression condition_clause"),
        (Kind::List, "initializer_list"),
        (Kind::MemberAccess, "field_expression"),
        (Kind::Text, "string_literal raw_string_literal concatenated_string"),
        (Kind::Primitive, "primitive_type sized_type_specifier type_identifier"),
        (
            Kind::Opaque,
            "preproc_include preproc_call preproc_function_def static_assert_declaration sizeof_expression \
                        attribute_specifier attribute_declaration lambda_capture_specifier gnu_asm_expression decltype",
        ),
        (Kind::Other, "argument_list labeled_statement"),
    ],
    find_extra_site: |_| None,
    rejects_site: is_constant_context,
    extra_replacements: &[],
    booleans: ["0", "1"],
    empty_statement: ";",
    terminator: ";",
    is_dynamic: false,
    checks_assignment: false,
    narrower_types: &[
        ("int", "short"),
        ("short", "signed char"),
        ("unsigned", "unsigned short"),
        ("unsigned short", "unsigned char"),
        ("long long", "int"),
        ("unsigned long long", "unsigned"),
        ("int64_t", "int32_t"),
        ("uint64_t", "uint32_t"),
        ("int32_t", "int16_t"),
        ("uint32_t", "uint16_t"),
        ("int16_t", "int8_t"),
        ("uint16_t", "uint8_t"),
    ],
    wider_types: &[
        ("unsigned char", "unsigned"),
        ("signed char", "int"),
        ("short", "int"),
        ("short int", "int"),
        ("unsigned short", "unsigned"),
        ("int8_t", "int32_t"),
        ("uint8_t", "uint32_t"),
        ("int16_t", "int32_t"),
        ("uint16_t", "uint32_t"),
        ("uint32_t", "uint64_t"),
        ("unsigned", "unsigned long long"),
    ],
    collection_markers: &[],
    schema: SchemaSyntax {
        runtime: include_str!("../../assets/schema.c"),
        is_runtime_first: true,
        is_runtime_in_each_file: true,
        statement: Choice {
            first_mutant: "{ if (karel_enter(@site) == @id) { @code } else",
            next_mutant: "if (karel_mutant == @id) { @code } else",
            original: "{ @code } }",
        },
        expression: Choice {
            first_mutant: "(karel_enter(@site) == @id ? (@code) :",
            next_mutant: "karel_mutant == @id ? (@code) :",
            original: "(@code))",
        },
        condition: "!!(@code)",
        probed_condition: "karel_branch(@site, !!(@code))",
    },
};

/// In C++, a constructor's arguments and the elements of a global table of `int` may be computed at run time.
fn find_cpp_site(node: Node) -> Option<SiteKind> {
    let list = node.parent()?;
    let declaration = list.parent().filter(|parent| parent.name() == "init_declarator")?.parent()?;
    let is_int_table = list.kind() == Kind::List && declaration.find_child("type")?.text() == "int";
    let is_element = !matches!(node.kind(), Kind::Token | Kind::List | Kind::Text);
    (is_element && (is_int_table || list.name() == "argument_list")).then_some(SiteKind::Value)
}

fn is_constant_context(node: Node) -> bool {
    let has_keyword = |ancestor: Node, keywords: &[&str]| ancestor.children().any(|it| keywords.contains(&it.text()));
    let is_table_element = node.parent_kind() == Kind::List;
    let is_static =
        |declaration: Node| has_keyword(declaration, &["static"]) || declaration.find_ancestor(Kind::Block).is_none();
    // Only the nearest function counts, since a global may be initialized with a lambda.
    let mut within_function = node.ancestors().skip(1).take_while(|it| it.kind() != Kind::Block);
    within_function.any(|it| it.kind() == Kind::Declaration && is_static(it) && !is_table_element)
        || node.ancestors().any(|it| match it.kind() {
            Kind::Function | Kind::Declaration | Kind::If => has_keyword(it, &["constexpr", "consteval", "constinit"]),
            _ => false,
        })
}
