//! A results folder as analysis sees it: the trials in memory, traces and samples streamed.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::value::{Error as NameError, StrDeserializer};

use super::manifest::Manifest;
use super::plan::{TrialId, TrialSet};
use super::table::{Row, for_each_row};
use super::{Contents, PuzzleRecord, SAMPLES, StoreError, TRACES, TRIALS};
use super::{Cost, Design};
use crate::search::{Observation, Sample, Stop, TracePoint};

/// A row of `trials.csv`, without its text: a million of them must be cheap to hold.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TrialRecord {
    id: TrialId,
    pub stop: Stop,
    pub is_smallest: Option<bool>,
    pub best_fitness: u32,
    pub evaluations: u64,
    pub iterations: u64,
    pub cpu_seconds: f64,
}

impl TrialRecord {
    /// An index into the design's settings.
    pub fn setting(&self) -> usize {
        self.id.setting as usize
    }

    /// An index into the puzzles.
    pub fn puzzle(&self) -> usize {
        self.id.puzzle as usize
    }

    pub fn replicate(&self) -> u32 {
        self.id.replicate
    }

    pub fn solved(&self) -> bool {
        self.stop == Stop::Solved
    }

    #[cfg(test)]
    pub fn example(solved: bool, evaluations: u64) -> Self {
        Self {
            id: TrialId {
                setting: 0,
                puzzle: 0,
                replicate: 1,
            },
            stop: if solved {
                Stop::Solved
            } else {
                Stop::Evaluations
            },
            is_smallest: None,
            best_fitness: if solved { 0 } else { 2 },
            evaluations,
            iterations: evaluations,
            cpu_seconds: evaluations as f64 / 1000.0,
        }
    }
}

impl Cost {
    pub(crate) fn of(self, trial: &TrialRecord) -> f64 {
        match self {
            Self::Evaluations => trial.evaluations as f64,
            Self::Seconds => trial.cpu_seconds,
        }
    }
}

/// The columns of a trial that only some readers keep.
pub(super) struct TrialText<'a> {
    machine: &'a str,
    grid: &'a str,
}

impl Contents {
    /// Shows `visit` each stored trial, having checked its whole row, and returns them as a set.
    pub(super) fn for_each_trial(
        &self,
        folder: &Path,
        mut visit: impl FnMut(TrialRecord, TrialText<'_>),
    ) -> Result<TrialSet, StoreError> {
        let plan = self.plan();
        let mut stored = TrialSet::empty(&plan);
        for_each_row(folder, TRIALS, |mut row| {
            let id = self.trial_of(&mut row)?;
            let (_seed, solved) = (row.parse::<u64>()?, row.flag()?);
            let stop =
                row.with(|name| Stop::deserialize(StrDeserializer::<NameError>::new(name)).ok())?;
            let (best_fitness, evaluations, iterations) =
                (row.parse()?, row.parse()?, row.parse()?);
            let (_seconds, cpu_seconds, machine) = (row.amount()?, row.amount()?, row.text());
            let trial = TrialRecord {
                id,
                stop,
                is_smallest: row.flag()?,
                best_fitness,
                evaluations,
                iterations,
                cpu_seconds,
            };
            let fault = if solved != Some(trial.solved()) {
                "solved and stop disagree"
            } else if !plan.includes(id) {
                "this trial belongs to another shard"
            } else if !stored.insert(plan.turn(id)) {
                "this trial is there twice"
            } else {
                visit(
                    trial,
                    TrialText {
                        machine,
                        grid: row.text(),
                    },
                );
                return Ok(());
            };
            Err(row.damaged(fault.to_owned()))
        })?;
        Ok(stored)
    }
}

/// An opened results folder.
pub(crate) struct Results {
    folder: PathBuf,
    contents: Contents,
    /// In order of setting, puzzle and replicate.
    trials: Vec<TrialRecord>,
    /// The ids of the machines that the trials ran on.
    pub machines: Vec<String>,
    /// For each setting, its failed trial of lowest fitness and that trial's grid.
    pub nearest_misses: Vec<Option<(TrialRecord, String)>>,
}

impl Results {
    pub fn open(folder: &Path) -> Result<Self, StoreError> {
        let contents = Contents::read(folder)?;
        let (mut trials, mut machines) = (Vec::new(), Vec::<String>::new());
        let mut nearest_misses: Vec<Option<(TrialRecord, String)>> =
            vec![None; contents.design().settings.len()];
        contents.for_each_trial(folder, |trial, text| {
            if !machines.iter().any(|machine| machine == text.machine) {
                machines.push(text.machine.to_owned());
            }
            let nearest = &mut nearest_misses[trial.setting()];
            let is_nearer = |(other, _): &(TrialRecord, _)| {
                (trial.best_fitness, trial.id) < (other.best_fitness, other.id)
            };
            if !trial.solved() && nearest.as_ref().is_none_or(is_nearer) {
                *nearest = Some((trial, text.grid.to_owned()));
            }
            trials.push(trial);
        })?;
        trials.sort_unstable_by_key(|trial| trial.id);
        Ok(Self {
            folder: folder.to_owned(),
            contents,
            trials,
            machines,
            nearest_misses,
        })
    }

    pub fn manifest(&self) -> &Manifest {
        &self.contents.manifest
    }

    pub fn design(&self) -> &Design {
        self.contents.design()
    }

    pub fn label(&self, setting: usize) -> &str {
        &self.design().settings[setting].label
    }

    pub fn puzzles(&self) -> &[PuzzleRecord] {
        &self.contents.puzzles
    }

    /// How many trials the whole experiment has.
    pub fn planned(&self) -> u64 {
        self.contents.plan().total()
    }

    pub fn trials(&self) -> &[TrialRecord] {
        &self.trials
    }

    /// The trials of one setting, by puzzle and then replicate.
    pub fn trials_of(&self, setting: usize) -> &[TrialRecord] {
        let boundary = |setting| {
            self.trials
                .partition_point(|trial| trial.setting() < setting)
        };
        &self.trials[boundary(setting)..boundary(setting + 1)]
    }

    /// The trials of one setting on one puzzle.
    pub fn trials_on(&self, setting: usize, puzzle: usize) -> &[TrialRecord] {
        let trials = self.trials_of(setting);
        let boundary = |puzzle| trials.partition_point(|trial| trial.puzzle() < puzzle);
        &trials[boundary(puzzle)..boundary(puzzle + 1)]
    }

    /// Shows `visit` each stored trial whose trace is whole, and returns how many have none such.
    pub fn for_each_trace(
        &self,
        mut visit: impl FnMut(&TrialRecord, &[TracePoint]),
    ) -> Result<usize, StoreError> {
        let point = |row: &mut Row<'_>| {
            Ok(TracePoint {
                evaluations: row.parse()?,
                iterations: row.parse()?,
                seconds: row.amount()?,
                best_fitness: row.parse()?,
            })
        };
        let mut untraced = self.trials.len();
        self.for_each_block(TRACES, point, |trial, trace| {
            let ends = [trace.first(), trace.last()].map(|end| end.map(|point| point.evaluations));
            if ends == [Some(1), Some(trial.evaluations)]
                && trace.is_sorted_by_key(|point| point.evaluations)
            {
                untraced = untraced.saturating_sub(1);
                visit(trial, trace);
            }
        })?;
        Ok(untraced)
    }

    /// Shows `visit` each stored trial that has samples.
    pub fn for_each_samples(
        &self,
        visit: impl FnMut(&TrialRecord, &[Sample]),
    ) -> Result<(), StoreError> {
        let sample = |row: &mut Row<'_>| {
            let (evaluations, iterations) = (row.parse()?, row.parse()?);
            let mut value = || {
                row.with(|text| {
                    if text.is_empty() {
                        Some(None)
                    } else {
                        text.parse().ok().map(Some)
                    }
                })
            };
            let observation = Observation {
                fitness: value()?.unwrap_or(f64::NAN),
                diversity: value()?,
                control: value()?,
            };
            Ok(Sample {
                evaluations,
                iterations,
                observation,
            })
        };
        self.for_each_block(SAMPLES, sample, visit)
    }

    fn for_each_block<T>(
        &self,
        schema: super::Schema,
        read: impl Fn(&mut Row<'_>) -> Result<T, StoreError>,
        mut visit: impl FnMut(&TrialRecord, &[T]),
    ) -> Result<(), StoreError> {
        let (mut current, mut block) = (None, Vec::new());
        let mut flush = |id: Option<TrialId>, block: &mut Vec<T>| {
            if let Some(Ok(index)) =
                id.map(|id| self.trials.binary_search_by_key(&id, |trial| trial.id))
            {
                visit(&self.trials[index], block);
            }
            block.clear();
        };
        for_each_row(&self.folder, schema, |mut row| {
            let id = Some(self.contents.trial_of(&mut row)?);
            if id != current {
                flush(std::mem::replace(&mut current, id), &mut block);
            }
            block.push(read(&mut row)?);
            Ok(())
        })?;
        flush(current, &mut block);
        Ok(())
    }
}
