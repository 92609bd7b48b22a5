//! The ways in which a differential or metamorphic check of our own engines fails.

use karel_language::{Case, Pose, ReadError};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::engine_result::EngineResult;
use crate::execution::ExitKind;

/// A property that is checked on a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    /// The printed case is valid and parses to the same case.
    Reading,
    /// The interpreter, with and without its step counter, agrees with the fixpoint.
    Fixpoint,
    /// The stepper halts at the same pose after exactly the claimed steps, and repeats only on an `inf`.
    Stepper,
    /// The checker accepts the interpreter's certificate, for the same answers.
    Certificate,
    /// The answers of a transformed case are those that the [`Relation`] predicts.
    Relation,
    /// Nothing panics.
    Panic,
}

/// Identifies an engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EngineName {
    /// The interpreter, or a known fault that replaces it.
    Interpreter,
    /// The interpreter with its step counter.
    Measuring,
    /// The bottom-up engine.
    Fixpoint,
    /// The engine that walks the text.
    Stepper,
    /// The checker, on the interpreter's certificate.
    Checker,
}

/// A metamorphic relation: a transformation of a case whose effect on the answers is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Relation {
    /// Rotates the board, the start poses and the conditions by 90°.
    Rotate,
    /// Swaps east and west.
    Mirror,
    /// Pads the board with walls.
    Pad,
    /// Renames and reorders the procedures.
    Rename,
    /// Replaces a call with the callee's body.
    Inline,
    /// Unrolls the first iteration of a loop.
    Unroll,
    /// Replaces a loop with a tail-recursive procedure.
    LoopAsRecursion,
    /// Permutes the runs.
    ReorderRuns,
    /// Replaces code that is never executed.
    RewriteDeadCode,
}

/// Every relation.
pub const RELATIONS: &[Relation] = Relation::VARIANTS;

/// The program of one run, and a pose to start it from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RunStart {
    /// The index into `Case::runs`.
    pub run_index: usize,
    /// A free cell and a heading.
    pub pose: Pose,
}

/// A failed [`Check`], with its evidence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Divergence {
    /// The printed case is not valid.
    InvalidCase(ReadError),
    /// The printed case parses to this different case.
    RoundTripMismatch(Case),
    /// The results of the engines are inconsistent.
    Mismatch {
        /// The program and the pose that they evaluated.
        start: RunStart,
        /// The first engine that is inconsistent with the preceding ones. It need not be the faulty one.
        engine: EngineName,
        /// The result of each engine.
        results: Vec<(EngineName, EngineResult)>,
    },
    /// The checker rejects the interpreter's certificate, with this message.
    CertificateRejected(String),
    /// The known fault that replaces the interpreter simulates this abnormal exit.
    AbnormalExit(ExitKind),
    /// The answers of the transformed case are not the predicted ones.
    RelationViolated {
        /// The transformation.
        relation: Relation,
        /// Its result.
        transformed_case: Case,
    },
    /// An engine panicked, with this message.
    Panic(String),
}

impl Divergence {
    /// The check that failed.
    pub fn get_check(&self) -> Check {
        match self {
            Self::InvalidCase(_) | Self::RoundTripMismatch(_) => Check::Reading,
            Self::Mismatch { engine: EngineName::Stepper, .. } => Check::Stepper,
            Self::Mismatch { engine: EngineName::Checker, .. } | Self::CertificateRejected(_) => Check::Certificate,
            Self::Mismatch { .. } | Self::AbnormalExit(_) => Check::Fixpoint,
            Self::RelationViolated { .. } => Check::Relation,
            Self::Panic(_) => Check::Panic,
        }
    }

    /// The run and the pose of a mismatch.
    pub fn get_start(&self) -> Option<RunStart> {
        if let Self::Mismatch { start, .. } = self { Some(*start) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use karel_language::Heading;

    use super::*;

    #[test]
    fn mismatch_reports_its_start_and_the_check_of_its_engine() {
        let start = RunStart { run_index: 1, pose: Pose::new(0, 0, Heading::North) };
        for (engine, expected) in [
            (EngineName::Measuring, Check::Fixpoint),
            (EngineName::Stepper, Check::Stepper),
            (EngineName::Checker, Check::Certificate),
        ] {
            let divergence = Divergence::Mismatch { start, engine, results: Vec::new() };
            assert_eq!((divergence.get_check(), divergence.get_start()), (expected, Some(start)));
        }
    }
}
