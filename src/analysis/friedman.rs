//! Friedman's test across puzzles, and Nemenyi's critical difference.

use statrs::distribution::{ChiSquared, Continuous, ContinuousCDF, Normal};

use super::interval::{ALPHA, ranks, solve_rising};
use super::ranking::Analysis;

#[derive(Clone, Debug)]
pub(crate) struct Friedman {
    /// For each setting, from 1 for the best.
    pub mean_ranks: Vec<f64>,
    /// Chi-squared, corrected for ties.
    pub statistic: f64,
    pub p: f64,
    /// Two mean ranks this far apart differ significantly.
    pub critical_difference: f64,
}

impl Analysis<'_> {
    /// Of the ranked settings, by ERT. `None` if one lacks the cost.
    pub fn friedman(&self) -> Option<Friedman> {
        let erts = |&puzzle| {
            let erts = (self.ranking.iter()).map(|each| each.capped_ert(puzzle, self.cost));
            erts.map(|ert| (!ert.is_nan()).then_some(ert)).collect()
        };
        Friedman::test(&self.puzzles.iter().map(erts).collect::<Option<Vec<_>>>()?)
    }
}

impl Friedman {
    /// `blocks` holds each setting's cost on each puzzle. It takes two or more of both.
    fn test(blocks: &[Vec<f64>]) -> Option<Self> {
        let settings = blocks.get(1)?.len();
        let (n, k) = (blocks.len() as f64, settings as f64);
        let chi_squared = ChiSquared::new(k - 1.0).ok()?;
        let (mut rank_sums, mut scatter, middle) = (vec![0.0; settings], 0.0, (k + 1.0) / 2.0);
        for costs in blocks {
            for (sum, rank) in rank_sums.iter_mut().zip(ranks(costs)) {
                *sum += rank;
                scatter += (rank - middle).powi(2);
            }
        }
        let squares: f64 = rank_sums.iter().map(|sum| (sum - n * middle).powi(2)).sum();
        let statistic = match squares {
            0.0 => 0.0,
            _ => (k - 1.0) * squares / scatter,
        };
        Some(Self {
            mean_ranks: rank_sums.iter().map(|sum| sum / n).collect(),
            statistic,
            p: chi_squared.sf(statistic),
            critical_difference: range_quantile(settings) * (k * (k + 1.0) / (12.0 * n)).sqrt(),
        })
    }
}

/// The range of `count` standard normal values that is exceeded with probability [`ALPHA`].
fn range_quantile(count: usize) -> f64 {
    const STEP: f64 = 0.02;
    let normal = Normal::standard();
    let probability = |range: f64| {
        let least_at = |z: f64| {
            normal.pdf(z) * libm::pow(normal.cdf(z + range) - normal.cdf(z), count as f64 - 1.0)
        };
        let densities = (-400..=400).map(|step| least_at(f64::from(step) * STEP));
        densities.sum::<f64>() * STEP * count as f64
    };
    solve_rising(probability, 1.0 - ALPHA, [0.0, 16.0])
}

#[cfg(test)]
mod tests {
    use super::*;

    const FAILED: f64 = f64::INFINITY;

    #[test]
    fn agrees_with_scipy() {
        let blocks = [
            [1.0, 2.0, FAILED],
            [1.0, FAILED, FAILED],
            [3.0, 2.0, 9.0],
            [1.0, 1.0, 4.0],
        ];
        let test = Friedman::test(&blocks.map(Vec::from)).unwrap();
        assert_eq!(test.mean_ranks, [1.375, 1.75, 2.875]);
        // friedmanchisquare(*columns)
        assert!(
            (test.statistic - 5.571_428_571).abs() < 1e-8 && (test.p - 0.061_685_013).abs() < 1e-8,
            "{test:?}"
        );
        // studentized_range.ppf(0.95, k, inf) / sqrt(2), times sqrt(k (k + 1) / 6n)
        assert!(
            (test.critical_difference - 1.657_246_578).abs() < 1e-6,
            "{test:?}"
        );
        assert!((range_quantile(30) - 5.301_289_574).abs() < 1e-6);
    }

    #[test]
    fn needs_two_of_each_and_finds_nothing_in_a_dead_heat() {
        assert!(Friedman::test(&[vec![1.0, 2.0]]).is_none());
        assert!(Friedman::test(&[vec![1.0], vec![2.0]]).is_none());
        assert_eq!(
            Friedman::test(&[vec![FAILED; 3], vec![FAILED; 3]])
                .unwrap()
                .p,
            1.0
        );
    }
}
