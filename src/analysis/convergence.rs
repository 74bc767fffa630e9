//! Best fitness at fixed budgets and times, gathered in one pass over traces too many to hold.

use std::collections::BTreeMap;

use super::interval::quantile_by;
use crate::results::{Results, StoreError, TrialRecord};
use crate::search::{Counted, Stop, TracePoint};

/// Budgets in a decade, as tenths of its first: close to evenly spaced on a log axis, and round.
const STEPS: [u64; 10] = [10, 12, 15, 20, 25, 30, 40, 50, 60, 80];

/// The fitness of a trial that has scored nothing yet.
const UNKNOWN: u32 = u32::MAX;

/// How the best fitness of some trials is distributed at each budget. A trial that has ended
/// keeps its last value.
#[derive(Clone, Default)]
pub(crate) struct FitnessCurves {
    trials: u64,
    /// For each fitness, how the number of trials that stand at it changes at each budget.
    arrivals: BTreeMap<u32, Vec<i32>>,
}

impl FitnessCurves {
    /// `points` has what had been spent at each improvement, and the fitness then.
    fn add(&mut self, budgets: &[u64], points: impl Iterator<Item = (u64, u32)>) {
        self.trials += 1;
        let mut stand = |fitness, from: usize, until: usize| {
            if from < until {
                let changes = self.arrivals.entry(fitness);
                let changes = changes.or_insert_with(|| vec![0; budgets.len() + 1]);
                changes[from] += 1;
                changes[until] -= 1;
            }
        };
        let (mut from, mut fitness) = (0, UNKNOWN);
        for (spent, next) in points {
            let passed = budgets[from..].iter().take_while(|&&budget| budget < spent);
            let until = from + passed.count();
            stand(fitness, from, until);
            (from, fitness) = (until, next);
        }
        stand(fitness, from, budgets.len());
    }

    /// The lower quartile, median and upper quartile at the budget with this index. `None`
    /// until half the trials have a fitness, and until three quarters do the last is infinite.
    pub fn quartiles(&self, budget: usize) -> Option<[f64; 3]> {
        let mut reached = 0;
        let cumulative = self.arrivals.iter().map(|(&fitness, changes)| {
            reached += changes[..=budget].iter().sum::<i32>() as u64;
            match fitness {
                UNKNOWN => (reached, f64::INFINITY),
                _ => (reached, f64::from(fitness)),
            }
        });
        let cumulative: Vec<_> = cumulative.collect();
        let value =
            |rank| cumulative[cumulative.partition_point(|&(reached, _)| reached <= rank)].1;
        (self.trials > 0)
            .then(|| [0.25, 0.5, 0.75].map(|share| quantile_by(self.trials, share, value)))
            .filter(|[_, median, _]| median.is_finite())
    }
}

pub(crate) struct Convergence {
    /// Evaluations, from 1 to the most that any trial made.
    pub budgets: Vec<u64>,
    /// For each setting, at each of those budgets. A trial without a count has no fitness at any.
    pub overall: Vec<FitnessCurves>,
    /// CPU times, up to that of the longest trial.
    pub nanoseconds: Vec<u64>,
    /// For each setting, at each of those times.
    pub timed: Vec<FitnessCurves>,
    /// Trials that are left out because their traces are missing or damaged.
    pub untraced: usize,
}

impl Convergence {
    pub fn gather(results: &Results) -> Result<Self, StoreError> {
        Self::on_puzzle(results, None)
    }

    /// On one puzzle or, given none, on all.
    pub fn on_puzzle(results: &Results, puzzle: Option<usize>) -> Result<Self, StoreError> {
        let is_wanted = |trial: &TrialRecord| puzzle.is_none_or(|puzzle| trial.puzzle() == puzzle);
        let up_to_most = |spent: &dyn Fn(&TrialRecord) -> u64| {
            let trials = results.trials().iter().filter(|trial| is_wanted(trial));
            budgets(trials.map(spent).max().unwrap_or(1))
        };
        let budgets = up_to_most(&|trial| trial.evaluations);
        let nanoseconds = up_to_most(&|trial| match results.is_timed[trial.setting()] {
            true => (trial.cpu_seconds * 1e9).ceil() as u64,
            false => 0,
        });
        let mut overall = vec![FitnessCurves::default(); results.design().settings.len()];
        let mut timed = overall.clone();
        let untraced = results.for_each_trace(|trial, trace| {
            if !is_wanted(trial) {
                return;
            }
            // What a faulty solver scored cannot be trusted.
            let trace = if trial.stop == Stop::Error {
                &[]
            } else {
                trace
            };
            let counted = trace.iter().filter(|_| trial.counted != Counted::None);
            let points = counted.map(|point| (point.evaluations, point.best_fitness));
            overall[trial.setting()].add(&budgets, points);
            timed[trial.setting()].add(&nanoseconds, in_cpu_time(trial, trace));
        })?;
        Ok(Self {
            budgets,
            overall,
            nanoseconds,
            timed,
            untraced,
        })
    }
}

/// A trace has the wall clock, which is cheap to read. It is scaled to end at the trial's CPU time,
/// so that a busy machine does not stretch it.
fn in_cpu_time(trial: &TrialRecord, trace: &[TracePoint]) -> impl Iterator<Item = (u64, u32)> {
    let end = trace.last().map_or(0.0, |last| last.seconds);
    // A solver that the bench cannot watch gets a first point with no time, for the givens.
    let timed = trace
        .iter()
        .filter(move |point| point.seconds > 0.0 || end == 0.0);
    timed.map(move |point| {
        // With no time on the clock, this is 0/0, and `min` makes it 1.
        let share = (point.seconds / end).min(1.0);
        ((share * trial.cpu_seconds * 1e9) as u64, point.best_fitness)
    })
}

/// Round numbers up to `most`, and that.
pub(super) fn budgets(most: u64) -> Vec<u64> {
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
            curves.add(&budgets, trace.iter().copied());
        }
        let quartiles = [0, 1, 2].map(|budget| curves.quartiles(budget).unwrap());
        assert_eq!(
            quartiles,
            [[35.0, 40.0, 45.0], [5.0, 10.0, 17.5], [4.0, 8.0, 9.0]]
        );
    }

    #[test]
    fn a_trial_has_no_fitness_before_its_first_point() {
        let mut curves = FitnessCurves::default();
        curves.add(&[1, 10, 100], [(50, 0)].into_iter());
        let quartiles = [0, 1, 2].map(|budget| curves.quartiles(budget));
        assert_eq!(quartiles, [None, None, Some([0.0; 3])]);
    }

    #[test]
    fn budgets_are_round_and_end_at_the_most() {
        assert_eq!(budgets(23), [1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 23]);
        assert_eq!(budgets(1), [1]);
    }
}
