//! The parameters that reproduce a generated case. `karel_oracle::RecipeExt` generates it.

use karel_generator::{Ending, Family, FamilyKind, SeededChoices, Variant};
use serde::{Deserialize, Serialize};

use crate::bounds::Bounds;
use crate::measure::Measure;

/// The arguments of `karel gen` that print a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipe {
    /// The family that generates the case.
    pub family: Family,
    /// The size, in the family's unit.
    pub size: usize,
    /// Selects the halting or the infinite variant of a constructed family.
    pub ending: Ending,
    /// The seed of the search.
    pub seed: u64,
    /// The index of the case in the search.
    pub index: u64,
    /// The optimization that is applied to the generated case.
    #[serde(rename = "climb")]
    pub hill_climb: Option<HillClimb>,
    /// The bounds that the case satisfies.
    pub bounds: Bounds,
}

/// The parameters of mutating a case to maximize a measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HillClimb {
    /// The objective.
    pub measure: Measure,
    /// The number of candidates to evaluate.
    #[serde(rename = "tries")]
    pub iterations: u64,
}

impl HillClimb {
    /// Maximizes the intricacy of a `tangled` case, at about the cost of starting one solution process.
    pub const INTRICACY: Self = Self { measure: Measure::Intricacy, iterations: 60 };
}

impl Recipe {
    /// Case `index` of `seed`. The fields that `variant` omits are sampled now, so the recipe is fully specified.
    pub fn new(family: Family, variant: Variant, seed: u64, index: u64) -> Self {
        let (size, ending) = family.resolve_variant(&mut SeededChoices::new(seed, index), variant);
        Self { family, size, ending, seed, index, hill_climb: None, bounds: Bounds::default() }
    }

    /// The command line that prints the case.
    pub fn to_command(&self) -> String {
        let Self { family, size, ending, seed, index, hill_climb, bounds } = *self;
        let mut command = format!("karel gen --family {family} --seed {seed} --case {index}");
        if family.kind() != FamilyKind::Random {
            command += &format!(" --size {size} --ending {ending}");
        } else if size != family.max_size() {
            command += &format!(" --size {size}");
        }
        if let Some(HillClimb { measure, iterations }) = hill_climb {
            command += &format!(" --maximize {measure} --tries {iterations}");
        }
        command + &bounds.to_arguments()
    }
}
