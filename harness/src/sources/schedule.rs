//! The generation schedule: which case a search generates at each index.

use karel_generator::{Choices, Ending, Family, FamilyKind, SeededChoices, Variant};
use karel_model::{Bounds, HillClimb, Measure, Recipe};
use karel_oracle::RecipeExt;

use super::{GeneratedInput, Source};
use crate::error::Error;
use crate::options::{Families, SearchOptions};

/// Long searches spend most of their time on random cases, which differ more from each other.
const LATER_VOLUME: u64 = 100;

#[derive(Clone, Copy)]
enum Size {
    Largest,
    /// The largest, divided by this.
    Fraction(usize),
    /// Any up to the largest divided by this, each order of magnitude as likely.
    UpTo(usize),
}

#[derive(Clone, Copy)]
struct Segment {
    family: Family,
    size: Size,
    ending: Option<Ending>,
    climb: Option<HillClimb>,
}

struct Pass<'a> {
    families: &'a Families,
    /// Each with the number of cases up to its end.
    segments: Vec<(u64, Segment)>,
}

fn count_cases(segments: &[(u64, Segment)]) -> u64 {
    segments.last().map_or(0, |&(end, _)| end)
}

impl Pass<'_> {
    fn add(&mut self, count: u64, segment: Segment) {
        if self.families.contains(segment.family) {
            self.segments.push((count_cases(&self.segments) + count, segment));
        }
    }

    fn add_sized(&mut self, family: Family, count: u64, size: Size, ending: Option<Ending>) {
        self.add(count, Segment { family, size, ending, climb: None });
    }

    fn add_random(&mut self, counts: &[(Family, u64)]) {
        for &(family, count) in counts {
            self.add_sized(family, count, Size::Largest, None);
        }
    }

    fn add_hill_climbs(&mut self, family: Family, count: u64, climb: HillClimb) {
        self.add(count, Segment { family, size: Size::Largest, ending: None, climb: Some(climb) });
    }

    fn add_largest(&mut self, ending: Ending, is_selected: impl Fn(Family) -> bool) {
        for family in Family::iter_constructed().filter(|&family| is_selected(family)) {
            self.add_sized(family, 1, Size::Largest, Some(ending));
        }
    }

    /// The default mix. `volume` multiplies the number of random cases.
    ///
    /// Cheap cases and cheap extremes take turns at the start. A solution that spends a second on
    /// each `inf` is then not kept from the extremes by a thousand small cases.
    fn add_default_mix(&mut self, volume: u64) {
        use Family::{
            Chains, Collisions, Counts, Echo, Idioms, Large, Limits, Medium, Medley, Packed, Reruns, Siblings, Small,
            Tangled, Tiny,
        };
        let is_heavy = |family: Family| family.kind() == FamilyKind::Heavy;
        self.add_random(&[(Tiny, 40)]);
        self.add_largest(Ending::Halts, |family| family == Family::Tower);
        self.add_random(&[(Tiny, 40), (Small, 40), (Echo, 30), (Idioms, 40), (Tangled, 30)]);
        self.add_hill_climbs(Tangled, 30, HillClimb::INTRICACY);
        for ending in Ending::BOTH {
            self.add_largest(ending, |family| !is_heavy(family));
        }
        self.add_random(&[
            (Small, 100 * volume),
            (Idioms, 150 * volume),
            (Siblings, 40 * volume),
            (Medium, 40 * volume),
        ]);
        self.add_random(&[(Reruns, 120 * volume), (Chains, 12 * volume), (Medley, 20 * volume), (Counts, volume)]);
        self.add_random(&[(Collisions, Collisions.get_part_count() as u64)]);
        for family in Family::iter_constructed() {
            self.add_sized(family, 4, Size::UpTo(if is_heavy(family) { 8 } else { 1 }), None);
            // The largest case does not stand for the rest: its bodies are longer, its board is square.
            for divisor in [2, 3, 4].into_iter().filter(|_| !is_heavy(family)) {
                self.add_sized(family, 1, Size::Fraction(divisor), Some(Ending::Halts));
            }
        }
        self.add_largest(Ending::Halts, is_heavy);
        self.add_hill_climbs(Tangled, 400, HillClimb::INTRICACY);
        self.add_random(&[(Tangled, 200 * volume), (Echo, 300 * volume), (Idioms, 300 * volume)]);
        self.add_random(&[(Small, 250 * volume), (Medium, 200 * volume), (Siblings, 100 * volume)]);
        self.add_random(&[(Large, 80), (Limits, 20), (Packed, 100), (Chains, 24 * volume), (Medley, 20 * volume)]);
        {
            use Measure::{Blocks, Cycle, Depth, LoopPairs, Pairs, Rounds, Steps, Tail};
            for measure in [Depth, Rounds, Steps, Pairs, LoopPairs, Blocks, Cycle, Tail] {
                self.add_hill_climbs(Small, 3, HillClimb { measure, iterations: 400 });
            }
        }
        self.add_largest(Ending::Inf, is_heavy);
    }

    /// Many cases of each family, for a search of only a few.
    fn add_each_family(&mut self) {
        for family in self.families.iter() {
            if family.kind() == FamilyKind::Random {
                self.add_random(&[(family, if family.max_size() > 16 { 200 } else { 2000 })]);
            } else {
                for ending in Ending::BOTH {
                    self.add_sized(family, 1, Size::Largest, Some(ending));
                }
                self.add_sized(family, 38, Size::UpTo(1), None);
            }
        }
    }
}

/// An endless sequence of cases: a first pass, then a second one over and over, with new cases each time.
pub struct Schedule {
    seed: u64,
    bounds: Bounds,
    first: Vec<(u64, Segment)>,
    later: Vec<(u64, Segment)>,
}

impl Schedule {
    /// The schedule for a seed, some families and bounds. It is an error if none of them has a case within those.
    pub fn new(options: &SearchOptions) -> Result<Self, Error> {
        let families = &options.filter_families_by_bounds();
        let [first, later] = [1, LATER_VOLUME].map(|volume| {
            let mut pass = Pass { families, segments: Vec::new() };
            if options.families.is_majority() {
                pass.add_default_mix(volume)
            } else {
                pass.add_each_family()
            }
            pass.segments
        });
        if first.is_empty() {
            return Err(Error::NoCaseWithinBounds);
        }
        Ok(Self { seed: options.seed, bounds: options.bounds, first, later })
    }

    /// The number of cases in the first pass.
    pub fn first_pass_length(&self) -> u64 {
        count_cases(&self.first)
    }

    /// The recipe of case `index`. It depends only on the seed and `index`.
    pub fn get_recipe(&self, index: u64) -> Recipe {
        let (segments, offset) = match index.checked_sub(self.first_pass_length()) {
            None => (&self.first, index),
            Some(later_index) => (&self.later, later_index % count_cases(&self.later)),
        };
        let Segment { family, size, ending, climb } = segments[segments.partition_point(|&(end, _)| end <= offset)].1;
        let largest =
            if self.bounds.is_empty() { family.max_size() } else { family.find_max_size(self.bounds.to_size_limits()) };
        let size = match size {
            Size::Largest => largest,
            Size::Fraction(divisor) => largest.div_ceil(divisor),
            Size::UpTo(divisor) => (&mut SeededChoices::new(!self.seed, index) as &mut dyn Choices)
                .choose_log_uniform(1..=largest.div_ceil(divisor)),
        };
        let recipe =
            Recipe { hill_climb: climb, ..Recipe::new(family, Variant { size: Some(size), ending }, self.seed, index) };
        recipe.fit_to_bounds(self.bounds).unwrap_or(Recipe { size: 1, bounds: self.bounds, ..recipe })
    }
}

impl Source for Schedule {
    fn generate_input(&self, index: u64) -> GeneratedInput {
        self.get_recipe(index).into()
    }

    fn pass_length(&self) -> u64 {
        self.first_pass_length()
    }
}
