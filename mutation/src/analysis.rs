//! Mutation analysis: which mutants of a correct solution some test data kills, and which it misses.
//!
//! 1. Each mutant of the schema runs on the data's cheap tests that reach it.
//! 2. Each that passes runs on generated inputs that reach it, until one is a *witness*: an input that it fails.
//! 3. Each with a witness is built alone, as a judge would build it. It is a survivor if that build fails the
//!    witness and passes all the data. So a survivor is never an equivalent mutant, nor an artefact of the schema.
//!
//! A mutant without a site, such as a narrower type, has its own build from the start.

mod confirmation;
mod matrix;

use std::collections::HashMap;

use karel_language::Case;
use karel_model::{Bounds, Test, Verdict};
use karel_oracle::BoundsExt;
use karel_runner::{Deadline, Monitor, RunnerError, VariantProfile};

use crate::mutant::{Mutant, Operator, limit_mutants};
use crate::pool::generate_pool;
use crate::program::{Program, map_with_state};
use confirmation::Confirmation;
use matrix::KillMatrix;

const MAX_SCHEMA_MUTANTS: usize = 900;

/// Of each operator, among the mutants that need a build of their own.
const MAX_STANDALONE_MUTANTS: usize = 4;

/// The generated inputs, for native code and for the rest.
const POOL_SIZES: [usize; 2] = [240, 60];

/// The options of [`analyze_mutants`].
pub struct AnalysisOptions<'a> {
    /// The seed of the generated inputs.
    pub seed: u64,
    /// The bounds that a witness satisfies.
    pub bounds: Bounds,
    /// Whether to confirm survivors. Otherwise a mutant ends as [`MutantStatus::Witnessed`] at best.
    pub confirms_survivors: bool,
    /// What is not settled by then stays unresolved.
    pub deadline: Deadline<'a>,
}

/// What is known about a mutant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MutantStatus {
    /// It fails a test of the data.
    Killed,
    /// It fails this input, and passes the data's cheap tests. The others were not tried.
    Witnessed(Case),
    /// It passes all the data, and gets the verdict on this input.
    Survived(Case, Verdict),
    /// It is not known to fail any input. It may be equivalent to the original.
    Unresolved,
    /// It does not compile.
    Invalid,
}

/// Returns the status of each mutant of `program`, which passes all `tests`, in source order.
pub fn analyze_mutants(
    program: &Program,
    tests: &[Test],
    options: &AnalysisOptions,
    monitor: &dyn Monitor,
) -> Result<Vec<(Mutant, MutantStatus)>, RunnerError> {
    let deadline = options.deadline;
    let (schema_mutants, standalone_mutants) = select_mutants(program.generate_mutants(deadline));
    monitor.report_progress(0.0, "building the mutants");
    let build = program.build_schema(schema_mutants, VariantProfile::Unoptimized, deadline)?;

    let mut matrix = KillMatrix::new(&build, deadline, monitor);
    matrix.run_data(tests);
    let pool_size = POOL_SIZES[usize::from(!program.is_native())];
    let pool = generate_pool(options.seed).take(8 * pool_size).filter(|case| options.bounds.contains_case(case));
    let search_timeout = deadline.elapsed() + deadline.remaining() / if options.confirms_survivors { 4 } else { 2 };
    let pool = matrix.find_witnesses(pool.take(pool_size), deadline.with_timeout(search_timeout));

    let standalone = standalone_mutants.into_iter().map(|mutant| (mutant, MutantStatus::Unresolved));
    let mut mutants: Vec<_> = build.mutants.iter().cloned().zip(matrix.statuses).chain(standalone).collect();
    let confirmation = Confirmation::new(program, tests, pool, options, monitor);
    let confirm = |_: &mut (), &index: &usize| {
        monitor.report_progress(deadline.elapsed_fraction(), "building mutants one by one");
        Some((index, confirmation.settle_mutant(&mutants[index].0, &mutants[index].1).ok()?))
    };
    let pending = list_pending(&mutants, options.confirms_survivors);
    for (index, status) in map_with_state(&pending, program.solution.host.job_count(), || Some(()), confirm) {
        mutants[index].1 = status;
    }
    monitor.check_interruption()?;
    mutants.retain(|(_, status)| *status != MutantStatus::Invalid);
    mutants.sort_by_key(|(mutant, _)| (mutant.file, mutant.bytes.start));
    Ok(mutants)
}

/// Returns the mutants for the schema, and a sample of those that need their own builds.
fn select_mutants(mut mutants: Vec<Mutant>) -> (Vec<Mutant>, Vec<Mutant>) {
    mutants.retain(|mutant| !mutant.operator.adds_capacity());
    let (mut in_schema, standalone): (Vec<_>, Vec<_>) = mutants.into_iter().partition(|mutant| mutant.site.is_some());
    limit_mutants(&mut in_schema, MAX_SCHEMA_MUTANTS);
    let sample = |operator| {
        let mut sample: Vec<Mutant> = standalone.iter().filter(|mutant| mutant.operator == operator).cloned().collect();
        limit_mutants(&mut sample, MAX_STANDALONE_MUTANTS);
        sample
    };
    (in_schema, [Operator::ShrinkSize, Operator::NarrowType, Operator::Constant].into_iter().flat_map(sample).collect())
}

/// The indices of the mutants to build alone. Every line has its turn before any has a second one.
fn list_pending(mutants: &[(Mutant, MutantStatus)], confirms_survivors: bool) -> Vec<usize> {
    let is_pending = |&index: &usize| match &mutants[index] {
        (_, MutantStatus::Witnessed(_)) => confirms_survivors,
        (mutant, _) => mutant.site.is_none(),
    };
    let (mut pending, mut counts): (Vec<usize>, HashMap<_, usize>) =
        ((0..mutants.len()).filter(is_pending).collect(), HashMap::new());
    let mut rank = |mutant: &Mutant| {
        let count = counts.entry((mutant.file, mutant.line)).or_default();
        *count += 1;
        (*count, mutant.site.is_none())
    };
    pending.sort_by_cached_key(|&index| rank(&mutants[index].0));
    pending
}
