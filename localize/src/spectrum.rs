//! Sampling failing and passing inputs, and contrasting what they reach.
//!
//! Most inputs are near neighbours of the shrunk one, so the two sides differ in little but the fault. Neighbours
//! that fail are mutated further, which makes what they have in common less of an accident.

use std::collections::HashSet;

use karel_generator::{Choices, Mutation, SeededChoices, mutate_case};
use karel_language::Case;
use karel_model::{Behaviour, Test, Verdict};
use karel_mutation::{Outcome, Probe, Reach, SchemaBuild, SchemaExecutor, generate_pool};
use karel_oracle::{create_test, has_little_work};
use karel_runner::Timeouts;

use crate::collect::Context;
use crate::observations::{Observations, ProbedExecution};

/// The inputs to sample, for native code and for the rest.
const SAMPLE_SIZES: [usize; 2] = [240, 80];

/// One input in this many is unrelated to the failing one, and tests the rest of the solution.
const POOL_PERIOD: usize = 6;

/// In units of fuel, what the failing input gets if it may hang, and if it is known to end.
const HANG_FUEL: u64 = 2;
const MAX_FUEL: u64 = 20;

/// Counts at which something may start, wrap or fill up.
const LEVELS: [u64; 6] = [1, 2, 128, 256, 1 << 15, 1 << 16];

/// How the unmutated solution does on an input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Passing,
    /// It fails as it does on the finding's input.
    Failing,
    /// It fails in another way, which may be due to another fault.
    OtherFailure,
}

pub struct SampledInput {
    pub test: Test,
    pub class: Class,
    pub reach: Reach,
    /// What a mutant gets on it.
    pub fuel: u64,
}

pub struct Sample {
    /// The first is the finding's.
    pub inputs: Vec<SampledInput>,
    pub is_hang: bool,
}

impl Sample {
    pub fn list_executions(&self) -> Vec<ProbedExecution> {
        let inputs = self.inputs.iter().filter(|input| input.class != Class::OtherFailure);
        inputs
            .map(|input| ProbedExecution { fails: input.class == Class::Failing, reach: input.reach.clone() })
            .collect()
    }

    pub fn count_passing(&self) -> u64 {
        self.inputs.iter().filter(|input| input.class == Class::Passing).count() as u64
    }
}

/// Returns `None` if the schema does not fail on the finding's input, or at the deadline.
pub fn collect_sample(context: &Context, build: &SchemaBuild) -> Option<Sample> {
    let Context { program, finding, verdict, deadline, monitor } = *context;
    let (unit, test) = (program.get_fuel_unit(), create_test(&finding.input));
    let mut executor = SchemaExecutor::new(build, deadline, monitor).ok()?;
    // An endless recursion ends as a crash, or for lack of memory.
    let may_hang = matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::Crash | Verdict::OutputLimit);
    let (symptom, reach) = executor.probe(&test, unit * if may_hang { HANG_FUEL } else { MAX_FUEL }).ok()?;
    let is_hang = symptom == Outcome::Stopped;
    if symptom == Outcome::Passed || (is_hang && !may_hang) {
        return None;
    }
    let hang_fuel = if has_little_work(&finding.input) { unit / 4 } else { HANG_FUEL * unit };
    let probe_fuel = if is_hang { hang_fuel } else { unit / 2 + 2 * reach.estimate_work() };
    let create_input = |test, class, outcome, reach: Reach| {
        let fuel = if outcome == Outcome::Stopped {
            hang_fuel
        } else {
            unit / 20 + (8 * reach.estimate_work()).min(2 * probe_fuel)
        };
        SampledInput { test, class, reach, fuel }
    };
    let mut inputs = vec![create_input(test, Class::Failing, symptom, reach)];

    let sample_size = SAMPLE_SIZES[usize::from(!program.is_native())];
    let sampling_deadline = deadline.with_timeout(deadline.elapsed() + Timeouts::SPECTRUM);
    let (mut parents, mut seen) = (vec![finding.input.clone()], HashSet::from([finding.input.clone()]));
    let mut pool = std::iter::once(finding.original.clone()).chain(generate_pool(0));
    for index in (1..4 * sample_size).take_while(|_| !sampling_deadline.should_stop()) {
        let is_neighbour = index % POOL_PERIOD != 0;
        let case = if is_neighbour { create_neighbour(index, &parents) } else { pool.next()? };
        if inputs.len() == sample_size || !seen.insert(case.clone()) {
            continue;
        }
        let test = create_test(&case);
        let Ok((outcome, reach)) = executor.probe(&test, probe_fuel) else { break };
        let class = match (outcome, symptom) {
            (Outcome::Passed, _) => Class::Passing,
            // Lack of fuel is a failure only where little work is enough.
            (Outcome::Stopped, _) if !is_hang || !(is_neighbour || has_little_work(&case)) => continue,
            (Outcome::Failed(first), Outcome::Failed(second))
                if first.is_wrong_answer() && second.is_wrong_answer() =>
            {
                Class::Failing
            }
            _ if outcome == symptom => Class::Failing,
            _ => Class::OtherFailure,
        };
        parents.extend((is_neighbour && class == Class::Failing).then_some(case));
        inputs.push(create_input(test, class, outcome, reach));
    }
    Some(Sample { inputs, is_hang })
}

fn create_neighbour(index: usize, parents: &[Case]) -> Case {
    let choices: &mut dyn Choices = &mut SeededChoices::new(0, index as u64);
    let mut case = parents[if choices.choose_one_in(3) { 0 } else { choices.choose_below(parents.len()) }].clone();
    for _ in 0..choices.choose_item(&[1, 1, 2, 3]) {
        case = mutate_case(choices, &case, Mutation::Point);
    }
    case
}

/// How well one behaviour of a site tells failing executions from passing ones.
#[derive(Clone, Copy)]
pub struct Contrast {
    pub site: usize,
    pub behaviour: Behaviour,
    /// The executions with the behaviour, and all executions.
    pub failing: [u64; 2],
    pub passing: [u64; 2],
    /// From 0 to 1.
    pub score: f64,
}

/// The behaviours of the failing input that are more common among failing executions.
pub fn list_contrasts(observations: &Observations) -> Vec<Contrast> {
    let Some(first) = observations.executions.first() else { return Vec::new() };
    let mut contrasts = Vec::new();
    for (site, probe) in first.reach.iter_first_hits() {
        let levels = if probe == Probe::Visit { &LEVELS[..] } else { &LEVELS[..1] };
        for &level in levels.iter().filter(|&&level| first.reach.get_count(site, probe) >= level) {
            let [failing, passing] = [true, false].map(|fails| {
                let side = observations.executions.iter().filter(|execution| execution.fails == fails);
                [side.clone().filter(|it| it.reach.get_count(site, probe) >= level).count() as u64, side.count() as u64]
            });
            let behaviour = match (probe, level) {
                (Probe::True, _) => Behaviour::Guards,
                (Probe::False, _) => Behaviour::Skips,
                (Probe::Visit, 1) => Behaviour::Executes,
                (Probe::Visit, 2) => Behaviour::Repeats,
                (Probe::Visit, _) => Behaviour::Reaches(level as u32),
            };
            let [failing_share, passing_share] = [failing, passing].map(|[count, total]| count as f64 / total as f64);
            // A fault needs its cause in every failing execution, and the cause need not always make one fail.
            let score = failing_share.powi(3) * (1.0 - passing_share / failing_share);
            contrasts.extend((score > 0.0).then_some(Contrast { site, behaviour, failing, passing, score }));
        }
    }
    contrasts
}
