//! The cases worth mutating.
//!
//! - A *feature* is an edge, a class of a comparison's outcomes, or a class of hit counts. The
//!   corpus keeps the smallest case with each. It keeps another in which every run halts, since
//!   only there is a wrong step sure to reach the output.
//! - A *maximum* is the highest hit count of a site: in all, and relative to the work that a memoized
//!   solution needs. The corpus keeps the case that reaches each.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use karel_generator::Choices;
use karel_language::Case;
use karel_runner::{Hit, Site, SiteKind};

use crate::sources::Feedback;

/// The best of this many random features, or maxima, is selected.
const FEATURE_TOURNAMENT_SIZE: usize = 4;
const MAXIMUM_TOURNAMENT_SIZE: usize = 3;

/// A maximum is replaced only by a value that is higher by one part in this many, so that noise does not replace it.
const MAXIMUM_MARGIN_DIVISOR: u64 = 8;

/// This many hits make a case as expensive as one more character does.
const HITS_PER_CHARACTER: u64 = 2000;

/// Added to the needed work before dividing by it, so that tiny cases set no maxima by being tiny.
const MIN_WORK: u64 = 50;

/// The site that stands for the bytes allocated.
const ALLOCATION_SITE: u32 = u32::MAX;

pub struct CorpusEntry {
    /// Its index in the stage.
    pub index: u64,
    pub case: Case,
    cost: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Feature {
    Outcome { site: u32, bit: u8 },
    Count { site: u32, log2: u8 },
}

struct FeatureState {
    smallest_entry: Arc<CorpusEntry>,
    /// How many cases had the feature, and how often it was selected.
    frequency: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Scale {
    Absolute,
    RelativeToWork,
}

struct Maximum {
    best_entry: Arc<CorpusEntry>,
    value: u64,
    scale: Scale,
}

/// A list with an index, so that selection is by position and does not depend on hashing.
struct IndexedList<K, V> {
    indices: HashMap<K, usize>,
    values: Vec<V>,
}

impl<K: Eq + std::hash::Hash, V> IndexedList<K, V> {
    fn new() -> Self {
        Self { indices: HashMap::new(), values: Vec::new() }
    }

    /// The value of `key`, and whether it is new.
    fn get_or_insert(&mut self, key: K, create: impl FnOnce() -> V) -> (&mut V, bool) {
        let index = *self.indices.entry(key).or_insert(self.values.len());
        let is_new = index == self.values.len();
        self.values.extend(is_new.then(create));
        (&mut self.values[index], is_new)
    }
}

pub struct Corpus<'a> {
    /// Empty if traces are those of our own interpreter.
    sites: &'a [Site],
    /// By feature, and by whether all runs halt.
    features: IndexedList<(Feature, bool), FeatureState>,
    maxima: IndexedList<(u32, Scale), Maximum>,
    pub is_site_reached: Vec<bool>,
    /// The index of the last case to reach a new edge.
    pub last_gain: u64,
}

impl<'a> Corpus<'a> {
    pub fn new(sites: &'a [Site]) -> Self {
        let (features, maxima) = (IndexedList::new(), IndexedList::new());
        Self { sites, features, maxima, is_site_reached: vec![false; sites.len()], last_gain: 0 }
    }

    /// Keeps `case` for whatever it is the best at.
    pub fn add_if_interesting(&mut self, index: u64, case: Case, feedback: &Feedback) {
        let Feedback { trace, memoized_steps, all_runs_halt } = feedback;
        let text_length: u64 = case.programs().map(|(_, program)| program.text().len() as u64 + 2).sum();
        let cost =
            text_length + (case.board.rows() * case.board.columns()) as u64 / 16 + trace.work / HITS_PER_CHARACTER;
        let entry = Arc::new(CorpusEntry { index, case, cost });
        let count = (trace.allocated_bytes >> 6).min(u32::MAX.into()) as u32;
        for hit in trace.hits.iter().chain([&Hit { site: ALLOCATION_SITE, count, outcome_bits: 0 }]) {
            let site = self.sites.get(hit.site as usize);
            let is_block = site.is_none_or(|site| site.kind == SiteKind::Block);
            if let Some(is_reached) = self.is_site_reached.get_mut(hit.site as usize) {
                *is_reached = true;
            }
            // What happens inside a library depends on addresses and sizes more than on the solution's logic.
            if site.is_none_or(|site| site.location.is_some() && !site.is_inlined) && !trace.is_truncated {
                self.update_features(&entry, hit, is_block, *all_runs_halt);
            }
            let count = u64::from(hit.count);
            self.update_maximum(&entry, hit.site, Scale::Absolute, count);
            if is_block {
                self.update_maximum(
                    &entry,
                    hit.site,
                    Scale::RelativeToWork,
                    count / (text_length + memoized_steps + MIN_WORK),
                );
            }
        }
    }

    fn update_features(&mut self, entry: &Arc<CorpusEntry>, hit: &Hit, is_block: bool, all_runs_halt: bool) {
        let &Hit { site, count, outcome_bits } = hit;
        let remaining_bits = std::iter::successors(Some(outcome_bits), |bits| Some(bits & bits.wrapping_sub(1)));
        let outcomes = remaining_bits
            .take_while(|&bits| bits != 0)
            .map(|bits| Feature::Outcome { site, bit: bits.trailing_zeros() as u8 });
        // Larger counts are left to the maxima.
        let count_class = (1..32).contains(&count).then(|| Feature::Count { site, log2: count.ilog2() as u8 });
        for feature in outcomes.chain(count_class) {
            let create = || FeatureState { smallest_entry: entry.clone(), frequency: 0 };
            let (state, is_new) = self.features.get_or_insert((feature, all_runs_halt), create);
            state.frequency += 1;
            if entry.cost < state.smallest_entry.cost {
                state.smallest_entry = entry.clone();
            }
            let is_unseen = is_new && !self.features.indices.contains_key(&(feature, !all_runs_halt));
            if is_unseen && is_block && matches!(feature, Feature::Outcome { .. }) {
                self.last_gain = entry.index;
            }
        }
    }

    fn update_maximum(&mut self, entry: &Arc<CorpusEntry>, site: u32, scale: Scale, value: u64) {
        if value < 2 {
            return;
        }
        let create = || Maximum { best_entry: entry.clone(), value, scale };
        let (maximum, _) = self.maxima.get_or_insert((site, scale), create);
        let is_higher = value > maximum.value + maximum.value / MAXIMUM_MARGIN_DIVISOR;
        if is_higher || (value >= maximum.value && entry.cost < maximum.best_entry.cost) {
            *maximum = create();
        }
    }

    /// The smallest case with a feature that few cases have had.
    pub fn select_rare_entry(&mut self, choices: &mut dyn Choices) -> Option<Arc<CorpusEntry>> {
        let features = &mut self.features.values;
        features.first()?;
        let indices = [(); FEATURE_TOURNAMENT_SIZE].map(|()| choices.choose_below(features.len()));
        let rarest = indices.into_iter().min_by_key(|&index| features[index].frequency)?;
        features[rarest].frequency += 1;
        Some(features[rarest].smallest_entry.clone())
    }

    /// The case that reaches a maximum. Work that is out of all proportion to the need is likeliest.
    pub fn select_maximum_entry(&self, choices: &mut dyn Choices) -> Option<Arc<CorpusEntry>> {
        let maxima = &self.maxima.values;
        maxima.first()?;
        let rivals = [(); MAXIMUM_TOURNAMENT_SIZE].map(|()| &maxima[choices.choose_below(maxima.len())]);
        let get_excess = |maximum: &&Maximum| if maximum.scale == Scale::RelativeToWork { maximum.value } else { 0 };
        Some(rivals.into_iter().max_by_key(get_excess)?.best_entry.clone())
    }

    /// Every case that is kept: those with maxima first, and each kind in the order found.
    pub fn list_entries(&self) -> Vec<Arc<CorpusEntry>> {
        let with_index = |entry: &Arc<CorpusEntry>| (entry.index, entry.clone());
        let best: BTreeMap<_, _> = self.maxima.values.iter().map(|maximum| with_index(&maximum.best_entry)).collect();
        let mut others: BTreeMap<_, _> =
            self.features.values.iter().map(|state| with_index(&state.smallest_entry)).collect();
        others.retain(|index, _| !best.contains_key(index));
        best.into_values().chain(others.into_values()).collect()
    }
}
