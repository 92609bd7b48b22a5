//! Families that pack many short code fragments into one input.
//!
//! A package has few inputs, and an input has ten answers. So a [`packer::Packer`] executes each fragment from many
//! poses, in a way that carries one wrong step through to an answer. Each family enumerates what it packs, and divides
//! that into parts: case K has part K modulo [`crate::Family::get_part_count`].

pub mod chains;
pub mod collisions;
pub mod counts;
mod fragments;
pub mod hashes;
pub mod medley;
mod packer;
pub mod reruns;
pub mod shapes;

use karel_language::{Answer, Case, Pose, SizeLimits};

/// Returns the answer of the program of the case's first run from each of the poses. This crate has no engine, so the
/// caller supplies one.
pub type Solver = fn(&Case, &[Pose]) -> Vec<Answer>;

/// What a family needs besides its choices and its variant.
#[derive(Clone, Copy)]
pub struct Context {
    /// The case is within these.
    pub limits: SizeLimits,
    /// The index of the case, which selects the part of a packed family.
    pub index: usize,
    /// Tells a packed family from which poses its fragments halt.
    pub solver: Solver,
}

impl Context {
    /// A context for the contest's limits that assumes that all code halts. A packed case is then valid, but most of
    /// its runs are `inf`.
    pub fn without_solver(index: usize) -> Self {
        let solver: Solver = |_, starts| starts.iter().copied().map(Answer::Halts).collect();
        Self { limits: SizeLimits::CONTEST, index, solver }
    }
}
