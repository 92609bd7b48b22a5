//! Chains and cycles of definitions of one uniform shape.
//!
//! A solution that inlines, weighs or summarizes procedures takes exponential time if it fails to cache some class of
//! them. The class depends on where the calls are and on the innermost procedure, so both are enumerated.

use karel_language::{Case, Name};

use super::Context;
use super::packer::Packer;
use crate::boards;
use crate::choices::Choices;
use crate::variant::Ending;

/// A chain has at least this many call paths, which no solution can enumerate within a time limit.
const MIN_PATH_COUNT: u64 = 5_000_000_000;

/// The size of a group in which every procedure calls all. It has a path for each permutation.
const COMPLETE_GRAPH_SIZE: usize = 13;

/// Each body is `wrapper` with `_` replaced by repetitions of `unit`, in which `_` calls the previous procedure and `*`
/// calls all. The first body is `leaf`, in which `_` calls the last procedure.
struct Chain {
    wrapper: &'static str,
    unit: &'static str,
    leaf: &'static str,
    max_repetitions: usize,
}

impl Chain {
    /// A chain with full bodies.
    const fn new(wrapper: &'static str, unit: &'static str, leaf: &'static str) -> Self {
        Self { wrapper, unit, leaf, max_repetitions: usize::MAX }
    }

    /// Short bodies pass the size limits of inlining, at the cost of a longer chain.
    const fn with_repetitions(self, max_repetitions: usize) -> Self {
        Self { max_repetitions, ..self }
    }
}

/// The chains of each part. With fewer procedures, a case has the first ones that fit.
#[rustfmt::skip]
const PARTS: [&[Chain]; PART_COUNT] = [
    &[Chain::new("_", "_", "m"), Chain::new("_", "_", "un(m)us(m)"), Chain::new("lun(un(l)_)", "_", "m"), Chain::new("_", "_", "ib()()")],
    &[Chain::new("ie()(_)", "_", "m"), Chain::new("_", "_", "l"), Chain::new("_", "_", "_"), Chain::new("ub(_)", "_", "m")],
    &[Chain::new("_", "_", "ib()(m_)"), Chain::new("_", "_l", "ub(m)l"), Chain::new("in(_)()", "_", "m")],
    &[Chain::new("_", "_", "llll").with_repetitions(3)],
    &[Chain::new("_", "_", "m").with_repetitions(7), Chain::new("ib()(m*)", "", "ib()(m*)")],
    &[Chain::new("_", "ib(_)(_)", "ml"), Chain::new("in(_)(_)", "_", "m"), Chain::new("_", "_m", "ib(l)(m)")],
];
pub const PART_COUNT: usize = 6;

/// Cycles of definitions that do nothing but call, for the names that the chains leave. See `shapes::DIVERGING_BODIES`.
const CYCLES: [&str; PART_COUNT] = ["1;0", "1;1", "0", "1;2;0", "00", "11;00"];

pub fn generate_case(choices: &mut dyn Choices, context: Context) -> Case {
    let Context { index, limits, .. } = context;
    let board = boards::generate_special_board(choices, limits, index % PART_COUNT);
    let mut packer = Packer::new(choices, context, board);
    // A pass over the definitions inlines a whole chain only if each callee precedes its caller.
    packer.free_names.sort();
    let round = index / PART_COUNT;
    let mut chains: Vec<&Chain> = PARTS[index % PART_COUNT].iter().collect();
    let chain_count = chains.len();
    chains.rotate_left(round % chain_count);
    for chain in chains {
        if let Some(name) = define_chain(&mut packer, chain) {
            // Many calls would mask a wrong distance, since they end at a wall anyway.
            if packer.case.runs.is_empty() && limits.runs > 1 {
                packer.add_run_with_ending(name.to_string(), Ending::Halts);
            }
            let text = name.to_string().repeat(limits.length - 1) + "l";
            if packer.add_run_with_ending(text.clone(), Ending::Halts).is_none() {
                packer.add_run_with_ending(text, Ending::Inf);
            }
        }
    }
    if let Some(name) = packer.define_group(CYCLES[(index + round) % PART_COUNT]) {
        packer.add_diverging_run(&name.to_string());
    }
    let mut case = packer.finish_case(limits.runs * 3 / 10);
    if round % 2 == 1 {
        case.procedures.reverse();
        crate::transform::rename_procedures(&mut case, |name| Name::new(Name::COUNT - 1 - name.index()));
    }
    case
}

/// Defines `chain`, and returns its last procedure. Only the first chain of a case is shortened to fit.
fn define_chain(packer: &mut Packer, chain: &Chain) -> Option<Name> {
    let hole_count = chain.wrapper.matches('_').count();
    let free_length = packer.limits.length.checked_sub(chain.wrapper.len() - hole_count)?;
    let repetitions = (free_length / (hole_count * chain.unit.len()).max(1)).clamp(1, chain.max_repetitions);
    let template = chain.wrapper.replace('_', &chain.unit.repeat(repetitions));
    let call_count = template.matches('_').count() as u64;
    let required_count = match call_count {
        ..2 => COMPLETE_GRAPH_SIZE,
        _ => (MIN_PATH_COUNT - 1).ilog(call_count) as usize + 2,
    };
    if required_count > packer.free_names.len() && !packer.case.procedures.is_empty() {
        return None;
    }
    let names: Vec<String> = packer.free_names.iter().take(required_count).map(Name::to_string).collect();
    let leaf = chain.leaf.replace('_', names.last()?);
    let callers = names[..names.len() - 1].iter().map(|callee| template.replace('_', callee));
    let bodies = [leaf].into_iter().chain(callers).map(|body| body.replace('*', &names.concat()));
    packer.define_procedures(bodies.collect())?.pop()
}
