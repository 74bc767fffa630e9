//! A tuning: checking what it is given, running each solver's race, and what comes of it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use itertools::Itertools;
use rayon::prelude::*;

use super::journal::Journal;
use super::race::race;
use super::space::{Point, Space, typed};
use super::training::{Bench, Entrant, Training};
use crate::experiment::checked::{Experiment, check_fit};
use crate::experiment::runner::{Progress, RunError, RunOptions, locked, truth_of};
use crate::formats::{self, Input, NamedPuzzle};
use crate::harness::Registry;
use crate::results::Cost;
use crate::rng::Rng;
use crate::spec::{Axes, ExperimentError, Fault, Specification, Sweep};

/// A tuning that has been checked, and can be run.
#[non_exhaustive]
pub struct Tuning<'a> {
    /// The trials that each solver gets. It starts as 2,000.
    pub trials: u32,
    /// The seed of the tuning's choices and trials. It starts as 1.
    pub seed: u64,
    /// Where the tuned experiment is to be written. If it is given, the trials are kept in a file
    /// beside it until the tuning ends, so that one that is interrupted resumes.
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

/// A `[[solver]]` table that has something to tune.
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

        let (mut solvers, mut untuned) = (Vec::new(), Vec::new());
        for (table, axes, space) in spaces {
            let in_table = |fault: Fault| locate(fault.in_table("solver", table));
            if space.dimensions.is_empty() {
                warnings.push(format!(
                    "{} has nothing to tune and stays as it is; {ADVICE}",
                    axes.label
                ));
                untuned.push(axes.label);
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
            });
        }
        if solvers.is_empty() {
            return Err(locate(Fault::at(
                "solver",
                format!("no solver has anything to tune; {ADVICE}"),
            )));
        }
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
        let pool = options.pool()?;
        let check = |puzzle| truth_of(puzzle).map(drop);
        pool.install(|| self.training.par_iter().try_for_each(check))?;
        let journal = self.out.as_deref().map(Journal::beside).transpose()?;
        let planned = u64::from(self.trials) * self.solvers.len() as u64;
        let resumed = journal.as_ref().map_or(0, Journal::len).min(planned);
        let done = AtomicU64::new(0);
        let show = |done: u64| {
            progress(Progress {
                resumed,
                done: done.max(resumed),
                planned,
            })
        };
        show(0);
        let bench = Bench {
            tuning: self,
            pool: &pool,
            cancel: &options.cancel,
            journal: journal.as_ref(),
            faults: Mutex::default(),
            advance: &|| show(done.fetch_add(1, Ordering::Relaxed) + 1),
        };
        let mut tuned = Tuned {
            specification: self.specification.clone(),
            summary: Vec::new(),
            warnings: Vec::new(),
        };
        for solver in &self.solvers {
            let (mut training, mut rng) = (Training::new(&bench, solver), Rng::new(self.seed));
            let finalists = race(&solver.space, self.trials.into(), &mut rng, &mut training)?;
            tuned.adopt(solver, &training, &finalists);
            // A sweep has become one setting.
            if self.baseline_group.as_deref() == Some(solver.axes.label) {
                tuned.specification.baseline = self.baseline_group.clone();
            }
        }
        tuned.warnings.extend(locked(&bench.faults).warnings());
        tuned.specification.notes.push(self.note());
        journal.into_iter().for_each(Journal::remove);
        Ok(tuned)
    }

    /// For the report on the tuned experiment.
    fn note(&self) -> String {
        let (trials, puzzles, seed) = (self.trials, self.training.len(), self.seed);
        let effort = format!("with {trials} trials on {puzzles} other puzzles (seed {seed})");
        match self.untuned[..] {
            [] => format!("Each solver's parameters were tuned {effort}."),
            _ => format!(
                "Tuned {effort}: {}. Not tuned, for lack of anything to vary: {}.",
                self.solvers
                    .iter()
                    .map(|solver| solver.axes.label)
                    .join(", "),
                self.untuned.join(", ")
            ),
        }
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

/// What makes a puzzle the one that it is.
pub(super) fn content(named: &NamedPuzzle) -> (&[u8], String) {
    (named.puzzle.givens().cells(), named.puzzle.rules_text())
}

fn check_apart(training: &[NamedPuzzle], tests: &[NamedPuzzle]) -> Result<(), ExperimentError> {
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
    fn adopt(&mut self, solver: &Tunable<'_>, training: &Training, finalists: &[Entrant; 2]) {
        let (label, [winner, start]) = (solver.axes.label, finalists);
        let table = &mut self.specification.solvers[solver.table];
        *table = solver.table_at(table, &winner.point);
        let limits = training.limits(finalists);
        let describe = |entrant: &Entrant| {
            let (totals, ert) = (
                limits.totals(&entrant.trials),
                training.typical(entrant, limits),
            );
            let share = format!("{} of {} solved", totals.solved, totals.trials);
            match training.cost {
                _ if totals.solved == 0 => format!("nothing solved in {}", totals.trials),
                Cost::Evaluations => format!("typical ERT {ert:.0} evaluations, {share}"),
                Cost::Seconds => format!("typical ERT {ert:.6} s, {share}"),
            }
        };
        let values = solver.space.dimensions.iter().zip(&winner.point);
        let mut values = values.map(|(dimension, value)| format!("{}={value}", dimension.name));
        self.summary.push(match winner.point == start.point {
            true => format!(
                "{label}: nothing beat its starting setting\n  {}",
                describe(start)
            ),
            false => format!(
                "{label}: {}\n  {}; at the start, {}",
                values.join(" "),
                describe(winner),
                describe(start)
            ),
        });
        if limits.totals(&winner.trials).solved == 0 {
            self.warnings.push(format!("no setting of {label} solved a training puzzle in the final, so none is shown to be better than another"));
        }
    }
}
