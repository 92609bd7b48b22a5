//! The interpreter as `karel solve` runs it, with shared loops and sweeps.

use karel_interpreter::Interpreter;
use karel_language::Case;
use karel_model::{EngineName, EngineResult, RunStart};

use crate::compare::engine::{Engine, EngineError, EngineInstance, Query};

pub struct InterpreterEngine;

impl Engine for InterpreterEngine {
    fn name(&self) -> EngineName {
        EngineName::Interpreter
    }

    fn instantiate<'a>(&'a mut self, case: &'a Case) -> Box<dyn EngineInstance + 'a> {
        Box::new(Interpreter::new(case))
    }
}

impl EngineInstance for Interpreter<'_> {
    fn evaluate(
        &mut self,
        _: Query,
        starts: &[RunStart],
        _: &[EngineResult],
        results: &mut Vec<EngineResult>,
    ) -> Result<(), EngineError> {
        results.extend(starts.iter().map(|start| EngineResult::from(self.answer(start.run_index, start.pose))));
        Ok(())
    }
}
