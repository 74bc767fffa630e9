//! What a folder is about: its experiment and its puzzles.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;

use super::csv_file::write_csv;
use super::error::StoreError;
use super::files::replace;
use super::manifest::{EXPERIMENT, MANIFEST, Manifest};
use super::plan::{Plan, Shard, TrialId, hash_of};
use super::puzzles::{PuzzleRecord, read_puzzles, write_puzzles};
use super::rows::{Key, PUZZLES, SOLVERS};
use crate::budget::Cancel;
use crate::harness::Task;
use crate::spec::{Design, MAX_TRIALS, Setting};

/// Seeds stay below this, so that spreadsheets and R keep them whole.
const SEED_BOUND: u64 = 1_000_000_000_000_000;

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
        let settings = manifest.experiment.settings.iter();
        let labels = settings.map(|setting| setting.label.clone());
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

    pub(super) fn find(folder: &Path) -> Result<Option<Self>, StoreError> {
        let Some(manifest) = Manifest::find(folder)? else {
            return Ok(None);
        };
        let contents = Self::indexed(manifest, read_puzzles(folder)?);
        if contents.plan().total() > MAX_TRIALS {
            let message = "the experiment has more trials than any can have";
            return Err(StoreError::damaged(&folder.join(MANIFEST), 1, message));
        }
        Ok(Some(contents))
    }

    /// The manifest goes first, since it is what marks the other files as the bench's.
    pub(super) fn write(&self, folder: &Path) -> Result<(), StoreError> {
        self.manifest.write(folder)?;
        let write_solvers =
            |file: &mut dyn Write| write_csv(file, SOLVERS.header, self.solver_rows());
        replace(&folder.join(SOLVERS.file), write_solvers)?;
        replace(&folder.join(PUZZLES.file), |file| {
            write_puzzles(file, &self.puzzles)
        })?;
        if self.manifest.has_experiment_file {
            let advice =
                format!("Repeat these results with: sudoku-bench run {EXPERIMENT} --out NEW");
            let write =
                |file: &mut dyn Write| write!(file, "# {advice}\n{}", self.experiment_toml()?);
            replace(&folder.join(EXPERIMENT), write)?;
        }
        Ok(())
    }

    /// The rows of `solvers.csv`.
    pub(super) fn solver_rows(&self) -> Vec<[String; 5]> {
        let mut rows = Vec::new();
        for setting in &self.design().settings {
            let revision = &setting.revision.to_string();
            for (key, value) in &setting.parameters {
                rows.push([&setting.label, &setting.name, revision, key, value].map(String::clone));
            }
        }
        rows
    }

    /// The experiment that repeats the folder.
    pub(super) fn experiment_toml(&self) -> io::Result<String> {
        let mut specification = self.design().specification(PUZZLES.file);
        specification.folder.clone_from(&self.manifest.home);
        specification.to_toml()
    }

    pub fn design(&self) -> &Design {
        &self.manifest.experiment
    }

    pub fn plan(&self) -> Plan {
        let names = self.puzzles.iter().map(|puzzle| puzzle.name.as_str());
        Plan::new(self.design(), names, self.manifest.shard)
    }

    pub(super) fn add_setting(&mut self, setting: Setting) {
        let settings = &mut self.manifest.experiment.settings;
        self.setting_index
            .insert(setting.label.clone(), settings.len() as u32);
        settings.push(setting);
    }

    pub(super) fn setting_labelled(&self, label: &str) -> Option<&Setting> {
        Some(&self.design().settings[*self.setting_index.get(label)? as usize])
    }

    pub fn puzzle_named(&self, name: &str) -> Option<&PuzzleRecord> {
        Some(&self.puzzles[*self.puzzle_index.get(name)? as usize])
    }

    pub fn key_of(&self, id: TrialId) -> Key<'_> {
        Key {
            solver: &self.design().settings[id.setting as usize].label,
            puzzle: &self.puzzles[id.puzzle as usize].name,
            replicate: id.replicate,
        }
    }

    /// The error is the column of the key that names nothing in the experiment.
    pub(super) fn id_of(&self, key: Key<'_>) -> Result<TrialId, usize> {
        let is_planned = (1..=self.design().trials).contains(&key.replicate);
        Ok(TrialId {
            setting: *self.setting_index.get(key.solver).ok_or(0usize)?,
            puzzle: *self.puzzle_index.get(key.puzzle).ok_or(1usize)?,
            replicate: is_planned.then_some(key.replicate).ok_or(2usize)?,
        })
    }

    /// The bytes that are hashed are documented, and fixed for good.
    pub fn seed_of(&self, id: TrialId) -> u64 {
        let (master, replicate) = (self.design().seed, id.replicate);
        let puzzle = self.puzzles[id.puzzle as usize].columns().join("\n");
        let text = format!("sudoku-bench\n{master}\n{puzzle}\n{replicate}\n");
        hash_of(&text) % SEED_BOUND
    }

    /// What a solver is asked to do in a trial.
    pub fn task<'a>(&'a self, id: TrialId, cancel: &'a Cancel) -> Task<'a> {
        Task {
            trial: (self.key_of(id).puzzle, id.replicate),
            cancel: Some(cancel),
            ..Task::new(self.seed_of(id), self.design().budget, self.design().log)
        }
    }
}
