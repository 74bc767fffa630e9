//! What a folder is about, its experiment and its puzzles, and its rows checked against that.

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;

use super::csv_file::{Schema, StoredRow, csv_writer, for_each_row, write_csv};
use super::error::StoreError;
use super::files::replace;
use super::manifest::{EXPERIMENT, MANIFEST, Manifest};
use super::plan::{Plan, Shard, TrialId, TrialSet};
use super::puzzles::{PuzzleRecord, read_puzzles, write_puzzles};
use super::rows::{Key, PUZZLES, SOLVERS, TRIALS, TrialRow};
use super::survey::RowCounts;
use super::trial::TrialRecord;
use super::upgrade;
use crate::harness::Origin;
use crate::search::{Counted, Stop};
use crate::spec::{Design, MAX_TRIALS, Setting};

pub(crate) struct Contents {
    pub manifest: Manifest,
    pub puzzles: Vec<PuzzleRecord>,
    setting_index: HashMap<String, u32>,
    puzzle_index: HashMap<String, u32>,
}

impl Contents {
    pub fn new(design: Design, shard: Option<Shard>, puzzles: Vec<PuzzleRecord>) -> Self {
        Self::indexed(Manifest::new(design, shard), puzzles)
    }

    fn indexed(manifest: Manifest, puzzles: Vec<PuzzleRecord>) -> Self {
        let labels = manifest
            .experiment
            .settings
            .iter()
            .map(|setting| setting.label.clone());
        let names = puzzles.iter().map(|puzzle| puzzle.name.clone());
        Self {
            setting_index: labels.zip(0..).collect(),
            puzzle_index: names.zip(0..).collect(),
            manifest,
            puzzles,
        }
    }

    pub fn read(folder: &Path) -> Result<Self, StoreError> {
        Self::find(folder)?.ok_or_else(|| StoreError::NotResults(folder.to_owned()))
    }

    /// The experiment that a folder holds, if it holds one.
    pub fn stored_design(folder: &Path) -> Result<Option<Design>, StoreError> {
        Ok(Manifest::read(folder)?.map(|manifest| manifest.experiment))
    }

    pub(super) fn find(folder: &Path) -> Result<Option<Self>, StoreError> {
        let Some(manifest) = Manifest::read(folder)? else {
            return Ok(None);
        };
        let contents = Self::indexed(manifest, read_puzzles(folder)?);
        if contents.plan().total() > MAX_TRIALS {
            return Err(StoreError::Damaged {
                path: folder.join(MANIFEST),
                line: 1,
                message: "the experiment has more trials than any can have".to_owned(),
            });
        }
        Ok(Some(contents))
    }

    /// The manifest goes first, since it is what marks the other files as the bench's.
    pub(super) fn write(&self, folder: &Path) -> Result<(), StoreError> {
        self.manifest.write(folder)?;
        let parameters = self.design().settings.iter().flat_map(|setting| {
            let Setting {
                label,
                name,
                revision,
                ..
            } = setting;
            setting
                .parameters
                .iter()
                .map(move |(key, value)| (label, name, revision, key, value))
        });
        let path = folder.join(SOLVERS.file);
        replace(&path, |file| {
            write_csv(file, SOLVERS.header, parameters).map_err(StoreError::writing(&path))
        })?;
        write_puzzles(folder, &self.puzzles)?;
        if !self.manifest.has_experiment_file {
            return Ok(());
        }
        let path = folder.join(EXPERIMENT);
        let mut specification = self.design().specification(PUZZLES.file);
        specification.folder.clone_from(&self.manifest.home);
        let write = |file: &mut dyn Write| {
            writeln!(
                file,
                "# Repeat these results with: sudoku-bench run {EXPERIMENT} --out NEW"
            )?;
            file.write_all(specification.to_toml()?.as_bytes())
        };
        replace(&path, |file| {
            write(file).map_err(StoreError::writing(&path))
        })
    }

    pub fn design(&self) -> &Design {
        &self.manifest.experiment
    }

    pub fn plan(&self) -> Plan {
        let names = self.puzzles.iter().map(|puzzle| puzzle.name.as_str());
        Plan::new(self.design(), names, self.manifest.shard)
    }

    pub(super) fn setting_labelled(&self, label: &str) -> Option<&Setting> {
        Some(&self.design().settings[*self.setting_index.get(label)? as usize])
    }

    pub fn puzzle_named(&self, name: &str) -> Option<&PuzzleRecord> {
        Some(&self.puzzles[*self.puzzle_index.get(name)? as usize])
    }

    pub(super) fn key_of(&self, id: TrialId) -> Key<'_> {
        Key {
            solver: &self.design().settings[id.setting as usize].label,
            puzzle: &self.puzzles[id.puzzle as usize].name,
            replicate: id.replicate,
        }
    }

    pub(super) fn id_of(&self, key: Key<'_>, row: &StoredRow<'_>) -> Result<TrialId, StoreError> {
        self.find_trial(key).map_err(|column| row.invalid(column))
    }

    /// The error is the column of the key that names nothing in the experiment.
    pub(super) fn find_trial(&self, key: Key<'_>) -> Result<TrialId, usize> {
        let is_planned = (1..=self.design().trials).contains(&key.replicate);
        Ok(TrialId {
            setting: *self.setting_index.get(key.solver).ok_or(0usize)?,
            puzzle: *self.puzzle_index.get(key.puzzle).ok_or(1usize)?,
            replicate: is_planned.then_some(key.replicate).ok_or(2usize)?,
        })
    }

    /// The trial of a row that follows one of `last`. Comparing bytes is cheaper than parsing them.
    pub(super) fn id_after(
        &self,
        last: Option<TrialId>,
        row: &StoredRow<'_>,
    ) -> Result<TrialId, StoreError> {
        let is_same = |&last: &TrialId| {
            let (key, mut digits) = (self.key_of(last), itoa::Buffer::new());
            let fields = [key.solver, key.puzzle, digits.format(key.replicate)];
            row.fields.iter().take(3).eq(fields.map(str::as_bytes))
        };
        last.filter(is_same)
            .map_or_else(|| self.id_of(row.parse()?, row), Ok)
    }

    pub(super) fn stored_trials(&self, folder: &Path) -> Result<TrialSet, StoreError> {
        self.for_each_trial(folder, |_, _, _| Ok(()))
    }

    /// The stored trials, in order.
    pub fn records(&self, folder: &Path) -> Result<Vec<TrialRecord>, StoreError> {
        let mut records = Vec::new();
        self.for_each_trial(folder, |trial, _, _| {
            records.push(trial);
            Ok(())
        })?;
        records.sort_unstable_by_key(|trial| trial.id);
        Ok(records)
    }

    /// Shows `visit` each stored trial, having checked its whole row, and returns them as a set.
    pub(super) fn for_each_trial(
        &self,
        folder: &Path,
        mut visit: impl FnMut(TrialRecord, &TrialRow<'_>, &StoredRow<'_>) -> Result<(), StoreError>,
    ) -> Result<TrialSet, StoreError> {
        let plan = self.plan();
        let mut stored = TrialSet::empty(&plan);
        for_each_row(folder, TRIALS, &mut |stored_row| {
            let mut row: TrialRow = stored_row.parse()?;
            let id = self.id_of(row.key, stored_row)?;
            let setting = &self.design().settings[id.setting as usize];
            let counted =
                (row.counted).unwrap_or_else(|| upgrade::counted(setting, row.evaluations));
            row.counted = Some(counted);
            let puzzle = &self.puzzles[id.puzzle as usize];
            if let Some(fault) = fault_in(&row, setting, puzzle) {
                return Err(stored_row.damaged(fault));
            } else if !plan.includes(id) {
                return Err(stored_row.damaged("this trial belongs to another shard"));
            } else if !stored.insert(id) {
                return Err(stored_row.damaged("this trial is there twice"));
            }
            let trial = TrialRecord {
                id,
                stop: row.stop,
                is_smallest: (!puzzle.smallest.is_empty())
                    .then(|| row.solved.0 && row.grid == puzzle.smallest),
                best_fitness: row.best_fitness,
                evaluations: row.evaluations.unwrap_or(0),
                counted,
                iterations: row.iterations,
                cpu_seconds: row.cpu_seconds.map_or(f64::NAN, |seconds| seconds.0),
            };
            visit(trial, &row, stored_row)
        })?;
        Ok(stored)
    }

    /// Shows `visit` the rows of a log that belong to these trials.
    pub(super) fn for_each_row_of(
        &self,
        trials: &TrialSet,
        folder: &Path,
        schema: Schema,
        mut visit: impl FnMut(TrialId, &StoredRow<'_>) -> Result<(), StoreError>,
    ) -> Result<(), StoreError> {
        let mut offer = |id, row: &StoredRow<'_>| match trials.contains(id) {
            true => visit(id, row),
            false => Ok(()),
        };
        if schema.file == TRIALS.file {
            // Only the full check tells a torn row of this file from a whole one.
            let checked = self.for_each_trial(folder, |trial, _, row| offer(trial.id, row));
            return checked.map(drop);
        }
        let mut last = None;
        for_each_row(folder, schema, &mut |row| {
            let id = self.id_after(last, row)?;
            offer(*last.insert(id), row)
        })
    }

    /// Writes those rows as the bench would have, however the file was saved.
    pub(super) fn copy_rows_of(
        &self,
        trials: &TrialSet,
        folder: &Path,
        schema: Schema,
        found: &RowCounts,
        target: &mut dyn Write,
    ) -> Result<(), StoreError> {
        let path = folder.join(schema.file);
        let failed = StoreError::writing(&path);
        writeln!(target, "{}", schema.header).map_err(&failed)?;
        let mut writer = csv_writer(target);
        let failed_row = |error: csv::Error| failed(error.into());
        if schema.file == TRIALS.file {
            self.for_each_trial(folder, |trial, row, _| match trials.contains(trial.id) {
                true => writer
                    .serialize(upgrade::with_log_rows(row, trial.id, found))
                    .map_err(failed_row),
                false => Ok(()),
            })?;
        } else {
            self.for_each_row_of(trials, folder, schema, |_, row| {
                writer.write_byte_record(row.fields).map_err(failed_row)
            })?;
        }
        writer.flush().map_err(failed)
    }
}

/// A row is believed only as far as its grid bears it out.
fn fault_in(row: &TrialRow<'_>, setting: &Setting, puzzle: &PuzzleRecord) -> Option<&'static str> {
    let Some(grid) = puzzle.parse_grid(row.grid) else {
        return Some("its grid is not one of this puzzle's size");
    };
    if row.solved.0 != (row.stop == Stop::Solved) {
        Some("solved and stop disagree")
    } else if row.evaluations.is_none() && row.counted != Some(Counted::None) {
        Some("its evaluations are missing")
    } else if row.cpu_seconds.is_none() && setting.origin != Origin::Answers {
        Some("its cpu_seconds are missing")
    } else if row.solved.0 && !puzzle.puzzle().is_solved_by(&grid) {
        Some("it claims a success, but its grid does not solve the puzzle")
    } else {
        None
    }
}
