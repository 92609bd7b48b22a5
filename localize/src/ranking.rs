//! The model: a multinomial logit over the lines of one solution, and the outcome that none of them is faulty.

use karel_model::Evidence;
use strum::VariantArray;

use crate::evidence::list_evidence;
use crate::features::{Feature, FeatureVector, extract_features};
use crate::observations::{Line, Observations};
use crate::weights::{OTHER_LINE_LOGIT, get_weight};

/// A line with evidence against it.
pub struct Candidate {
    /// The line.
    pub line: Line,
    /// What ranks it.
    pub features: FeatureVector,
    /// What explains that to the user. It is never empty.
    pub evidence: Vec<Evidence>,
}

/// The lines that have evidence against them, in source order.
pub fn list_candidates(observations: &Observations) -> Vec<Candidate> {
    let mut evidence = list_evidence(observations);
    let create = |(line, features)| Some(Candidate { line, features, evidence: evidence.remove(&line)? });
    extract_features(observations).into_iter().filter_map(create).collect()
}

/// The candidates, each with the probability that it is faulty, likeliest first.
pub fn rank_lines(observations: &Observations) -> Vec<(Candidate, f64)> {
    let candidates = list_candidates(observations);
    let weights = std::array::from_fn(|index| get_weight(Feature::VARIANTS[index]));
    let probabilities = compute_probabilities(candidates.iter().map(|it| &it.features), &weights, OTHER_LINE_LOGIT);
    let mut ranked: Vec<_> = candidates.into_iter().zip(probabilities).collect();
    ranked.sort_by(|first, second| second.1.total_cmp(&first.1));
    ranked
}

/// The probability of each of `lines`. What they leave of 1 is that of a fault on some other line.
pub fn compute_probabilities<'a>(
    lines: impl IntoIterator<Item = &'a FeatureVector>,
    weights: &FeatureVector,
    other_line_logit: f64,
) -> Vec<f64> {
    let compute_odds = |features: &FeatureVector| {
        features.iter().zip(weights).map(|(value, weight)| value * weight).sum::<f64>().exp()
    };
    let odds: Vec<f64> = lines.into_iter().map(compute_odds).collect();
    let total = odds.iter().sum::<f64>() + other_line_logit.exp();
    odds.into_iter().map(|odds| odds / total).collect()
}
