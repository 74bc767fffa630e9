//! Quantiles and 95% intervals.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::LazyLock;

use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};
use statrs::function::beta::beta_reg;

use crate::results::geometric_mean;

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

/// A figure and its interval. It is NaN if it was not measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub value: f64,
    pub interval: Option<Interval>,
}

impl Estimate {
    pub const NONE: Self = Self::new(f64::NAN, None);

    pub const fn new(value: f64, interval: Option<Interval>) -> Self {
        Self { value, interval }
    }

    pub fn within(value: f64, low: f64, high: f64) -> Self {
        Self::new(value, Some(Interval { low, high }))
    }

    /// The value and the two ends, as a CSV file has them.
    pub fn fields(self) -> [Option<f64>; 3] {
        let (low, high) = self.interval.map(|ends| (ends.low, ends.high)).unzip();
        [Some(self.value).filter(|value| !value.is_nan()), low, high]
    }
}

impl Interval {
    /// Wilson's score interval for a proportion. It covers as little as 84%, so it is never printed.
    pub fn score(rate: f64, n: f64) -> Self {
        let low = |rate: f64| {
            let half_width = Z * (rate * (1.0 - rate) / n + Z * Z / (4.0 * n * n)).sqrt();
            rate * rate / (rate + Z * Z / (2.0 * n) + half_width)
        };
        Self {
            low: low(rate),
            high: 1.0 - low(1.0 - rate),
        }
    }

    /// For the geometric mean of two or more values: Student's t on their logarithms.
    pub fn geometric(values: &[f64]) -> Option<Self> {
        let (mean, count) = (geometric_mean(values), values.len() as f64);
        let squares: f64 = values.iter().map(|value| (value / mean).ln().powi(2)).sum();
        let factor = (t_of_sample(values.len()) * (squares / (count - 1.0) / count).sqrt()).exp();
        factor.is_finite().then(|| Self {
            low: mean / factor,
            high: mean * factor,
        })
    }

    /// For an ERT, from what each of two or more independent draws spent and solved.
    ///
    /// If run lengths are exponential, successes come as a Poisson process, whose interval is
    /// exact. Other run lengths make the successes worth more or fewer, by their dispersion.
    pub fn ert(draws: impl Iterator<Item = (f64, f64)> + Clone) -> Option<Self> {
        let (mut count, mut lucky, mut spent, mut solved) = (0, 0.0, 0.0, 0.0);
        for (cost, successes) in draws.clone() {
            (count, lucky) = (count + 1, lucky + f64::from(successes > 0.0));
            (spent, solved) = (spent + cost, solved + successes);
        }
        let t = (count > 1 && spent > 0.0).then(|| t_of_sample(count))?;
        if solved == 0.0 {
            let (low, high) = (spent / gamma_quantile(1.0, t), f64::INFINITY);
            return Some(Self { low, high });
        }
        let (ert, count) = (spent / solved, count as f64);
        let squares: f64 = draws
            .map(|(cost, successes)| (cost - ert * successes).powi(2))
            .sum();
        let seen = lucky * squares / (spent * spent) * count / (count - 1.0);
        // A sample tends to miss the rare long runs. These allowances vanish as it grows.
        let dispersion = seen * (1.0 + seen / lucky.sqrt()) + 2.0 / lucky;
        let worth = lucky / dispersion;
        Some(Self {
            low: ert * worth / gamma_quantile(worth + 1.0, t),
            high: ert * worth / gamma_quantile(worth, -t),
        })
    }

    /// Clopper and Pearson's interval for a proportion, which keeps its level even where nearly
    /// all trials or nearly none succeed.
    pub fn exact(solved: f64, trials: f64) -> Self {
        thread_local! {
            /// They are slow to find, and a summary asks for the same few a million times.
            static FOUND: RefCell<HashMap<[u64; 2], Interval>> = RefCell::default();
        }
        let (failed, share) = (trials - solved, |odds: f64| 1.0 / (1.0 + 1.0 / odds));
        let find = || Self {
            low: share(odds_interval(solved, failed + 1.0, ALPHA).low),
            high: share(odds_interval(solved + 1.0, failed, ALPHA).high),
        };
        let key = [solved, trials].map(f64::to_bits);
        FOUND.with_borrow_mut(|found| *found.entry(key).or_insert_with(find))
    }

    /// Newcombe's interval for one proportion less another, from the interval of each.
    pub fn difference([(first, own), (second, other)]: [(f64, Self); 2]) -> Self {
        Self {
            low: first - second - (first - own.low).hypot(other.high - second),
            high: first - second + (own.high - first).hypot(second - other.low),
        }
    }

    pub fn contains(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub fn union(self, other: Self) -> Self {
        let (low, high) = (self.low.min(other.low), self.high.max(other.high));
        Self { low, high }
    }

    pub fn map(self, change: impl Fn(f64) -> f64) -> Self {
        let (low, high) = (change(self.low), change(self.high));
        Self { low, high }
    }
}

/// Wilson and Hilferty's approximation to the quantile of a gamma distribution that matches `z`.
fn gamma_quantile(shape: f64, z: f64) -> f64 {
    let root = 1.0 - 1.0 / (9.0 * shape) + z / (3.0 * shape.sqrt());
    shape * root.max(0.0).powi(3)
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
        match function(middle) < value {
            true => low = middle,
            false => high = middle,
        }
    }
    high
}

/// How many standard errors leave `alpha / 2` on each side of Student's distribution.
pub(super) fn t_quantile(freedom: f64, alpha: f64) -> f64 {
    StudentsT::new(0.0, 1.0, freedom).map_or(f64::INFINITY, |t| t.inverse_cdf(1.0 - alpha / 2.0))
}

/// The standard errors in half of a 95% interval. A summary asks a million times, so they are kept.
fn t_of_sample(size: usize) -> f64 {
    fn of(size: usize) -> f64 {
        t_quantile(size as f64 - 1.0, ALPHA)
    }
    static SMALL: LazyLock<Vec<f64>> = LazyLock::new(|| (0..=100).map(of).collect());
    SMALL.get(size).copied().unwrap_or_else(|| of(size))
}

/// How much wider an interval from a sample must be, if `tests` of them share its risk.
pub(super) fn widening(sample: usize, tests: usize) -> f64 {
    t_quantile(sample as f64 - 1.0, ALPHA / tests as f64) / t_of_sample(sample)
}

/// The two-sided p-value of so many puzzles on which each of two sides is ahead.
pub(super) fn sign_test(ahead: u64, behind: u64) -> f64 {
    let tosses = Binomial::new(0.5, ahead + behind);
    tosses.map_or(1.0, |tosses| (2.0 * tosses.cdf(ahead.min(behind))).min(1.0))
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
    let [below, above] = [position.floor(), position.ceil()].map(|rank| value(rank as u64));
    match below == above {
        true => below,
        false => below + (above - below) * position.fract(),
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
            let interval = Interval::score(f64::from(successes) / f64::from(trials), trials.into());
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
            let Interval { low, high } = Interval::exact(f64::from(successes), f64::from(trials));
            let error = (low / ends[0] - 1.0).abs() + (high / ends[1] - 1.0).abs();
            assert!(error < 1e-5, "{successes} of {trials}: {low} to {high}");
        }
    }

    #[test]
    fn the_interval_of_a_geometric_mean_agrees_with_scipy() {
        // exp(ttest_1samp(log([10, 20, 80]), 0).confidence_interval())
        let Interval { low, high } = Interval::geometric(&[10.0, 20.0, 80.0]).unwrap();
        assert!(
            (low - 1.8159).abs() < 1e-4 && (high - 349.67).abs() < 1e-2,
            "{low} to {high}"
        );
        assert_eq!(Interval::geometric(&[10.0]), None);
    }

    #[test]
    fn the_sign_test_matches_counted_coin_tosses() {
        for (ahead, behind, p) in [(9, 1, 22.0 / 1024.0), (0, 6, 2.0 / 64.0), (0, 0, 1.0)] {
            assert!(
                (sign_test(ahead, behind) - p).abs() < 1e-12,
                "{ahead} to {behind}"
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
