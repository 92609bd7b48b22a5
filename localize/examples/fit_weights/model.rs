//! Maximum likelihood for the multinomial logit, by gradient ascent with an L2 penalty.

use karel_localize::{Feature, FeatureVector, compute_probabilities};
use strum::VariantArray;

const ITERATION_COUNT: usize = 300;
const STEP_SIZE: f64 = 1.0;
const L2_PENALTY: f64 = 0.3;

/// The other features are evidence against a line. They overlap, so with few faults a free sign would fit noise.
const MAY_BE_NEGATIVE: [Feature; 6] = [
    Feature::OuterCleanGuard,
    Feature::CleanUnderGuard,
    Feature::Executed,
    Feature::Condition,
    Feature::Loop,
    Feature::Jump,
];

/// The candidate lines of one fault.
pub struct Query {
    pub line_numbers: Vec<u32>,
    pub features: Vec<FeatureVector>,
    pub is_faulty: Vec<bool>,
}

pub struct Model {
    pub weights: FeatureVector,
    pub other_line_logit: f64,
}

impl Model {
    /// Maximizes the probability of each query's faulty lines together, or of "another line" if it has none.
    pub fn fit(queries: &[&Query]) -> Self {
        let mut model = Self { weights: [0.0; _], other_line_logit: 0.0 };
        let step = STEP_SIZE / queries.len() as f64;
        for _ in 0..ITERATION_COUNT {
            let (mut gradient, mut other_gradient) = (model.weights.map(|weight| -L2_PENALTY * weight), 0.0);
            for query in queries {
                let probabilities = model.predict(query);
                let faulty_total: f64 = probabilities
                    .iter()
                    .zip(&query.is_faulty)
                    .filter(|(_, is_faulty)| **is_faulty)
                    .map(|(it, _)| it)
                    .sum();
                other_gradient += f64::from(faulty_total == 0.0) - (1.0 - probabilities.iter().sum::<f64>());
                for ((features, probability), &is_faulty) in
                    query.features.iter().zip(&probabilities).zip(&query.is_faulty)
                {
                    let residual = if is_faulty { probability / faulty_total } else { 0.0 } - probability;
                    gradient.iter_mut().zip(features).for_each(|(sum, value)| *sum += residual * value);
                }
            }
            model.weights.iter_mut().zip(gradient).for_each(|(weight, slope)| *weight += step * slope);
            let weights = model.weights.iter_mut().zip(Feature::VARIANTS);
            weights
                .filter(|(_, feature)| !MAY_BE_NEGATIVE.contains(feature))
                .for_each(|(weight, _)| *weight = weight.max(0.0));
            model.other_line_logit += step * other_gradient;
        }
        model
    }

    pub fn predict(&self, query: &Query) -> Vec<f64> {
        compute_probabilities(&query.features, &self.weights, self.other_line_logit)
    }
}
