//! Where a search's numbered cases come from.

mod exhaustive;
mod schedule;
mod shared;

use std::ops::ControlFlow;

pub use exhaustive::{EveryRun, EverySystem, Scope};
use karel_language::Case;
use karel_model::Recipe;
use karel_oracle::RecipeExt;
use karel_runner::Trace;
pub use schedule::Schedule;
pub use shared::SharedCases;

/// Generates case k. Unless it uses feedback, that depends on k alone.
pub trait Source: Sync {
    fn generate_input(&self, index: u64) -> GeneratedInput;

    /// The number of cases that cover everything once.
    fn pass_length(&self) -> u64;

    /// How many cases a thread takes at a time. More than one only if none has a recipe.
    fn batch_size(&self) -> u64 {
        1
    }

    /// Case k is requested only once the feedback on all cases below k minus this has been processed.
    fn lookahead(&self) -> u64 {
        u64::MAX
    }

    /// Is called for every case in the order of their indices, with the target's feedback if it has any.
    /// Breaks once the source has no more cases.
    fn process_feedback(&self, _index: u64, _feedback: Option<(Case, Feedback)>) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// The inputs of one numbered case, nearly always one, and how to generate it again.
#[derive(Clone)]
pub struct GeneratedInput {
    pub cases: Vec<Case>,
    pub recipe: Option<Recipe>,
}

impl From<Case> for GeneratedInput {
    fn from(case: Case) -> Self {
        Self { cases: vec![case], recipe: None }
    }
}

impl From<Recipe> for GeneratedInput {
    fn from(recipe: Recipe) -> Self {
        Self { cases: vec![recipe.generate_case()], recipe: Some(recipe) }
    }
}

/// What a target observed on one case.
pub struct Feedback {
    /// What the solution reached, or where it has no coverage, what our interpreter did.
    pub trace: Trace,
    /// The steps that a memoized solution needs.
    pub memoized_steps: u64,
    /// Whether every run halts, so that whatever goes wrong can show in an answer.
    pub all_runs_halt: bool,
}

impl Source for Vec<GeneratedInput> {
    fn generate_input(&self, index: u64) -> GeneratedInput {
        self[index as usize].clone()
    }

    fn pass_length(&self) -> u64 {
        self.len() as u64
    }
}
