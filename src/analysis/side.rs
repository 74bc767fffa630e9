//! The statistics of some trials. Those in a measure that the trials lack are NaN.

use std::borrow::Cow;

use super::interval::{Estimate, Interval, MIN_SAMPLE, quantile, sorted};
use super::prediction::Moments;
use super::provenance::{Provenance, ending};
use crate::results::{Limits, Measure, Totals, TrialRecord, by_puzzle, geometric_mean};

/// The risk of failure that a time to solution allows.
const RISK: f64 = 0.01;
/// A pooled ERT is ruled by its hardest puzzles. Fewer than this often lack any such, and no
/// interval from them keeps its level.
const PUZZLES_FOR_POOLING: usize = 100;

/// The trials of one setting, or of several pooled: one side of a comparison.
pub(crate) struct Side<'a> {
    pub settings: Vec<Provenance<'a>>,
    /// In order of puzzle.
    pub trials: Cow<'a, [TrialRecord]>,
    pub limits: Limits,
}

impl Totals {
    /// The success rate, with its interval for more trials on the same puzzles.
    pub fn success(self) -> Estimate {
        let interval = || Interval::exact(self.solved as f64, self.trials as f64);
        Estimate::new(self.success_rate(), (self.trials > 0).then(interval))
    }
}

impl<'a> Side<'a> {
    pub fn new(settings: Vec<Provenance<'a>>, trials: Cow<'a, [TrialRecord]>, all: Limits) -> Self {
        let lacks = |&measure: &Measure| !settings.iter().all(|each| each.has(measure));
        let lacking = Measure::ALL.into_iter().filter(lacks);
        Self {
            limits: lacking.fold(all, Limits::without),
            settings,
            trials,
        }
    }

    /// Its part on each puzzle.
    pub fn by_puzzle(&self) -> impl Iterator<Item = Side<'_>> {
        by_puzzle(&self.trials).map(|own| Side::new(self.settings.clone(), own.into(), self.limits))
    }

    pub fn is_flawed(&self) -> bool {
        self.settings.iter().any(|each| each.flaw.is_some())
    }

    /// Whether each trial ended as the other's did, after the same evaluations.
    pub fn repeats(&self, other: &Self) -> bool {
        (self.trials.iter().map(ending)).eq(other.trials.iter().map(ending))
    }

    pub fn totals(&self) -> Totals {
        self.limits.totals(&*self.trials)
    }

    /// The capped ERT on each puzzle.
    pub fn erts(&self, measure: Measure) -> Vec<f64> {
        self.limits.erts(&self.trials, measure).collect()
    }

    /// The geometric mean of those.
    pub fn typical(&self, measure: Measure) -> Estimate {
        let erts = self.erts(measure);
        let interval = match erts.len() {
            1 => (self.pooled(measure).interval)
                .map(|ends| ends.map(|end| self.limits.capped(end, measure))),
            puzzles if are_enough(self.capped(measure), puzzles) => Interval::geometric(&erts),
            _ => None,
        };
        Estimate::new(geometric_mean(&erts), interval)
    }

    /// The puzzles that met the cap.
    pub fn capped(&self, measure: Measure) -> usize {
        let erts = self.limits.erts(&self.trials, measure);
        erts.filter(|&ert| ert == self.limits.cap(measure)).count()
    }

    /// The ERT of all its trials together, with its interval for more trials on the same puzzles.
    pub fn pooled(&self, measure: Measure) -> Estimate {
        let draw = |trial| (self.limits.charge(trial, measure), trial.solved().into());
        let interval = Interval::ert(self.trials.iter().map(draw));
        Estimate::new(self.totals().ert(measure), interval)
    }

    /// The interval of the pooled ERT for other puzzles like these.
    pub fn ert_over_puzzles(&self, measure: Measure) -> Option<Interval> {
        by_puzzle(&self.trials).nth(PUZZLES_FOR_POOLING - 1)?;
        let totals = by_puzzle(&self.trials).map(|own| self.limits.totals(own));
        Interval::ert(totals.map(|own| (own.spent(measure), own.solved as f64)))
    }

    /// For other puzzles like these. A puzzle's trials may all end alike, so they count as one.
    pub fn success_over_puzzles(&self) -> Option<Interval> {
        let puzzles = by_puzzle(&self.trials).count() as f64;
        (puzzles > 1.0).then(|| Interval::exact(self.totals().success_rate() * puzzles, puzzles))
    }

    /// What each trial spent, in order. A failure counts as infinite, and so ranks last.
    pub fn costs_of_solving(&self, measure: Measure) -> Vec<f64> {
        sorted(self.trials.iter().map(|trial| match trial.solved() {
            _ if !self.limits.has(measure) => f64::NAN,
            true => measure.of(trial),
            false => f64::INFINITY,
        }))
    }

    pub fn median(&self, measure: Measure) -> f64 {
        quantile(&self.costs_of_solving(measure), 0.5)
    }

    pub fn median_fitness(&self) -> f64 {
        let fitnesses = self.trials.iter().map(|trial| trial.best_fitness.into());
        quantile(&sorted(fitnesses), 0.5)
    }

    /// The mean, standard deviation, median, least and most of what the solved trials spent, as
    /// papers tabulate it.
    pub fn description(&self, measure: Measure) -> [f64; 5] {
        let mut spent = self.costs_of_solving(measure);
        spent.retain(|cost| cost.is_finite());
        if spent.is_empty() {
            return [f64::NAN; 5];
        }
        let [median, least, most] = [0.5, 0.0, 1.0].map(|share| quantile(&spent, share));
        let moments = Moments::of(&spent);
        [moments.mean, moments.sd(), median, least, most]
    }

    /// The trials that reached the smallest completion, if that is known for all of them.
    pub fn smallest(&self) -> Option<u64> {
        let found = |trial: &TrialRecord| trial.is_smallest.map(u64::from);
        self.trials.iter().map(found).sum()
    }

    /// What it costs to be 99% sure of a solution, in whole runs as long as the longest
    /// (Rønnow and others, 2014). Of several puzzles, it is the median.
    pub fn time_to_solution(&self, measure: Measure) -> f64 {
        let on_puzzle = |own: &[TrialRecord]| {
            let spent = own.iter().map(|trial| self.limits.charge(trial, measure));
            let longest = spent.fold(f64::NAN, f64::max);
            match self.limits.totals(own).success_rate() {
                0.0 if !longest.is_nan() => f64::INFINITY,
                rate => longest * (RISK.ln() / (1.0 - rate).ln()).max(1.0),
            }
        };
        quantile(&sorted(by_puzzle(&self.trials).map(on_puzzle)), 0.5)
    }
}

/// A puzzle at the cap says nothing of the spread. When most are, Student's t needs several others.
pub(super) fn are_enough(capped: usize, puzzles: usize) -> bool {
    2 * capped <= puzzles || puzzles - capped >= MIN_SAMPLE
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
            let limits = Limits::new(Budget::UNLIMITED, trials.iter());
            let side = Side::new(Vec::new(), trials.into(), limits);
            let cost = Measure::Evaluations;
            [
                side.pooled(cost).value,
                side.median(cost),
                side.time_to_solution(cost).round(),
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
