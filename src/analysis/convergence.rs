//! Best fitness at fixed budgets and times, gathered in one pass over traces too many to hold.

use itertools::Itertools;

use super::interval::{Estimate, quantile_by};
use crate::results::{Results, StoreError, TrialRecord};
use crate::search::{Counted, Stop, TracePoint};

/// Budgets in a decade, as tenths of its first: close to evenly spaced on a log axis, and round.
const STEPS: [u64; 10] = [10, 12, 15, 20, 25, 30, 40, 50, 60, 80];

/// The fitness of a trial that has scored nothing yet.
const UNKNOWN: u32 = u32::MAX;

/// How the best fitness of each setting's trials is distributed at each budget. A trial that has
/// ended keeps its last value.
pub(crate) struct FitnessCurves {
    /// From 1 to the most that any trial spent.
    pub budgets: Vec<u64>,
    /// For each setting, and each fitness in order, how the number of trials at that fitness
    /// changes at each budget.
    changes: Vec<Vec<(u32, Vec<i32>)>>,
}

impl FitnessCurves {
    fn new(settings: usize, budgets: Vec<u64>) -> Self {
        let changes = vec![Vec::new(); settings];
        Self { budgets, changes }
    }

    /// `points` has what had been spent at each improvement, and the fitness then.
    fn add(&mut self, setting: usize, points: impl Iterator<Item = (u64, u32)>) {
        let (end, changes) = (self.budgets.len(), &mut self.changes[setting]);
        let mut stand = |fitness, from: usize, until: usize| {
            if from < until {
                let at = changes.partition_point(|&(other, _)| other < fitness);
                if changes.get(at).is_none_or(|&(other, _)| other != fitness) {
                    changes.insert(at, (fitness, vec![0; end + 1]));
                }
                changes[at].1[from] += 1;
                changes[at].1[until] -= 1;
            }
        };
        let (mut from, mut fitness) = (0, UNKNOWN);
        for (spent, next) in points {
            if self.budgets.get(from).is_some_and(|&budget| budget < spent) {
                let until = self.budgets.partition_point(|&budget| budget < spent);
                stand(fitness, from, until);
                from = until;
            }
            fitness = next;
        }
        stand(fitness, from, end);
    }

    /// The median at the budget with this index, once half the trials have a fitness. Its interval
    /// runs between the quartiles, and has no upper end until three quarters do.
    pub fn median(&self, setting: usize, budget: usize) -> Option<Estimate> {
        let (mut trials, mut cumulative) = (0, Vec::new());
        for &(fitness, ref changes) in &self.changes[setting] {
            trials += changes[..=budget].iter().sum::<i32>() as u64;
            cumulative.push((trials, fitness));
        }
        cumulative.first()?;
        let value = |rank| match cumulative[cumulative.partition_point(|it| it.0 <= rank)] {
            (_, UNKNOWN) => f64::INFINITY,
            (_, fitness) => fitness.into(),
        };
        let [low, median, high] = [0.25, 0.5, 0.75].map(|share| quantile_by(trials, share, value));
        (median.is_finite()).then_some(Estimate::within(median, low, high))
    }
}

pub(crate) struct Convergence {
    /// A trial without a count has no fitness at any of these.
    pub evaluations: FitnessCurves,
    /// Of CPU time.
    pub nanoseconds: FitnessCurves,
    /// Trials that are left out because their traces are missing or damaged.
    pub untraced: usize,
}

impl Convergence {
    /// On one puzzle or, given none, on all.
    pub fn gather(results: &Results, puzzle: Option<usize>) -> Result<Self, StoreError> {
        let is_wanted = |trial: &TrialRecord| puzzle.is_none_or(|puzzle| trial.puzzle() == puzzle);
        let up_to_most = |spent: &dyn Fn(&TrialRecord) -> u64| {
            let trials = results.trials().iter().filter(|trial| is_wanted(trial));
            let most = trials.map(spent).max().unwrap_or(1);
            FitnessCurves::new(results.labels().count(), budgets(most))
        };
        let mut evaluations = up_to_most(&|trial| trial.evaluations);
        let mut nanoseconds = up_to_most(&|trial| match results.is_timed[trial.setting()] {
            true => (trial.cpu_seconds * 1e9).ceil() as u64,
            false => 0,
        });
        let untraced = results.for_each_trace(|trial, trace| {
            if is_wanted(trial) {
                // What a faulty solver scored cannot be trusted.
                let trace = if trial.stop == Stop::Error {
                    &[]
                } else {
                    trace
                };
                let counted = trace.iter().filter(|_| trial.counted != Counted::None);
                let points = counted.map(|point| (point.evaluations, point.best_fitness));
                evaluations.add(trial.setting(), points);
                nanoseconds.add(trial.setting(), in_cpu_time(trial, trace));
            }
        })?;
        Ok(Self {
            evaluations,
            nanoseconds,
            untraced,
        })
    }
}

/// A trace has the wall clock, which is cheap to read. It is scaled to end at the trial's CPU time,
/// so that a busy machine does not stretch it.
fn in_cpu_time(trial: &TrialRecord, trace: &[TracePoint]) -> impl Iterator<Item = (u64, u32)> {
    let end = trace.last().map_or(0.0, |last| last.seconds);
    // A solver that the bench cannot watch gets a first point with no time, for the givens.
    let timed = (trace.iter()).filter(move |point| point.seconds > 0.0 || end == 0.0);
    timed.map(move |point| {
        // With no time on the clock, this is 0/0, and `min` makes it 1.
        let share = (point.seconds / end).min(1.0);
        ((share * trial.cpu_seconds * 1e9) as u64, point.best_fitness)
    })
}

/// Round numbers up to `most`, and that.
pub(super) fn budgets(most: u64) -> Vec<u64> {
    let decades = (0..).map(|power| 10_u128.pow(power));
    let round = decades.flat_map(|decade| STEPS.map(|step| decade * u128::from(step) / 10));
    let below = round.map_while(|budget| u64::try_from(budget).ok().filter(|&it| it < most));
    below.chain([most.max(1)]).dedup().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quartiles_match_a_worked_example() {
        let mut curves = FitnessCurves::new(1, vec![1, 10, 100]);
        for trace in [
            &[(1, 40), (10, 0)][..],
            &[(1, 30), (2, 25), (11, 8), (100, 8)],
            &[(1, 50), (5, 20), (6, 10), (50, 10)],
        ] {
            curves.add(0, trace.iter().copied());
        }
        let expected = [[40.0, 35.0, 45.0], [10.0, 5.0, 17.5], [8.0, 4.0, 9.0]];
        for (budget, [median, low, high]) in expected.into_iter().enumerate() {
            assert_eq!(
                curves.median(0, budget),
                Some(Estimate::within(median, low, high))
            );
        }
    }

    #[test]
    fn a_trial_has_no_fitness_before_its_first_point() {
        let mut curves = FitnessCurves::new(1, vec![1, 10, 100]);
        curves.add(0, [(50, 0)].into_iter());
        let medians = [0, 1, 2].map(|budget| curves.median(0, budget));
        assert_eq!(medians, [None, None, Some(Estimate::within(0.0, 0.0, 0.0))]);
    }

    #[test]
    fn budgets_are_round_and_end_at_the_most() {
        assert_eq!(budgets(23), [1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 23]);
        assert_eq!(budgets(1), [1]);
    }
}
