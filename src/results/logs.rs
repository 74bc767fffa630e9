//! The rows of a folder's logs, streamed and checked against its experiment.

use std::io::Write;
use std::path::Path;

use super::contents::Contents;
use super::csv_file::{Schema, StoredRow, csv_writer, for_each_row};
use super::error::StoreError;
use super::plan::{TrialId, TrialSet};
use super::puzzles::PuzzleRecord;
use super::rows::{TRACES, TRIALS, TrialRow, trace_point};
use super::survey::RowCounts;
use super::trial::TrialRecord;
use super::upgrade;
use crate::harness::Origin;
use crate::search::{Counted, Stop, TracePoint};
use crate::spec::Setting;

impl Contents {
    /// Shows `visit` each stored trial, in the order of the file.
    pub fn for_each_record(
        &self,
        folder: &Path,
        mut visit: impl FnMut(TrialRecord),
    ) -> Result<TrialSet, StoreError> {
        self.for_each_trial(folder, |trial, _, _| {
            visit(trial);
            Ok(())
        })
    }

    /// Shows `visit` each stored trial, having checked its whole row, and returns them as a set.
    pub(super) fn for_each_trial(
        &self,
        folder: &Path,
        mut visit: impl FnMut(TrialRecord, &TrialRow<'_>, &StoredRow<'_>) -> Result<(), StoreError>,
    ) -> Result<TrialSet, StoreError> {
        let plan = self.plan();
        let mut trials = TrialSet::empty(&plan);
        for_each_row(folder, TRIALS, &mut |stored| {
            let mut row: TrialRow = stored.parse()?;
            let id = self
                .id_of(row.key)
                .map_err(|column| stored.invalid(column))?;
            let setting = &self.design().settings[id.setting as usize];
            let puzzle = &self.puzzles[id.puzzle as usize];
            let counted = *row
                .counted
                .get_or_insert(upgrade::counted(setting, row.evaluations));
            if let Some(fault) = fault_in(&row, setting, puzzle) {
                return Err(stored.damaged(fault));
            } else if !plan.includes(id) {
                return Err(stored.damaged("this trial belongs to another shard"));
            } else if !trials.insert(id) {
                return Err(stored.damaged("this trial is there twice"));
            }
            let trial = TrialRecord {
                id,
                stop: row.stop,
                is_smallest: puzzle.is_smallest(row.stop, row.grid),
                best_fitness: row.best_fitness,
                evaluations: row.evaluations.unwrap_or(0),
                counted,
                iterations: row.iterations,
                cpu_seconds: row.cpu_seconds.map_or(f64::NAN, |seconds| seconds.0),
            };
            visit(trial, &row, stored)
        })?;
        Ok(trials)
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
        match last.filter(is_same) {
            Some(last) => Ok(last),
            None => self
                .id_of(row.parse()?)
                .map_err(|column| row.invalid(column)),
        }
    }

    /// Shows `visit` each trace as it stands, whether or not its trial is stored.
    pub fn for_each_trace(
        &self,
        folder: &Path,
        visit: impl FnMut(TrialId, &[TracePoint]),
    ) -> Result<(), StoreError> {
        self.for_each_block(folder, TRACES, trace_point, visit)
    }

    /// Shows `visit` what `read` makes of the rows of each trial in a log.
    pub(super) fn for_each_block<T>(
        &self,
        folder: &Path,
        schema: Schema,
        read: impl Fn(&StoredRow<'_>) -> Result<T, StoreError>,
        mut visit: impl FnMut(TrialId, &[T]),
    ) -> Result<(), StoreError> {
        // A file of that name may otherwise be a user's own.
        if !self.manifest.keeps(schema) {
            return Ok(());
        }
        let (mut current, mut block) = (None, Vec::new());
        for_each_row(folder, schema, &mut |row| {
            let (id, item) = (self.id_after(current, row)?, read(row)?);
            if let Some(ended) = current.replace(id).filter(|&last| last != id) {
                visit(ended, &block);
                block.clear();
            }
            block.push(item);
            Ok(())
        })?;
        current.inspect(|&last| visit(last, &block));
        Ok(())
    }

    /// Writes the rows of these trials as the bench would have, however the log was saved.
    pub(super) fn copy_rows_of(
        &self,
        trials: &TrialSet,
        folder: &Path,
        schema: Schema,
        found: &RowCounts,
        target: &mut dyn Write,
    ) -> Result<(), StoreError> {
        let path = folder.join(schema.file);
        let failed = |error: csv::Error| StoreError::writing(&path)(error.into());
        let (mut writer, mut last) = (csv_writer(target), None);
        writer
            .write_record(schema.header.split(','))
            .map_err(failed)?;
        if schema == TRIALS {
            self.for_each_trial(folder, |TrialRecord { id, .. }, row, _| {
                match trials.contains(id) {
                    true => writer
                        .serialize(upgrade::with_log_rows(row, id, found))
                        .map_err(failed),
                    false => Ok(()),
                }
            })?;
        } else {
            for_each_row(folder, schema, &mut |row| match trials
                .contains(*last.insert(self.id_after(last, row)?))
            {
                true => writer.write_byte_record(row.fields).map_err(failed),
                false => Ok(()),
            })?;
        }
        writer.flush().map_err(StoreError::writing(&path))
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
