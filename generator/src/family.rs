//! The named families of inputs.

use karel_language::{Case, SizeLimits};
use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

use crate::choices::{Choices, SeededChoices};
use crate::constructed::{self, Parameters, format, loops, recursion, work};
use crate::packing::{Context, chains, collisions, counts, medley, reruns};
use crate::random::{self, SizeRanges};
use crate::size_limits::{clamp_case, count_poses, count_unblocked_poses};
use crate::variant::{Ending, Variant};
use crate::{echo, idioms, packed, siblings, tangled};

/// A generator of valid cases. The variants are in order of increasing difficulty.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Display,
    IntoStaticStr,
    VariantArray,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs, reason = "each has its summary")]
pub enum Family {
    Tiny,
    Small,
    Tangled,
    Echo,
    Idioms,
    Reruns,
    Medium,
    Medley,
    Siblings,
    Collisions,
    Chains,
    Counts,
    Large,
    Limits,
    Packed,
    Wide,
    Tall,
    Corners,
    Names,
    Nesting,
    Commands,
    Repeats,
    ManyLoops,
    ManyBranches,
    LoopPlain,
    Loop,
    Tail,
    Tower,
    Idle,
    Steps,
    Depth,
    Mixing,
    States,
    DepthBranches,
    DepthLoops,
    DepthBodies,
    DepthRounds,
    Sweeps,
    Reentry,
}

/// What the cases of a family stress in a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FamilyKind {
    /// Random, with a mix of endings.
    Random,
    /// An extreme of the input format, with little work.
    Format,
    /// An extreme of execution that is cheap for a memoized solution.
    Execution,
    /// An extreme of execution that costs even a correct solution significant time or memory.
    Heavy,
}

impl Family {
    /// Every family.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The number of consecutive cases among which a packed family divides what it enumerates. 1 for other families.
    pub fn get_part_count(self) -> usize {
        match self.get_definition().strategy {
            Strategy::Packed { part_count, .. } => part_count,
            _ => 1,
        }
    }

    /// The families that have a halting and an infinite variant, and an exact size.
    pub fn iter_constructed() -> impl Iterator<Item = Self> + Clone {
        Self::ALL.iter().copied().filter(|family| family.kind() != FamilyKind::Random)
    }

    /// A one-line description of its cases.
    pub fn summary(self) -> &'static str {
        self.get_definition().summary
    }

    /// What its cases stress in a solution.
    pub fn kind(self) -> FamilyKind {
        self.get_definition().kind
    }

    /// The unit of its size.
    pub fn unit(self) -> &'static str {
        self.get_definition().unit
    }

    /// The maximum size. The minimum is 1.
    pub fn max_size(self) -> usize {
        self.get_definition().max_size
    }

    /// Samples the fields that `variant` omits. It consumes the same choices whichever fields are given.
    pub fn resolve_variant(self, choices: &mut dyn Choices, variant: Variant) -> (usize, Ending) {
        let Definition { min_default_size, max_size, .. } = self.get_definition();
        let size = choices.choose_in_range(min_default_size..=max_size);
        let ending = choices.choose_item(&Ending::BOTH);
        (variant.size.unwrap_or(size).clamp(1, max_size), variant.ending.unwrap_or(ending))
    }

    /// Generates a valid case without an engine. A packed family is at full strength only with one: see [`Context`].
    pub fn generate(self, choices: &mut dyn Choices, variant: Variant) -> Case {
        let index = if self.get_part_count() > 1 { choices.choose_below(2 * self.get_part_count()) } else { 0 };
        self.generate_in_context(choices, variant, Context::without_solver(index))
    }

    /// Generates a case within the limits of `context`. A constructed case has at most the size
    /// [`Family::find_max_size`]; whatever still exceeds the limits is truncated.
    pub fn generate_in_context(self, choices: &mut dyn Choices, variant: Variant, context: Context) -> Case {
        let limits = context.limits;
        let (size, ending) = self.resolve_variant(choices, variant);
        let mut case = match (self.get_definition().strategy, size.min(self.compute_size_bound(limits))) {
            (Strategy::Random(generate), _) => generate(choices, size.min(limits.rows.max(limits.columns))),
            (Strategy::Packed { generate, .. }, _) => {
                let limits = SizeLimits { rows: limits.rows.min(size), columns: limits.columns.min(size), ..limits };
                generate(choices, Context { limits, ..context })
            }
            // No size fits, so size 1 is constructed and then truncated.
            (Strategy::Constructed(construct), 0) => {
                constructed::build_case(choices, construct, Parameters { size: 1, ending, limits: SizeLimits::CONTEST })
            }
            (Strategy::Constructed(construct), size) => {
                constructed::build_case(choices, construct, Parameters { size, ending, limits })
            }
        };
        clamp_case(&mut case, limits);
        case
    }

    /// The maximum size within `limits`, or 0 if the construction does not fit at any size.
    pub fn find_max_size(self, limits: SizeLimits) -> usize {
        let Strategy::Constructed(construct) = self.get_definition().strategy else { return self.max_size() };
        let size = self.compute_size_bound(limits);
        let fits = |ending| {
            let case = constructed::build_case(
                &mut SeededChoices::new(0, 0),
                construct,
                Parameters { size: size.min(2), ending, limits },
            );
            case.is_within(SizeLimits { runs: case.runs.len(), ..limits })
        };
        if size > 0 && Ending::BOTH.into_iter().all(fits) { size } else { 0 }
    }

    /// The maximum size that `limits` permit, assuming that `limits.length` suffices for the construction.
    fn compute_size_bound(self, limits: SizeLimits) -> usize {
        let SizeLimits { rows, columns, procedures, length, .. } = limits;
        // A tour needs two columns.
        let require_procedures =
            |min_procedures: usize, size: usize| if procedures >= min_procedures && columns > 1 { size } else { 0 };
        let size = match self {
            Self::Wide => require_procedures(1, columns),
            Self::Tall => require_procedures(1, rows),
            Self::Corners | Self::Mixing => require_procedures(1, rows.min(columns)),
            Self::Names | Self::Idle => procedures,
            Self::Nesting => length / 4,
            Self::Commands => require_procedures(1, length),
            Self::Repeats => require_procedures(2, length),
            Self::ManyLoops => require_procedures(1, length.saturating_sub(3) / 4),
            Self::ManyBranches => require_procedures(1, length.saturating_sub(4) / 6),
            Self::LoopPlain => require_procedures(0, count_poses(limits) / 4 * 3),
            Self::Loop | Self::Tail => require_procedures(2, count_unblocked_poses(limits)),
            Self::Tower => {
                require_procedures(2, self.max_size() * (procedures.max(1) - 1) / (SizeLimits::CONTEST.procedures - 1))
            }
            Self::Steps | Self::States => require_procedures(2, count_poses(limits)),
            Self::Depth | Self::DepthBranches | Self::DepthLoops | Self::DepthBodies => {
                require_procedures(1, count_poses(limits) * procedures)
            }
            Self::DepthRounds => require_procedures(1, rows * columns * procedures),
            Self::Sweeps => require_procedures(loops::SWEEP_HELPERS, count_unblocked_poses(limits)),
            Self::Reentry => {
                require_procedures(4, count_poses(limits) * procedures.saturating_sub(loops::REENTRY_HELPERS))
            }
            _ => usize::MAX,
        };
        size.min(self.max_size())
    }

    #[rustfmt::skip]
    fn get_definition(self) -> Definition {
        const DEPTHS: (usize, usize, &str) = (160_000, 166_400, "calls deep");
        const ROUNDS: (usize, usize, &str) = (6200, 6240, "rounds");
        match self {
            Self::Tiny => Definition::new_random("a few cells and a few commands", 3, |choices, side| random::generate_case(choices, &create_ranges(side, 2, 10))),
            Self::Small => Definition::new_random("random cases that a person can trace", 6, |choices, side| random::generate_case(choices, &create_ranges(side, 4, 20))),
            Self::Tangled => Definition::new_random("loops and recursion through each other, from ten poses", 4, tangled::generate_case),
            Self::Echo => Definition::new_random("the same few pieces of code over and over, nearly alike", 5, echo::generate_case),
            Self::Idioms => Definition::new_random("a few short arrangements of commands in each line", 8, idioms::generate_case),
            Self::Reruns => Definition::new_packed("runs that repeat or vary an earlier one, on special boards", 40, reruns::PART_COUNT, reruns::generate_case),
            Self::Medium => Definition::new_random("random cases with two-digit coordinates", 16, |choices, side| random::generate_case(choices, &create_ranges(side, 10, 45))),
            Self::Medley => Definition::new_packed("every short arrangement of commands, about a hundred in each case", 40, medley::PART_COUNT, medley::generate_case),
            Self::Siblings => Definition::new_random("hundreds of distinct, nearly equal pieces of code, each of them run", 40, siblings::generate_case),
            Self::Collisions => Definition::new_packed("distinct code that the usual string hashes and keys confuse", 40, collisions::PART_COUNT, collisions::generate_case),
            Self::Chains => Definition::new_packed("chains and cycles of definitions of one shape", 40, chains::PART_COUNT, chains::generate_case),
            Self::Counts => Definition::new_packed("procedures of 2^7 to 2^64 moves or turns", 40, 1, counts::generate_case),
            Self::Large => Definition::new_random("random cases of any size and aspect", 40, |choices, side| random::generate_case(choices, &create_ranges(side, 26, 100))),
            Self::Limits => Definition::new_random("random cases with every count and length at its limit", 40, |choices, side| random::generate_case(choices, &SizeRanges {
                side: side..=side, procedures: 26..=26, runs: 10..=10, length: 100..=100,
            })),
            Self::Packed => Definition::new_packed("every line filled with one kind of phrase", 40, packed::PART_COUNT, packed::generate_case),
            Self::Wide => Definition::new_format("a narrow board, walked to its last column", (40, "columns"), format::build_wide),
            Self::Tall => Definition::new_format("a narrow board, walked to its last row", (40, "rows"), format::build_tall),
            Self::Corners => Definition::new_format("runs along the last row and the last column", (40, "cells a side"), format::build_corners),
            Self::Names => Definition::new_format("a chain through every name, defined in any order", (26, "procedures"), format::build_names),
            Self::Nesting => Definition::new_format("brackets nested as deep as they fit", (25, "levels"), format::build_nesting),
            Self::Commands => Definition::new_format("the most commands, up to the last character of the tenth run", (100, "characters"), format::build_commands),
            Self::Repeats => Definition::new_format("one command many times in a row", (100, "in a row"), format::build_repeats),
            Self::ManyLoops => Definition::new_format("the most loops in the text", (24, "loops a line"), format::build_many_loops),
            Self::ManyBranches => Definition::new_format("the most branches in the text", (16, "branches a line"), format::build_many_branches),
            Self::LoopPlain => Definition::new_execution("the longest loop on a heading, with no call in it", (4700, 4800, "rounds"), loops::build_plain_loop),
            Self::Loop => Definition::new_execution("one loop through every pose, or a cycle as long", ROUNDS, loops::build_long_loop),
            Self::Tail => Definition::new_execution("a long loop that ends, or falls into a short cycle", ROUNDS, loops::build_tail),
            Self::Tower => Definition::new_execution("very many steps without recursion, loops or branches", (160, 170, "doublings"), work::build_tower),
            Self::Idle => Definition::new_execution("very many steps in short bodies that go nowhere", (26, 26, "levels"), work::build_idle),
            Self::Steps => Definition::new_execution("a run of over 10^400 steps", (6000, 6400, "doublings"), work::build_steps),
            Self::Depth => Definition::new_execution("recursion through every procedure at every pose", DEPTHS, recursion::build_plain_recursion),
            Self::Mixing => Definition::new_execution("full bodies that shuffle all poses, so that any wrong memo entry shows", (40, 40, "cells a side"), work::build_mixing).into_heavy(),
            Self::States => Definition::new_execution("every procedure called from every pose, with full bodies", (6400, 6400, "poses"), work::build_states).into_heavy(),
            Self::DepthBranches => Definition::new_execution("deep recursion under nested branches", DEPTHS, recursion::build_under_branches).into_heavy(),
            Self::DepthLoops => Definition::new_execution("deep recursion under nested loops", DEPTHS, recursion::build_under_loops).into_heavy(),
            Self::DepthBodies => Definition::new_execution("deep recursion from the far end of full bodies", DEPTHS, recursion::build_after_long_bodies).into_heavy(),
            Self::DepthRounds => Definition::new_execution("deep recursion from later rounds of loops, which other runs enter again", (40_000, 41_600, "calls deep"), recursion::build_inside_rounds).into_heavy(),
            Self::Sweeps => Definition::new_execution("hundreds of distinct loops, each through every pose", ROUNDS, loops::build_sweeps).into_heavy(),
            Self::Reentry => Definition::new_execution("long loops entered again from every call", (140_000, 147_200, "calls"), loops::build_reentry).into_heavy(),
        }
    }
}

struct Definition {
    summary: &'static str,
    kind: FamilyKind,
    unit: &'static str,
    max_size: usize,
    /// The minimum size that is sampled when none is given.
    min_default_size: usize,
    strategy: Strategy,
}

type RandomGenerator = fn(&mut dyn Choices, usize) -> Case;
type PackedGenerator = fn(&mut dyn Choices, Context) -> Case;

enum Strategy {
    Random(RandomGenerator),
    Packed { generate: PackedGenerator, part_count: usize },
    Constructed(constructed::Constructor),
}

impl Definition {
    fn new_random(summary: &'static str, side: usize, generate: RandomGenerator) -> Self {
        let (kind, strategy) = (FamilyKind::Random, Strategy::Random(generate));
        Self { summary, kind, unit: "cells a side", max_size: side, min_default_size: side, strategy }
    }

    fn new_packed(summary: &'static str, side: usize, part_count: usize, generate: PackedGenerator) -> Self {
        let (kind, strategy) = (FamilyKind::Random, Strategy::Packed { generate, part_count });
        Self { summary, kind, unit: "cells a side", max_size: side, min_default_size: side, strategy }
    }

    fn new_format(
        summary: &'static str,
        (max_size, unit): (usize, &'static str),
        construct: constructed::Constructor,
    ) -> Self {
        Self { kind: FamilyKind::Format, ..Self::new_execution(summary, (max_size, max_size, unit), construct) }
    }

    fn new_execution(
        summary: &'static str,
        (min_default_size, max_size, unit): (usize, usize, &'static str),
        construct: constructed::Constructor,
    ) -> Self {
        let (kind, strategy) = (FamilyKind::Execution, Strategy::Constructed(construct));
        Self { summary, kind, unit, max_size, min_default_size, strategy }
    }

    fn into_heavy(self) -> Self {
        Self { kind: FamilyKind::Heavy, ..self }
    }
}

const fn create_ranges(side: usize, procedures: usize, length: usize) -> SizeRanges {
    SizeRanges { side: 1..=side, procedures: 0..=procedures, runs: 1..=10, length: 1..=length }
}
