//! The statistics of one setting on one puzzle, or on all of them.

use super::interval::{Interval, quantile, sorted};
use super::ranking::{Analysis, Standing};
use super::side::ert_interval;
use crate::results::{Cost, Limits, Measure, Totals, TrialRecord, by_puzzle};

/// The risk of failure that a time to solution allows.
const RISK: f64 = 0.01;
/// A pooled ERT is ruled by its hardest puzzles. Fewer than this often lack any such, and no
/// interval from them keeps its level.
const PUZZLES_FOR_POOLING: usize = 100;

/// The statistics of some trials of one setting. Those in a measure that it lacks are NaN.
pub(crate) struct Summary<'a> {
    pub totals: Totals,
    trials: &'a [TrialRecord],
    limits: Limits,
}

impl<'a> Analysis<'a> {
    /// On one puzzle, or on all.
    pub fn summary(&self, standing: &Standing, puzzle: Option<usize>) -> Summary<'a> {
        let trials = match puzzle {
            Some(puzzle) => self.results.trials_on(standing.setting, puzzle),
            None => self.results.trials_of(standing.setting),
        };
        Summary::of(trials, standing.limits)
    }
}

impl Totals {
    /// For more trials on the same puzzles.
    pub fn success_interval(self) -> Interval {
        Interval::exact(self.solved as f64, self.trials as f64)
    }
}

impl<'a> Summary<'a> {
    pub(super) fn of(trials: &'a [TrialRecord], limits: Limits) -> Self {
        Self {
            totals: limits.totals(trials),
            trials,
            limits,
        }
    }

    /// For more trials on the same puzzles.
    pub fn ert_interval(&self, cost: Cost) -> Option<Interval> {
        ert_interval(self.trials, cost.into(), self.limits)
    }

    /// For other puzzles like these.
    pub fn ert_over_puzzles(&self, cost: Cost) -> Option<Interval> {
        by_puzzle(self.trials).nth(PUZZLES_FOR_POOLING - 1)?;
        let totals = by_puzzle(self.trials).map(|own| self.limits.totals(own));
        Interval::ert(totals.map(|own| (own.spent(cost), own.solved as f64)))
    }

    /// For other puzzles like these. A puzzle's trials may all end alike, so they count as one.
    pub fn success_over_puzzles(&self) -> Option<Interval> {
        let puzzles = by_puzzle(self.trials).count() as f64;
        (puzzles > 1.0).then(|| Interval::exact(self.totals.success_rate() * puzzles, puzzles))
    }

    /// The median of what solving took, a failure counting as infinite.
    pub fn median(&self, measure: Measure) -> f64 {
        match self.limits.has(measure) {
            true => median(
                self.trials
                    .iter()
                    .map(|trial| cost_of_solving(trial, measure)),
            ),
            false => f64::NAN,
        }
    }

    pub fn median_fitness(&self) -> f64 {
        median(self.trials.iter().map(|trial| trial.best_fitness.into()))
    }

    /// The trials that reached the smallest completion, if that is known for all of them.
    pub fn smallest(&self) -> Option<u64> {
        let found = self
            .trials
            .iter()
            .map(|trial| trial.is_smallest.map(u64::from));
        found.sum()
    }

    /// What it costs to be 99% sure of a solution, in whole runs as long as the longest
    /// (Rønnow and others, 2014). Of several puzzles, it is the median.
    pub fn time_to_solution(&self, cost: Cost) -> f64 {
        let on_puzzle = |own: &[TrialRecord]| {
            let spent = own
                .iter()
                .map(|trial| self.limits.charge(trial, cost.into()));
            let longest = spent.fold(f64::NAN, f64::max);
            match self.limits.totals(own).success_rate() {
                0.0 if !longest.is_nan() => f64::INFINITY,
                rate => longest * (RISK.ln() / (1.0 - rate).ln()).max(1.0),
            }
        };
        median(by_puzzle(self.trials).map(on_puzzle))
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    quantile(&sorted(values), 0.5)
}

/// What the trial spent, or infinity if it failed, which so ranks last.
pub(super) fn cost_of_solving(trial: &TrialRecord, measure: Measure) -> f64 {
    match trial.solved() {
        true => measure.of(trial),
        false => f64::INFINITY,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;

    #[test]
    fn failures_count_in_the_ert_the_median_and_the_time_to_solution() {
        let figures = |trials: &[(bool, u64)]| {
            let trial = |&(solved, spent)| TrialRecord::example(solved, spent);
            let trials: Vec<_> = trials.iter().map(trial).collect();
            let summary = Summary::of(&trials, Limits::new(Budget::UNLIMITED, trials.iter()));
            let cost = Cost::Evaluations;
            [
                summary.totals.ert(cost),
                summary.median(cost.into()),
                summary.time_to_solution(cost).round(),
            ]
        };
        // Two runs in five fail, and 0.4 to the power 5.026 is 0.01.
        let mixed = [
            (true, 100),
            (false, 50),
            (true, 300),
            (false, 1000),
            (true, 200),
        ];
        assert_eq!(figures(&mixed), [550.0, 300.0, 5026.0]);
        assert_eq!(figures(&[(true, 10), (true, 30)]), [20.0, 20.0, 30.0]);
        assert_eq!(figures(&[(false, 10), (false, 10)]), [f64::INFINITY; 3]);
    }
}
