//! The trials of one solver's race.

use std::sync::Mutex;

use itertools::{Itertools, iproduct};
use rayon::ThreadPool;
use rayon::prelude::*;

use super::journal::{Ending, Journal, key};
use super::space::Point;
use super::tuner::{Tunable, Tuning, content};
use crate::budget::Cancel;
use crate::experiment::checked::check_fit;
use crate::experiment::runner::{Faults, RunError, locked};
use crate::experiment::timing::Stopwatch;
use crate::harness::Configured;
use crate::results::{Cost, Limits, TrialId, TrialRecord, geometric_mean};
use crate::rng::Rng;
use crate::search::{Counted, Logging};
use crate::spec::Setting;

/// A setting in a race.
#[derive(Clone)]
pub(super) struct Entrant {
    pub point: Point,
    solver: Configured,
    /// In order of puzzle.
    pub trials: Vec<TrialRecord>,
}

/// What the races of all the solvers share.
pub(super) struct Bench<'a> {
    pub tuning: &'a Tuning<'a>,
    pub pool: &'a ThreadPool,
    pub cancel: &'a Cancel,
    pub journal: Option<&'a Journal>,
    pub faults: Mutex<Faults>,
    /// Called after each trial.
    pub advance: &'a (dyn Fn() + Sync),
}

pub(super) struct Training<'a> {
    bench: &'a Bench<'a>,
    solver: &'a Tunable<'a>,
    pub cost: Cost,
    /// One for each thread.
    stopwatches: Vec<Mutex<Stopwatch<'a>>>,
    rng: Rng,
    /// Every puzzle is used once before any is used again.
    unused: Vec<usize>,
}

impl<'a> Training<'a> {
    /// Each solver meets the same puzzles and seeds, wherever it stands in the file.
    pub fn new(bench: &'a Bench<'a>, solver: &'a Tunable<'a>) -> Self {
        let budget = bench.tuning.specification.budget;
        let stopwatch = |_| Mutex::new(Stopwatch::new(budget, Logging::NONE, bench.cancel));
        Self {
            bench,
            solver,
            cost: solver.cost,
            stopwatches: (0..bench.pool.current_num_threads())
                .map(stopwatch)
                .collect(),
            rng: Rng::with_stream(bench.tuning.seed, 1),
            unused: Vec::new(),
        }
    }

    /// The setting at a point, unless the solver refuses that combination.
    pub fn entrant(&self, point: Point) -> Option<Entrant> {
        let solver = self
            .solver
            .axes
            .configure(&self.solver.space.values(&point))
            .ok()?;
        check_fit(&solver, &self.bench.tuning.training).ok()?;
        Some(Entrant {
            point,
            solver,
            trials: Vec::new(),
        })
    }

    pub fn limits(&self, field: &[Entrant]) -> Limits {
        let trials = field.iter().flat_map(|entrant| &entrant.trials);
        Limits::new(self.bench.tuning.specification.budget, trials)
    }

    pub fn typical(&self, entrant: &Entrant, limits: Limits) -> f64 {
        geometric_mean(&limits.erts(&entrant.trials, self.cost.into()).collect_vec())
    }

    /// Gives every entrant the same new trials.
    pub fn run(&mut self, field: &mut [Entrant], trials: u64) -> Result<(), RunError> {
        let rounds = (0..trials)
            .map(|_| self.next_puzzle_and_seed())
            .collect_vec();
        let mut turns = iproduct!(&rounds, 0..field.len()).collect_vec();
        // As in an experiment, no setting may always run just after its rival.
        Rng::new(rounds[0].1).shuffle(&mut turns);
        let settings = field
            .iter()
            .map(|entrant| Setting::of("", &entrant.solver))
            .collect_vec();
        let keys = settings.iter().map(key).collect_vec();
        let play = |&(&(puzzle, seed), entrant): &(&(usize, u64), usize)| {
            let (tuning, solver) = (self.bench.tuning, &field[entrant].solver);
            let run = || self.trial(solver, puzzle, seed);
            let decided_by = (
                &keys[entrant],
                content(&tuning.training[puzzle]),
                seed,
                tuning.specification.budget,
            );
            let ending = match self.bench.journal {
                Some(journal) => journal.find_or(&key(decided_by), run)?,
                None => run()?,
            };
            (self.bench.advance)();
            Ok((entrant, record(ending, puzzle)))
        };
        let played = turns.par_iter().with_max_len(1).map(play);
        let played: Result<Vec<_>, RunError> = self.bench.pool.install(|| played.collect());
        for (entrant, trial) in played? {
            // A tuning would find the setting that leaves the most work out of its own count.
            let is_own_word =
                trial.counted == Counted::Solver && !settings[entrant].is_trusted(trial.counted);
            if is_own_word && self.bench.tuning.specification.rank_by.is_none() {
                self.cost = Cost::Seconds;
            }
            field[entrant].trials.push(trial);
        }
        for entrant in field {
            entrant.trials.sort_by_key(TrialRecord::puzzle);
        }
        Ok(())
    }

    fn next_puzzle_and_seed(&mut self) -> (usize, u64) {
        if self.unused.is_empty() {
            self.unused.extend(0..self.bench.tuning.training.len());
            self.rng.shuffle(&mut self.unused);
        }
        // Like an experiment's seeds, these must survive a program that reads them as floats.
        (self.unused.pop().unwrap_or(0), self.rng.next_u64() >> 15)
    }

    fn trial(&self, solver: &Configured, puzzle: usize, seed: u64) -> Result<Ending, RunError> {
        let Bench {
            tuning,
            cancel,
            faults,
            ..
        } = self.bench;
        let (puzzle, budget) = (&tuning.training[puzzle].puzzle, tuning.specification.budget);
        // A stopwatch repeats short trials, which only their times need.
        let outcome = match self.cost {
            Cost::Evaluations => {
                solver.run_until(Some(cancel), puzzle, seed, budget, Logging::NONE)
            }
            Cost::Seconds => {
                let stopwatch = &self.stopwatches[rayon::current_thread_index().unwrap_or(0)];
                locked(stopwatch).run(solver, puzzle, seed, None)?
            }
        };
        RunError::check(cancel)?;
        let ending = Ending::of(&outcome);
        if let Some(fault) = outcome.fault {
            locked(faults).add(self.solver.axes.label, fault);
        }
        Ok(ending)
    }
}

fn record(ending: Ending, puzzle: usize) -> TrialRecord {
    TrialRecord {
        id: TrialId {
            setting: 0,
            puzzle: puzzle as u32,
            replicate: 1,
        },
        stop: ending.stop,
        is_smallest: None,
        best_fitness: ending.best_fitness,
        evaluations: ending.evaluations,
        counted: ending.counted,
        iterations: 0,
        cpu_seconds: ending.cpu_seconds,
    }
}
