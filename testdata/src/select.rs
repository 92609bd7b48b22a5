//! Test selection.
//!
//! 1. Every part of the packed families, which enumerate kinds of fault.
//! 2. Constructed families at their maximum size, for the extremes.
//! 3. From each pool of random cases, greedily: first for known faults that are not yet detected
//!    twice, then for features that no test has yet.
//! 4. More constructed cases, for any known fault that is still not detected twice.
//! 5. More packed cases, if bounds have left room.

use std::collections::BTreeSet;
use std::ops::Range;

use karel_generator::{Ending, Family, FamilyKind, Variant};
use karel_harness::Error;
use karel_interpreter::solve;
use karel_language::{Answer, Case};
use karel_model::{Bounds, HillClimb, Recipe, TestGroup};
use karel_oracle::{FAULTS, Feature, RecipeExt, extract_features};
use karel_runner::Monitor;
use rayon::prelude::*;

use crate::set_cover::{SetCover, Target};

/// How many tests should detect each known fault.
pub const REQUIRED_DETECTIONS: usize = 2;

/// With the two samples, sixty.
const MAX_TESTS: usize = 58;

/// The weight of detecting a fault, which exceeds that of a case's features, and the maximum factor for its rarity.
const FAULT_WEIGHT: usize = 100_000;
const MAX_RARITY_FACTOR: usize = 50;

/// How many tests to select from how many cases of a random family.
struct Pool {
    family: Family,
    test_count: usize,
    case_count: u64,
}

const POOLS: [Pool; 2] = [
    Pool { family: Family::Reruns, test_count: 4, case_count: 3000 },
    Pool { family: Family::Tangled, test_count: 2, case_count: 1000 },
];

/// The packed families, and the number of their parts that a package has if not all.
const PACKED_FAMILIES: [(TestGroup, Family, Option<usize>); 5] = [
    (TestGroup::Limits, Family::Medley, None),
    (TestGroup::Medium, Family::Chains, None),
    (TestGroup::Medium, Family::Collisions, None),
    (TestGroup::Limits, Family::Counts, None),
    (TestGroup::Limits, Family::Packed, Some(1)),
];

/// A case that is, or may become, a test.
pub struct Candidate {
    pub group: TestGroup,
    pub recipe: Recipe,
    pub case: Case,
    answers: Vec<Answer>,
    /// Indices of the known faults that it detects. Once it is selected, only those that still needed a test.
    pub detected_faults: Vec<usize>,
    /// Empty unless the case is from a pool.
    features: BTreeSet<Feature>,
}

impl Candidate {
    fn new(group: TestGroup, recipe: Recipe) -> Self {
        let case = recipe.generate_case();
        Self { group, recipe, answers: solve(&case), case, detected_faults: Vec::new(), features: BTreeSet::new() }
    }

    fn detect_faults(self, faults: &[usize]) -> Self {
        let is_detected = |&fault_index: &usize| FAULTS[fault_index].find_failure(&self.case, &self.answers).is_some();
        Self { detected_faults: faults.par_iter().copied().filter(is_detected).collect(), ..self }
    }

    fn iter_targets(&self) -> impl Iterator<Item = Target> {
        let faults = self.detected_faults.iter().copied().map(Target::Fault);
        faults.chain(self.features.iter().copied().map(Target::Feature))
    }

    /// Whether it has nearly `max_runs` runs, about half of them `inf`, so that guessing fails.
    fn is_balanced(&self, max_runs: usize) -> bool {
        let inf_count = self.answers.iter().filter(|&&answer| answer == Answer::Inf).count();
        self.answers.len() + 1 >= max_runs && (2 * inf_count).abs_diff(max_runs) <= 2
    }
}

/// Selects the tests of a package for `seed` and `bounds`, in the order of their groups.
pub fn select_tests(seed: u64, bounds: Bounds, monitor: &dyn Monitor) -> Result<Vec<Candidate>, Error> {
    let mut selection = Selection { seed, bounds, tests: Vec::new(), cover: SetCover::default() };
    let step_count = PACKED_FAMILIES.len() + POOLS.len() + 2 * Family::iter_constructed().count();
    let mut finished_count = 0;
    let mut start_step = |activity: &str| {
        monitor.report_progress(finished_count as f64 / step_count as f64, activity);
        finished_count += 1;
        monitor.check_interruption()
    };
    for (group, family, part_count) in PACKED_FAMILIES {
        start_step(&format!("packing {family} cases"))?;
        selection.add_packed_cases(group, family, 0..part_count.unwrap_or(family.get_part_count()));
    }
    for family in Family::iter_constructed() {
        start_step(&format!("adding {family}"))?;
        selection.add_extremes(family);
    }
    for pool in &POOLS {
        start_step(&format!("selecting {} cases", pool.family))?;
        selection.select_from_pool(pool);
    }
    for family in Family::iter_constructed() {
        start_step("detecting each known fault twice")?;
        selection.add_second_detections(family);
    }
    let (first_index, free_count) = (Family::Medley.get_part_count(), MAX_TESTS.saturating_sub(selection.tests.len()));
    selection.add_packed_cases(TestGroup::Limits, Family::Medley, first_index..first_index + free_count);

    let mut tests = selection.tests;
    // The last random tests that no known fault needs make room for the second detections.
    while tests.len() > MAX_TESTS
        && let Some(index) = tests
            .iter()
            .rposition(|test| test.recipe.family.kind() == FamilyKind::Random && test.detected_faults.is_empty())
    {
        tests.remove(index);
    }
    tests.sort_by_key(|test| test.group);
    Ok(tests)
}

/// Returns the variants of a constructed `family` that every package has.
fn get_required_endings(family: Family) -> &'static [Ending] {
    use Family::*;
    match family {
        // The packed families reach these extremes too.
        Wide | Tall | Corners | Names | Tower | Idle => &[],
        // These variants differ by more than their last run.
        LoopPlain | Depth => &Ending::BOTH,
        // The `inf` variant has all the halting runs too, but for the last; or only it has the long cycle or tail.
        Mixing | States | DepthRounds | Sweeps | Loop | Tail => &[Ending::Inf],
        // The last character of the tenth run matters only if that run halts.
        Commands => &[Ending::Halts],
        // The `inf` variant gives up a line of loops for its cycle.
        ManyLoops => &[Ending::Halts],
        _ if family.kind() == FamilyKind::Format => &[Ending::Inf],
        _ => &[Ending::Halts],
    }
}

struct Selection {
    seed: u64,
    bounds: Bounds,
    tests: Vec<Candidate>,
    cover: SetCover,
}

impl Selection {
    fn needs_detection(&self, fault_index: usize) -> bool {
        self.cover.get_count(Target::Fault(fault_index)) < REQUIRED_DETECTIONS
    }

    fn list_needed_faults(&self) -> Vec<usize> {
        (0..FAULTS.len()).filter(|&fault_index| self.needs_detection(fault_index)).collect()
    }

    fn is_new(&self, case: &Case) -> bool {
        self.tests.iter().all(|test| test.case != *case)
    }

    fn add_test(&mut self, mut candidate: Candidate) {
        candidate.detected_faults.retain(|&fault_index| self.needs_detection(fault_index));
        self.cover.add_test(candidate.iter_targets());
        self.tests.push(candidate);
    }

    fn add_packed_cases(&mut self, group: TestGroup, family: Family, indices: Range<usize>) {
        let create_recipe =
            |index| Recipe { bounds: self.bounds, ..Recipe::new(family, Variant::default(), self.seed, index as u64) };
        let candidates: Vec<_> =
            indices.into_par_iter().map(|index| Candidate::new(group, create_recipe(index))).collect();
        for candidate in candidates {
            if self.is_new(&candidate.case) {
                self.add_test(candidate.detect_faults(&self.list_needed_faults()));
            }
        }
    }

    fn generate_candidates(&self, pool: &Pool) -> Vec<Candidate> {
        let (needed_faults, bounds) = (self.list_needed_faults(), self.bounds);
        let climb = (pool.family == Family::Tangled).then_some(HillClimb::INTRICACY);
        let create_recipe = |index| Recipe {
            hill_climb: climb,
            bounds,
            ..Recipe::new(pool.family, Variant::default(), self.seed, index)
        };
        let candidates =
            (0..pool.case_count).into_par_iter().map(|index| Candidate::new(TestGroup::Small, create_recipe(index)));
        let allowed = candidates.filter(|candidate| candidate.is_balanced(bounds.to_size_limits().runs));
        allowed
            .map(|candidate| Candidate {
                features: extract_features(&candidate.case),
                ..candidate.detect_faults(&needed_faults)
            })
            .collect()
    }

    fn select_from_pool(&mut self, pool: &Pool) {
        let mut candidates = self.generate_candidates(pool);
        // A fault that few candidates detect weighs more than one that nearly all do.
        let weigh_fault = |fault_index: usize| {
            let detection_count =
                candidates.iter().filter(|candidate| candidate.detected_faults.contains(&fault_index)).count();
            FAULT_WEIGHT * (candidates.len() / (1 + detection_count)).clamp(1, MAX_RARITY_FACTOR)
        };
        let fault_weights: Vec<usize> = (0..FAULTS.len()).map(weigh_fault).collect();
        let get_weight = |target, count| match (target, count) {
            (Target::Fault(fault_index), ..REQUIRED_DETECTIONS) => fault_weights[fault_index],
            (Target::Feature(feature), 0) => feature.weight(),
            _ => 0,
        };
        for _ in 0..pool.test_count {
            candidates.retain(|candidate| self.is_new(&candidate.case));
            let targets = candidates.iter().map(Candidate::iter_targets);
            let Some(best_index) = self.cover.find_best(targets, get_weight) else { break };
            self.add_test(candidates.swap_remove(best_index));
        }
    }

    fn add_extremes(&mut self, family: Family) {
        for (index, ending) in
            (0..).zip(Ending::BOTH).filter(|(_, ending)| get_required_endings(family).contains(ending))
        {
            if let Some(candidate) = self.generate_largest(family, index, ending) {
                self.add_test(candidate);
            }
        }
    }

    fn add_second_detections(&mut self, family: Family) {
        for (index, ending) in (2..).zip(Ending::BOTH) {
            // Only a family that has detected a fault once is likely to do so again.
            let family_tests = self.tests.iter().filter(|test| test.recipe.family == family);
            if family_tests.flat_map(|test| &test.detected_faults).any(|&fault_index| self.needs_detection(fault_index))
                && let Some(candidate) = self.generate_largest(family, index, ending)
                && !candidate.detected_faults.is_empty()
            {
                self.add_test(candidate);
            }
        }
    }

    /// Generates case `index` of a constructed family at the largest size within the bounds, unless it is a test already.
    fn generate_largest(&self, family: Family, index: u64, ending: Ending) -> Option<Candidate> {
        let group = match family.kind() {
            FamilyKind::Format => TestGroup::Format,
            FamilyKind::Heavy => TestGroup::Heavy,
            _ => TestGroup::Execution,
        };
        let variant = Variant { size: Some(family.max_size()), ending: Some(ending) };
        let candidate =
            Candidate::new(group, Recipe::new(family, variant, self.seed, index).fit_to_bounds(self.bounds)?);
        self.is_new(&candidate.case).then(|| candidate.detect_faults(&self.list_needed_faults()))
    }
}
