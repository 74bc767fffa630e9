//! What a folder holds whole, found in one pass over each log and before anything is written.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use super::blocks::Index;
use super::contents::Contents;
use super::csv_file::{Schema, StoredRow, for_each_row};
use super::error::StoreError;
use super::files::replace;
use super::manifest::Manifest;
use super::plan::{TrialId, TrialSet};
use super::rows::TRIALS;
use crate::search::Stop;

/// Which of a folder's trials a run keeps.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Keep {
    All,
    AllButErrors,
    Nothing,
}

/// How many rows each trial has in the logs other than `trials.csv`.
pub(super) type RowCounts = BTreeMap<TrialId, u64>;

/// The stored part of an experiment.
pub(crate) struct Survey {
    folder: PathBuf,
    pub manifest: Manifest,
    /// The trials that have lost none of their rows.
    pub trials: TrialSet,
    /// One for each log that the folder has, in the order in which they are written.
    indexes: Vec<Index>,
    found: RowCounts,
}

impl Contents {
    /// What these contents can keep of a folder, provided that they only add to it.
    pub fn survey(&self, folder: &Path, keep: Keep) -> Result<Option<Survey>, StoreError> {
        if keep == Keep::Nothing {
            return Ok(None);
        }
        let Some(stored) = Self::find(folder)? else {
            return Ok(None);
        };
        let obstacle = self.obstacle_to_resuming(&stored);
        // The folder's own puzzles check its rows, or one whose puzzle was lost could pass for new.
        if obstacle.is_some() || stored.puzzles.len() < self.puzzles.len() {
            let trials = stored.for_each_trial(folder, |_, _, _| Ok(()))?;
            if trials.len == 0 {
                return Ok(None);
            }
        }
        if let Some(difference) = obstacle {
            return Err(StoreError::changed(folder, difference));
        }
        let survey = self.read_logs(folder, stored.manifest, keep)?;
        Ok((survey.trials.len > 0).then_some(survey))
    }

    pub(super) fn read_logs(
        &self,
        folder: &Path,
        manifest: Manifest,
        keep: Keep,
    ) -> Result<Survey, StoreError> {
        let others = manifest.logs().filter(|&log| log != TRIALS);
        let mut indexes = others
            .map(|log| self.index(folder, log))
            .collect::<Result<Vec<_>, _>>()?;
        let mut found = RowCounts::new();
        for block in indexes.iter().flat_map(|index| &index.blocks) {
            *found.entry(block.trial).or_default() += block.rows;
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
            folder: folder.to_owned(),
            manifest,
            trials,
            indexes,
            found,
        })
    }

    fn index(&self, folder: &Path, schema: Schema) -> Result<Index, StoreError> {
        let mut index = Index::new(folder, schema);
        for_each_row(folder, schema, &mut |row| {
            check_columns(row, folder, schema)?;
            let last = index.blocks.last().map(|block| block.trial);
            index.push(self.id_after(last, row)?, row.bytes.clone(), 1);
            Ok(())
        })?;
        Ok(index)
    }
}

impl Survey {
    /// Where the rows of its trials lie. A log that is not as the bench writes it is first
    /// rewritten into the folder `target`.
    pub(super) fn into_indexes(
        self,
        contents: &Contents,
        target: &Path,
    ) -> Result<Vec<Index>, StoreError> {
        let (mut indexes, trials) = (self.indexes, &self.trials);
        // A trial that is not kept loses its row before its trace, as it gained it after.
        for index in indexes.iter_mut().rev() {
            let schema = index.schema;
            if !index
                .is_as_written()
                .map_err(StoreError::reading(&index.path))?
            {
                replace(&target.join(schema.file), |file| {
                    let copied =
                        contents.copy_rows_of(trials, &self.folder, schema, &self.found, file);
                    copied.map_err(io::Error::other)
                })?;
                *index = contents.index(target, schema)?;
            }
            index.blocks.retain(|block| trials.contains(block.trial));
        }
        Ok(indexes)
    }
}

fn check_columns(row: &StoredRow<'_>, folder: &Path, schema: Schema) -> Result<(), StoreError> {
    let Some((name, _)) = row.others().next() else {
        return Ok(());
    };
    let loss = "that this version does not write, and would lose";
    let difference = format!("{} has a column {name:?} {loss}", schema.file);
    Err(StoreError::changed(folder, difference))
}
