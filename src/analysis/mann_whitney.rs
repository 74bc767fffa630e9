//! The Mann–Whitney test with its effect size, and Holm's correction.
//!
//! It works on sorted samples, since each is compared with many others, and finds exact
//! p-values by counting, not by enumerating, since a report may need a hundred thousand of them.

use itertools::Itertools;
use statrs::function::erf::erfc;

use super::ranking::Analysis;

/// Past this many tests, settings are compared only with the leader.
const MAX_COMPARISONS: usize = 500_000;
/// SciPy's rule: with no ties, the test is exact unless both samples are larger than this.
const EXACT_UP_TO: usize = 8;

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub(crate) struct MannWhitney {
    /// The pairs in which the first sample's value is the greater, a tie counting half.
    pub u: f64,
    /// Vargha and Delaney's effect size: `u` as a share of all pairs.
    pub a12: f64,
    /// Two-sided.
    pub p: f64,
}

impl<'a> Analysis<'a> {
    /// Each pair of settings on one puzzle, by their costs of solving: their labels, the higher in
    /// the ranking first; the test; and its p-value adjusted for all the pairs.
    pub fn comparisons(&self, puzzle: usize) -> Vec<([&'a str; 2], MannWhitney, f64)> {
        let mut samples = Vec::new();
        for standing in &self.ranking {
            let side = self.side(&[standing.setting], &[puzzle]);
            if side.limits.has(self.cost) && !side.trials.is_empty() {
                samples.push((standing.label, side.costs_of_solving(self.cost)));
            }
        }
        let rivals = samples.len().saturating_sub(1);
        let is_too_many = samples.len() * rivals / 2 * self.puzzles.len() > MAX_COMPARISONS;
        let (labels, tests): (Vec<_>, Vec<_>) = (samples.iter().tuple_combinations())
            .take(if is_too_many { rivals } else { usize::MAX })
            .map(|(a, b)| ([a.0, b.0], MannWhitney::test(&a.1, &b.1)))
            .unzip();
        let adjusted = holm(&tests.iter().map(|test| test.p).collect_vec());
        itertools::izip!(labels, tests, adjusted).collect()
    }
}

impl MannWhitney {
    /// Both samples must be sorted and not empty.
    pub fn test(first: &[f64], second: &[f64]) -> Self {
        let (mut u, mut tie_term, mut passed) = (0.0, 0.0, 0.0);
        let mut rest = [first, second];
        let head = |sample: &[f64]| sample.first().copied();
        while let Some(value) = rest.into_iter().filter_map(head).reduce(f64::min) {
            let [in_first, in_second] = rest.each_mut().map(|sample| {
                let equal = sample.iter().take_while(|&&other| other == value).count();
                *sample = &sample[equal..];
                equal as f64
            });
            u += in_first * (passed + in_second / 2.0);
            passed += in_second;
            tie_term += (in_first + in_second).powi(3) - (in_first + in_second);
        }
        let pairs = first.len() as f64 * second.len() as f64;
        let (smaller, larger) = (first.len().min(second.len()), first.len().max(second.len()));
        let p = if tie_term == 0.0 && smaller <= EXACT_UP_TO {
            2.0 * exact_cdf(u.min(pairs - u) as usize, smaller, larger)
        } else {
            let n = (smaller + larger) as f64;
            let variance = pairs / 12.0 * (n + 1.0 - tie_term / (n * (n - 1.0)));
            let distance = (u - pairs / 2.0).abs() - 0.5;
            match distance > 0.0 {
                true => erfc(distance / (2.0 * variance).sqrt()),
                false => 1.0,
            }
        };
        let (a12, p) = (u / pairs, p.min(1.0));
        Self { u, a12, p }
    }
}

/// P(U ≤ u) when nothing differs. The counts are the coefficients of a Gaussian binomial.
fn exact_cdf(u: usize, smaller: usize, larger: usize) -> f64 {
    let (mut ways, mut total) = (vec![0.0; u + 1], 1.0);
    ways[0] = 1.0;
    for step in 1..=smaller {
        for power in (larger + step..=u).rev() {
            ways[power] -= ways[power - larger - step];
        }
        for power in step..=u {
            ways[power] += ways[power - step];
        }
        total *= (larger + step) as f64 / step as f64;
    }
    ways.iter().sum::<f64>() / total
}

/// The p-values of a family of tests, adjusted by Holm's method.
fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<_> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut adjusted, mut floor) = (vec![0.0; p_values.len()], 0.0_f64);
    for (rank, index) in order.into_iter().enumerate() {
        floor = floor.max(p_values[index] * (p_values.len() - rank) as f64);
        adjusted[index] = floor.min(1.0);
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use super::*;

    const FAILED: f64 = f64::INFINITY;

    #[test]
    fn agrees_with_scipy() {
        let ladder = |from: f64| {
            (0..10)
                .map(|step| from + 2.0 * f64::from(step))
                .collect::<Vec<_>>()
        };
        // mannwhitneyu(first, second)
        for (first, second, u, p) in [
            (
                vec![1.0, 2.0, 4.0],
                vec![3.0, 5.0, 6.0, 7.0],
                1.0,
                0.114_285_714,
            ),
            (
                vec![1.0, 2.0, 2.0, 5.0, FAILED],
                vec![2.0, 7.0, FAILED, FAILED, FAILED],
                5.5,
                0.155_795_450,
            ),
            (ladder(0.0), ladder(7.0), 21.0, 0.031_209_013),
            (vec![FAILED; 3], vec![FAILED; 4], 6.0, 1.0),
            (vec![2.0], vec![1.0], 1.0, 1.0),
        ] {
            let test = MannWhitney::test(&first, &second);
            assert!(
                test.u == u && (test.p - p).abs() < 1e-8,
                "{first:?} {second:?}: {test:?}"
            );
            assert_eq!(test.a12, u / (first.len() * second.len()) as f64);
        }
    }

    #[test]
    fn holm_matches_a_worked_example() {
        assert_eq!(
            holm(&[0.25, 0.0625, 0.875, 0.0703125]),
            [0.5, 0.25, 0.875, 0.25]
        );
    }
}
