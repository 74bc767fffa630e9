//! `manifest.json`: the experiment, and what ran it.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::csv_file::Schema;
use super::error::{FORMAT, StoreError};
use super::files::{if_found, replace};
use super::plan::Shard;
use super::rows::{ERRORS, LOGS, METRICS, PUZZLES, SAMPLES, SOLVERS};
use super::upgrade;
use crate::spec::{Design, Setting};

pub(super) const MANIFEST: &str = "manifest.json";
pub(super) const EXPERIMENT: &str = "experiment.toml";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    format: u64,
    pub experiment: Design,
    pub shard: Option<Shard>,
    /// Whether these files are the bench's. In an older folder they may be a user's own.
    #[serde(default)]
    logs_errors: bool,
    #[serde(default)]
    logs_metrics: bool,
    #[serde(default)]
    pub(super) has_experiment_file: bool,
    /// Where the experiment's programs, functions and answers lie, as a path from this folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub home: Option<PathBuf>,
    /// Every build that has run trials here.
    pub programs: Vec<Build>,
    pub machines: Vec<Machine>,
    /// Each time that trials were run, earliest first.
    #[serde(default)]
    pub runs: Vec<Run>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Run {
    /// When it began, in UTC, such as `2026-03-01T09:30:00Z`.
    pub date: String,
    /// What the program was built from, if that is known.
    pub commit: Option<String>,
    /// The id of one of the machines.
    pub machine: String,
    /// The labels of the settings that no earlier run had. Only they were surely timed together.
    #[serde(default)]
    pub added: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Build {
    pub version: String,
    pub compiler: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Machine {
    /// A short hash of `cpu`, which begins with a letter so that nothing reads it as a number.
    pub id: String,
    pub cpu: String,
    pub threads: usize,
}

impl Machine {
    pub fn this_one(threads: usize) -> Self {
        let cpus = sysinfo::RefreshKind::nothing().with_cpu(sysinfo::CpuRefreshKind::nothing());
        let system = sysinfo::System::new_with_specifics(cpus);
        let brand = system.cpus().first().map_or("", |cpu| cpu.brand().trim());
        let brand = if brand.is_empty() {
            "unknown CPU"
        } else {
            brand
        };
        let cpu = format!("{brand} ({})", std::env::consts::ARCH);
        Self {
            id: format!("m{:.6x}", Sha256::digest(&cpu)),
            cpu,
            threads,
        }
    }
}

impl Manifest {
    pub(super) fn new(experiment: Design, shard: Option<Shard>) -> Self {
        Self {
            format: FORMAT,
            experiment,
            shard,
            logs_errors: true,
            logs_metrics: true,
            has_experiment_file: false,
            home: None,
            programs: Vec::new(),
            machines: Vec::new(),
            runs: Vec::new(),
        }
    }

    pub(super) fn keeps(&self, log: Schema) -> bool {
        (log != ERRORS || self.logs_errors)
            && (log != METRICS || self.logs_metrics)
            && (log != SAMPLES || self.experiment.log.sample_every.is_some())
    }

    /// The logs that the folder keeps, in the order in which they are written.
    pub(super) fn logs(&self) -> impl DoubleEndedIterator<Item = Schema> {
        LOGS.into_iter().filter(|&log| self.keeps(log))
    }

    /// The files beside it that are the bench's. The trials come first, so that the folder is
    /// sound at every step of removing them in order.
    pub(super) fn files(&self) -> Vec<&'static str> {
        let files = self.logs().rev().chain([SOLVERS, PUZZLES]);
        let experiment = self.has_experiment_file.then_some(EXPERIMENT);
        files.map(|schema| schema.file).chain(experiment).collect()
    }

    /// Notes that this build is about to run trials on this machine.
    pub(super) fn record_run(&mut self, machine: &Machine) {
        let program = Build {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            compiler: env!("SUDOKU_BENCH_COMPILER").to_owned(),
        };
        join(&mut self.programs, &[program]);
        join(&mut self.machines, std::slice::from_ref(machine));
        let had: HashSet<_> = self.runs.iter().flat_map(|run| &run.added).collect();
        let labels = self.experiment.settings.iter().map(|own| own.label.clone());
        let added = labels.filter(|label| !had.contains(label)).collect();
        self.runs.push(Run {
            added,
            date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            commit: option_env!("SUDOKU_BENCH_COMMIT").map(str::to_owned),
            machine: machine.id.clone(),
        });
    }

    pub fn write(&self, folder: &Path) -> Result<(), StoreError> {
        replace(&folder.join(MANIFEST), |file| {
            writeln!(file, "{}", serde_json::to_string_pretty(self)?)
        })
    }

    pub(super) fn read(folder: &Path) -> Result<Self, StoreError> {
        Self::find(folder)?.ok_or_else(|| StoreError::NotResults(folder.to_owned()))
    }

    pub(super) fn find(folder: &Path) -> Result<Option<Self>, StoreError> {
        let path = folder.join(MANIFEST);
        let Some(bytes) = if_found(fs::read(&path)).map_err(StoreError::reading(&path))? else {
            return Ok(None);
        };
        let unreadable =
            |error: serde_json::Error| StoreError::damaged(&path, error.line() as u64, error);
        // A newer format may have any other keys, so its number is read alone.
        let json: serde_json::Value = serde_json::from_slice(&bytes).map_err(unreadable)?;
        let mut manifest: Self = match json["format"].as_u64() {
            Some(FORMAT) => serde_json::from_slice(&bytes).map_err(unreadable)?,
            Some(format) if format > FORMAT => {
                let path = folder.to_owned();
                return Err(StoreError::Newer { path, format });
            }
            _ => return Err(StoreError::Foreign(path)),
        };
        upgrade::design(&mut manifest.experiment, &json["experiment"]);
        upgrade::runs(&mut manifest);
        match manifest.fault() {
            Some(fault) => Err(StoreError::damaged(&path, 1, fault)),
            None => Ok(Some(manifest)),
        }
    }

    /// What the bench would never have written.
    fn fault(&self) -> Option<&'static str> {
        let design = &self.experiment;
        let has_swept =
            |own: &Setting| own.swept.iter().all(|key| own.parameters.contains_key(key));
        if design.settings.is_empty() || design.trials == 0 {
            Some("the experiment has no trials")
        } else if self.shard.is_some_and(|shard| !shard.is_valid()) {
            Some("the shard's index is not between 1 and its count")
        } else if !design.settings.iter().all(has_swept) {
            Some("a solver sweeps a parameter that it does not have")
        } else {
            None
        }
    }

    /// Adds the runs of another manifest whose trials this one takes over.
    pub(super) fn credit(&mut self, other: &Self) {
        join(&mut self.programs, &other.programs);
        join(&mut self.machines, &other.machines);
        join(&mut self.runs, &other.runs);
        self.runs.sort_by(|a, b| a.date.cmp(&b.date));
        let theirs = other.experiment.settings.iter();
        let theirs: HashMap<_, _> = theirs.map(|setting| (&setting.label, setting)).collect();
        for setting in &mut self.experiment.settings {
            let found = theirs.get(&setting.label).and_then(|theirs| theirs.repeats);
            // One row that differed outweighs any that agreed.
            setting.repeats = setting.repeats.into_iter().chain(found).min();
        }
    }
}

fn join<T: Clone + PartialEq>(own: &mut Vec<T>, more: &[T]) {
    for item in more {
        if !own.contains(item) {
            own.push(item.clone());
        }
    }
}
