//! Evaluates one query on several engines. Each must be consistent with all preceding ones.

use karel_language::{Answer, Case, Heading, Pose};
use karel_model::{Divergence, EngineName, EngineResult, InfConfirmations, RunStart, Statistics};

use super::engine::{EngineError, EngineInstance, Query};

/// The results of one query. Reuse it, as it keeps its buffers.
#[derive(Default)]
pub struct Comparison {
    starts: Vec<RunStart>,
    /// The engines that returned results.
    engines: Vec<EngineName>,
    /// Their concatenated results, each engine's in the order of `starts`.
    results: Vec<EngineResult>,
    /// The merged result for each start.
    consensus: Vec<EngineResult>,
    /// The first mismatch: an index into `starts`, and the engine that caused it.
    first_mismatch: Option<(usize, EngineName)>,
}

impl Comparison {
    /// Evaluates `query` on all `instances`, and compares the results.
    pub fn run_query(
        &mut self,
        instances: &mut [(EngineName, Box<dyn EngineInstance + '_>)],
        case: &Case,
        query: Query,
    ) -> Result<Statistics, Divergence> {
        self.start_query(case, query);
        for (name, instance) in instances {
            self.add_engine(*name, instance.as_mut(), query)?;
        }
        self.get_outcome()
    }

    /// Discards the previous results, and lists the starts of `query`.
    pub fn start_query(&mut self, case: &Case, query: Query) {
        self.starts.clear();
        self.engines.clear();
        self.results.clear();
        self.consensus.clear();
        self.first_mismatch = None;
        match query {
            Query::ListedStarts => {
                self.starts.extend(
                    case.runs.iter().enumerate().map(|(run_index, run)| RunStart { run_index, pose: run.start }),
                );
            }
            // Starts that face one way mostly take the same branches, which the processor then predicts.
            Query::EveryPose { run_index } => {
                let north = |(row, column)| RunStart { run_index, pose: Pose::new(row, column, Heading::North) };
                self.starts.extend(case.board.free_cells().map(north));
                let cell_count = self.starts.len();
                for heading in [Heading::East, Heading::South, Heading::West] {
                    let first_index = self.starts.len();
                    self.starts.extend_from_within(..cell_count);
                    self.starts[first_index..].iter_mut().for_each(|start| start.pose.heading = heading);
                }
            }
        }
    }

    /// Evaluates `query` on one more engine. A mismatch is deferred to [`Self::get_outcome`], so that it includes the
    /// results of the remaining engines.
    pub fn add_engine(
        &mut self,
        name: EngineName,
        instance: &mut dyn EngineInstance,
        query: Query,
    ) -> Result<(), Divergence> {
        let first_index = self.results.len();
        if let Err(error) = instance.evaluate(query, &self.starts, &self.consensus, &mut self.results) {
            self.results.truncate(first_index);
            return match error {
                EngineError::Unsupported => Ok(()),
                EngineError::CertificateRejected(rejection) => {
                    self.get_outcome().and(Err(Divergence::CertificateRejected(rejection.to_string())))
                }
                EngineError::AbnormalExit(exit_kind) => {
                    self.get_outcome().and(Err(Divergence::AbnormalExit(exit_kind)))
                }
            };
        }
        self.results.resize(first_index + self.starts.len(), EngineResult::Missing);
        self.engines.push(name);
        if self.consensus.is_empty() {
            self.consensus.extend_from_slice(&self.results);
            return Ok(());
        }
        for (index, (consensus, result)) in self.consensus.iter_mut().zip(&self.results[first_index..]).enumerate() {
            if !consensus.merge(result) {
                self.first_mismatch.get_or_insert((index, name));
            }
        }
        Ok(())
    }

    /// The first mismatch, or else the statistics, which are zero unless two engines returned results.
    pub fn get_outcome(&self) -> Result<Statistics, Divergence> {
        if let Some((index, engine)) = self.first_mismatch {
            let results_for_start = self.results[index..].iter().step_by(self.starts.len());
            let results = self.engines.iter().copied().zip(results_for_start.copied()).collect();
            return Err(Divergence::Mismatch { start: self.starts[index], engine, results });
        }
        if self.engines.len() < 2 {
            return Ok(Statistics::default());
        }
        let count_inf = |results: &[EngineResult]| {
            results.iter().filter(|result| matches!(result, EngineResult::Inf)).count() as u64
        };
        let stepper_results = self.get_results(EngineName::Stepper);
        Ok(Statistics {
            run_count: self.starts.len() as u64,
            inf_run_count: count_inf(&self.consensus),
            inf_confirmations: InfConfirmations {
                interpreter: count_inf(self.get_results(EngineName::Interpreter)),
                fixpoint: count_inf(self.get_results(EngineName::Fixpoint)),
                stepper: count_inf(stepper_results),
                checker: count_inf(self.get_results(EngineName::Checker)),
            },
            undecided_run_count: stepper_results
                .iter()
                .filter(|result| matches!(result, EngineResult::OutOfFuel(_)))
                .count() as u64,
            certificate_count: self.engines.contains(&EngineName::Checker).into(),
            ..Statistics::default()
        })
    }

    /// The results of `engine`, which are empty if it did not evaluate the query.
    fn get_results(&self, engine: EngineName) -> &[EngineResult] {
        let engine_index = self.engines.iter().position(|&name| name == engine);
        engine_index.map_or(&[], |index| &self.results[index * self.starts.len()..][..self.starts.len()])
    }

    /// The answers of the consensus.
    pub fn get_answers(&self) -> Vec<Answer> {
        self.consensus.iter().filter_map(|result| result.to_answer()).collect()
    }
}
