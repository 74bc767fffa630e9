//! A tuning: checking what it is given, running each solver's race, and what comes of it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Mutex;

use itertools::Itertools;
use rayon::prelude::*;

use super::journal::Journal;
use super::race::race;
use super::space::{Point, Space};
use super::training::{Entrant, Training};
use crate::budget::Cancel;
use crate::experiment::checked::{Experiment, check_fit};
use crate::experiment::runner::{Counter, Progress, RunError, RunOptions, truth_of};
use crate::formats::{self, Input, NamedPuzzle};
use crate::harness::Registry;
use crate::results::Cost;
use crate::rng::Rng;
use crate::spec::{Axes, ExperimentError, Fault, Specification, Sweep, require};

/// A tuning that has been checked, and can be run.
#[non_exhaustive]
pub struct Tuning<'a> {
    /// The trials that each solver gets. It starts as 2,000.
    pub trials: u32,
    /// The seed of the tuning's choices and trials. It starts as 1.
    pub seed: u64,
    /// Where [`Tuning::run`] writes the tuned experiment, if anywhere. The trials are kept in a
    /// file beside it until then, so that a tuning that is interrupted resumes.
    pub out: Option<PathBuf>,
    pub(super) specification: &'a Specification,
    pub(super) solvers: Vec<Tunable<'a>>,
    pub(super) training: Vec<NamedPuzzle>,
    /// The labels of the tables that have nothing to tune.
    untuned: Vec<&'a str>,
    /// The label that the baseline shares with the rest of its sweep.
    baseline_group: Option<String>,
    warnings: Vec<String>,
}

/// A `[[solver]]` table, and what a tuning varies in it.
pub(super) struct Tunable<'a> {
    pub table: usize,
    pub axes: Axes<'a>,
    pub space: Space,
    pub cost: Cost,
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
        let options = specification.read_options().map_err(locate)?;
        let (training, mut warnings) =
            formats::load_with_notes(training, &options).map_err(in_training)?;
        let sweeps = specification.sweeps(registry).map_err(locate)?;
        let read = |(table, axes)| Tunable::new(specification, table, axes, &training);
        let tables = Fault::in_each("solver", (0..).zip(sweeps), read).map_err(locate)?;

        // A program's parameter may have only a range, and the check needs a value.
        let mut starting = specification.clone();
        for (Tunable { axes, space, .. }, table) in tables.iter().zip(&mut starting.solvers) {
            let ranges = space.dimensions.iter().take(axes.ranges.len());
            let unset = ranges.filter(|range| axes.axis(&range.name).is_none());
            table
                .keys
                .extend(unset.map(|range| (range.name.clone(), range.typed(&range.start))));
        }
        let experiment = Experiment::new(&starting, registry)?;
        check_apart(&training, &experiment.puzzles)?;

        let is_tuned = |table: &Tunable| !table.space.dimensions.is_empty();
        let (solvers, untuned): (Vec<_>, Vec<_>) = tables.into_iter().partition(is_tuned);
        let untuned = untuned.iter().map(|table| table.axes.label).collect_vec();
        let stays = |label| format!("{label} has nothing to tune and stays as it is; {ADVICE}");
        warnings.extend(untuned.iter().map(stays));
        let nothing = format!("no solver has anything to tune; {ADVICE}");
        require(!solvers.is_empty(), "solver", nothing).map_err(locate)?;
        let mut settings = experiment.design.settings.iter();
        let baseline =
            settings.find(|setting| Some(&setting.label) == specification.baseline.as_ref());
        Ok(Self {
            trials: 2000,
            seed: 1,
            out: None,
            untuned,
            baseline_group: baseline.map(|setting| setting.group.clone()),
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
        let (pool, mut journal) = (options.pool()?, Journal::default());
        let check = |puzzle| truth_of(puzzle).map(drop);
        pool.install(|| self.training.par_iter().try_for_each(check))?;
        if let Some(out) = &self.out {
            self.specification.prepare_to_write(out)?;
            journal = Journal::beside(out)?;
        }
        let tuned = pool.install(|| self.race_all(&journal, &options.cancel, &progress))?;
        if let Some(out) = &self.out {
            tuned.specification.write(out)?;
        }
        journal.remove();
        Ok(tuned)
    }

    fn race_all(
        &self,
        journal: &Journal,
        cancel: &Cancel,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Tuned, RunError> {
        let planned = u64::from(self.trials) * self.solvers.len() as u64;
        let counter = Counter::start(planned.min(journal.earlier.len() as u64), planned, progress);
        let mut tuned = Tuned {
            specification: self.specification.clone(),
            summary: Vec::new(),
            warnings: Vec::new(),
        };
        for solver in &self.solvers {
            let mut training = Training {
                tuning: self,
                solver,
                cost: solver.cost,
                cancel,
                journal,
                counter: &counter,
                stopwatches: rayon::broadcast(|_| Mutex::default()),
                // Each solver meets the same puzzles and seeds, wherever it stands in the file.
                rng: Rng::with_stream(self.seed, 1),
                unused: Vec::new(),
            };
            let finalists = race(&mut training)?;
            tuned.adopt(&training, &finalists);
            // A sweep has become one setting.
            if self.baseline_group.as_deref() == Some(solver.axes.label) {
                tuned.specification.baseline = self.baseline_group.clone();
            }
        }
        tuned.warnings.extend(counter.warnings());
        tuned.specification.notes.push(self.note());
        Ok(tuned)
    }

    /// For the report on the tuned experiment.
    fn note(&self) -> String {
        let (trials, puzzles, seed) = (self.trials, self.training.len(), self.seed);
        let effort = format!("with {trials} trials on {puzzles} other puzzles (seed {seed})");
        if self.untuned.is_empty() {
            return format!("Each solver's parameters were tuned {effort}.");
        }
        let tuned = self.solvers.iter().map(|own| own.axes.label).join(", ");
        let untuned = self.untuned.join(", ");
        format!("Tuned {effort}: {tuned}. Not tuned, for lack of anything to vary: {untuned}.")
    }
}

const ADVICE: &str = "give a range such as tune.temperature = [0.1, 1.0]";

fn in_training(message: impl ToString) -> ExperimentError {
    ExperimentError::at("the training puzzles", message)
}

/// What makes a puzzle the one that it is.
pub(super) fn content(named: &NamedPuzzle) -> (&[u8], String) {
    (named.puzzle.givens().cells(), named.puzzle.rules_text())
}

fn check_apart(training: &[NamedPuzzle], tests: &[NamedPuzzle]) -> Result<(), ExperimentError> {
    let tests: HashMap<_, _> = tests.iter().map(|it| (content(it), &it.name)).collect();
    let mut both = training
        .iter()
        .filter_map(|it| Some((&it.name, tests.get(&content(it))?)));
    match both.next() {
        Some((name, test)) => Err(in_training(format!(
            "{name} is also the experiment's test puzzle {test}, so the tuned solvers would look better than they are; train on other puzzles"
        ))),
        None if training.is_empty() => Err(in_training("there are none")),
        None => Ok(()),
    }
}

impl<'a> Tunable<'a> {
    fn new(
        given: &Specification,
        table: usize,
        axes: Axes<'a>,
        training: &[NamedPuzzle],
    ) -> Result<Self, Fault> {
        let space = Space::of(&axes)?;
        let start = axes.configure(&space.values(&space.start()));
        let start = start.map_err(|error| Fault::at(error.key.as_str(), &error))?;
        if !space.dimensions.is_empty() {
            check_fit(&start, training)?;
        }
        // Times differ from run to run, so they decide only where they must.
        let cost = match start.counts_evaluations() {
            true => given.rank_by.unwrap_or(Cost::Evaluations),
            false => Cost::Seconds,
        };
        Ok(Self {
            table,
            axes,
            space,
            cost,
        })
    }

    /// Its table with the values at a point in place of its lists and ranges.
    pub fn table_at(&self, specification: &Specification, point: &Point) -> Sweep {
        let mut table = specification.solvers[self.table].clone();
        table
            .keys
            .retain(|(key, _)| key != "tune" || self.axes.ranges.is_empty());
        for (dimension, value) in self.space.dimensions.iter().zip(point) {
            table = table.with(&dimension.name, dimension.typed(value));
        }
        table
    }
}

impl Tuned {
    fn adopt(&mut self, training: &Training, finalists: &[Entrant; 2]) {
        let (solver, [winner, start]) = (training.solver, finalists);
        let (label, limits) = (solver.axes.label, training.limits(finalists));
        self.specification.solvers[solver.table] =
            solver.table_at(&self.specification, &winner.point);
        let [best, first] = [winner, start].map(|entrant| {
            let totals = limits.totals(&entrant.trials);
            let ert = training.typical(entrant, limits);
            let share = format!("{} of {} solved", totals.solved, totals.trials);
            match training.cost {
                _ if totals.solved == 0 => format!("nothing solved in {}", totals.trials),
                Cost::Evaluations => format!("typical ERT {ert:.0} evaluations, {share}"),
                Cost::Seconds => format!("typical ERT {ert:.6} s, {share}"),
            }
        });
        let values = solver.space.values(&winner.point).into_iter();
        let values = values
            .map(|(key, value)| format!("{key}={value}"))
            .join(" ");
        self.summary.push(match winner.point == start.point {
            true => format!("{label}: nothing beat its starting setting\n  {first}"),
            false => format!("{label}: {values}\n  {best}; at the start, {first}"),
        });
        if limits.totals(&winner.trials).solved == 0 {
            self.warnings.push(format!("no setting of {label} solved a training puzzle in the final, so none is shown to be better than another"));
        }
    }
}
