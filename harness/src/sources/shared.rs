//! The schedule for a batch of solutions: each case is generated and solved once, by whoever needs it first.

use std::sync::OnceLock;

use karel_language::Answer;
use karel_model::Recipe;

use super::{GeneratedInput, Schedule, Source};

pub struct SharedCases {
    schedule: Schedule,
    /// Those of the first pass. Later cases are not cached, so a long search needs no more memory.
    cache: Vec<OnceLock<(GeneratedInput, Vec<Answer>)>>,
}

impl SharedCases {
    pub fn new(schedule: Schedule) -> Self {
        Self { cache: vec![OnceLock::new(); schedule.pass_length() as usize], schedule }
    }

    /// The answers to the case of `recipe`, if it is one that was generated here.
    pub fn get_answers(&self, recipe: &Recipe) -> Option<&[Answer]> {
        let (input, answers) = self.cache.get(recipe.index as usize)?.get()?;
        (input.recipe.as_ref() == Some(recipe)).then_some(answers)
    }
}

impl Source for SharedCases {
    fn generate_input(&self, index: u64) -> GeneratedInput {
        let Some(cached) = self.cache.get(index as usize) else { return self.schedule.generate_input(index) };
        let generate_and_solve = || {
            let input = self.schedule.generate_input(index);
            let answers = karel_interpreter::solve(&input.cases[0]);
            (input, answers)
        };
        cached.get_or_init(generate_and_solve).0.clone()
    }

    fn pass_length(&self) -> u64 {
        self.schedule.pass_length()
    }
}
