//! The stepper, with the minimum fuel that verifies the results of the other engines.

use karel_language::Case;
use karel_model::{EngineName, EngineResult, RunStart};
use karel_reference::{Stepper, StepperResult};

use crate::compare::engine::{Engine, EngineError, EngineInstance, Query};

/// The stepper's fuel for one start.
#[derive(Clone, Copy)]
struct FuelPolicy {
    /// A run that is claimed to halt within this many steps is executed to its end.
    max_verified_steps: u64,
    /// A run that is claimed to halt later is executed for this many steps, to detect an earlier halt or a repeat.
    probe_steps: u64,
}

const LISTED_START_POLICY: FuelPolicy = FuelPolicy { max_verified_steps: 20_000_000, probe_steps: 1000 };

/// `max_verified_steps` is the total over all poses of one program; `probe_steps` applies to each pose.
const EVERY_POSE_POLICY: FuelPolicy = FuelPolicy { max_verified_steps: 1_000_000, probe_steps: 64 };

/// The maximum fuel for a claim without a step count, such as `inf`.
const DEFAULT_FUEL: u64 = 1_000_000;

impl FuelPolicy {
    fn get_fuel(self, claim: Option<&EngineResult>) -> u64 {
        match claim {
            Some(EngineResult::Halts(_, Some(steps))) if steps.saturating() <= self.max_verified_steps => {
                steps.saturating()
            }
            Some(EngineResult::Halts(_, Some(_))) => self.probe_steps,
            _ => self.max_verified_steps.clamp(self.probe_steps, DEFAULT_FUEL),
        }
    }
}

impl Engine for Stepper {
    fn name(&self) -> EngineName {
        EngineName::Stepper
    }

    fn instantiate<'a>(&'a mut self, case: &'a Case) -> Box<dyn EngineInstance + 'a> {
        Stepper::load(self, case);
        Box::new(self)
    }
}

impl EngineInstance for &mut Stepper {
    fn evaluate(
        &mut self,
        query: Query,
        starts: &[RunStart],
        consensus: &[EngineResult],
        results: &mut Vec<EngineResult>,
    ) -> Result<(), EngineError> {
        let policy = match query {
            Query::ListedStarts => LISTED_START_POLICY,
            Query::EveryPose { .. } => FuelPolicy {
                max_verified_steps: EVERY_POSE_POLICY.max_verified_steps / starts.len() as u64,
                ..EVERY_POSE_POLICY
            },
        };
        results.extend(starts.iter().enumerate().map(|(index, start)| {
            let fuel = policy.get_fuel(consensus.get(index));
            match self.run(start.run_index, start.pose, fuel) {
                StepperResult::Halted { pose, steps } => EngineResult::Halts(pose, Some(steps.into())),
                StepperResult::Inf => EngineResult::Inf,
                StepperResult::OutOfFuel => EngineResult::OutOfFuel(fuel),
            }
        }));
        Ok(())
    }
}
