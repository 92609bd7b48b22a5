//! The checker, on the interpreter's certificate. A certificate is about the listed starts only.

use karel_language::Case;
use karel_model::{EngineName, EngineResult, RunStart};

use crate::compare::engine::{Engine, EngineError, EngineInstance, Query};

pub struct CheckerEngine;

struct CheckerInstance<'a>(&'a Case);

impl Engine for CheckerEngine {
    fn name(&self) -> EngineName {
        EngineName::Checker
    }

    fn instantiate<'a>(&'a mut self, case: &'a Case) -> Box<dyn EngineInstance + 'a> {
        Box::new(CheckerInstance(case))
    }
}

impl EngineInstance for CheckerInstance<'_> {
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
        let certificate = karel_interpreter::certificate(self.0).map_err(|_| EngineError::Unsupported)?;
        let proved = karel_reference::check(self.0, &certificate[..]).map_err(EngineError::CertificateRejected)?;
        results.extend(proved.into_iter().map(EngineResult::from));
        Ok(())
    }
}
