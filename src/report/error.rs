//! Why a report, a figure or a replay cannot be made.

use std::io;
use std::path::{Path, PathBuf};

use crate::results::StoreError;
use crate::search::nearest;

/// Why a report, a comparison, a figure or a replay cannot be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReportError {
    /// The results folder cannot be read or written.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The results have nothing of that name.
    #[error("these results have no {kind} {name:?}; {advice}")]
    Unknown {
        /// Such as `solver`.
        kind: &'static str,
        /// What was asked for.
        name: String,
        /// The valid names.
        advice: String,
    },
    /// A renaming gives several settings or puzzles this name.
    #[error("the renaming would print two of them alike, as {0:?}; give each a name of its own")]
    Namesakes(String),
    /// Solvers were chosen for this table, whose rows are not about solvers.
    #[error("the table {0} has no row for each solver, so none can be chosen")]
    NoSolverRows(&'static str),
    /// The file's name does not end in one of these ways.
    #[error("cannot write {}: its name must end in {}", .0.display(), .1)]
    Ending(PathBuf, &'static str),
    /// The file cannot be written.
    #[error("cannot write {}: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
    /// Two folders have nothing in common to compare.
    #[error("the two folders share no {0}")]
    NothingShared(&'static str),
    /// A folder has no claims or published figures to judge.
    #[error("{} holds no study; add [[claim]] or [[published]] tables to its experiment, and run it again", .0.display())]
    NoStudy(PathBuf),
    /// The trial cannot be played.
    #[error("cannot replay {trial}: {reason}")]
    Replay {
        /// Its setting, puzzle and replicate.
        trial: String,
        /// What stands in the way.
        reason: String,
    },
}

pub(super) fn unknown<'a>(
    kind: &'static str,
    name: &str,
    valid: impl Iterator<Item = &'a str>,
) -> ReportError {
    ReportError::Unknown {
        kind,
        name: name.to_owned(),
        advice: nearest(name, &valid.collect::<Vec<_>>()),
    }
}

/// In small letters, and without its dot.
pub(super) fn ending(file: &Path) -> String {
    let ending = file.extension().unwrap_or_default();
    ending.to_string_lossy().to_lowercase()
}
