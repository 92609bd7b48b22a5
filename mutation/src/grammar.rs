//! What is particular to a language: one [`Grammar`] in one file under `grammar/`.

mod c_family;
mod java;
mod kotlin;
mod python;
mod rust;

pub use c_family::{C, CPP};
pub use java::JAVA;
pub use kotlin::KOTLIN;
pub use python::PYTHON;
pub use rust::RUST;

use crate::mutant::Operator;
use crate::site::SiteKind;
use crate::tree::Node;

/// The role of a node, in terms that all languages share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A function, a method or a lambda.
    Function,
    /// The members of a class or a struct.
    TypeBody,
    /// A sequence of statements.
    Block,
    /// A statement that is an expression.
    Statement,
    /// `return`, `break`, `continue` or `throw`.
    Jump,
    If,
    /// A loop with a condition.
    Loop,
    ForEach,
    Switch,
    Case,
    /// A conditional expression, or the filter of a comprehension or of a match arm.
    Conditional,
    /// Declares variables, constants, members or parameters.
    Declaration,
    /// What surrounds a declared name: a declarator or a pattern.
    Declarator,
    /// Evaluated at compile time, so it cannot depend on the selected mutant.
    CompileTime,
    /// A test that binds a name or narrows a type, which works only where it stands.
    Binding,
    Assignment,
    Binary,
    Unary,
    Call,
    Parenthesized,
    /// The elements of an array or a tuple.
    List,
    /// The size of an array, where the grammar has no field for it.
    ArraySize,
    /// A member of an object.
    MemberAccess,
    Identifier,
    Number,
    /// A string literal.
    Text,
    /// A built-in type, or the name of a type.
    Primitive,
    /// Never mutated, nor anything in it.
    Opaque,
    /// Text that the parser could not make sense of.
    Error,
    /// A keyword, an operator or punctuation.
    Token,
    Other,
}

/// A token, with what it may be mistaken for.
pub(crate) type Replacement = (&'static str, Operator, &'static [&'static str]);

/// Everything that the engine knows about one language.
pub struct Grammar {
    pub(crate) load_language: fn() -> tree_sitter::Language,
    /// For each kind, the grammar's node names, separated by spaces.
    pub(crate) kinds: &'static [(Kind, &'static str)],
    /// The sites that [`crate::site`] cannot find by kinds alone.
    pub(crate) find_extra_site: fn(Node) -> Option<SiteKind>,
    /// The nodes that cannot be sites although their kinds say so.
    pub(crate) rejects_site: fn(Node) -> bool,
    /// The operators that other languages lack, or spell differently.
    pub(crate) extra_replacements: &'static [Replacement],
    /// The literals for false and true.
    pub(crate) booleans: [&'static str; 2],
    /// What replaces a deleted statement.
    pub(crate) empty_statement: &'static str,
    /// What ends a simple statement.
    pub(crate) terminator: &'static str,
    /// Whether blocks are made by indentation, and variables by assignment.
    pub(crate) is_dynamic: bool,
    /// Whether reading a variable that may be unassigned is a compile error.
    pub(crate) checks_assignment: bool,
    /// Integer types, each with a narrower one.
    pub(crate) narrower_types: &'static [(&'static str, &'static str)],
    /// Integer types, each with a wider one.
    pub(crate) wider_types: &'static [(&'static str, &'static str)],
    /// Parts of the declaration of a collection that has a method `clear`.
    pub(crate) collection_markers: &'static [&'static str],
    pub(crate) schema: SchemaSyntax,
}

/// How a schema is written. In a template, `@site` and `@id` stand for numbers, and `@code` for source text.
pub(crate) struct SchemaSyntax {
    /// The code that selects a mutant, counts work and reports probes. [`crate::schema`] has the protocol.
    pub runtime: &'static str,
    /// Whether the runtime goes before the main file's code, and not after it.
    pub is_runtime_first: bool,
    /// Whether it goes before the other files' code too, because they may be compiled separately.
    pub is_runtime_in_each_file: bool,
    pub statement: Choice,
    pub expression: Choice,
    /// Converts a mutated condition to a Boolean.
    pub condition: &'static str,
    /// Does the same to the original condition, and reports its outcome.
    pub probed_condition: &'static str,
}

/// The templates of a choice between the mutants of a site and its original code.
pub(crate) struct Choice {
    pub first_mutant: &'static str,
    pub next_mutant: &'static str,
    pub original: &'static str,
}

impl Grammar {
    /// Returns the table's copy of the node name `name`, and its kind.
    pub(crate) fn classify(&self, name: &str) -> (&'static str, Kind) {
        let find = |&(kind, names): &(Kind, &'static str)| {
            Some((names.split_ascii_whitespace().find(|&it| it == name)?, kind))
        };
        self.kinds.iter().find_map(find).unwrap_or(("", if name == "ERROR" { Kind::Error } else { Kind::Other }))
    }
}
