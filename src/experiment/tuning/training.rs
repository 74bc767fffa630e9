//! The trials of one solver's race.

use std::sync::Mutex;

use itertools::{Itertools, iproduct};
use rayon::prelude::*;

use super::journal::{Journal, key};
use super::space::Point;
use super::tuner::{Tunable, Tuning, content};
use crate::budget::Cancel;
use crate::experiment::checked::check_fit;
use crate::experiment::runner::{Counter, RunError, locked};
use crate::experiment::timing::Stopwatch;
use crate::harness::{Configured, Task};
use crate::results::{Cost, Limits, TrialRecord, geometric_mean};
use crate::rng::Rng;
use crate::search::{Counted, Logging};

/// A setting in a race.
#[derive(Clone)]
pub(super) struct Entrant {
    pub point: Point,
    solver: Configured,
    /// In order of puzzle.
    pub trials: Vec<TrialRecord>,
}

pub(super) struct Training<'a> {
    pub tuning: &'a Tuning<'a>,
    pub solver: &'a Tunable<'a>,
    pub cost: Cost,
    pub cancel: &'a Cancel,
    pub journal: &'a Journal,
    pub counter: &'a Counter<'a>,
    /// One for each thread.
    pub stopwatches: Vec<Mutex<Stopwatch>>,
    /// It draws the puzzles and the seeds.
    pub rng: Rng,
    /// Every puzzle is used once before any is used again.
    pub unused: Vec<usize>,
}

impl Training<'_> {
    /// The setting at a point, unless the solver refuses that combination.
    pub fn entrant(&self, point: Point) -> Option<Entrant> {
        let Tunable { axes, space, .. } = self.solver;
        let solver = axes.configure(&space.values(&point)).ok()?;
        check_fit(&solver, &self.tuning.training).ok()?;
        Some(Entrant {
            point,
            solver,
            trials: Vec::new(),
        })
    }

    pub fn limits(&self, field: &[Entrant]) -> Limits {
        let trials = field.iter().flat_map(|entrant| &entrant.trials);
        Limits::new(self.tuning.specification.budget, trials)
    }

    pub fn typical(&self, entrant: &Entrant, limits: Limits) -> f64 {
        geometric_mean(&limits.erts(&entrant.trials, self.cost.into()).collect_vec())
    }

    /// Gives every entrant the same new trials.
    pub fn run(&mut self, field: &mut [Entrant], trials: u64) -> Result<(), RunError> {
        let rounds = (0..trials).map(|_| self.draw()).collect_vec();
        let mut turns = iproduct!(&rounds, 0..field.len()).collect_vec();
        // As in an experiment, no setting may always run just after its rival.
        Rng::new(rounds[0].1).shuffle(&mut turns);
        let (specification, training) = (self.tuning.specification, &self.tuning.training);
        let setting = |entrant: &Entrant| self.solver.axes.setting(&entrant.solver);
        let settings = field.iter().map(setting).collect_vec();
        let keys = settings.iter().map(key).collect_vec();
        let play = |&(&(puzzle, seed), entrant): &(&(usize, u64), usize)| {
            let decided_by = (
                &keys[entrant],
                content(&training[puzzle]),
                seed,
                specification.budget,
            );
            let run = || self.trial(&field[entrant].solver, puzzle, seed);
            let trial = self.journal.find_or(&key(decided_by), run)?;
            Ok((entrant, trial.on_puzzle(puzzle as u32)))
        };
        let played = turns.par_iter().with_max_len(1).map(play);
        for (entrant, trial) in played.collect::<Result<Vec<_>, RunError>>()? {
            // A tuning would find the setting that leaves the most work out of its own count.
            let is_own_word = trial.counted == Counted::Solver && !settings[entrant].vouched;
            if is_own_word && specification.rank_by.is_none() {
                self.cost = Cost::Seconds;
            }
            field[entrant].trials.push(trial);
        }
        for entrant in field {
            entrant.trials.sort_by_key(TrialRecord::puzzle);
        }
        Ok(())
    }

    /// The next puzzle and seed.
    fn draw(&mut self) -> (usize, u64) {
        if self.unused.is_empty() {
            self.unused.extend(0..self.tuning.training.len());
            self.rng.shuffle(&mut self.unused);
        }
        // Like an experiment's seeds, these must survive a program that reads them as floats.
        (self.unused.pop().unwrap_or(0), self.rng.next_u64() >> 15)
    }

    fn trial(
        &self,
        solver: &Configured,
        puzzle: usize,
        seed: u64,
    ) -> Result<TrialRecord, RunError> {
        let puzzle = &self.tuning.training[puzzle].puzzle;
        let mut task = Task::new(seed, self.tuning.specification.budget, Logging::NONE);
        task.cancel = Some(self.cancel);
        let stopwatch = &self.stopwatches[rayon::current_thread_index().unwrap_or(0)];
        // A stopwatch repeats short trials, which only their times need.
        let outcome = match self.cost {
            Cost::Evaluations => solver.perform(puzzle, task),
            Cost::Seconds => locked(stopwatch).run(solver, puzzle, task),
        };
        RunError::check(self.cancel)?;
        self.counter.add(self.solver.axes.label, &outcome);
        Ok(TrialRecord::of(&outcome))
    }
}
