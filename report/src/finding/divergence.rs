//! Describing a disagreement among our own engines.

use karel_model::{Divergence, EngineName, EngineResult, Relation, RunStart};

/// Describes `divergence` and its evidence, for a [`karel_model::Note::Divergence`].
pub fn format_divergence(divergence: &Divergence) -> String {
    match divergence {
        Divergence::InvalidCase(error) => format!("The printed case is not valid: {error}"),
        Divergence::RoundTripMismatch(parsed) => format!("It reads back as:\n{parsed}"),
        Divergence::Mismatch { start: RunStart { run_index, pose }, results, .. } => {
            let lines = results
                .iter()
                .map(|&(name, result)| format!("\n    {}: {}", format_engine(name), format_result(result)));
            format!("On run {}'s program from {pose}, the engines say:{}", run_index + 1, lines.collect::<String>())
        }
        Divergence::CertificateRejected(rejection) => {
            format!("The checker rejects the interpreter's certificate: {rejection}")
        }
        Divergence::AbnormalExit(_) => "The engine that replaces the interpreter gives no answers.".to_owned(),
        Divergence::RelationViolated { relation, transformed_case } => {
            format!("The answers change wrongly after {}, which gives:\n{transformed_case}", format_relation(*relation))
        }
        Divergence::Panic(message) => message.clone(),
    }
}

fn format_engine(name: EngineName) -> &'static str {
    match name {
        EngineName::Interpreter => "interpreter",
        EngineName::Measuring => "interpreter, measuring",
        EngineName::Fixpoint => "fixpoint",
        EngineName::Stepper => "stepper",
        EngineName::Checker => "certificate",
    }
}

fn format_result(result: EngineResult) -> String {
    match result {
        EngineResult::Halts(pose, None) => pose.to_string(),
        EngineResult::Halts(pose, Some(steps)) => format!("{pose} at step {steps}"),
        EngineResult::Inf => "inf".to_owned(),
        EngineResult::OutOfFuel(fuel) => format!("still running at step {}", karel_language::grouped(fuel)),
        EngineResult::Missing => "nothing".to_owned(),
    }
}

fn format_relation(relation: Relation) -> &'static str {
    match relation {
        Relation::Rotate => "rotating",
        Relation::Mirror => "mirroring",
        Relation::Pad => "padding with walls",
        Relation::Rename => "renaming and reordering",
        Relation::Inline => "inlining a call",
        Relation::Unroll => "unrolling a loop",
        Relation::LoopAsRecursion => "writing a loop as tail recursion",
        Relation::ReorderRuns => "reordering the runs",
        Relation::RewriteDeadCode => "rewriting code that never ran",
    }
}
