//! A known fault. Like a contestant's solution, it answers a whole input and nothing else.

use karel_language::Case;
use karel_model::{EngineName, EngineResult, RunStart};

use crate::compare::engine::{Engine, EngineError, EngineInstance, Query};
use crate::faults::Fault;

pub struct FaultyEngine(pub &'static Fault);

struct FaultyInstance<'a>(&'a Fault, &'a Case);

impl Engine for FaultyEngine {
    fn name(&self) -> EngineName {
        EngineName::Interpreter
    }

    fn instantiate<'a>(&'a mut self, case: &'a Case) -> Box<dyn EngineInstance + 'a> {
        Box::new(FaultyInstance(self.0, case))
    }
}

impl EngineInstance for FaultyInstance<'_> {
    fn evaluate(
        &mut self,
        query: Query,
        _: &[RunStart],
        _: &[EngineResult],
        results: &mut Vec<EngineResult>,
    ) -> Result<(), EngineError> {
        if query != Query::ListedStarts {
            return Err(EngineError::Unsupported);
        }
        let Self(fault, case) = self;
        results.extend(fault.solve(case).map_err(EngineError::AbnormalExit)?.into_iter().map(EngineResult::from));
        Ok(())
    }
}
