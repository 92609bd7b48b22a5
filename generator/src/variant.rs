//! Selects one case of a family.

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

/// Selects one of the two variants of a constructed family. They differ only at the end of their execution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, IntoStaticStr, VariantArray, Serialize, Deserialize)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    /// Every run halts.
    Halts,
    /// At least one run does not.
    Inf,
}

impl Ending {
    /// Both endings.
    pub const BOTH: [Self; 2] = [Self::Halts, Self::Inf];
}

/// The parameters of a family. An omitted one is sampled: a size near the maximum, and either ending.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Variant {
    /// From 1 to the family's maximum.
    pub size: Option<usize>,
    /// Random families ignore this.
    pub ending: Option<Ending>,
}
