//! The options of a search.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use karel_generator::Family;
use karel_model::{Bounds, Settings, Shard, Verdict};
use karel_oracle::has_case_within_bounds;

use crate::sources::Source;

/// The settings that all searches share.
#[derive(Clone, Debug)]
pub struct SearchOptions {
    /// With a case's number, it decides that case.
    pub seed: u64,
    /// Try the cases numbered below this, over all shards, and no others.
    pub cases: Option<u64>,
    /// Start no case after this long.
    pub time: Option<Duration>,
    /// The families to draw from.
    pub families: Families,
    /// What every case stays within.
    pub bounds: Bounds,
    /// Verdicts that are no findings.
    pub ignored: BTreeSet<Verdict>,
    /// Cases tried at once.
    pub jobs: NonZeroUsize,
    /// The part to run. If one is given, its result is saved for `merge`.
    pub shard: Option<Shard>,
    /// Stop at this many distinct findings.
    pub max_findings: NonZeroUsize,
    /// Where findings and shard results go.
    pub output_directory: PathBuf,
    /// Whether the findings that are already in the output directory are tried first.
    pub replays_findings: bool,
    /// A directory of inputs that the mutation stage starts from and adds to.
    pub corpus: Option<PathBuf>,
}

impl SearchOptions {
    /// The default of `--out`.
    pub const DEFAULT_OUTPUT_DIRECTORY: &str = "karel-findings";

    /// The default search: on all cores, up to the first finding.
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            cases: None,
            time: None,
            families: Families::all(),
            bounds: Bounds::default(),
            ignored: BTreeSet::new(),
            jobs: std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN),
            shard: None,
            max_findings: NonZeroUsize::MIN,
            output_directory: PathBuf::from(Self::DEFAULT_OUTPUT_DIRECTORY),
            replays_findings: true,
            corpus: None,
        }
    }

    /// The chosen families that have cases within the bounds.
    pub(crate) fn filter_families_by_bounds(&self) -> Families {
        Families::only(self.families.iter().filter(|&family| has_case_within_bounds(family, self.bounds)))
    }

    /// The number of cases in a pass over `source`, or `--cases` if that is fewer.
    pub(crate) fn limit_case_count(&self, source: &dyn Source) -> u64 {
        source.pass_length().min(self.cases.unwrap_or(u64::MAX))
    }

    /// What a summary says of these options, given the number of cases that they come to.
    pub(crate) fn to_settings(&self, cases: Option<u64>) -> Settings {
        let join_names = |names: Vec<String>| (!names.is_empty()).then(|| names.join(","));
        let chosen = self.families.0.iter().filter(|_| !self.families.is_all());
        Settings {
            karel: env!("CARGO_PKG_VERSION").to_owned(),
            cases: cases.map(|cases| cases.to_string()),
            time: self.time.map(|time| time.as_secs_f64().to_string()),
            family: join_names(chosen.map(Family::to_string).collect()),
            ignore: join_names(self.ignored.iter().map(Verdict::to_string).collect()),
            bounds: (!self.bounds.is_empty()).then(|| self.bounds.to_arguments().trim().to_owned()),
            ..Settings::default()
        }
    }
}

/// A choice of families.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Families(BTreeSet<Family>);

impl Families {
    /// Every family.
    pub fn all() -> Self {
        Self::only(Family::ALL.iter().copied())
    }

    /// Only the given `families`.
    pub fn only(families: impl IntoIterator<Item = Family>) -> Self {
        Self(families.into_iter().collect())
    }

    /// The chosen families, in the order of [`Family::ALL`].
    pub fn iter(&self) -> impl Iterator<Item = Family> + '_ {
        self.0.iter().copied()
    }

    /// Whether `family` is chosen.
    pub fn contains(&self, family: Family) -> bool {
        self.0.contains(&family)
    }

    /// Whether every family is chosen.
    pub fn is_all(&self) -> bool {
        self.0.len() == Family::ALL.len()
    }

    /// Whether over half are chosen, so that the choice is a list of exclusions.
    pub(crate) fn is_majority(&self) -> bool {
        2 * self.0.len() > Family::ALL.len()
    }
}
