//! `manifest.json`: the experiment, and what ran it.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Design, Shard};
use super::{MANIFEST, StoreError, if_found};

pub(super) const FORMAT: u64 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    format: u64,
    pub experiment: Design,
    pub shard: Option<Shard>,
    /// Every build that has run trials here.
    pub programs: Vec<Program>,
    pub machines: Vec<Machine>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Program {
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
        let brand = system
            .cpus()
            .first()
            .map(|cpu| cpu.brand().trim())
            .filter(|brand| !brand.is_empty());
        let cpu = format!(
            "{} ({})",
            brand.unwrap_or("unknown CPU"),
            std::env::consts::ARCH
        );
        Self {
            id: format!("m{:.6x}", Sha256::digest(&cpu)),
            cpu,
            threads,
        }
    }
}

impl Manifest {
    pub(super) fn new(experiment: Design, shard: Option<Shard>) -> Self {
        let program = Program {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            compiler: env!("SUDOKU_BENCH_COMPILER").to_owned(),
        };
        Self {
            format: FORMAT,
            experiment,
            shard,
            programs: vec![program],
            machines: Vec::new(),
        }
    }

    /// The folder's manifest, if it has one.
    pub(super) fn read(folder: &Path) -> Result<Option<Self>, StoreError> {
        let path = folder.join(MANIFEST);
        let Some(bytes) = if_found(fs::read(&path)).map_err(StoreError::reading(&path))? else {
            return Ok(None);
        };
        let damaged = |line: usize, message: String| StoreError::Damaged {
            path: path.clone(),
            line: line as u64,
            message,
        };
        let unreadable = |error: serde_json::Error| damaged(error.line(), error.to_string());
        // A newer format may have any other keys, so its number is read alone.
        let json: serde_json::Value = serde_json::from_slice(&bytes).map_err(unreadable)?;
        let manifest: Self = match json["format"].as_u64() {
            Some(FORMAT) => serde_json::from_slice(&bytes).map_err(unreadable)?,
            Some(format) if format > FORMAT => {
                return Err(StoreError::Newer {
                    path: folder.to_owned(),
                    format,
                });
            }
            _ => return Err(StoreError::Foreign(path)),
        };
        match manifest.fault() {
            Some(fault) => Err(damaged(1, fault.to_owned())),
            None => Ok(Some(manifest)),
        }
    }

    /// What the bench would never have written.
    fn fault(&self) -> Option<&'static str> {
        let design = &self.experiment;
        let mut settings = design.settings.iter();
        if design.settings.is_empty() || design.trials == 0 {
            Some("the experiment has no trials")
        } else if self.shard.is_some_and(|shard| !shard.is_valid()) {
            Some("the shard's index is not between 1 and its count")
        } else if settings.any(|setting| {
            setting
                .swept
                .iter()
                .any(|key| !setting.parameters.contains_key(key))
        }) {
            Some("a solver sweeps a parameter that it does not have")
        } else {
            None
        }
    }

    /// Adds the programs and machines of another manifest whose trials this one takes over.
    pub fn credit(&mut self, other: &Self) {
        fn join<T: Clone + PartialEq>(own: &mut Vec<T>, other: &[T]) {
            own.retain(|item| !other.contains(item));
            own.splice(0..0, other.iter().cloned());
        }
        join(&mut self.programs, &other.programs);
        join(&mut self.machines, &other.machines);
    }
}
