//! Mutation of other people's solutions, in every language that we build.
//!
//! A [`SyntaxTree`] is parsed with a [`Grammar`]. [`generate_mutants`] lists its [`Mutant`]s, and a [`Schema`] puts
//! many of them into one program, so that they cost one compilation.
//!
//! A [`Program`] does that for a whole solution, and a [`SchemaExecutor`] executes its mutants in the sandbox.
//! [`analyze_mutants`] finds which of them some test data kills.
//!
//! ```
//! use karel_mutation::{Operator, SyntaxTree, generate_mutants, grammar};
//!
//! let tree = SyntaxTree::parse("int f(int x) { return x < 4; }", &grammar::C, &|| false).unwrap();
//! let mutants = generate_mutants(&tree, 0, &|| false);
//! assert!(mutants.iter().any(|mutant| mutant.operator == Operator::Relational && mutant.after == "<="));
//! ```

mod analysis;
mod executor;
pub mod grammar;
mod mutant;
mod operators;
mod outline;
mod pool;
mod program;
mod reach;
mod schema;
mod scope;
mod site;
mod tree;

pub use analysis::{AnalysisOptions, MutantStatus, analyze_mutants};
pub use executor::{Outcome, SchemaExecutor};
pub use grammar::Grammar;
pub use mutant::{Mutant, Operator, apply_mutants, limit_mutants};
pub use operators::generate_mutants;
pub use outline::{Declaration, LineOutline, create_outline};
pub use pool::generate_pool;
pub use program::{Program, SchemaBuild, map_with_state};
pub use reach::{Probe, Reach};
pub use schema::{Schema, blank_line_directives};
pub use site::{Site, SiteKind};
pub use tree::SyntaxTree;
