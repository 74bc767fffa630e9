//! Joining the folders of an experiment's shards, or of runs of different settings.

use std::collections::HashMap;
use std::fmt::Display;
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use itertools::Itertools;

use super::contents::Contents;
use super::error::StoreError;
use super::folder::Folder;
use super::lock::Lock;
use super::manifest::Manifest;
use super::plan::Shard;
use super::rows::{TRIALS, TrialRow};
use super::survey::Keep;
use super::writer::Writer;
use crate::spec::{Cost, Setting, path_from};

/// A message lists no more missing shards than this.
const MAX_LISTED: usize = 20;

/// Joins, in the folder `out`, every shard of one experiment, or else whole runs that share their
/// puzzles, seed and budget. A setting that several runs have keeps the rows of the first.
///
/// Rows that `out` already holds must be the parts' own, as after a merge that was cut short,
/// unless `fresh` discards them.
pub fn merge(parts: &[PathBuf], out: &Path, fresh: bool) -> Result<(), StoreError> {
    let (mut whole, shares) = join(parts)?;
    point_to_sources(&mut whole, parts)?;
    let real = |path: &Path| path.canonicalize().ok();
    if let Some(part) = parts.iter().find(|part| real(part) == real(out)) {
        let advice = "choose another folder with --out";
        return refuse(part, format!("is one of the folders to join; {advice}"));
    }
    // The logs of a part that must be rewritten first.
    let drafts = tempfile::tempdir().map_err(StoreError::writing(&std::env::temp_dir()))?;
    let mut logs = Vec::new();
    for (part, planned) in parts.iter().zip(shares) {
        let (_lock, written) = hold(part)?;
        let survey = whole.read_logs(part, Manifest::read(part)?, Keep::All)?;
        let done = survey.trials.len;
        if done != planned {
            let state = format!("is unfinished, with {done} of its {planned} trials");
            return refuse(part, format!("{state}; run it again to finish it"));
        }
        whole.manifest.credit(&survey.manifest);
        let draft = drafts.path().join(logs.len().to_string());
        fs::create_dir(&draft).map_err(StoreError::writing(&draft))?;
        logs.push((part, written, survey.into_indexes(&whole, &draft)?));
    }
    let folder = Folder::claim(out, &whole.manifest)?;
    let kept = match whole.survey(out, if fresh { Keep::Nothing } else { Keep::All }) {
        Err(StoreError::Changed { difference, .. }) => return occupied(out, &difference),
        kept => kept?,
    };
    if kept.is_some() {
        check_same_rows(&whole, parts, out)?;
    }
    let mut writer = Writer::open(folder, whole, kept, None)?;
    for (part, written, indexes) in logs {
        let (_lock, last_written) = hold(part)?;
        if last_written != written {
            return refuse(part, "has changed since the merge began; merge again");
        }
        writer.copy(indexes)?;
    }
    writer.finish().map(drop)
}

/// Keeps runs out of a part, since one that ends moves its rows, and says when it was last written.
/// A read-only part needs no lock. Parts are held one at a time, as there may be thousands.
fn hold(part: &Path) -> Result<(Option<Lock>, Option<SystemTime>), StoreError> {
    let lock = match Lock::take(part) {
        Err(busy @ (StoreError::Locked(_) | StoreError::Marked(_))) => return Err(busy),
        lock => lock.ok(),
    };
    let written = fs::metadata(part.join(TRIALS.file)).and_then(|file| file.modified());
    Ok((lock, written.ok()))
}

fn refuse<T>(folder: &Path, reason: impl Display) -> Result<T, StoreError> {
    Err(StoreError::Merge(format!("{} {reason}", folder.display())))
}

fn occupied(out: &Path, difference: &str) -> Result<(), StoreError> {
    let advice = "choose another folder with --out, or discard them with --fresh";
    refuse(out, format!("holds other results ({difference}); {advice}"))
}

/// The experiment that the parts make, and how many trials each should hold.
fn join(parts: &[PathBuf]) -> Result<(Contents, Vec<u64>), StoreError> {
    let nothing = "there is nothing to merge; give the folder of every shard";
    let first = parts.first().ok_or(StoreError::Merge(nothing.to_owned()))?;
    check_shards(parts)?;
    let whole = Contents::read(first)?;
    let mut whole = Contents::new(whole.manifest.experiment, None, whole.puzzles);
    let mut shares = Vec::new();
    for path in parts {
        let part = Contents::read(path)?;
        if let Some(obstacle) = part.obstacle_to_joining(&whole) {
            let first = first.display();
            return refuse(path, format!("cannot be joined with {first}: {obstacle}"));
        }
        shares.push(part.plan().share());
        let trials = &mut whole.manifest.experiment.trials;
        *trials = part.design().trials.max(*trials);
        for setting in part.manifest.experiment.settings {
            if whole.setting_labelled(&setting.label).is_none() {
                whole.add_setting(setting);
            }
        }
    }
    let design = &mut whole.manifest.experiment;
    if !design.rank_by_is_given {
        design.rank_by = Cost::fair_to(&design.settings);
    }
    Ok((whole, shares))
}

/// Checks that the parts are whole runs, or else every shard once.
fn check_shards(parts: &[PathBuf]) -> Result<(), StoreError> {
    let shard = |part: &PathBuf| Manifest::read(part).map(|manifest| manifest.shard);
    let shards: Vec<_> = parts.iter().map(shard).try_collect()?;
    let Some(&Shard { count, .. }) = shards.iter().flatten().next() else {
        return Ok(());
    };
    let mut seen = HashMap::new();
    for (part, shard) in parts.iter().zip(shards) {
        let Some(shard) = shard else {
            let advice = "merge the shards by themselves first";
            return refuse(
                part,
                format!("is not a shard, and another of the folders is; {advice}"),
            );
        };
        if shard.count != count {
            return refuse(
                part,
                format!("is one of {} shards, not of {count}", shard.count),
            );
        } else if let Some(other) = seen.insert(shard.index, part.display()) {
            let twice = format!(
                "shard {shard} is given twice, as {other} and as {}",
                part.display()
            );
            return Err(StoreError::Merge(twice + "; give each once"));
        }
    }
    let mut missing = (1..=count).filter(|index| !seen.contains_key(index));
    let listed = missing.by_ref().take(MAX_LISTED).join(", ");
    let more = missing.next().map_or("", |_| " and more");
    let advice = format!(
        "missing shard {listed}{more} of {count}; run what is missing, and give every folder"
    );
    if listed.is_empty() {
        Ok(())
    } else {
        Err(StoreError::Merge(advice))
    }
}

/// Gives the whole the folder of the first part's programs and functions, and each setting that
/// lies elsewhere the way from there to its own.
fn point_to_sources(whole: &mut Contents, parts: &[PathBuf]) -> Result<(), StoreError> {
    let (whole, mut sources) = (&mut whole.manifest, HashMap::new());
    for part in parts {
        let manifest = Manifest::read(part)?;
        let Some(home) = manifest.home.map(|home| part.join(home)) else {
            continue;
        };
        let settings = manifest.experiment.settings.into_iter();
        for setting in settings.filter(Setting::has_files) {
            let source = home.join(setting.source_folder.unwrap_or_default());
            sources.entry(setting.label).or_insert(source);
        }
        whole.home = whole.home.take().or(home.exists().then_some(home));
    }
    let Some(home) = &whole.home else {
        return Ok(());
    };
    for setting in &mut whole.experiment.settings {
        let source = sources.remove(&setting.label);
        let way = source.map(|source| path_from(home, &source).unwrap_or(source));
        setting.source_folder = way
            .map(|way| way.display().to_string())
            .filter(|way| !way.is_empty());
    }
    Ok(())
}

/// Refuses an `out` that has a trial from another run than its part has. The times tell.
fn check_same_rows(whole: &Contents, parts: &[PathBuf], out: &Path) -> Result<(), StoreError> {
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
    for part in parts {
        whole.for_each_trial(part, |trial, row, _| match held.remove(&trial.id) {
            Some(held) if held != hash(row) => occupied(
                out,
                &format!("its {} is not the one in {}", row.key, part.display()),
            ),
            _ => Ok(()),
        })?;
    }
    Ok(())
}
