//! A results folder as analysis sees it: the trials in memory, and the other logs streamed.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::contents::Contents;
use super::csv_file::{Schema, StoredRow, for_each_row};
use super::error::StoreError;
use super::manifest::Manifest;
use super::plan::{TrialId, TrialSet};
use super::puzzles::PuzzleRecord;
use super::rows::{
    ERRORS, LOGS, PUZZLES, SAMPLES, SOLVERS, TRACES, TRIALS, error_line, sample, trace_point,
};
use super::trial::TrialRecord;
use crate::harness::{Configured, Origin, Registry};
use crate::search::{Counted, Sample, Stop, TracePoint, nearest};
use crate::spec::Design;

/// An opened results folder. Opening one checks its rows, writes nothing and starts no program.
pub struct Results {
    folder: PathBuf,
    pub(crate) contents: Contents,
    /// In order of setting, puzzle and replicate.
    trials: Vec<TrialRecord>,
    /// The ids of the machines that the trials ran on.
    #[cfg_attr(not(feature = "report"), expect(dead_code))]
    pub(crate) machines: Vec<String>,
    /// For each setting, whether any of its trials has a time. Answers may come without.
    #[cfg_attr(not(feature = "report"), expect(dead_code))]
    pub(crate) is_timed: Vec<bool>,
}

impl Results {
    /// Reads the trials that a folder holds. The run need not have finished.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, StoreError> {
        let folder = folder.as_ref();
        let contents = Contents::read(folder)?;
        let (mut trials, mut machines) = (Vec::new(), Vec::<String>::new());
        let mut is_timed = vec![false; contents.design().settings.len()];
        let puzzles = contents.puzzles.iter();
        let mut has_solution: Vec<_> = puzzles
            .map(PuzzleRecord::is_known_to_have_a_solution)
            .collect();
        contents.for_each_trial(folder, |trial, row, _| {
            if !machines.iter().any(|machine| machine == row.machine) {
                machines.push(row.machine.to_owned());
            }
            has_solution[trial.puzzle()] |= trial.solved();
            is_timed[trial.setting()] |= row.cpu_seconds.is_some();
            trials.push(trial);
            Ok(())
        })?;
        let times = trials.iter().map(|trial| trial.cpu_seconds);
        let longest = times
            .chain(contents.design().budget.seconds)
            .fold(0.0, f64::max);
        for trial in &mut trials {
            if trial.cpu_seconds.is_nan() {
                trial.cpu_seconds = longest;
            }
            if trial.stop == Stop::Infeasible && has_solution[trial.puzzle()] {
                trial.stop = Stop::Error;
            }
        }
        trials.sort_unstable_by_key(|trial| trial.id);
        Ok(Self {
            folder: folder.to_owned(),
            contents,
            trials,
            machines,
            is_timed,
        })
    }

    /// Where they are stored.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The label of each setting, in the experiment's order.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.design().settings.iter().map(|own| own.label.as_str())
    }

    /// The name of each puzzle, in the experiment's order.
    pub fn puzzle_names(&self) -> impl Iterator<Item = &str> {
        self.puzzles().iter().map(|puzzle| puzzle.name.as_str())
    }

    /// How many trials the whole experiment has.
    pub fn planned(&self) -> u64 {
        self.contents.plan().total()
    }

    /// The stored trials, by setting, then puzzle, then replicate.
    pub fn trials(&self) -> &[TrialRecord] {
        &self.trials
    }

    /// Writes a stored file, such as `traces.csv`, without what an interrupted run left in it.
    pub fn write_table(&self, name: &str, target: &mut dyn Write) -> Result<(), StoreError> {
        let path = self.folder.join(name);
        if [SOLVERS.file, PUZZLES.file].contains(&name) {
            let copied = File::open(&path).and_then(|mut file| io::copy(&mut file, target));
            return copied.map(drop).map_err(StoreError::reading(&path));
        }
        let Some(schema) = LOGS.into_iter().find(|schema| schema.file == name) else {
            let tables = LOGS.iter().chain(&[SOLVERS, PUZZLES]);
            let names = tables.map(|schema| schema.file).collect_vec();
            return Err(StoreError::UnknownTable {
                name: name.to_owned(),
                advice: nearest(name, &names),
            });
        };
        if !self.manifest().keeps(schema) {
            return writeln!(target, "{}", schema.header).map_err(StoreError::writing(&path));
        }
        // The folder may have grown since it was opened, and its trials moved to other places.
        let now = Contents::read(&self.folder)?;
        let mut held = TrialSet::empty(&now.plan());
        let keys = self.trials.iter().map(|own| self.contents.key_of(own.id));
        for id in keys.flat_map(|key| now.id_of(key)) {
            held.insert(id);
        }
        now.copy_rows_of(&held, &self.folder, schema, &Default::default(), target)
    }

    pub(crate) fn manifest(&self) -> &Manifest {
        &self.contents.manifest
    }

    pub(crate) fn design(&self) -> &Design {
        self.contents.design()
    }

    pub(crate) fn label(&self, setting: usize) -> &str {
        &self.design().settings[setting].label
    }

    pub(crate) fn puzzles(&self) -> &[PuzzleRecord] {
        &self.contents.puzzles
    }

    /// The trials of one setting, by puzzle and then replicate.
    pub(crate) fn trials_of(&self, setting: usize) -> &[TrialRecord] {
        let boundary = |setting| self.trials.partition_point(|own| own.setting() < setting);
        &self.trials[boundary(setting)..boundary(setting + 1)]
    }

    /// The trials of one setting on one puzzle.
    #[cfg(feature = "report")]
    pub(crate) fn trials_on(&self, setting: usize, puzzle: usize) -> &[TrialRecord] {
        let trials = self.trials_of(setting);
        let boundary = |puzzle| trials.partition_point(|trial| trial.puzzle() < puzzle);
        &trials[boundary(puzzle)..boundary(puzzle + 1)]
    }

    /// Keeps only the puzzles and replicates that every setting with any trial has run.
    #[cfg(feature = "report")]
    pub(crate) fn keep_common(&mut self) {
        if self.trials.len() as u64 == self.planned() {
            return;
        }
        let round = |trial: &TrialRecord| (trial.id.puzzle, trial.id.replicate);
        let runners = self.trials.iter().counts_by(round);
        let settings = self.trials.iter().map(TrialRecord::setting).dedup().count();
        self.trials
            .retain(|trial| runners[&round(trial)] == settings);
    }

    /// Keeps only these trials.
    #[cfg(feature = "report")]
    pub(crate) fn retain(&mut self, keep: impl FnMut(&TrialRecord) -> bool) {
        self.trials.retain(keep);
    }

    #[cfg(feature = "report")]
    pub(crate) fn seed_of(&self, trial: &TrialRecord) -> u64 {
        self.contents.seed_of(trial.id)
    }

    /// The solver of a setting, or why it cannot be had. A program is set up, and a function
    /// loaded from its file, only with `run_code`.
    pub(crate) fn solver(
        &self,
        setting: usize,
        registry: &Registry,
        run_code: bool,
    ) -> Result<Configured, String> {
        let stored = &self.design().settings[setting];
        let (mut table, is_at_hand) = (stored.table(), registry.find(&stored.name).is_ok());
        match (stored.origin, &stored.function) {
            (Origin::Function, Some(_)) if is_at_hand => {
                table.keys.retain(|(key, _)| key != "function")
            }
            (Origin::Function, None) if !is_at_hand => {
                return Err("it is a function of a script, to be passed in solvers=".to_owned());
            }
            (Origin::Program, _) | (_, Some(_)) if !run_code => {
                return Err("it is someone's code, which runs only with --run-code".to_owned());
            }
            _ => {}
        }
        let home = self.manifest().home.as_ref();
        let home = home.map_or(PathBuf::new(), |home| self.folder.join(home));
        let axes = table.read(registry, &home);
        let settings = axes.and_then(|axes| axes.settings(&mut Vec::new()));
        let (now, solver) = settings.map_err(|fault| fault.to_string())?.swap_remove(0);
        if stored.origin == Origin::Answers {
            let puzzles: Vec<_> = self.puzzles().iter().map(PuzzleRecord::named).collect();
            solver.engine.read_answers(&puzzles, true)?;
        }
        stored.difference_to(&now).map_or(Ok(solver), Err)
    }

    /// Shows `visit` each trial and the text of its best grid.
    #[cfg(feature = "report")]
    pub(crate) fn for_each_grid(
        &self,
        mut visit: impl FnMut(&TrialRecord, &str),
    ) -> Result<(), StoreError> {
        let mut find = self.finder();
        // The rows were checked when the folder was opened.
        for_each_row(&self.folder, TRIALS, &mut |row| {
            let [.., grid] = row.texts::<14>()?;
            let trial = find(self.contents.id_after(None, row)?);
            trial.inspect(|trial| visit(trial, grid));
            Ok(())
        })
    }

    /// Shows `visit` each stored trial whose trace is whole, and returns how many have none such.
    pub(crate) fn for_each_trace(
        &self,
        mut visit: impl FnMut(&TrialRecord, &[TracePoint]),
    ) -> Result<usize, StoreError> {
        let mut untraced = self.trials.len();
        self.for_each_block(TRACES, trace_point, |trial, trace| {
            if let (Some(first), Some(last)) = (trace.first(), trace.last())
                && last.best_fitness == trial.best_fitness
                && (last.evaluations == trial.evaluations || trial.counted == Counted::None)
                // A solver may declare work before it has any grid to show.
                && (first.evaluations == 1 || trial.counted != Counted::Bench)
                && trace.is_sorted_by_key(|point| point.evaluations)
            {
                untraced = untraced.saturating_sub(1);
                visit(trial, trace);
            }
        })?;
        Ok(untraced)
    }

    /// Shows `visit` each stored trial that has samples.
    #[cfg(feature = "report")]
    pub(crate) fn for_each_samples(
        &self,
        visit: impl FnMut(&TrialRecord, &[Sample]),
    ) -> Result<(), StoreError> {
        self.for_each_block(SAMPLES, sample, visit)
    }

    /// Shows `visit` each trial that ended in an error, and the lines of its message.
    #[cfg(feature = "report")]
    pub(crate) fn for_each_error(
        &self,
        visit: impl FnMut(&TrialRecord, &[String]),
    ) -> Result<(), StoreError> {
        self.for_each_block(ERRORS, error_line, visit)
    }

    /// Looks up one trial after another. A finished log has them in order, so it tries the next first.
    fn finder<'a>(&'a self) -> impl FnMut(TrialId) -> Option<&'a TrialRecord> {
        let mut next = 0;
        move |id| {
            if self.trials.get(next).is_none_or(|trial| trial.id != id) {
                next = self.trials.binary_search_by_key(&id, |it| it.id).ok()?;
            }
            next += 1;
            Some(&self.trials[next - 1])
        }
    }

    fn for_each_block<T>(
        &self,
        schema: Schema,
        read: impl Fn(&StoredRow<'_>) -> Result<T, StoreError>,
        mut visit: impl FnMut(&TrialRecord, &[T]),
    ) -> Result<(), StoreError> {
        let mut find = self.finder();
        self.contents
            .for_each_block(&self.folder, schema, read, |id, block| {
                find(id).inspect(|trial| visit(trial, block));
            })
    }
}
