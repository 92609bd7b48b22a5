//! What our own interpreter does on a case, in the form of a trace, for a solution without coverage.

use std::hash::{DefaultHasher, Hash, Hasher};

use karel_interpreter::profile;
use karel_language::Case;
use karel_model::Measure;
use karel_oracle::{MeasureExt, extract_features};
use karel_runner::{Hit, Trace};

/// Features are hashed into this many sites, after one for each measure.
const FEATURE_SITE_COUNT: u32 = 1 << 14;

/// Every substring of code with this many characters counts as a feature.
const NGRAM_LENGTH: usize = 5;

pub fn trace_interpreter(case: &Case) -> Trace {
    let profile = profile(case);
    let create_hit = |(site, measure): (u32, Measure)| Hit {
        site,
        count: measure.evaluate_with_profile(case, &profile).saturating().min(u32::MAX.into()) as u32,
        outcome_bits: 1,
    };
    let mut hits: Vec<Hit> = (0..).zip(Measure::iter_bounded()).map(create_hit).collect();
    let first_feature_site = hits.len() as u32;
    let to_hit = |hash: u32| Hit { site: first_feature_site + hash % FEATURE_SITE_COUNT, count: 0, outcome_bits: 1 };
    hits.extend(extract_features(case).into_iter().map(hash_feature).map(to_hit));
    // A solution's optimizations go by the text, whichever procedure or heading it names.
    let normalize = |character: &u8| match character {
        b'A'..=b'Z' => b'A',
        b'n' | b'e' | b's' | b'w' => b'n',
        other => *other,
    };
    for (_, program) in case.programs() {
        let normalized: Vec<u8> = program.text().as_bytes().iter().map(normalize).collect();
        hits.extend(normalized.windows(NGRAM_LENGTH).map(hash_feature).map(to_hit));
    }
    Trace { hits, ..Trace::default() }
}

fn hash_feature(feature: impl Hash) -> u32 {
    let mut hasher = DefaultHasher::new();
    feature.hash(&mut hasher);
    hasher.finish() as u32
}
