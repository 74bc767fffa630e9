//! Joining the folders of an experiment's shards.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Contents, Folder, Writer};
use super::{Shard, StoreError};

/// Why some folders cannot be merged. Nothing has been written.
#[derive(Debug, thiserror::Error)]
pub(crate) enum MergeError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("{} is not a shard; merge takes folders made by `run --shard I/N`", .0.display())]
    NotAShard(PathBuf),
    #[error("{} holds other results ({difference}); choose another folder with --out", path.display())]
    Occupied { path: PathBuf, difference: String },
    #[error("{} is not a shard of the same experiment as {}: {difference}", second.display(), first.display())]
    Mismatched {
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
    #[error("shard {shard} in {} is unfinished, with {done} of its {planned} trials; run it again to finish it", path.display())]
    Unfinished {
        shard: Shard,
        path: PathBuf,
        done: u64,
        planned: u64,
    },
}

/// Joins every shard of one experiment in the folder `out`, and returns that still locked.
/// Rows that it already holds are kept, so a merge that was cut short can be run again.
pub(crate) fn merge(paths: &[PathBuf], out: &Path) -> Result<Folder, MergeError> {
    let parts = paths
        .iter()
        .map(|path| Ok((path, Contents::read(path)?)))
        .collect::<Result<Vec<_>, StoreError>>()?;
    let (first_path, first) = parts.first().expect("the command line asks for a folder");
    let (mut seen, mut count) = (BTreeMap::new(), 0);
    for (path, part) in &parts {
        let shard = part
            .manifest
            .shard
            .ok_or_else(|| MergeError::NotAShard(path.to_path_buf()))?;
        count = first.manifest.shard.map_or(0, |shard| shard.count);
        let difference = (shard.count != count)
            .then(|| format!("it is one of {} shards, not of {count}", shard.count));
        if let Some(difference) = difference.or_else(|| part.mismatch_with(first)) {
            return Err(MergeError::Mismatched {
                first: first_path.to_path_buf(),
                second: path.to_path_buf(),
                difference,
            });
        }
        if let Some(other) = seen.insert(shard.index, path) {
            return Err(MergeError::Doubled {
                shard,
                first: other.to_path_buf(),
                second: path.to_path_buf(),
            });
        }
        let (done, planned) = (part.stored_trials(path)?.len, part.plan().share());
        if done < planned {
            return Err(MergeError::Unfinished {
                shard,
                path: path.to_path_buf(),
                done,
                planned,
            });
        }
    }
    if seen.len() < count as usize {
        let mut missing = (1..=count)
            .filter(|index| !seen.contains_key(index))
            .map(|index| index.to_string());
        let listed: Vec<_> = missing.by_ref().take(20).collect();
        return Err(MergeError::Missing {
            missing: listed.join(", ") + missing.next().map_or("", |_| " and more"),
            count,
        });
    }

    let mut whole = Contents::new(
        first.manifest.experiment.clone(),
        None,
        first.puzzles.clone(),
    );
    whole.manifest.programs.clear();
    for (_, part) in &parts {
        whole.manifest.credit(&part.manifest);
    }
    let folder = Folder::create(out)?;
    let writer = Writer::open(&folder, whole).map_err(|error| match error {
        StoreError::Changed { path, difference } => MergeError::Occupied { path, difference },
        error => error.into(),
    })?;
    for path in paths {
        writer.copy_from(path)?;
    }
    writer.finish()?;
    Ok(folder)
}
