//! The source that uses feedback.
//!
//! Case k is planned at the moment when the feedback on case k − [`LOOKAHEAD`] is processed, and feedback
//! is processed in order. So every plan follows from the seed and the solution alone, while threads
//! still have enough planned cases to work on side by side.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard};

use karel_generator::{Choices, Family, FamilyKind, Mutation, SeededChoices, Variant, clamp_case, mutate_case};
use karel_language::Case;
use karel_model::{Bounds, HillClimb, Recipe};
use karel_oracle::RecipeExt;
use karel_runner::Site;

use super::corpus::{Corpus, CorpusEntry};
use super::cost_model::CostModel;
use crate::options::SearchOptions;
use crate::sources::{Feedback, GeneratedInput, Source};

const LOOKAHEAD: u64 = 128;

/// The random families that keep new material coming, each with its weight.
const GENERATED_FAMILIES: [(Family, usize); 9] = {
    use Family::{Chains, Echo, Idioms, Medium, Packed, Reruns, Siblings, Small, Tangled};
    [
        (Idioms, 5),
        (Siblings, 5),
        (Tangled, 2),
        (Echo, 2),
        (Reruns, 2),
        (Chains, 1),
        (Small, 1),
        (Medium, 1),
        (Packed, 1),
    ]
};

/// A way to make a case.
#[derive(Clone, Copy, PartialEq)]
enum MutationStrategy {
    /// Generate it from a random family.
    Generate,
    /// Apply havoc to a case with a rare feature.
    Explore,
    /// Grow a case with a rare feature.
    Grow,
    /// Apply havoc to a case that reaches a maximum, or grow it.
    Maximize,
}

/// Each strategy with its percentage of the budget, in the order of the variants.
const BUDGET_SHARES: [(MutationStrategy, u64); 4] = {
    use MutationStrategy::{Explore, Generate, Grow, Maximize};
    [(Generate, 25), (Explore, 40), (Grow, 20), (Maximize, 15)]
};

#[derive(Clone)]
enum Plan {
    /// The initial input at this index.
    Initial(usize),
    Generate,
    Mutate {
        strategy: MutationStrategy,
        parent: Arc<CorpusEntry>,
        donor: Arc<CorpusEntry>,
    },
}

/// What a strategy has cost, starting from an estimate.
#[derive(Clone, Copy)]
struct StrategyCost {
    case_count: u64,
    total: u64,
}

struct State<'a> {
    corpus: Corpus<'a>,
    /// Those of the cases from `processed_count` on.
    plans: VecDeque<Plan>,
    processed_count: u64,
    costs: [StrategyCost; BUDGET_SHARES.len()],
    spent: u64,
}

pub struct MutationSource<'a> {
    seed: u64,
    bounds: Bounds,
    initial_inputs: Vec<GeneratedInput>,
    /// Each as many times as its weight.
    families: Vec<Family>,
    cost_model: CostModel,
    state: Mutex<State<'a>>,
}

impl<'a> MutationSource<'a> {
    /// Starts from `initial_cases`, and from each constructed family at a few sizes.
    pub fn new(
        seed: u64,
        initial_cases: Vec<Case>,
        options: &SearchOptions,
        sites: &'a [Site],
        cost_model: CostModel,
    ) -> Self {
        let (selected, bounds) = (options.filter_families_by_bounds(), options.bounds);
        let constructed = selected.iter().filter(|family| family.kind() != FamilyKind::Random);
        let list_variants = |family: Family| {
            let largest =
                if family.kind() == FamilyKind::Format { family.max_size() } else { family.max_size().isqrt() };
            [2, largest.div_ceil(3), largest].map(|size| (family, Variant { size: Some(size), ending: None }))
        };
        let recipes = (0..)
            .zip(constructed.flat_map(list_variants))
            .map(|(index, (family, variant))| Recipe::new(family, variant, seed, index));
        let generated = recipes.filter_map(|recipe| recipe.fit_to_bounds(bounds)).map(GeneratedInput::from);
        let initial_inputs = initial_cases.into_iter().map(GeneratedInput::from).chain(generated).collect();
        let weighted = GENERATED_FAMILIES.into_iter().filter(|&(family, _)| selected.contains(family));
        let families = weighted.flat_map(|(family, weight)| std::iter::repeat_n(family, weight)).collect();
        let costs = BUDGET_SHARES.map(|_| StrategyCost { case_count: 1, total: cost_model.compute_cost(None) });
        let state = State { corpus: Corpus::new(sites), plans: VecDeque::new(), processed_count: 0, costs, spent: 0 };
        let source = Self { seed, bounds, initial_inputs, families, cost_model, state: Mutex::new(state) };
        (0..LOOKAHEAD).for_each(|index| source.plan_case(&mut source.lock_state(), index));
        source
    }

    pub fn into_corpus(self) -> Corpus<'a> {
        self.state.into_inner().expect("no worker panicked").corpus
    }

    fn lock_state(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().expect("no worker panicked")
    }

    fn plan_case(&self, state: &mut State, index: u64) {
        let choices: &mut dyn Choices = &mut SeededChoices::new(!self.seed, index);
        // A strategy whose cases are expensive gets fewer of them.
        let weights = BUDGET_SHARES.map(|(strategy, share)| {
            let StrategyCost { case_count, total } = state.costs[strategy as usize];
            1 + (share * 1_000_000_000 / (total / case_count)) as usize
        });
        let strategy = BUDGET_SHARES[choices.choose_weighted(&weights)].0;
        let parent = match strategy {
            MutationStrategy::Generate => None,
            MutationStrategy::Explore | MutationStrategy::Grow => state.corpus.select_rare_entry(choices),
            MutationStrategy::Maximize => state.corpus.select_maximum_entry(choices),
        };
        state.plans.push_back(match parent.zip(state.corpus.select_rare_entry(choices)) {
            _ if index < self.initial_inputs.len() as u64 => Plan::Initial(index as usize),
            Some((parent, donor)) => Plan::Mutate { strategy, parent, donor },
            None => Plan::Generate,
        });
    }
}

impl Source for MutationSource<'_> {
    fn generate_input(&self, index: u64) -> GeneratedInput {
        let plan = {
            let state = self.lock_state();
            state.plans[(index - state.processed_count) as usize].clone()
        };
        let choices: &mut dyn Choices = &mut SeededChoices::new(self.seed.rotate_left(32), index);
        match plan {
            Plan::Initial(position) => self.initial_inputs[position].clone(),
            Plan::Generate => {
                let family = if self.families.is_empty() { Family::Tiny } else { choices.choose_item(&self.families) };
                let hill_climb =
                    (family == Family::Tangled && choices.choose_one_in(4)).then_some(HillClimb::INTRICACY);
                Recipe { hill_climb, bounds: self.bounds, ..Recipe::new(family, Variant::default(), self.seed, index) }
                    .into()
            }
            Plan::Mutate { strategy, parent, donor } => {
                let grows = strategy == MutationStrategy::Grow
                    || (strategy == MutationStrategy::Maximize && !choices.choose_one_in(3));
                let mutation = if grows { Mutation::Amplify } else { Mutation::Havoc { donor: &donor.case } };
                let mut case = mutate_case(choices, &parent.case, mutation);
                clamp_case(&mut case, self.bounds.to_size_limits());
                case.into()
            }
        }
    }

    fn pass_length(&self) -> u64 {
        u64::MAX
    }

    fn lookahead(&self) -> u64 {
        LOOKAHEAD
    }

    fn process_feedback(&self, index: u64, feedback: Option<(Case, Feedback)>) -> ControlFlow<()> {
        let state = &mut *self.lock_state();
        let cost = self.cost_model.compute_cost(feedback.as_ref().map(|(_, feedback)| feedback));
        let strategy = match state.plans.pop_front() {
            Some(Plan::Mutate { strategy, .. }) => Some(strategy),
            Some(Plan::Generate) => Some(MutationStrategy::Generate),
            _ => None,
        };
        if let Some(strategy) = strategy {
            state.costs[strategy as usize].case_count += 1;
            state.costs[strategy as usize].total += cost;
            state.spent += cost;
        }
        if let Some((case, feedback)) = feedback {
            state.corpus.add_if_interesting(index, case, &feedback);
        }
        state.processed_count = index + 1;
        self.plan_case(state, index + LOOKAHEAD);
        if state.spent < self.cost_model.budget { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}
