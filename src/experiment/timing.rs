//! Running a trial so that its time does not depend on what ran before it.
//!
//! The first microseconds of a trial are slow when the processor's caches and branch predictor
//! hold another solver's code. That would decide a comparison of short trials, so:
//!
//! - when the solver changes, it first rehearses briefly with another seed, off the clock;
//! - a trial of only a few microseconds is repeated, and given the least of its times;
//! - so is a short trial that took far longer than any before it, which may have met an interrupt.

use std::collections::HashMap;

use crate::harness::{Configured, Origin, Task};
use crate::model;
use crate::puzzle::Puzzle;
use crate::search::Outcome;

/// A cold start is no more than about a hundredth of a trial this long.
const LONG_SECONDS: f64 = 1e-3;
const REHEARSAL_SECONDS: f64 = 20e-6;
/// A trial is repeated as often as fits in this time, up to `MAX_RUNS`.
const REPEAT_SECONDS: f64 = 30e-6;
const MAX_RUNS: u32 = 8;

/// Runs the trials of one thread.
#[derive(Default)]
pub(super) struct Stopwatch {
    last_solver: &'static str,
    /// The seconds of each solver's shortest and longest trials so far.
    extremes: HashMap<&'static str, (f64, f64)>,
}

impl Stopwatch {
    pub fn run(&mut self, solver: &Configured, puzzle: &Puzzle, task: Task<'_>) -> Outcome {
        model::wait_for_stragglers();
        let (name, run) = (solver.method().name(), |task: Task| {
            solver.perform(puzzle, task)
        });
        // Programs and Python functions may have effects of their own, and are too slow to need this.
        let is_warmed = solver.method().origin() == Origin::Compiled && solver.counts_evaluations();
        let outcome = if is_warmed {
            self.run_warm(name, task, run)
        } else {
            run(task)
        };
        self.last_solver = name;
        outcome
    }

    fn run_warm(
        &mut self,
        name: &'static str,
        task: Task,
        run: impl Fn(Task) -> Outcome,
    ) -> Outcome {
        let (shortest, longest) = self.extremes.entry(name).or_insert((f64::INFINITY, 0.0));
        if self.last_solver != name && *shortest < LONG_SECONDS {
            let (seed, budget) = (!task.seed, task.budget.with_seconds(REHEARSAL_SECONDS));
            run(Task {
                seed,
                budget,
                ..task
            });
        }
        let mut outcome = run(task);
        // This includes a solver's very first trial, which also pays for loading its code.
        let is_suspect = (2.0 * *longest..LONG_SECONDS).contains(&outcome.cpu_seconds);
        for runs in 2..=MAX_RUNS {
            let is_brief = outcome.cpu_seconds * f64::from(runs) < REPEAT_SECONDS;
            if outcome.fault.is_some() || !(is_brief || (is_suspect && runs == 2)) {
                break;
            }
            let again = run(task);
            if again.cpu_seconds < outcome.cpu_seconds {
                outcome = again;
            }
        }
        *shortest = shortest.min(outcome.cpu_seconds);
        *longest = longest.max(outcome.cpu_seconds);
        outcome
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;
    use crate::puzzle::BoxShape;
    use crate::search::testing::pattern_puzzle;
    use crate::solvers::Registry;

    /// For each trial of a solver that takes these times, the seeds that ran and the time on record.
    fn play(trials: &[(&'static str, &[f64])]) -> Vec<(Vec<u64>, f64)> {
        let exact = Registry::standard().configure("exact", &[]).unwrap();
        let puzzle = pattern_puzzle(BoxShape::CLASSIC, 60, 1).into();
        let mut stopwatch = Stopwatch::default();
        let task = Task {
            seed: 7,
            ..Task::default()
        };
        let trial = |&(name, times): &(&'static str, &[f64])| {
            let seeds = RefCell::new(Vec::new());
            let outcome = stopwatch.run_warm(name, task, |task| {
                let mut outcome = exact.perform(&puzzle, task);
                outcome.cpu_seconds = times[seeds.borrow().len()];
                seeds.borrow_mut().push(task.seed);
                outcome
            });
            stopwatch.last_solver = name;
            (seeds.into_inner(), outcome.cpu_seconds)
        };
        trials.iter().map(trial).collect()
    }

    #[test]
    fn only_short_trials_are_rehearsed_or_repeated() {
        let played = play(&[
            ("short", &[3e-4, 1e-4]),
            ("short", &[1.5e-4]),
            ("short", &[9e-4, 2e-4]),
            ("long", &[1.0]),
            ("short", &[1e-6, 2e-4]),
            ("long", &[2.0]),
            ("short", &[1e-6, 12e-6, 9e-6, 11e-6]),
        ]);
        let expected = [
            (vec![7, 7], 1e-4),
            (vec![7], 1.5e-4),
            (vec![7, 7], 2e-4),
            (vec![7], 1.0),
            (vec![!7, 7], 2e-4),
            (vec![7], 2.0),
            (vec![!7, 7, 7, 7], 9e-6),
        ];
        assert_eq!(played, expected);
    }
}
