//! Where a paper's figure would fall, 19 times in 20, if its runs were more of our trials.
//!
//! Each interval allows for the sizes of both samples, so a figure outside it differs from ours.

use statrs::function::beta::ln_beta;

use super::interval::{ALPHA, Interval, MIN_SAMPLE, Z, odds_interval, t_quantile};

/// How many independent runs each sample is worth.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sizes {
    pub ours: f64,
    pub theirs: f64,
}

/// The range of their success rate, given ours. A rate lies outside it exactly when one tail of
/// Fisher's test is below half of `alpha`.
pub(super) fn success_rate(rate: f64, sizes: Sizes, alpha: f64) -> Interval {
    let (solved, failed) = (rate * sizes.ours, (1.0 - rate) * sizes.ours);
    let runs = sizes.theirs.round().max(1.0);
    let fewest = |solved, failed: f64| fewest_expected(runs, solved, failed + 1.0, alpha);
    Interval {
        low: (fewest(solved, failed) / runs).min(rate),
        high: ((runs - fewest(failed, solved)) / runs).max(rate),
    }
}

/// A sample's mean, and its variance relative to the square of that.
#[derive(Clone, Copy, Debug)]
pub(super) struct Moments {
    pub mean: f64,
    pub dispersion: f64,
}

impl Moments {
    pub fn of(values: &[f64]) -> Self {
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let dispersion = match squares == 0.0 && count > 1.0 {
            true => 0.0,
            false => squares / (count - 1.0) / (mean * mean),
        };
        Self { mean, dispersion }
    }

    pub fn sd(self) -> f64 {
        self.mean * self.dispersion.sqrt()
    }
}

/// The range of their mean. Both means are taken to follow gamma distributions, which is exact
/// for exponential run lengths, so their ratio follows an F distribution.
pub(super) fn mean(ours: Moments, their_dispersion: Option<f64>, sizes: Sizes) -> Option<Interval> {
    if sizes.ours < MIN_SAMPLE as f64 || ours.mean == 0.0 {
        return None;
    }
    let our_dispersion = widened(ours.dispersion, sizes.ours);
    let their_dispersion = their_dispersion
        .filter(|_| sizes.theirs >= MIN_SAMPLE as f64)
        .map_or(our_dispersion, |stated| widened(stated, sizes.theirs));
    let shapes = [sizes.theirs / their_dispersion, sizes.ours / our_dispersion];
    let scale = ours.mean * shapes[1] / shapes[0];
    Some(odds_interval(shapes[0], shapes[1], ALPHA).map(|odds| odds * scale))
}

/// A sample of run lengths usually understates their spread, since it misses the rare long runs.
/// The allowances below vanish as it grows, and the tests show that they keep the 5% risk.
fn widened(dispersion: f64, size: f64) -> f64 {
    let with_one_unseen_run = dispersion + 1.0 / size;
    let for_skew = 1.0 + 2.0 * dispersion / size.sqrt();
    let for_few_runs = (t_quantile(size - 1.0, ALPHA) / Z).powi(2);
    with_one_unseen_run * for_skew * for_few_runs
}

/// The range of their `rank`-th smallest value, counting from 1. It assumes no distribution.
pub(super) fn ranked(sorted: &[f64], rank: f64, sizes: Sizes) -> Option<Interval> {
    if sorted.len() < MIN_SAMPLE {
        return None;
    }
    let (ours, rank_from_top) = (sizes.ours.round().max(1.0), sizes.theirs + 1.0 - rank);
    // How many of our values are all but sure to lie on one side of theirs.
    let beyond =
        |near, far| (fewest_expected(ours, near, far, ALPHA) * sorted.len() as f64 / ours) as usize;
    let (below, above) = (beyond(rank, rank_from_top), beyond(rank_from_top, rank));
    Some(Interval {
        low: below.checked_sub(1).map_or(0.0, |last| sorted[last]),
        high: *sorted.get(sorted.len() - above).unwrap_or(&f64::INFINITY),
    })
}

/// The lower `alpha / 2` quantile of the successes in some draws, whose chance of success follows
/// a beta distribution with these parameters.
fn fewest_expected(draws: f64, a: f64, b: f64, alpha: f64) -> f64 {
    if a <= 0.0 {
        return 0.0;
    }
    let (mut count, mut below) = (0.0, 0.0);
    let mut log_chance = ln_beta(a, b + draws) - ln_beta(a, b);
    while count < draws {
        below += log_chance.exp();
        if below >= alpha / 2.0 {
            break;
        }
        let rest = draws - count;
        log_chance += (rest * (a + count) / ((count + 1.0) * (b + rest - 1.0))).ln();
        count += 1.0;
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_range_of_a_success_rate_is_what_fishers_test_accepts() {
        // The counts for which both one-sided fisher_exact tests give p of 0.025 or more.
        for (solved, ours, theirs, counts) in [
            (76.0, 200.0, 20.0, [3.0, 12.0]),
            (0.0, 200.0, 20.0, [0.0, 1.0]),
            (10.0, 10.0, 100.0, [68.0, 100.0]),
        ] {
            let range = success_rate(solved / ours, Sizes { ours, theirs }, ALPHA);
            assert_eq!([range.low, range.high], counts.map(|count| count / theirs));
        }
    }

    #[test]
    fn one_more_run_falls_within_the_middle_of_ours() {
        // It is below the third of 100 values with chance 3/101, and the second with 2/101.
        let values: Vec<_> = (1..=100).map(f64::from).collect();
        let range = ranked(
            &values,
            1.0,
            Sizes {
                ours: 100.0,
                theirs: 1.0,
            },
        )
        .unwrap();
        assert_eq!([range.low, range.high], [2.0, 99.0]);
    }
}
