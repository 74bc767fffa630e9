//! What trials add up to: their expected running time (ERT), and the typical ERT of some puzzles.

use std::iter::Sum;
use std::ops::Add;

use super::trial::TrialRecord;
use crate::budget::Budget;
use crate::search::{Counted, Stop};
use crate::spec::{Cost, Setting};

/// No puzzle's ERT counts as more than this many budgets.
const BUDGETS_IN_CAP: f64 = 10.0;
/// Above any count, and low enough that sums and ratios of budgets stay finite.
const MAX_LIMIT: f64 = 1e20;

/// Something that a trial spends. Iterations do not compare across methods, but papers count them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    Evaluations,
    Iterations,
    Seconds,
}

impl Measure {
    pub const ALL: [Self; 3] = [Self::Evaluations, Self::Iterations, Self::Seconds];

    /// NaN for the evaluations of a trial that has no count.
    pub fn of(self, trial: &TrialRecord) -> f64 {
        match self {
            Self::Evaluations if trial.counted == Counted::None => f64::NAN,
            Self::Evaluations => trial.evaluations as f64,
            Self::Iterations => trial.iterations as f64,
            Self::Seconds => trial.cpu_seconds,
        }
    }

    /// The least that can be stored. It stands in for 0, which has no logarithm.
    fn resolution(self) -> f64 {
        match self {
            Self::Evaluations | Self::Iterations => 1.0,
            Self::Seconds => 1e-9,
        }
    }
}

impl From<Cost> for Measure {
    fn from(cost: Cost) -> Self {
        match cost {
            Cost::Evaluations => Self::Evaluations,
            Cost::Seconds => Self::Seconds,
        }
    }
}

impl Setting {
    /// Whether a count of its evaluations may decide a verdict.
    #[cfg(feature = "report")]
    pub fn is_trusted(&self, counted: Counted) -> bool {
        counted == Counted::Bench || (counted == Counted::Solver && self.vouched)
    }
}

/// A whole budget in each measure. It is NaN for one that was not measured, and then so is
/// everything that is worked out in that measure.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits([f64; 3]);

impl Limits {
    /// Where the budget sets no limit, the longest trial does. `trials` must be those of every
    /// setting that is compared, or giving up early would lower the price of failing.
    pub fn new<'a>(budget: Budget, trials: impl Iterator<Item = &'a TrialRecord> + Clone) -> Self {
        let evaluations = budget.evaluations.map(|limit| limit as f64);
        Self(Measure::ALL.map(|measure| {
            let spent = trials.clone().map(|trial| measure.of(trial));
            let limit = [evaluations, None, budget.seconds][measure as usize];
            let limit = limit.unwrap_or_else(|| spent.fold(0.0, f64::max));
            limit.clamp(measure.resolution(), MAX_LIMIT)
        }))
    }

    /// The higher of the two in each measure.
    #[cfg(feature = "report")]
    pub fn max(self, other: Self) -> Self {
        Self([0, 1, 2].map(|index| self.0[index].max(other.0[index])))
    }

    /// These for trials that lack a measure.
    #[cfg(feature = "report")]
    pub fn without(mut self, measure: Measure) -> Self {
        self.0[measure as usize] = f64::NAN;
        self
    }

    pub fn has(self, measure: Measure) -> bool {
        !self.0[measure as usize].is_nan()
    }

    pub fn cap(self, measure: Measure) -> f64 {
        BUDGETS_IN_CAP * self.0[measure as usize]
    }

    /// What a trial costs. An error, or a failure without a count, costs a whole budget at least.
    pub fn charge(self, trial: &TrialRecord, measure: Measure) -> f64 {
        let (spent, limit) = (measure.of(trial), self.0[measure as usize]);
        if limit.is_nan() {
            f64::NAN
        } else if trial.stop == Stop::Error || spent.is_nan() {
            limit.max(spent)
        } else {
            spent
        }
    }

    pub fn totals<'a>(self, trials: impl IntoIterator<Item = &'a TrialRecord>) -> Totals {
        let of_one = |trial: &TrialRecord| {
            let is_error = trial.stop == Stop::Error;
            Totals {
                trials: 1,
                solved: trial.solved().into(),
                errors: is_error.into(),
                spent: Measure::ALL.map(|measure| self.charge(trial, measure)),
                fitness: if is_error { 0 } else { trial.best_fitness }.into(),
            }
        };
        trials.into_iter().map(of_one).sum()
    }

    /// An ERT as it counts in a typical ERT.
    pub fn capped(self, ert: f64, measure: Measure) -> f64 {
        match self.has(measure) {
            true => ert.max(measure.resolution()).min(self.cap(measure)),
            false => f64::NAN,
        }
    }

    /// The capped ERT on each puzzle. The trials of a puzzle must stand together.
    pub fn erts(self, trials: &[TrialRecord], measure: Measure) -> impl Iterator<Item = f64> {
        by_puzzle(trials).map(move |own| self.capped(self.totals(own).ert(measure), measure))
    }
}

/// The trials of each puzzle, which must stand together.
pub(crate) fn by_puzzle(trials: &[TrialRecord]) -> impl Iterator<Item = &[TrialRecord]> + Clone {
    trials.chunk_by(|a, b| a.puzzle() == b.puzzle())
}

/// It is exact if the values are all equal, and NaN if there are none.
pub(crate) fn geometric_mean(values: &[f64]) -> f64 {
    let first = values.first().copied().unwrap_or(f64::NAN);
    let logs = values.iter().map(|value| libm::log(value / first));
    first * libm::exp(logs.sum::<f64>() / values.len() as f64)
}

/// What some trials add up to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Totals {
    pub trials: u64,
    pub solved: u64,
    pub errors: u64,
    spent: [f64; 3],
    fitness: u64,
}

impl Totals {
    #[cfg(feature = "report")]
    pub fn success_rate(self) -> f64 {
        self.solved as f64 / self.trials as f64
    }

    pub fn spent(self, measure: impl Into<Measure>) -> f64 {
        self.spent[measure.into() as usize]
    }

    /// All that was spent, for each success. Infinite if there is none.
    pub fn ert(self, measure: impl Into<Measure>) -> f64 {
        match (self.spent(measure), self.solved) {
            (0.0, 0) => f64::INFINITY,
            (spent, solved) => spent / solved as f64,
        }
    }

    /// The mean best fitness of the trials that did not end in an error. Infinite if all did.
    pub fn mean_fitness(self) -> f64 {
        match self.trials - self.errors {
            0 => f64::INFINITY,
            sound => self.fitness as f64 / sound as f64,
        }
    }
}

impl Add for Totals {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self {
            trials: self.trials + other.trials,
            solved: self.solved + other.solved,
            errors: self.errors + other.errors,
            spent: [0, 1, 2].map(|index| self.spent[index] + other.spent[index]),
            fitness: self.fitness + other.fitness,
        }
    }
}

impl Sum for Totals {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Add::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const EVALUATIONS: Measure = Measure::Evaluations;

    fn limits(trials: &[TrialRecord]) -> Limits {
        Limits::new(Budget::UNLIMITED.with_evaluations(1000), trials.iter())
    }

    #[test]
    fn the_typical_ert_is_the_geometric_mean_of_capped_erts() {
        let trials = [(0, true, 40), (0, false, 60), (1, false, 2), (2, true, 1)];
        let trials = trials
            .map(|(puzzle, solved, spent)| TrialRecord::example(solved, spent).on_puzzle(puzzle));
        let erts: Vec<_> = limits(&trials).erts(&trials, EVALUATIONS).collect();
        assert_eq!(erts, [100.0, 10_000.0, 1.0]);
        assert!((geometric_mean(&erts) - 100.0).abs() < 1e-9);
        // With no limit on time, the longest trial stands for the budget.
        assert_eq!(limits(&trials).cap(Measure::Seconds), 0.6);
    }

    #[test]
    fn an_error_or_a_failure_without_a_count_costs_a_whole_budget() {
        let mut trials = [(true, 10), (false, 1), (false, 0)]
            .map(|(solved, spent)| TrialRecord::example(solved, spent));
        (trials[1].stop, trials[2].counted) = (Stop::Error, Counted::None);
        let totals = limits(&trials).totals(&trials);
        assert_eq!(totals.ert(EVALUATIONS), 2010.0);
        assert_eq!(totals.ert(Measure::Seconds), 0.02);
        assert_eq!(totals.mean_fitness(), 1.0);
    }
}
