//! Joining the folders of an experiment's shards, or of runs of different settings.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use super::contents::Contents;
use super::error::StoreError;
use super::manifest::Manifest;
use super::plan::Shard;
use super::rows::TrialRow;
use super::survey::Keep;
use super::writer::Writer;
use crate::spec::{Cost, Setting, path_from};

/// A message lists no more missing shards than this.
const MAX_LISTED: usize = 20;

/// Why some folders cannot be merged. Each message says what to do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message describes its variant")]
pub enum MergeError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("there is nothing to merge; give the folder of every shard")]
    Nothing,
    #[error("{} is not a shard, and another of the folders is; merge the shards by themselves first", .0.display())]
    NotAShard(PathBuf),
    #[error("{} is one of the folders to join; choose another folder with --out", .0.display())]
    IntoShard(PathBuf),
    #[error("{} holds other results ({difference}); choose another folder with --out, or discard them with --fresh", path.display())]
    Occupied { path: PathBuf, difference: String },
    #[error("{} is not a shard of the same experiment as {}: {difference}", second.display(), first.display())]
    Mismatched {
        first: PathBuf,
        second: PathBuf,
        difference: String,
    },
    #[error("{} cannot be joined with {}: {difference}", second.display(), first.display())]
    Incompatible {
        first: PathBuf,
        second: PathBuf,
        difference: String,
    },
    #[error("shard {shard} is given twice, as {} and as {}; give each once", first.display(), second.display())]
    Doubled {
        shard: Shard,
        first: PathBuf,
        second: PathBuf,
    },
    #[error("missing shard {missing} of {count}; run what is missing, and give every folder")]
    Missing { missing: String, count: u32 },
    #[error("{} is unfinished, with {done} of its {planned} trials; run it again to finish it", path.display())]
    Unfinished {
        path: PathBuf,
        done: u64,
        planned: u64,
    },
}

/// Joins, in the folder `out`, every shard of one experiment, or else whole runs that share their
/// puzzles, seed and budget. A setting that several runs have keeps the rows of the first.
///
/// Rows that `out` already holds must be the shards' own, as after a merge that was cut short,
/// unless `fresh` discards them.
pub fn merge(shards: &[PathBuf], out: &Path, fresh: bool) -> Result<(), MergeError> {
    let first = Contents::read(shards.first().ok_or(MergeError::Nothing)?)?;
    let mut whole = match first.manifest.shard {
        Some(_) => join_shards(first, shards)?,
        None => join_runs(first, shards)?,
    };
    point_to_sources(&mut whole, shards)?;
    if let Ok(out) = out.canonicalize()
        && let Some(shard) = shards
            .iter()
            .find(|shard| shard.canonicalize().is_ok_and(|shard| shard == out))
    {
        return Err(MergeError::IntoShard(shard.clone()));
    }
    let occupied = |error| match error {
        StoreError::Changed { path, difference } => MergeError::Occupied { path, difference },
        error => error.into(),
    };
    let keep = if fresh { Keep::Nothing } else { Keep::All };
    if whole.count_resumable(out, keep).map_err(occupied)? > 0 {
        check_same_rows(&whole, shards, out).map_err(occupied)?;
    }
    let mut writer = Writer::open(out, whole, keep, None).map_err(occupied)?;
    shards
        .iter()
        .try_for_each(|shard| writer.copy_from(shard))?;
    writer.finish()?;
    Ok(())
}

/// Checks that the shards make one whole experiment, holding only two of them at a time.
fn join_shards(first: Contents, shards: &[PathBuf]) -> Result<Contents, MergeError> {
    let first_path = &shards[0];
    let count = first.manifest.shard.map_or(0, |shard| shard.count);
    let mut whole = Contents::new(first.manifest.experiment, None, first.puzzles);
    let mut seen = HashMap::new();
    for path in shards {
        let part = Contents::read(path)?;
        let shard = part
            .manifest
            .shard
            .ok_or_else(|| MergeError::NotAShard(path.clone()))?;
        let difference = (shard.count != count)
            .then(|| format!("it is one of {} shards, not of {count}", shard.count));
        if let Some(difference) = difference.or_else(|| part.mismatch_with(&whole)) {
            return Err(MergeError::Mismatched {
                first: first_path.clone(),
                second: path.clone(),
                difference,
            });
        }
        if let Some(other) = seen.insert(shard.index, path) {
            return Err(MergeError::Doubled {
                shard,
                first: other.clone(),
                second: path.clone(),
            });
        }
        check_finished(&part, path)?;
        whole.manifest.credit(&part.manifest);
    }
    let mut missing = (1..=count).filter(|index| !seen.contains_key(index));
    let listed: Vec<_> = missing
        .by_ref()
        .take(MAX_LISTED)
        .map(|index| index.to_string())
        .collect();
    if listed.is_empty() {
        return Ok(whole);
    }
    Err(MergeError::Missing {
        missing: listed.join(", ") + missing.next().map_or("", |_| " and more"),
        count,
    })
}

/// The experiment that has the settings of all these runs.
fn join_runs(first: Contents, runs: &[PathBuf]) -> Result<Contents, MergeError> {
    let (mut design, mut manifests) = (first.design().clone(), Vec::new());
    for path in runs {
        let part = Contents::read(path)?;
        if part.manifest.shard.is_some() {
            return Err(MergeError::NotAShard(runs[0].clone()));
        }
        let mut difference = part.obstacle_to_joining(&first);
        for setting in &part.design().settings {
            match design
                .settings
                .iter()
                .find(|other| other.label == setting.label)
            {
                Some(other) => {
                    difference = difference
                        .or(other.difference_to(setting))
                        .or(other.edit_to(setting))
                }
                None => design.settings.push(setting.clone()),
            }
        }
        if let Some(difference) = difference {
            return Err(MergeError::Incompatible {
                first: runs[0].clone(),
                second: path.clone(),
                difference,
            });
        }
        check_finished(&part, path)?;
        design.trials = design.trials.max(part.design().trials);
        manifests.push(part.manifest);
    }
    if !design.rank_by_is_given {
        design.rank_by = Cost::fair_to(&design.settings);
    }
    let mut whole = Contents::new(design, None, first.puzzles);
    manifests
        .iter()
        .for_each(|manifest| whole.manifest.credit(manifest));
    Ok(whole)
}

/// Gives the whole the folder of the first run's programs and functions, and each setting that
/// lies elsewhere the way from there to its own.
fn point_to_sources(whole: &mut Contents, runs: &[PathBuf]) -> Result<(), StoreError> {
    let mut homes = HashMap::new();
    for run in runs {
        let Some(Manifest {
            home: Some(home),
            experiment,
            ..
        }) = Manifest::read(run)?
        else {
            continue;
        };
        let home = run.join(home);
        for setting in experiment.settings.into_iter().filter(Setting::has_files) {
            homes
                .entry(setting.label)
                .or_insert(home.join(setting.source_folder.unwrap_or_default()));
        }
        whole.manifest.home = whole.manifest.home.take().or(home.exists().then_some(home));
    }
    let Manifest {
        home: Some(first),
        experiment,
        ..
    } = &mut whole.manifest
    else {
        return Ok(());
    };
    for setting in &mut experiment.settings {
        let way = homes
            .get(&setting.label)
            .map(|own| path_from(first, own).unwrap_or(own.clone()));
        setting.source_folder = way
            .map(|way| way.to_string_lossy().into_owned())
            .filter(|way| !way.is_empty());
    }
    Ok(())
}

fn check_finished(part: &Contents, path: &Path) -> Result<(), MergeError> {
    let done = part
        .read_logs(path, part.manifest.clone(), Keep::All)?
        .trials
        .len;
    let (path, planned) = (path.to_owned(), part.plan().share());
    (done == planned)
        .then_some(())
        .ok_or(MergeError::Unfinished {
            path,
            done,
            planned,
        })
}

/// Refuses an `out` that has a trial from another run than its shard has. The times tell.
fn check_same_rows(whole: &Contents, shards: &[PathBuf], out: &Path) -> Result<(), StoreError> {
    let hasher = RandomState::new();
    let hash = |row: &TrialRow<'_>| {
        let times = [row.seconds, row.cpu_seconds].map(|time| Some(time?.0.to_bits()));
        hasher.hash_one((row.evaluations, row.grid, times))
    };
    let mut held = HashMap::new();
    whole.for_each_trial(out, |trial, row, _| {
        held.insert(trial.id, hash(row));
        Ok(())
    })?;
    for shard in shards {
        whole.for_each_trial(shard, |trial, row, _| match held.remove(&trial.id) {
            Some(held) if held != hash(row) => Err(StoreError::Changed {
                path: out.to_owned(),
                difference: format!(
                    "its trial {} of {} on {} is not the one in {}",
                    row.key.replicate,
                    row.key.solver,
                    row.key.puzzle,
                    shard.display()
                ),
            }),
            _ => Ok(()),
        })?;
    }
    Ok(())
}
