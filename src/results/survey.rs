//! What a folder holds whole, found in one pass over each log and before anything is written.

use std::collections::HashMap;
use std::path::Path;

use super::blocks::Index;
use super::contents::Contents;
use super::csv_file::{Schema, StoredRow, for_each_row};
use super::error::StoreError;
use super::folder::check_room;
use super::manifest::Manifest;
use super::plan::{TrialId, TrialSet};
use super::rows::TRIALS;
use super::trial::TrialRecord;
use crate::search::Stop;
use crate::spec::Design;

/// Which of a folder's trials a run keeps.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Keep {
    All,
    AllButErrors,
    Nothing,
}

/// How many rows each trial has in the logs other than `trials.csv`.
pub(super) type RowCounts = HashMap<TrialId, u64>;

/// The stored part of an experiment.
pub(super) struct Survey {
    pub manifest: Manifest,
    /// The trials that have lost none of their rows.
    pub trials: TrialSet,
    /// One for each log that the folder has.
    pub indexes: Vec<Index>,
    pub found: RowCounts,
}

impl Contents {
    /// What these contents can keep of a folder, provided that they only add to it.
    pub(super) fn survey(&self, folder: &Path, keep: Keep) -> Result<Option<Survey>, StoreError> {
        if keep == Keep::Nothing {
            return Ok(None);
        }
        let Some(stored) = Self::find(folder)? else {
            return Ok(None);
        };
        let Some(difference) = self.obstacle_to_resuming(&stored) else {
            if stored.puzzles.len() < self.puzzles.len() {
                // A row whose puzzle has been lost must not pass for one of a new puzzle.
                stored.stored_trials(folder)?;
            }
            let survey = self.read_logs(folder, stored.manifest, keep)?;
            return Ok((survey.trials.len > 0).then_some(survey));
        };
        // Rows are checked against their own folder's puzzles, not against new ones.
        match stored.stored_trials(folder)?.len {
            0 => Ok(None),
            _ => Err(StoreError::Changed {
                path: folder.to_owned(),
                difference,
            }),
        }
    }

    /// How many trials a run would keep, after the checks that it makes. Nothing is written.
    pub fn count_resumable(&self, folder: &Path, keep: Keep) -> Result<u64, StoreError> {
        check_room(folder, &self.manifest)?;
        Ok(self.survey(folder, keep)?.map_or(0, |kept| kept.trials.len))
    }

    /// The stored experiment and the trials that a run would keep of it, after the same checks.
    pub fn kept_trials(
        &self,
        folder: &Path,
        keep: Keep,
    ) -> Result<Option<(Design, Vec<TrialRecord>)>, StoreError> {
        check_room(folder, &self.manifest)?;
        let Some(Survey {
            manifest, trials, ..
        }) = self.survey(folder, keep)?
        else {
            return Ok(None);
        };
        let mut records = self.records(folder)?;
        records.retain(|trial| trials.contains(trial.id));
        Ok(Some((manifest.experiment, records)))
    }

    pub(super) fn read_logs(
        &self,
        folder: &Path,
        manifest: Manifest,
        keep: Keep,
    ) -> Result<Survey, StoreError> {
        let (mut indexes, mut found) = (Vec::new(), RowCounts::new());
        for schema in manifest.logs().filter(|log| log.file != TRIALS.file) {
            let mut index = Index::new(folder, schema);
            let mut current = None;
            for_each_row(folder, schema, &mut |row| {
                check_columns(row, folder, schema)?;
                let trial = self.id_after(current, row)?;
                current = Some(trial);
                index.push(trial, row.bytes.clone(), 1);
                Ok(())
            })?;
            for block in &index.blocks {
                *found.entry(block.trial).or_default() += block.rows;
            }
            indexes.push(index);
        }
        let (mut trials, mut index) = (TrialSet::empty(&self.plan()), Index::new(folder, TRIALS));
        self.for_each_trial(folder, |trial, row, stored| {
            check_columns(stored, folder, TRIALS)?;
            index.push(trial.id, stored.bytes.clone(), 1);
            // A power cut can lose the end of one file and keep that of a later one.
            let rows = *found.entry(trial.id).or_default();
            let is_whole = row.log_rows.is_none_or(|written| rows == written);
            if is_whole && (keep == Keep::All || trial.stop != Stop::Error) {
                trials.insert(trial.id);
            }
            Ok(())
        })?;
        indexes.push(index);
        Ok(Survey {
            manifest,
            trials,
            indexes,
            found,
        })
    }
}

fn check_columns(row: &StoredRow<'_>, folder: &Path, schema: Schema) -> Result<(), StoreError> {
    match row.others().find(|(_, value)| !value.is_empty()) {
        Some((name, _)) => Err(StoreError::Changed {
            path: folder.to_owned(),
            difference: format!(
                "{} has a column {name:?} that this version does not write, and would lose",
                schema.file
            ),
        }),
        None => Ok(()),
    }
}
