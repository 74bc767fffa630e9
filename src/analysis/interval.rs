//! Quantiles and 95% intervals.

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::function::beta::beta_reg;

/// The level of every test.
pub(super) const ALPHA: f64 = 0.05;
/// Fewer values than this say too little of their own spread to support an interval.
pub(super) const MIN_SAMPLE: usize = 5;
/// The 97.5th percentile of the standard normal distribution.
pub(super) const Z: f64 = 1.959_963_984_540_054;

/// A 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    /// Wilson's score interval for a proportion.
    pub fn wilson(rate: f64, trials: f64) -> Self {
        let n = trials;
        let centre = rate + Z * Z / (2.0 * n);
        let half_width = Z * (rate * (1.0 - rate) / n + Z * Z / (4.0 * n * n)).sqrt();
        let scale = 1.0 + Z * Z / n;
        Self {
            low: if rate == 0.0 {
                0.0
            } else {
                (centre - half_width) / scale
            },
            high: if rate == 1.0 {
                1.0
            } else {
                (centre + half_width) / scale
            },
        }
    }

    /// Clopper and Pearson's interval for a proportion. Unlike Wilson's, it keeps its level when
    /// nearly all trials or nearly none succeed.
    pub fn exact(successes: u64, trials: u64) -> Self {
        let (solved, failed) = (successes as f64, (trials - successes) as f64);
        let share = |odds: f64| 1.0 / (1.0 + 1.0 / odds);
        Self {
            low: share(odds_interval(solved, failed + 1.0, ALPHA).low),
            high: share(odds_interval(solved + 1.0, failed, ALPHA).high),
        }
    }

    /// Newcombe's interval for one proportion less another, each given with its number of trials.
    pub fn difference(sides: [(f64, f64); 2]) -> Self {
        let [first, second] = sides.map(|(rate, _)| rate);
        let [own, other] = sides.map(|(rate, trials)| Self::wilson(rate, trials));
        Self {
            low: first - second - (first - own.low).hypot(other.high - second),
            high: first - second + (own.high - first).hypot(second - other.low),
        }
    }

    pub fn contains(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
        }
    }

    pub fn times(self, factor: f64) -> Self {
        Self {
            low: self.low * factor,
            high: self.high * factor,
        }
    }

    /// The middle 95% of a statistic's values over bootstrap resamples.
    pub fn percentile(resampled: impl Iterator<Item = f64>) -> Self {
        let values = sorted(resampled);
        Self {
            low: quantile(&values, 0.025),
            high: quantile(&values, 0.975),
        }
    }
}

/// The range of x / (1 − x) that leaves `alpha / 2` on each side, if x has a beta distribution.
pub(super) fn odds_interval(a: f64, b: f64, alpha: f64) -> Interval {
    /// The logarithm of the most extreme odds that an `f64` holds.
    const EXTREME: f64 = 700.0;
    let low_end = |a: f64, b: f64| match (a, b) {
        (0.0, _) => 0.0,
        (_, 0.0) => f64::INFINITY,
        _ => {
            let below = |log_odds: f64| beta_reg(a, b, 1.0 / (1.0 + (-log_odds).exp()));
            solve_rising(below, alpha / 2.0, [-EXTREME, EXTREME]).exp()
        }
    };
    Interval {
        low: low_end(a, b),
        high: 1.0 / low_end(b, a),
    }
}

/// Where a rising function reaches a value, by bisection.
pub(super) fn solve_rising(
    function: impl Fn(f64) -> f64,
    value: f64,
    [mut low, mut high]: [f64; 2],
) -> f64 {
    while high - low > 1e-10 {
        let middle = f64::midpoint(low, high);
        *(if function(middle) < value {
            &mut low
        } else {
            &mut high
        }) = middle;
    }
    high
}

/// How many standard errors leave `alpha / 2` on each side of Student's distribution.
pub(super) fn t_quantile(freedom: f64, alpha: f64) -> f64 {
    StudentsT::new(0.0, 1.0, freedom).map_or(f64::INFINITY, |t| t.inverse_cdf(1.0 - alpha / 2.0))
}

/// The rank of each value from 1. Equal values share the mean of their ranks.
pub(super) fn ranks(values: &[f64]) -> Vec<f64> {
    let sorted = sorted(values.iter().copied());
    let rank = |value: &f64| {
        let below = sorted.partition_point(|other| other < value);
        (below + 1 + sorted.partition_point(|other| other <= value)) as f64 / 2.0
    };
    values.iter().map(rank).collect()
}

pub(crate) fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// The quantile of sorted values, interpolated as by NumPy and R. Infinite values may be among
/// them, and there must be at least one.
pub(crate) fn quantile(sorted: &[f64], share: f64) -> f64 {
    quantile_by(sorted.len() as u64, share, |rank| sorted[rank as usize])
}

/// A [`quantile`] of `count` values, of which `value` gives each by its rank from 0.
pub(super) fn quantile_by(count: u64, share: f64, value: impl Fn(u64) -> f64) -> f64 {
    let position = share * (count - 1) as f64;
    let (below, above) = (
        value(position.floor() as u64),
        value(position.ceil() as u64),
    );
    if below == above {
        below
    } else {
        below + (above - below) * position.fract()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilson_agrees_with_scipy() {
        // binomtest(k, n).proportion_ci(method="wilson")
        for (successes, trials, low, high) in [
            (15, 20, 0.531_299, 0.888_138),
            (0, 20, 0.0, 0.161_125),
            (1, 1, 0.206_549, 1.0),
        ] {
            let interval =
                Interval::wilson(f64::from(successes) / f64::from(trials), trials.into());
            assert!(
                (interval.low - low).abs() < 1e-6 && (interval.high - high).abs() < 1e-6,
                "{interval:?}"
            );
        }
    }

    #[test]
    fn the_exact_interval_agrees_with_scipy() {
        // binomtest(k, n).proportion_ci()
        for (successes, trials, ends) in [
            (15, 20, [0.508_954_128, 0.913_428_531]),
            (3, 1_000_000, [6.186_726e-7, 8.767_248e-6]),
            (4_000_000, 10_000_000, [0.399_696_343, 0.400_303_715]),
        ] {
            let Interval { low, high } = Interval::exact(successes, trials);
            let error = (low / ends[0] - 1.0).abs() + (high / ends[1] - 1.0).abs();
            assert!(error < 1e-5, "{successes} of {trials}: {low} to {high}");
        }
    }

    #[test]
    fn quantiles_interpolate_and_let_failures_rank_last() {
        let values = [1.0, 2.0, 4.0, f64::INFINITY, f64::INFINITY];
        let quantiles = [0.125, 0.5, 0.6, 0.9].map(|share| quantile(&values, share));
        assert_eq!(quantiles, [1.5, 4.0, f64::INFINITY, f64::INFINITY]);
    }
}
