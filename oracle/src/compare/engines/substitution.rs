//! Fault injection for any engine, by substituting text in its input.

use karel_language::{Case, Program};
use karel_model::EngineName;

use crate::compare::engine::{Engine, EngineInstance};

/// An engine that sees `to` wherever a program has `from`, if the result is well formed.
pub struct SubstitutingEngine {
    pub engine: Box<dyn Engine>,
    pub from: &'static str,
    pub to: &'static str,
    pub substituted_case: Option<Case>,
}

impl Engine for SubstitutingEngine {
    fn name(&self) -> EngineName {
        self.engine.name()
    }

    fn instantiate<'a>(&'a mut self, case: &'a Case) -> Box<dyn EngineInstance + 'a> {
        let substituted_case = self.substituted_case.insert(case.clone());
        for program in substituted_case.programs_mut() {
            if let Ok(substituted) = Program::new(program.text().replace(self.from, self.to)) {
                *program = substituted;
            }
        }
        self.engine.instantiate(substituted_case)
    }
}
