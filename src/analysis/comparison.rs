//! Every pair of settings on each puzzle by itself, for `comparisons.csv`.

use itertools::Itertools;

use super::interval::sorted;
use super::mann_whitney::{MannWhitney, holm};
use super::ranking::{Analysis, Standing};
use super::summary::cost_of_solving;

/// Past this many tests, settings are compared only with the leader.
const MAX_COMPARISONS: usize = 500_000;

/// Two settings on one puzzle, by their cost of solving.
pub(crate) struct Comparison<'a> {
    /// The higher in the ranking comes first.
    pub labels: [&'a str; 2],
    pub test: MannWhitney,
    /// Adjusted for all the comparisons on this puzzle.
    pub p_holm: f64,
}

impl<'a> Analysis<'a> {
    pub fn comparisons(&self, puzzle: usize) -> Vec<Comparison<'a>> {
        let sample = |standing: &Standing| {
            let trials = self.results.trials_on(standing.setting, puzzle).iter();
            let costs = sorted(trials.map(|trial| cost_of_solving(trial, self.cost.into())));
            let has_costs = !costs.is_empty() && self.has(standing.setting, self.cost);
            has_costs.then(|| (self.label(standing), costs))
        };
        let samples: Vec<_> = self.ranking.iter().filter_map(sample).collect();
        let rivals = samples.len().saturating_sub(1);
        let is_too_many = samples.len() * rivals / 2 * self.puzzles.len() > MAX_COMPARISONS;
        let (labels, tests): (Vec<_>, Vec<_>) = (samples.iter().tuple_combinations())
            .take(if is_too_many { rivals } else { usize::MAX })
            .map(|(a, b)| ([a.0, b.0], MannWhitney::test(&a.1, &b.1)))
            .unzip();
        let adjusted = holm(&tests.iter().map(|test| test.p).collect_vec());
        itertools::izip!(labels, tests, adjusted)
            .map(|(labels, test, p_holm)| Comparison {
                labels,
                test,
                p_holm,
            })
            .collect()
    }
}
