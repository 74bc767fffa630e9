//! Quantiles and 95% intervals.

/// The 97.5th percentile of the standard normal distribution.
const Z: f64 = 1.959_963_984_540_054;

/// A 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    /// Wilson's score interval for a proportion.
    pub fn wilson(successes: u64, trials: u64) -> Self {
        let (n, rate) = (trials as f64, successes as f64 / trials as f64);
        let centre = rate + Z * Z / (2.0 * n);
        let half_width = Z * (rate * (1.0 - rate) / n + Z * Z / (4.0 * n * n)).sqrt();
        let scale = 1.0 + Z * Z / n;
        Self {
            low: if successes == 0 {
                0.0
            } else {
                (centre - half_width) / scale
            },
            high: if successes == trials {
                1.0
            } else {
                (centre + half_width) / scale
            },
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
            let interval = Interval::wilson(successes, trials);
            assert!(
                (interval.low - low).abs() < 1e-6 && (interval.high - high).abs() < 1e-6,
                "{interval:?}"
            );
        }
    }

    #[test]
    fn quantiles_interpolate_and_let_failures_rank_last() {
        let values = [1.0, 2.0, 4.0, f64::INFINITY, f64::INFINITY];
        let quantiles = [0.125, 0.5, 0.6, 0.9].map(|share| quantile(&values, share));
        assert_eq!(quantiles, [1.5, 4.0, f64::INFINITY, f64::INFINITY]);
    }
}
