//! All that can be checked of stored trials without running them.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::Path;

use itertools::Itertools;

use super::csv_file::for_each_row;
use super::error::StoreError;
use super::manifest::{EXPERIMENT, MANIFEST};
use super::plan::{TrialId, TrialSet};
use super::reader::Results;
use super::rows::SOLVERS;
use super::survey::Keep;
use crate::search::{Counted, Scoring, Stop, TracePoint};
use crate::spec::Specification;

impl Results {
    /// What is wrong with each trial whose rows cannot be true.
    pub(crate) fn audit(&self) -> Result<BTreeMap<TrialId, String>, StoreError> {
        let (contents, design, folder) = (&self.contents, self.design(), self.folder());
        let survey = contents.read_logs(folder, self.manifest().clone(), Keep::All)?;
        let mut traced = TrialSet::empty(&contents.plan());
        let follows = |one: &TracePoint, next: &TracePoint| {
            one.best_fitness >= next.best_fitness && one.iterations <= next.iterations
        };
        self.for_each_trace(|trial, trace| {
            let end = trace.last().map(|end| end.iterations);
            if trace.is_sorted_by(follows) && end == Some(trial.iterations) {
                traced.insert(trial.id);
            }
        })?;
        let (mut faults, mut scoring) = (BTreeMap::new(), None);
        contents.for_each_trial(folder, |trial, row, _| {
            let (id, record) = (trial.id, &self.puzzles()[trial.puzzle()]);
            let (puzzle, budget) = (record.puzzle(), design.budget);
            scoring.take_if(|(last, _)| *last != id.puzzle);
            let (_, scoring) = scoring.get_or_insert_with(|| (id.puzzle, Scoring::new(puzzle)));
            let grid = record.parse_grid(row.grid).expect("the row was checked");
            let origin = design.settings[trial.setting()].origin;
            let fault = if row.seed != contents.seed_of(id) {
                "its seed is not the one that the experiment gives it"
            } else if !grid.extends(puzzle.givens()) {
                "its grid changes a given"
            } else if scoring.fitness(grid.cells()) != row.best_fitness {
                "best_fitness is not the fitness of its grid"
            } else if row.is_smallest.map(|flag| flag.0) != trial.is_smallest {
                "is_smallest is not true of its grid"
            } else if trial.counted == Counted::Bench && !origin.runs_here() {
                "the bench cannot have counted its evaluations"
            } else if budget.evaluations.is_some() && row.evaluations > budget.evaluations {
                "its evaluations are over the budget"
            } else if row.stop == Stop::Evaluations && row.evaluations != budget.evaluations {
                "it stopped for lack of evaluations without having used them"
            } else if row.stop == Stop::Seconds && budget.seconds.is_none() {
                "it ran out of time, which had no limit"
            } else if !survey.trials.contains(id) {
                "its other rows are not as many as log_rows says"
            } else if design.log.traces && !traced.contains(id) {
                "its trace does not lead to its row"
            } else {
                return Ok(());
            };
            faults.insert(id, fault.to_owned());
            Ok(())
        })?;
        Ok(faults)
    }

    /// For each file that is made from the manifest, the first way in which it says something else.
    /// What an editor or a spreadsheet changes by saving it does not count.
    pub(crate) fn audit_copies(&self) -> Result<Vec<String>, StoreError> {
        let mut stored = Vec::new();
        for_each_row(self.folder(), SOLVERS, &mut |row| {
            row.texts::<5>().map(|row| stored.push(plain(&row)))
        })?;
        let rows = self.contents.solver_rows();
        let expected = rows.iter().map(|row| plain(row)).sorted().join("\n");
        let solvers = (SOLVERS.file, stored.iter().sorted().join("\n"), expected);
        let (mut files, mut differences) = (vec![solvers], Vec::new());
        if self.manifest().has_experiment_file {
            let path = &self.folder().join(EXPERIMENT);
            let expected = self.contents.experiment_toml();
            let expected = expected.map_err(StoreError::reading(path))?;
            match stored_experiment(path) {
                Ok(stored) => files.push((EXPERIMENT, stored, expected)),
                Err(error) => differences.push(format!("{EXPERIMENT} cannot be read: {error}")),
            }
        }
        let difference = |(file, stored, expected): (_, String, String)| {
            let lines = stored.lines().zip_longest(expected.lines());
            let (has, wanted) = lines.map(|pair| pair.or("", "")).find(|(a, b)| a != b)?;
            Some(format!(
                "{file} has {has:?} where {MANIFEST} has {wanted:?}"
            ))
        };
        differences.extend(files.into_iter().filter_map(difference));
        Ok(differences)
    }
}

/// A row in which a spreadsheet's way of writing numbers and switches does not show.
fn plain(row: &[impl AsRef<str>]) -> String {
    let plain = |field: &str| match field.parse::<f64>() {
        Ok(number) => number.to_string(),
        Err(_) => field.to_lowercase(),
    };
    row.iter().map(|field| plain(field.as_ref())).join(",")
}

/// An experiment file as the bench would write it.
fn stored_experiment(path: &Path) -> Result<String, Box<dyn Error>> {
    Ok(Specification::from_toml(&fs::read_to_string(path)?, path)?.to_toml()?)
}
