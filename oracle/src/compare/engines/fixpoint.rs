//! The fixpoint, which follows a listed start and composes a table for every pose.

use karel_language::{Answer, Case, Heading};
use karel_model::{EngineName, EngineResult, RunStart};
use karel_reference::Fixpoint;

use crate::compare::engine::{Engine, EngineError, EngineInstance, Query};

#[derive(Default)]
pub struct FixpointEngine {
    fixpoint: Fixpoint,
    /// A program's answers, with a cell's headings side by side.
    table: Vec<Answer>,
}

impl Engine for FixpointEngine {
    fn name(&self) -> EngineName {
        EngineName::Fixpoint
    }

    fn instantiate<'a>(&'a mut self, case: &'a Case) -> Box<dyn EngineInstance + 'a> {
        self.fixpoint.load(case);
        Box::new(self)
    }
}

impl EngineInstance for &mut FixpointEngine {
    fn evaluate(
        &mut self,
        query: Query,
        starts: &[RunStart],
        _: &[EngineResult],
        results: &mut Vec<EngineResult>,
    ) -> Result<(), EngineError> {
        match query {
            Query::ListedStarts => results.extend(
                starts.iter().map(|start| EngineResult::from(self.fixpoint.answer(start.run_index, start.pose))),
            ),
            Query::EveryPose { run_index } => {
                self.fixpoint.answers_everywhere(run_index, &mut self.table);
                for heading in Heading::ALL {
                    results.extend(
                        self.table.chunks(Heading::ALL.len()).map(|cell| EngineResult::from(cell[heading as usize])),
                    );
                }
            }
        }
        Ok(())
    }
}
