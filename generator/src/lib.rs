//! Karel inputs: random, constructed, mutated, enumerated and shrunk. This crate uses no engine.
//!
//! Everything is written once against [`Choices`], which a seed or a fuzzer's bytes can supply.
//!
//! ```
//! use karel_generator::{Family, SeededChoices, Variant};
//!
//! let limits = Family::Limits;
//! let case = limits.generate(&mut SeededChoices::new(7, 0), Variant::default());
//! assert!(case.is_valid());
//! assert_eq!((case.board.rows(), case.procedures.len(), case.runs.len()), (40, 26, 10));
//! ```

mod assemble;
mod boards;
mod choices;
mod constructed;
mod echo;
mod enumerate;
mod family;
mod idioms;
mod mutate;
mod neighbours;
mod packed;
mod packing;
mod programs;
mod random;
mod shrink;
mod siblings;
mod size_limits;
mod tangled;
mod templates;
pub mod transform;
mod variant;

pub use choices::{Choices, SeededChoices};
pub use enumerate::{SystemEnumerator, enumerate_boards};
pub use family::{Family, FamilyKind};
pub use mutate::{Mutation, mutate_case};
pub use neighbours::enumerate_neighbours;
pub use packing::collisions::{MAX_HASHES_PER_CASE, generate_collision_case};
pub use packing::hashes::TextHash;
pub use packing::{Context, Solver};
pub use shrink::{SubrunFinder, shrink_case};
pub use size_limits::clamp_case;
pub use variant::{Ending, Variant};
