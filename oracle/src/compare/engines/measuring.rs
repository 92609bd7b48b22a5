//! The interpreter as it counts steps. It cannot compare a case that is too large to measure.

use karel_interpreter::Analysis;
use karel_language::{Answer, Case};
use karel_model::{EngineName, EngineResult, RunStart};

use crate::compare::engine::{Engine, EngineError, EngineInstance, Query};

pub struct MeasuringEngine;

impl Engine for MeasuringEngine {
    fn name(&self) -> EngineName {
        EngineName::Measuring
    }

    fn instantiate<'a>(&'a mut self, case: &'a Case) -> Box<dyn EngineInstance + 'a> {
        Box::new(Analysis::new(case))
    }
}

impl EngineInstance for Analysis<'_> {
    fn evaluate(
        &mut self,
        _: Query,
        starts: &[RunStart],
        _: &[EngineResult],
        results: &mut Vec<EngineResult>,
    ) -> Result<(), EngineError> {
        for start in starts {
            let outcome = self.try_measure(start.run_index, start.pose).map_err(|_| EngineError::Unsupported)?;
            results.push(match outcome.answer {
                Answer::Halts(pose) => EngineResult::Halts(pose, Some(outcome.cost.steps)),
                Answer::Inf => EngineResult::Inf,
            });
        }
        Ok(())
    }
}
