//! A scored part of a problem, which has bounds of its own.

use std::fmt;
use std::str::FromStr;

use crate::{Bound, Bounds, Measure};

/// The points that a solution gets for passing every test within some bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subtask {
    /// At least 1.
    pub points: u32,
    /// What it adds to the bounds of the whole problem.
    pub bounds: Bounds,
}

/// Parses `POINTS[:MEASURE=N,…]`.
impl FromStr for Subtask {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (points, bounds) = text.split_once(':').unwrap_or((text, ""));
        let points = points.trim().parse().ok().filter(|points| (1..=1_000_000).contains(points));
        let points =
            points.ok_or("expected POINTS[:MEASURE=N,…] with at least 1 point, such as 30:procedures=0,rows=10")?;
        let bounds = bounds.split(',').filter(|item| !item.trim().is_empty()).map(parse_bound);
        Ok(Self { points, bounds: bounds.collect::<Result<_, _>>()? })
    }
}

fn parse_bound(item: &str) -> Result<(Measure, Bound), String> {
    let (name, value) = item.split_once('=').ok_or_else(|| format!("expected MEASURE=N, and found `{item}`"))?;
    let measure = Measure::iter_bounded().find(|measure| measure.to_string() == name.trim()).ok_or_else(|| {
        let names = Vec::from_iter(Measure::iter_bounded().map(|measure| measure.to_string()));
        format!("`{name}` is no measure; the measures are {}", names.join(", "))
    })?;
    let bound = Bound::parse(value.trim()).filter(|bound| bound.value() >= measure.min_value().into());
    Ok((measure, bound.ok_or_else(|| format!("`{measure}` needs a whole number of at least {}", measure.min_value()))?))
}

impl fmt::Display for Subtask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.points)?;
        for (index, (measure, bound)) in self.bounds.iter().enumerate() {
            write!(f, "{}{measure}={bound}", if index == 0 { ':' } else { ',' })?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::Subtask;

    #[test]
    fn text_is_parsed_or_rejected() {
        let parse = |text: &str| text.parse::<Subtask>().ok().map(|subtask| subtask.to_string());
        assert_eq!(parse("30: procedures=0, rows=10").as_deref(), Some("30:rows=10,procedures=0"));
        assert_eq!(parse("70").as_deref(), Some("70"));
        for text in ["", "0", "-5", "30:rows", "30:rows=0", "30:size=3", "30:steps=1,000"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
