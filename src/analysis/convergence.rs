//! Best fitness at fixed budgets, gathered in one pass over traces too many to hold.

use std::collections::{BTreeMap, HashMap};

use super::interval::quantile_by;
use crate::results::{Results, StoreError};
use crate::search::TracePoint;

/// Budgets in a decade, as tenths of its first: close to evenly spaced on a log axis, and round.
const STEPS: [u64; 10] = [10, 12, 15, 20, 25, 30, 40, 50, 60, 80];

/// How the best fitness of some trials is distributed at each budget. A trial that has ended
/// keeps its last value.
#[derive(Clone, Default)]
pub(crate) struct FitnessCurves {
    trials: u64,
    /// For each fitness, how the number of trials that stand at it changes at each budget.
    arrivals: BTreeMap<u32, Vec<i32>>,
}

impl FitnessCurves {
    fn add(&mut self, budgets: &[u64], trace: &[TracePoint]) {
        self.trials += 1;
        let mut from = 0;
        for (index, point) in trace.iter().enumerate() {
            let until = trace.get(index + 1).map_or(budgets.len(), |next| {
                budgets.partition_point(|&budget| budget < next.evaluations)
            });
            if from < until {
                let changes = self
                    .arrivals
                    .entry(point.best_fitness)
                    .or_insert_with(|| vec![0; budgets.len() + 1]);
                changes[from] += 1;
                changes[until] -= 1;
                from = until;
            }
        }
    }

    /// The lower quartile, median and upper quartile at the budget with this index.
    pub fn quartiles(&self, budget: usize) -> Option<[f64; 3]> {
        let mut reached = 0;
        let cumulative = self.arrivals.iter().map(|(&fitness, changes)| {
            reached += changes[..=budget].iter().sum::<i32>() as u64;
            (reached, f64::from(fitness))
        });
        let cumulative: Vec<_> = cumulative.collect();
        let value =
            |rank| cumulative[cumulative.partition_point(|&(reached, _)| reached <= rank)].1;
        (self.trials > 0)
            .then(|| [0.25, 0.5, 0.75].map(|share| quantile_by(self.trials, share, value)))
    }
}

pub(crate) struct Convergence {
    /// Evaluations, from 1 to the most that any trial made.
    pub budgets: Vec<u64>,
    /// For each setting.
    pub overall: Vec<FitnessCurves>,
    /// For each setting and puzzle that was asked for.
    pub by_puzzle: HashMap<(usize, usize), FitnessCurves>,
    /// Trials that are left out because their traces are missing or damaged.
    pub untraced: usize,
}

impl Convergence {
    pub fn gather(
        results: &Results,
        settings: &[usize],
        puzzles: &[usize],
    ) -> Result<Self, StoreError> {
        let budgets = budgets(
            results
                .trials()
                .iter()
                .map(|trial| trial.evaluations)
                .max()
                .unwrap_or(1),
        );
        let mut overall = vec![FitnessCurves::default(); results.design().settings.len()];
        let keys = settings
            .iter()
            .flat_map(|&setting| puzzles.iter().map(move |&puzzle| (setting, puzzle)));
        let mut by_puzzle: HashMap<_, _> =
            keys.map(|key| (key, FitnessCurves::default())).collect();
        let untraced = results.for_each_trace(|trial, trace| {
            overall[trial.setting()].add(&budgets, trace);
            if let Some(curves) = by_puzzle.get_mut(&(trial.setting(), trial.puzzle())) {
                curves.add(&budgets, trace);
            }
        })?;
        Ok(Self {
            budgets,
            overall,
            by_puzzle,
            untraced,
        })
    }
}

fn budgets(most: u64) -> Vec<u64> {
    let decades = std::iter::successors(Some(1u64), |decade| decade.checked_mul(10));
    let round = decades.flat_map(|decade| {
        STEPS.map(|step| (u128::from(decade) * u128::from(step) / 10).min(u64::MAX.into()) as u64)
    });
    let mut budgets: Vec<_> = round
        .take_while(|&budget| budget < most)
        .chain([most.max(1)])
        .collect();
    budgets.dedup();
    budgets
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quartiles_match_a_worked_example() {
        let budgets = [1, 10, 100];
        let mut curves = FitnessCurves::default();
        for trace in [
            &[(1, 40), (10, 0)][..],
            &[(1, 30), (2, 25), (11, 8), (100, 8)],
            &[(1, 50), (5, 20), (6, 10), (50, 10)],
        ] {
            let point = |&(evaluations, best_fitness)| TracePoint {
                evaluations,
                iterations: 0,
                seconds: 0.0,
                best_fitness,
            };
            curves.add(&budgets, &trace.iter().map(point).collect::<Vec<_>>());
        }
        let quartiles = [0, 1, 2].map(|budget| curves.quartiles(budget).unwrap());
        assert_eq!(
            quartiles,
            [[35.0, 40.0, 45.0], [5.0, 10.0, 17.5], [4.0, 8.0, 9.0]]
        );
    }

    #[test]
    fn budgets_are_round_and_end_at_the_most() {
        assert_eq!(budgets(23), [1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 23]);
        assert_eq!(budgets(1), [1]);
    }
}
