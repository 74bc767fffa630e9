//! What a folder is about: its experiment and its puzzles, and how two such differ.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::Write;
use std::path::Path;

use super::folder::replace;
use super::manifest::Manifest;
use super::plan::{TrialId, TrialSet};
use super::table::{Row, for_each_row, write_csv};
use super::{Design, MAX_TRIALS, Plan, Setting, Shard};
use super::{MANIFEST, PUZZLES, SOLVERS, StoreError};
use crate::exact::Truth;
use crate::formats::NamedPuzzle;

/// A row of `puzzles.csv`.
#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct PuzzleRecord {
    pub name: String,
    pub kind: String,
    pub size: usize,
    pub box_shape: String,
    pub givens: usize,
    pub solutions: String,
    pub grid: String,
    pub rules: String,
    pub smallest: String,
}

impl PuzzleRecord {
    pub(crate) fn new(NamedPuzzle { name, puzzle, .. }: &NamedPuzzle, truth: &Truth) -> Self {
        let (solutions, smallest) = match truth {
            Truth::Unique(grid) => ("1", Some(grid)),
            Truth::Several(smallest) => ("2+", smallest.as_ref()),
            Truth::Unknown | Truth::NoSolution => ("unknown", None),
        };
        Self {
            name: name.clone(),
            kind: puzzle.kind().to_owned(),
            size: puzzle.givens().width(),
            box_shape: puzzle
                .box_shape()
                .map(|shape| shape.to_string())
                .unwrap_or_default(),
            givens: puzzle.givens().filled(),
            solutions: solutions.to_owned(),
            grid: puzzle.grid_text(puzzle.givens()),
            rules: puzzle.rules_text(),
            smallest: smallest
                .map(|grid| puzzle.grid_text(grid))
                .unwrap_or_default(),
        }
    }

    fn read(mut row: Row<'_>) -> Result<Self, StoreError> {
        Ok(Self {
            name: row.parse()?,
            kind: row.parse()?,
            size: row.parse::<std::num::NonZeroU8>()?.get().into(),
            box_shape: row.parse()?,
            givens: row.parse()?,
            solutions: row.parse()?,
            grid: row.parse()?,
            rules: row.parse()?,
            smallest: row.parse()?,
        })
    }

    pub fn cells(&self) -> usize {
        self.size * self.grid.split('/').count()
    }

    /// What makes it the puzzle that it is, and decides its seeds.
    pub fn content(&self) -> [&str; 4] {
        [&self.kind, &self.box_shape, &self.grid, &self.rules]
    }
}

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
        let setting_index = manifest
            .experiment
            .settings
            .iter()
            .map(|setting| setting.label.clone())
            .zip(0..)
            .collect();
        let puzzle_index = puzzles
            .iter()
            .map(|puzzle| puzzle.name.clone())
            .zip(0..)
            .collect();
        Self {
            manifest,
            puzzles,
            setting_index,
            puzzle_index,
        }
    }

    pub fn read(folder: &Path) -> Result<Self, StoreError> {
        Self::find(folder)?.ok_or_else(|| StoreError::NotResults(folder.to_owned()))
    }

    fn find(folder: &Path) -> Result<Option<Self>, StoreError> {
        let Some(manifest) = Manifest::read(folder)? else {
            return Ok(None);
        };
        let mut puzzles = Vec::new();
        for_each_row(folder, PUZZLES, |row| {
            PuzzleRecord::read(row).map(|puzzle| puzzles.push(puzzle))
        })?;
        let contents = Self::indexed(manifest, puzzles);
        if contents.plan().total() > MAX_TRIALS {
            let message = "the experiment has more trials than any can have".to_owned();
            return Err(StoreError::Damaged {
                path: folder.join(MANIFEST),
                line: 1,
                message,
            });
        }
        Ok(Some(contents))
    }

    /// The manifest goes first, since it is what marks the folder as the bench's.
    pub(super) fn write(&self, folder: &Path) -> Result<(), StoreError> {
        replace(&folder.join(MANIFEST), |file| {
            serde_json::to_writer_pretty(&mut *file, &self.manifest)?;
            writeln!(file)
        })?;
        let parameters = self.design().settings.iter().flat_map(|setting| {
            setting.parameters.iter().map(move |(key, value)| {
                (&setting.label, &setting.name, setting.revision, key, value)
            })
        });
        write_table(folder, SOLVERS, parameters)?;
        write_table(folder, PUZZLES, &self.puzzles)
    }

    pub fn design(&self) -> &Design {
        &self.manifest.experiment
    }

    pub fn plan(&self) -> Plan {
        Plan::new(
            self.design(),
            self.puzzles.iter().map(|puzzle| puzzle.name.as_str()),
            self.manifest.shard,
        )
    }

    /// What is stored of a puzzle, if that name still means the same puzzle.
    pub fn record_of(&self, named: &NamedPuzzle) -> Option<&PuzzleRecord> {
        let stored = &self.puzzles[*self.puzzle_index.get(&named.name)? as usize];
        (stored.content() == PuzzleRecord::new(named, &Truth::Unknown).content()).then_some(stored)
    }

    /// Takes the three fields that begin every row of a log.
    pub(super) fn trial_of(&self, row: &mut Row<'_>) -> Result<TrialId, StoreError> {
        Ok(TrialId {
            setting: row.with(|label| self.setting_index.get(label).copied())?,
            puzzle: row.with(|name| self.puzzle_index.get(name).copied())?,
            replicate: row.with(|text| {
                text.parse()
                    .ok()
                    .filter(|replicate| (1..=self.design().trials).contains(replicate))
            })?,
        })
    }

    pub(crate) fn stored_trials(&self, folder: &Path) -> Result<TrialSet, StoreError> {
        self.for_each_trial(folder, |_, _| ())
    }

    /// The stored manifest, if there is one, provided that this experiment only adds to it.
    pub(super) fn check_resumable(&self, folder: &Path) -> Result<Option<Manifest>, StoreError> {
        let Some(stored) = Self::find(folder)? else {
            return Ok(None);
        };
        let part = |shard: Option<Shard>| {
            shard.map_or("the whole experiment".to_owned(), |shard| {
                format!("shard {shard}")
            })
        };
        let difference = differ(
            "what is run",
            part(stored.manifest.shard),
            part(self.manifest.shard),
        );
        match difference.or_else(|| self.lacks_or_alters(&stored)) {
            Some(difference) => Err(StoreError::Changed {
                path: folder.to_owned(),
                difference,
            }),
            // Rows whose puzzle is not on record must not be taken for trials of a new one.
            None => stored.stored_trials(folder).map(|_| Some(stored.manifest)),
        }
    }

    pub fn count_resumable(&self, folder: &Path) -> Result<u64, StoreError> {
        match self.check_resumable(folder)? {
            Some(_) => Ok(self.stored_trials(folder)?.len),
            None => Ok(0),
        }
    }

    /// How this differs from `other` in which trials there are or how they go.
    pub fn mismatch_with(&self, other: &Self) -> Option<String> {
        let sizes = |contents: &Self| {
            [
                contents.design().trials as usize,
                contents.design().settings.len(),
                contents.puzzles.len(),
            ]
        };
        let counts = [
            "trials",
            "the number of solver settings",
            "the number of puzzles",
        ]
        .into_iter()
        .zip(sizes(other))
        .zip(sizes(self));
        self.lacks_or_alters(other).or_else(|| {
            counts
                .into_iter()
                .find_map(|((what, was), now)| differ(what, was, now))
        })
    }

    /// The first way in which a trial of `stored` would not be a trial of this experiment.
    fn lacks_or_alters(&self, stored: &Self) -> Option<String> {
        let (was, now) = (stored.design(), self.design());
        let setting = |was: &Setting| match self.setting_index.get(&was.label) {
            Some(&index) => setting_difference(was, &now.settings[index as usize]),
            None => Some(format!(
                "solver {} is no longer in the experiment",
                was.label
            )),
        };
        let puzzle = |was: &PuzzleRecord| {
            let (name, is_same) = (&was.name, |now: &&PuzzleRecord| {
                now.content() == was.content()
            });
            let namesake = self
                .puzzle_index
                .get(name)
                .map(|&index| &self.puzzles[index as usize]);
            if namesake.filter(is_same).is_some() {
                return None;
            }
            Some(match (self.puzzles.iter().find(is_same), namesake) {
                (Some(moved), _) => format!(
                    "puzzle {name} is now named {}, since its line has moved or its id is no longer unique",
                    moved.name
                ),
                (None, Some(_)) => format!("puzzle {name} is now a different puzzle"),
                (None, None) => format!("puzzle {name} is no longer in the experiment"),
            })
        };
        differ("seed", was.seed, now.seed)
            .or_else(|| {
                differ(
                    "budget evaluations",
                    or_unset(was.budget.evaluations),
                    or_unset(now.budget.evaluations),
                )
            })
            .or_else(|| {
                differ(
                    "budget seconds",
                    or_unset(was.budget.seconds),
                    or_unset(now.budget.seconds),
                )
            })
            .or_else(|| differ("log traces", was.log.traces, now.log.traces))
            .or_else(|| {
                differ(
                    "log sample_every",
                    or_unset(was.log.sample_every),
                    or_unset(now.log.sample_every),
                )
            })
            .or_else(|| differ("trials", was.trials, now.trials.min(was.trials)))
            .or_else(|| was.settings.iter().find_map(setting))
            .or_else(|| stored.puzzles.iter().find_map(puzzle))
    }
}

fn setting_difference(was: &Setting, now: &Setting) -> Option<String> {
    let what = |key: &str| format!("the {key} of {}", was.label);
    let mut keys = was.parameters.keys().chain(now.parameters.keys());
    differ(&what("method"), &was.name, &now.name)
        .or_else(|| differ(&what("revision"), was.revision, now.revision))
        .or_else(|| {
            keys.find_map(|key| {
                differ(
                    &what(key),
                    or_unset(was.parameters.get(key)),
                    or_unset(now.parameters.get(key)),
                )
            })
        })
}

fn differ<T: PartialEq + Display>(what: &str, was: T, now: T) -> Option<String> {
    (was != now).then(|| format!("{what} has changed from {was} to {now}"))
}

fn or_unset(value: Option<impl Display>) -> String {
    value.map_or("unset".to_owned(), |value| value.to_string())
}

fn write_table(
    folder: &Path,
    schema: super::Schema,
    rows: impl IntoIterator<Item: serde::Serialize>,
) -> Result<(), StoreError> {
    replace(&folder.join(schema.file), |file| {
        write_csv(file, schema.header, rows)
    })
}
