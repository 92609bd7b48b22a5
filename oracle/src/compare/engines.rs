//! The engines that can be compared, one to a file.

mod checker;
mod faulty;
mod fixpoint;
mod interpreter;
mod measuring;
mod stepper;
mod substitution;

use super::engine::Engine;
use crate::faults::Fault;
use karel_model::EngineName;

/// All our engines. The stepper follows the measuring interpreter, whose step counts determine its fuel.
pub fn create_all() -> Vec<Box<dyn Engine>> {
    vec![
        Box::new(interpreter::InterpreterEngine),
        Box::new(measuring::MeasuringEngine),
        Box::new(fixpoint::FixpointEngine::default()),
        Box::new(karel_reference::Stepper::default()),
        Box::new(checker::CheckerEngine),
    ]
}

/// `fault` as a replacement for the interpreter, and the fixpoint as the reference.
pub fn create_with_fault(fault: &'static Fault) -> Vec<Box<dyn Engine>> {
    vec![Box::new(faulty::FaultyEngine(fault)), Box::new(fixpoint::FixpointEngine::default())]
}

/// All our engines, with a fault injected into `faulty_engines`: they see `to` wherever a program has `from`. It tests
/// that a comparison, and the search around it, can fail.
pub fn create_with_substitution(
    faulty_engines: &[EngineName],
    from: &'static str,
    to: &'static str,
) -> Vec<Box<dyn Engine>> {
    let inject = |engine: Box<dyn Engine>| -> Box<dyn Engine> {
        if faulty_engines.contains(&engine.name()) {
            Box::new(substitution::SubstitutingEngine { engine, from, to, substituted_case: None })
        } else {
            engine
        }
    };
    create_all().into_iter().map(inject).collect()
}
