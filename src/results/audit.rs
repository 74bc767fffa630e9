//! All that can be checked of stored trials without running them.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::fs;

use itertools::Itertools;

use super::csv_file::for_each_row;
use super::error::StoreError;
use super::files::if_found;
use super::manifest::EXPERIMENT;
use super::plan::{TrialId, TrialSet};
use super::puzzles::PuzzleRecord;
use super::reader::Results;
use super::rows::{SOLVERS, TrialRow};
use super::survey::Keep;
use crate::harness::Origin;
use crate::search::{Counted, Scoring, Stop, TracePoint};
use crate::spec::{Design, Specification};

impl Results {
    /// What is wrong with each trial whose rows cannot be true.
    pub(crate) fn audit(&self) -> Result<BTreeMap<TrialId, &'static str>, StoreError> {
        let (contents, design, folder) = (&self.contents, self.design(), self.folder());
        let whole = contents
            .read_logs(folder, self.manifest().clone(), Keep::All)?
            .trials;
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
        let (mut faults, mut last) = (BTreeMap::new(), None);
        contents.for_each_trial(folder, |trial, row, _| {
            let (id, record) = (trial.id, &self.puzzles()[trial.puzzle()]);
            last.take_if(|(puzzle, _)| *puzzle != id.puzzle);
            let (_, scoring) =
                last.get_or_insert_with(|| (id.puzzle, Scoring::new(record.puzzle())));
            let is_untraced = design.log.traces && !traced.contains(id);
            let fault = (row.seed != contents.seed_of(id))
                .then_some("its seed is not the one that the experiment gives it")
                .or(fault_in_grid(row, record, scoring))
                .or(fault_in_count(
                    row,
                    design,
                    design.settings[trial.setting()].origin,
                ))
                .or((!whole.contains(id))
                    .then_some("its other rows are not as many as log_rows says"))
                .or(is_untraced.then_some("its trace does not lead to its row"));
            faults.extend(fault.map(|fault| (id, fault)));
            Ok(())
        })?;
        Ok(faults)
    }

    /// For each file that is made from the manifest, the first way in which it says something else.
    /// What an editor or a spreadsheet changes by saving it does not count.
    pub(crate) fn audit_copies(&self) -> Result<Vec<String>, StoreError> {
        let plain = |field: &str| {
            field
                .parse()
                .map_or(field.to_lowercase(), |number: f64| number.to_string())
        };
        let line = |fields: [&str; 5]| fields.map(plain).join(",");
        let mut stored = Vec::new();
        for_each_row(self.folder(), SOLVERS, &mut |row| {
            row.texts().map(|row| stored.push(line(row)))
        })?;
        let rows = self.contents.solver_rows();
        let expected = rows
            .iter()
            .map(|row| line(row.each_ref().map(String::as_str)));
        let mut faults = Vec::from_iter(first_difference(
            SOLVERS.file,
            stored.into_iter().sorted(),
            expected.sorted(),
        ));
        if self.manifest().has_experiment_file {
            let path = &self.folder().join(EXPERIMENT);
            let failed = StoreError::reading(path);
            let text = if_found(fs::read_to_string(path))
                .map_err(&failed)?
                .unwrap_or_default();
            let stored = match Specification::from_toml(&text, path) {
                Ok(stored) => stored.to_toml().map_err(&failed)?,
                Err(error) => error.to_string(),
            };
            let expected = self.contents.experiment_toml().map_err(&failed)?;
            faults.extend(first_difference(
                EXPERIMENT,
                stored.lines(),
                expected.lines(),
            ));
        }
        Ok(faults)
    }
}

fn first_difference<T: PartialEq + Debug + Default>(
    file: &str,
    stored: impl Iterator<Item = T>,
    expected: impl Iterator<Item = T>,
) -> Option<String> {
    let mut pairs = stored.zip_longest(expected).map(|pair| pair.or_default());
    let (stored, expected) = pairs.find(|(stored, expected)| stored != expected)?;
    Some(format!(
        "{file} has {stored:?} where manifest.json has {expected:?}"
    ))
}

fn fault_in_grid(
    row: &TrialRow<'_>,
    record: &PuzzleRecord,
    scoring: &Scoring,
) -> Option<&'static str> {
    let grid = record.parse_grid(row.grid)?;
    if !grid.extends(record.puzzle().givens()) {
        Some("its grid changes a given")
    } else if scoring.fitness(grid.cells()) != row.best_fitness {
        Some("best_fitness is not the fitness of its grid")
    } else if row.is_smallest.map(|flag| flag.0) != record.is_smallest(row.stop, row.grid) {
        Some("is_smallest is not true of its grid")
    } else {
        None
    }
}

fn fault_in_count(row: &TrialRow<'_>, design: &Design, origin: Origin) -> Option<&'static str> {
    let budget = design.budget;
    let is_by_the_bench = row.counted == Some(Counted::Bench);
    if is_by_the_bench && matches!(origin, Origin::Program | Origin::Answers) {
        Some("the bench cannot have counted its evaluations")
    } else if budget.evaluations.is_some() && row.evaluations > budget.evaluations {
        Some("its evaluations are over the budget")
    } else if row.stop == Stop::Evaluations && row.evaluations != budget.evaluations {
        Some("it stopped for lack of evaluations without having used them")
    } else if row.stop == Stop::Seconds && budget.seconds.is_none() {
        Some("it ran out of time, which had no limit")
    } else {
        None
    }
}
