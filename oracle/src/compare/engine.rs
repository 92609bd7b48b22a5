//! The interface of an engine under test.

use karel_language::Case;
use karel_reference::Rejection;

use karel_model::{EngineName, EngineResult, ExitKind, RunStart};

/// An implementation of the semantics. It may reuse its buffers between cases.
pub trait Engine {
    /// Identifies the engine.
    fn name(&self) -> EngineName;

    /// Prepares to evaluate the runs of `case`.
    fn instantiate<'a>(&'a mut self, case: &'a Case) -> Box<dyn EngineInstance + 'a>;
}

/// An engine that has loaded one case.
pub trait EngineInstance {
    /// Appends a result to `results` for each of `starts`. `consensus` has the merged results of the preceding engines,
    /// if any. It may determine the fuel that this engine uses, but not its results.
    fn evaluate(
        &mut self,
        query: Query,
        starts: &[RunStart],
        consensus: &[EngineResult],
        results: &mut Vec<EngineResult>,
    ) -> Result<(), EngineError>;
}

/// The set of starts to evaluate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    /// Each run from its own start, in order.
    ListedStarts,
    /// One program from every pose: first all that face north, row by row, then east, south and west.
    EveryPose {
        /// The index of the program's run.
        run_index: usize,
    },
}

/// Why an engine has no results for a query.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EngineError {
    /// The engine cannot evaluate this query. That is neither agreement nor a divergence.
    Unsupported,
    /// The checker rejects the certificate.
    CertificateRejected(Rejection),
    /// A known fault simulates this abnormal exit.
    AbnormalExit(ExitKind),
}
