//! The quantities of a case that a solution might bound. `karel_oracle::MeasureExt` evaluates them.

use karel_generator::Family;
use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

/// One quantity of a case.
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
#[allow(missing_docs, reason = "each has its unit")]
pub enum Measure {
    Depth,
    Rounds,
    Steps,
    Pairs,
    LoopPairs,
    Blocks,
    Cycle,
    Tail,
    Reentry,
    Rows,
    Columns,
    Procedures,
    Runs,
    Length,
    Nesting,
    Commands,
    Loops,
    Branches,
    Intricacy,
}

struct Definition {
    unit: &'static str,
    max_value: Option<u64>,
    family: Family,
}

impl Measure {
    /// The measures that accept a bound: all but [`Measure::Intricacy`].
    pub fn iter_bounded() -> impl Iterator<Item = Self> + Clone {
        Self::VARIANTS.iter().copied().filter(|&measure| measure != Self::Intricacy)
    }

    /// The unit that is printed after a value.
    pub fn unit(self) -> &'static str {
        self.get_definition().unit
    }

    /// The maximum over all valid inputs, if it is known.
    pub fn max_value(self) -> Option<u64> {
        self.get_definition().max_value
    }

    /// The minimum over all inputs.
    pub fn min_value(self) -> u64 {
        use Measure::{Columns, Commands, Length, Rows, Runs, Steps};
        matches!(self, Rows | Columns | Runs | Length | Commands | Steps).into()
    }

    /// The family that maximizes the measure.
    pub fn family(self) -> Family {
        self.get_definition().family
    }

    /// Whether the value follows from the text of a case, without interpreting it.
    pub fn is_static(self) -> bool {
        use Measure::{Branches, Columns, Commands, Length, Loops, Nesting, Procedures, Rows, Runs};
        matches!(self, Rows | Columns | Procedures | Runs | Length | Nesting | Commands | Loops | Branches)
    }

    /// Whether a bound on the measure applies only to halting runs.
    pub fn ignores_infinite_runs(self) -> bool {
        matches!(self, Self::Rounds | Self::Blocks)
    }

    fn get_definition(self) -> Definition {
        let (unit, max_value, family) = match self {
            Self::Depth => ("calls deep", Some(166_400), Family::Depth),
            Self::Rounds => ("rounds of one loop", Some(6240), Family::Loop),
            Self::Steps => ("steps", None, Family::Steps),
            Self::Pairs => ("(procedure, pose) pairs", Some(166_400), Family::Depth),
            Self::LoopPairs => ("(loop, pose) pairs", None, Family::DepthLoops),
            Self::Blocks => ("open calls, branches and loops", None, Family::DepthLoops),
            Self::Cycle => ("calls and rounds in a cycle", None, Family::Depth),
            Self::Tail => ("calls and rounds before a cycle", None, Family::DepthLoops),
            Self::Reentry => ("rounds without a loop memo", None, Family::Reentry),
            Self::Rows => ("rows", Some(40), Family::Tall),
            Self::Columns => ("columns", Some(40), Family::Wide),
            Self::Procedures => ("procedures", Some(26), Family::Names),
            Self::Runs => ("runs", Some(10), Family::Commands),
            Self::Length => ("characters in a line", Some(100), Family::Commands),
            Self::Nesting => ("levels of brackets", Some(25), Family::Nesting),
            Self::Commands => ("commands", Some(3600), Family::Commands),
            Self::Loops => ("loops", Some(900), Family::ManyLoops),
            Self::Branches => ("branches", Some(576), Family::ManyBranches),
            Self::Intricacy => ("points for rare situations", None, Family::Tangled),
        };
        Definition { unit, max_value, family }
    }
}
