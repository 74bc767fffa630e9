//! Success rates, expected running times and medians, with bootstrap intervals.

use std::iter::Sum;
use std::ops::Add;

use super::interval::{Interval, quantile, sorted};
use crate::results::{Cost, TrialRecord};
use crate::rng::Rng;

const RESAMPLES: usize = 1000;

/// Something that a trial spends. Iterations do not compare across methods, but papers count them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    Evaluations,
    Iterations,
    Seconds,
}

impl Measure {
    pub fn of(self, trial: &TrialRecord) -> f64 {
        match self {
            Self::Evaluations => trial.evaluations as f64,
            Self::Iterations => trial.iterations as f64,
            Self::Seconds => trial.cpu_seconds,
        }
    }

    /// Its name in a column or a key.
    pub fn key(self) -> &'static str {
        match self {
            Self::Evaluations => "evaluations",
            Self::Iterations => "iterations",
            Self::Seconds => "seconds",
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

/// What some trials add up to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Totals {
    pub trials: u64,
    pub solved: u64,
    evaluations: f64,
    seconds: f64,
    fitness: f64,
}

impl Totals {
    pub fn of(trials: &[TrialRecord]) -> Self {
        trials.iter().map(Self::from).sum()
    }

    pub fn success_rate(self) -> f64 {
        self.solved as f64 / self.trials as f64
    }

    pub fn success_interval(self) -> Interval {
        Interval::wilson(self.success_rate(), self.trials as f64)
    }

    /// Expected running time: all that was spent, for each success. Infinite if there is none.
    pub fn ert(self, cost: Cost) -> f64 {
        match (self.solved, cost) {
            (0, _) => f64::INFINITY,
            (solved, Cost::Evaluations) => self.evaluations / solved as f64,
            (solved, Cost::Seconds) => self.seconds / solved as f64,
        }
    }

    pub fn mean_fitness(self) -> f64 {
        self.fitness / self.trials as f64
    }
}

impl From<&TrialRecord> for Totals {
    #[inline]
    fn from(trial: &TrialRecord) -> Self {
        Self {
            trials: 1,
            solved: trial.solved().into(),
            evaluations: trial.evaluations as f64,
            seconds: trial.cpu_seconds,
            fitness: trial.best_fitness.into(),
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
            evaluations: self.evaluations + other.evaluations,
            seconds: self.seconds + other.seconds,
            fitness: self.fitness + other.fitness,
        }
    }
}

impl Sum for Totals {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Add::add)
    }
}

/// Bootstrap intervals.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spread {
    pub success: Interval,
    evaluations: Interval,
    seconds: Interval,
}

impl Spread {
    fn of(resamples: &[Totals]) -> Self {
        let interval = |statistic: fn(Totals) -> f64| {
            Interval::percentile(resamples.iter().copied().map(statistic))
        };
        Self {
            success: interval(Totals::success_rate),
            evaluations: interval(|totals| totals.ert(Cost::Evaluations)),
            seconds: interval(|totals| totals.ert(Cost::Seconds)),
        }
    }

    pub fn ert(&self, cost: Cost) -> Interval {
        match cost {
            Cost::Evaluations => self.evaluations,
            Cost::Seconds => self.seconds,
        }
    }
}

/// The statistics of one setting on one puzzle, or on all of them.
#[derive(Clone, Debug)]
pub(crate) struct Summary {
    pub totals: Totals,
    /// Intervals from resampling each puzzle's trials, if a puzzle has several.
    pub over_trials: Option<Spread>,
    /// Medians of what solving took, an unsolved trial counting as infinite.
    pub median_evaluations: f64,
    pub median_iterations: f64,
    pub median_seconds: f64,
    pub median_fitness: f64,
    /// Trials that reached the smallest completion, if that is known for all of them.
    pub smallest: Option<u64>,
}

impl Summary {
    fn of(trials: &[TrialRecord], over_trials: Option<Spread>) -> Self {
        let median =
            |value: &dyn Fn(&TrialRecord) -> f64| quantile(&sorted(trials.iter().map(value)), 0.5);
        Self {
            totals: Totals::of(trials),
            over_trials,
            median_evaluations: median(&|trial| cost_of_solving(trial, Cost::Evaluations)),
            median_iterations: median(&|trial| {
                if trial.solved() {
                    trial.iterations as f64
                } else {
                    f64::INFINITY
                }
            }),
            median_seconds: median(&|trial| cost_of_solving(trial, Cost::Seconds)),
            median_fitness: median(&|trial| trial.best_fitness.into()),
            smallest: trials
                .iter()
                .map(|trial| trial.is_smallest.map(u64::from))
                .sum(),
        }
    }
}

/// What one setting did.
pub(crate) struct Standing {
    /// An index into the design's settings.
    pub setting: usize,
    pub overall: Summary,
    /// Intervals from resampling the puzzles, if there are several.
    pub over_puzzles: Option<Spread>,
    /// For each puzzle on which it has trials, in order, that puzzle's index and summary.
    pub by_puzzle: Vec<(usize, Summary)>,
}

impl Standing {
    pub fn on(&self, puzzle: usize) -> Option<&Summary> {
        let place = self
            .by_puzzle
            .binary_search_by_key(&puzzle, |&(puzzle, _)| puzzle)
            .ok()?;
        Some(&self.by_puzzle[place].1)
    }
}

/// What the trial spent, or infinity if it failed, which so ranks last.
pub(super) fn cost_of_solving(trial: &TrialRecord, cost: Cost) -> f64 {
    if trial.solved() {
        cost.of(trial)
    } else {
        f64::INFINITY
    }
}

/// The statistics of one setting's trials, which are in order of puzzle.
pub(super) fn standing(trials: &[TrialRecord], seed: u64) -> Option<Standing> {
    let setting = trials.first()?.setting();
    let mut stratified = vec![Totals::default(); RESAMPLES];
    let mut by_puzzle = Vec::new();
    for trials in trials.chunk_by(|a, b| a.puzzle() == b.puzzle()) {
        let puzzle = trials[0].puzzle();
        let resamples = resample(
            trials,
            Totals::from,
            Rng::with_stream(seed, 1 + puzzle as u64),
        );
        for (sum, &part) in stratified.iter_mut().zip(&resamples) {
            *sum = *sum + part;
        }
        by_puzzle.push((
            puzzle,
            Summary::of(trials, (trials.len() > 1).then(|| Spread::of(&resamples))),
        ));
    }
    let over_trials = (trials.len() > by_puzzle.len()).then(|| Spread::of(&stratified));
    let over_puzzles = (by_puzzle.len() > 1).then(|| {
        Spread::of(&resample(
            &by_puzzle,
            |(_, summary)| summary.totals,
            Rng::new(seed),
        ))
    });
    Some(Standing {
        setting,
        overall: Summary::of(trials, over_trials),
        over_puzzles,
        by_puzzle,
    })
}

/// The totals of each of many samples drawn from `items` with replacement.
fn resample<'a, T>(items: &'a [T], totals: impl Fn(&'a T) -> Totals, mut rng: Rng) -> Vec<Totals> {
    let mut one = || {
        (0..items.len())
            .map(|_| totals(&items[rng.below(items.len())]))
            .sum()
    };
    (0..RESAMPLES).map(|_| one()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(trials: impl IntoIterator<Item = (bool, u64)>) -> Summary {
        let trials: Vec<_> = trials
            .into_iter()
            .map(|(solved, spent)| TrialRecord::example(solved, spent))
            .collect();
        standing(&trials, 1).unwrap().overall
    }

    #[test]
    fn failures_count_in_the_ert_and_the_median() {
        let mixed = summary([
            (true, 100),
            (false, 50),
            (true, 300),
            (false, 1000),
            (true, 200),
        ]);
        assert_eq!(
            (
                mixed.totals.ert(Cost::Evaluations),
                mixed.median_evaluations
            ),
            (550.0, 300.0)
        );
        assert!((mixed.totals.ert(Cost::Seconds) - 0.55).abs() < 1e-12);
        let failed = summary([(false, 10), (false, 10)]);
        assert_eq!(
            (failed.totals.ert(Cost::Evaluations), failed.median_seconds),
            (f64::INFINITY, f64::INFINITY)
        );
    }

    #[test]
    fn the_bootstrap_interval_of_a_mean_is_close_to_normal_theory() {
        // 1 to 400 has mean 200.5 and standard error 5.77.
        let interval = summary((1..=400).map(|spent| (true, spent)))
            .over_trials
            .unwrap()
            .ert(Cost::Evaluations);
        assert!(
            (interval.low - 189.2).abs() < 1.5 && (interval.high - 211.8).abs() < 1.5,
            "{interval:?}"
        );
    }

    #[test]
    fn one_success_leaves_the_upper_end_open_and_one_trial_has_no_interval() {
        let lucky = summary([(true, 5), (false, 9), (false, 9)])
            .over_trials
            .unwrap();
        assert_eq!(
            lucky.ert(Cost::Evaluations),
            Interval {
                low: 5.0,
                high: f64::INFINITY
            }
        );
        assert!(summary([(true, 5)]).over_trials.is_none());
    }
}
