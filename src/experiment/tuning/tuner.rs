//! A tuning: checking what it is given, running each solver's race, and what comes of it.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::ThreadPool;
use rayon::prelude::*;

use super::race::{Entrant, Tally, Track, race};
use super::space::{Point, Space, typed};
use crate::budget::Cancel;
use crate::experiment::checked::{Experiment, check_fit};
use crate::experiment::runner::{Faults, Progress, RunError, RunOptions, locked, truth_of};
use crate::experiment::timing::Stopwatch;
use crate::formats::{self, Input, NamedPuzzle};
use crate::results::Cost;
use crate::rng::Rng;
use crate::search::{Logging, Stop};
use crate::solvers::{Configured, Registry};
use crate::spec::Specification;
use crate::spec::{Axes, Sweep};
use crate::spec::{ExperimentError, Fault};

/// A tuning that has been checked, and can be run.
#[non_exhaustive]
pub struct Tuning<'a> {
    /// The trials that each solver gets. It starts as 2,000.
    pub trials: u32,
    /// The seed of the tuning's choices and trials. It starts as 1.
    pub seed: u64,
    pub(super) specification: &'a Specification,
    pub(super) solvers: Vec<Tunable<'a>>,
    pub(super) training: Vec<NamedPuzzle>,
    warnings: Vec<String>,
}

/// A `[[solver]]` table that has something to tune.
pub(super) struct Tunable<'a> {
    pub table: usize,
    pub axes: Axes<'a>,
    pub space: Space,
    pub cost: Cost,
    start: Configured,
}

/// What a tuning found.
#[non_exhaustive]
pub struct Tuned {
    /// The same experiment with the best settings.
    pub specification: Specification,
    /// For each solver, what was chosen and how it did on the training puzzles.
    pub summary: Vec<String>,
    /// For each solver that had trials end in an error, or solved nothing, a warning.
    pub warnings: Vec<String>,
}

impl<'a> Tuning<'a> {
    /// Checks an experiment, its ranges, and that no training puzzle is one of its own.
    pub fn new(
        specification: &'a Specification,
        training: &[Input],
        registry: &'a Registry,
    ) -> Result<Self, ExperimentError> {
        let locate = |fault| specification.locate(fault);
        let (mut starting, mut spaces) = (specification.clone(), Vec::new());
        for (table, axes) in specification
            .read_sweeps(registry)
            .map_err(locate)?
            .into_iter()
            .enumerate()
        {
            let space =
                Space::of(&axes).map_err(|fault| locate(fault.in_table("solver", table)))?;
            // A program's parameter may have only a range, and the check needs a value.
            for dimension in space.dimensions.iter().take(axes.ranges.len()) {
                if axes
                    .parameters
                    .iter()
                    .all(|axis| axis.key != dimension.name)
                {
                    starting.solvers[table]
                        .keys
                        .push((dimension.name.clone(), typed(&dimension.start)));
                }
            }
            spaces.push((table, axes, space));
        }
        let experiment = Experiment::new(&starting, registry)?;
        let options = specification.read_options().map_err(locate)?;
        let (training, mut warnings) =
            formats::load_with_notes(training, &options).map_err(in_training)?;
        check_apart(&training, &experiment.puzzles)?;

        let mut solvers = Vec::new();
        for (table, axes, space) in spaces {
            let in_table = |fault: Fault| locate(fault.in_table("solver", table));
            if space.dimensions.is_empty() {
                warnings.push(format!(
                    "{} has nothing to tune and stays as it is; {ADVICE}",
                    axes.label
                ));
                continue;
            }
            let start = axes
                .configure(&space.values(&space.start()))
                .map_err(|error| in_table(Fault::new(error)))?;
            check_fit(&start, &training).map_err(in_table)?;
            // Times differ from run to run, so they decide only where they must.
            let cost = specification.rank_by.filter(|_| start.counts_evaluations());
            let cost = cost.unwrap_or(if start.counts_evaluations() {
                Cost::Evaluations
            } else {
                Cost::Seconds
            });
            solvers.push(Tunable {
                table,
                axes,
                space,
                cost,
                start,
            });
        }
        if solvers.is_empty() {
            return Err(locate(Fault::at(
                "solver",
                format!("no solver has anything to tune; {ADVICE}"),
            )));
        }
        Ok(Self {
            trials: 2000,
            seed: 1,
            specification,
            solvers,
            training,
            warnings,
        })
    }

    /// What is allowed but may be a mistake.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Races the settings of each solver. Of the options, only `threads` and `cancel` matter.
    pub fn run(
        &self,
        options: &RunOptions,
        progress: impl Fn(Progress) + Sync,
    ) -> Result<Tuned, RunError> {
        let pool = options.pool()?;
        let check = |puzzle| truth_of(puzzle).map(drop);
        pool.install(|| self.training.par_iter().try_for_each(check))?;
        let (done, faults) = (AtomicU64::new(0), Mutex::new(Faults::default()));
        let planned = u64::from(self.trials) * self.solvers.len() as u64;
        let advance = |trials| {
            let done = done.fetch_add(trials, Ordering::Relaxed) + trials;
            progress(Progress {
                resumed: 0,
                done,
                planned,
            });
        };
        advance(0);
        let mut tuned = Tuned {
            specification: self.specification.clone(),
            summary: Vec::new(),
            warnings: Vec::new(),
        };
        for solver in &self.solvers {
            // Each solver meets the same puzzles and seeds, wherever it stands in the file.
            let mut track = Training {
                tuning: self,
                solver,
                pool: &pool,
                cancel: &options.cancel,
                faults: &faults,
                advance: &advance,
                rng: Rng::with_stream(self.seed, 1),
                unused: Vec::new(),
            };
            let (start, mut rng) = (solver.start.clone(), Rng::new(self.seed));
            let [winner, start] = race(
                &solver.space,
                start,
                self.trials.into(),
                &mut rng,
                &mut track,
            )?;
            tuned.adopt(solver, &winner, &start);
        }
        tuned.warnings.extend(locked(&faults).warnings());
        tuned.specification.notes.push(format!(
            "Each solver's parameters were tuned with {} trials on {} other puzzles (seed {}).",
            self.trials,
            self.training.len(),
            self.seed
        ));
        Ok(tuned)
    }
}

const ADVICE: &str = "give a range such as tune.temperature = [0.1, 1.0]";

fn in_training(message: impl ToString) -> ExperimentError {
    ExperimentError::Invalid {
        place: "the training puzzles".to_owned(),
        key: String::new(),
        message: message.to_string(),
    }
}

fn check_apart(training: &[NamedPuzzle], tests: &[NamedPuzzle]) -> Result<(), ExperimentError> {
    let content = |named: &NamedPuzzle| {
        (
            named.puzzle.givens().cells().to_vec(),
            named.puzzle.rules_text(),
        )
    };
    let tests: HashMap<_, _> = tests
        .iter()
        .map(|named| (content(named), &named.name))
        .collect();
    match training
        .iter()
        .find_map(|named| Some((&named.name, tests.get(&content(named))?)))
    {
        Some((name, test)) => Err(in_training(format!(
            "{name} is also the experiment's test puzzle {test}, so the tuned solvers would look better than they are; train on other puzzles"
        ))),
        None if training.is_empty() => Err(in_training("there are none")),
        None => Ok(()),
    }
}

impl Tunable<'_> {
    /// Its table with the values at a point in place of its lists and ranges.
    pub fn table_at(&self, table: &Sweep, point: &Point) -> Sweep {
        let mut table = table.clone();
        table
            .keys
            .retain(|(key, _)| key != "tune" || self.axes.ranges.is_empty());
        let values = self.space.dimensions.iter().zip(point);
        values.fold(table, |table, (dimension, value)| {
            table.with(&dimension.name, typed(value))
        })
    }
}

impl Tuned {
    fn adopt(
        &mut self,
        solver: &Tunable<'_>,
        winner: &Entrant<Configured>,
        start: &Entrant<Configured>,
    ) {
        let (label, specification) = (solver.axes.label, &mut self.specification);
        let table = &mut specification.solvers[solver.table];
        *table = solver.table_at(table, &winner.point);
        // A sweep has become one setting.
        if let Some(baseline) = &mut specification.baseline
            && baseline.starts_with(&format!("{label}["))
        {
            *baseline = label.to_owned();
        }
        let describe = |tally: &Tally| {
            let ert = tally
                .ert()
                .map_or("nothing solved".to_owned(), |ert| match solver.cost {
                    Cost::Evaluations => format!("ERT {ert:.0} evaluations"),
                    Cost::Seconds => format!("ERT {ert:.6} s"),
                });
            format!(
                "{ert} in {} trial{}",
                tally.trials,
                if tally.trials == 1 { "" } else { "s" }
            )
        };
        let values = solver.space.dimensions.iter().zip(&winner.point);
        let values: Vec<_> = values
            .map(|(dimension, value)| format!("{}={value}", dimension.name))
            .collect();
        self.summary.push(match winner.point == start.point {
            true => format!(
                "{label}: nothing beat its starting setting\n  {}",
                describe(&start.tally)
            ),
            false => format!(
                "{label}: {}\n  {}; at the start, {}",
                values.join(" "),
                describe(&winner.tally),
                describe(&start.tally)
            ),
        });
        if winner.tally.solved == 0 {
            self.warnings.push(format!("no setting of {label} solved a training puzzle, so the one that came nearest was chosen"));
        }
    }
}

/// The trials of one solver's race.
struct Training<'a> {
    tuning: &'a Tuning<'a>,
    solver: &'a Tunable<'a>,
    pool: &'a ThreadPool,
    cancel: &'a Cancel,
    faults: &'a Mutex<Faults>,
    advance: &'a (dyn Fn(u64) + Sync),
    rng: Rng,
    /// Every puzzle is used once before any is used again.
    unused: Vec<usize>,
}

impl Training<'_> {
    fn next_puzzle_and_seed(&mut self) -> (usize, u64) {
        if self.unused.is_empty() {
            self.unused.extend(0..self.tuning.training.len());
            self.rng.shuffle(&mut self.unused);
        }
        // Like an experiment's seeds, these must survive a program that reads them as floats.
        (self.unused.pop().unwrap_or(0), self.rng.next_u64() >> 15)
    }

    fn trial(
        &self,
        stopwatch: &mut Stopwatch,
        solver: &Configured,
        puzzle: usize,
        seed: u64,
    ) -> Option<Tally> {
        let outcome = stopwatch
            .run(solver, &self.tuning.training[puzzle].puzzle, seed, None)
            .ok()?;
        let budget = self.tuning.specification.budget;
        let (spent, limit) = match self.solver.cost {
            Cost::Evaluations => (
                outcome.evaluations as f64,
                budget.evaluations.map(|limit| limit as f64),
            ),
            Cost::Seconds => (outcome.cpu_seconds, budget.seconds),
        };
        if let Some(fault) = outcome.fault {
            locked(self.faults).add(self.solver.axes.label, fault);
        }
        (self.advance)(1);
        Some(Tally {
            trials: 1,
            solved: (outcome.stop == Stop::Solved).into(),
            // A quick crash must not look cheap.
            cost: limit
                .filter(|_| outcome.stop == Stop::Error)
                .unwrap_or(spent),
            best_fitness: outcome.best_fitness.into(),
        })
    }
}

impl Track<Configured> for Training<'_> {
    type Error = RunError;

    fn configure(&self, point: &Point) -> Option<Configured> {
        let solver = self
            .solver
            .axes
            .configure(&self.solver.space.values(point))
            .ok()?;
        check_fit(&solver, &self.tuning.training)
            .is_ok()
            .then_some(solver)
    }

    fn run(&mut self, field: &mut [Entrant<Configured>], trials: u64) -> Result<(), RunError> {
        let rounds: Vec<_> = (0..trials).map(|_| self.next_puzzle_and_seed()).collect();
        let mut turns: Vec<_> = rounds
            .iter()
            .flat_map(|&round| (0..field.len()).map(move |entrant| (entrant, round)))
            .collect();
        // As in an experiment, no setting may always run just after its rival.
        Rng::new(rounds[0].1).shuffle(&mut turns);
        let play = |turn: usize| {
            let (entrant, (puzzle, seed)) = turns[turn];
            let mut stopwatch =
                Stopwatch::new(self.tuning.specification.budget, Logging::NONE, self.cancel);
            self.trial(&mut stopwatch, &field[entrant].solver, puzzle, seed)
                .ok_or_else(|| {
                    RunError::check(self.cancel)
                        .err()
                        .unwrap_or(RunError::Cancelled)
                })
        };
        let played = (0..turns.len()).into_par_iter().with_max_len(1).map(play);
        let tallies = self
            .pool
            .install(|| played.collect::<Result<Vec<_>, _>>())?;
        for (&(entrant, _), tally) in turns.iter().zip(tallies) {
            field[entrant].tally.add(tally);
        }
        Ok(())
    }
}
