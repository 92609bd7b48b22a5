//! What one execution of a schema reached, according to its probes.

use serde::{Deserialize, Serialize};

/// What a probe of a site counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Probe {
    /// The site is executed.
    Visit,
    /// Its condition is false.
    False,
    /// Its condition is true.
    True,
}

impl Probe {
    /// In the order of their numbers.
    pub const ALL: [Self; 3] = [Self::Visit, Self::False, Self::True];
}

/// The probes' counts, rounded down to powers of two.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reach {
    /// For each probe, the number of bits of its count.
    levels: Vec<u8>,
    /// The probes' numbers, in the order of their first hits.
    order: Vec<usize>,
}

impl Reach {
    /// Reads the probes of `site_count` sites from an execution's `stderr`.
    pub(crate) fn parse(stderr: &str, site_count: usize) -> Self {
        let mut reach = Self { levels: vec![0; Probe::ALL.len() * site_count], order: Vec::new() };
        for number in stderr.split('\x1e').skip(1).filter_map(|report| report.lines().next()?.parse::<usize>().ok()) {
            if let Some(level) = reach.levels.get_mut(number).filter(|level| **level < 40) {
                reach.order.extend((*level == 0).then_some(number));
                *level += 1;
            }
        }
        reach
    }

    /// At most the count of the `probe` of `site`, and more than half of it.
    pub fn get_count(&self, site: usize, probe: Probe) -> u64 {
        (1 << self.levels[Probe::ALL.len() * site + probe as usize]) >> 1
    }

    /// Whether `site` was executed.
    pub fn has_visited(&self, site: usize) -> bool {
        self.get_count(site, Probe::Visit) > 0
    }

    /// The probes that were hit, in the order of their first hits.
    pub fn iter_first_hits(&self) -> impl Iterator<Item = (usize, Probe)> {
        self.order.iter().map(|number| (number / Probe::ALL.len(), Probe::ALL[number % Probe::ALL.len()]))
    }

    /// At least the fuel that the execution used, and at most twice that.
    pub fn estimate_work(&self) -> u64 {
        (0..self.levels.len() / Probe::ALL.len()).map(|site| 2 * self.get_count(site, Probe::Visit)).sum()
    }
}
