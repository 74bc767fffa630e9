//! What can go wrong with a results folder.

use std::io;
use std::path::{Path, PathBuf};

/// The format of the folders that this version reads and writes.
pub(super) const FORMAT: u64 = 1;

/// Why a results folder cannot be read or written. Each message says what to do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message describes its variant")]
pub enum StoreError {
    #[error("cannot read {}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("cannot write {}: {cause}. What was stored is safe; put that right and run the same command again", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("{} is not a results folder: it has no manifest.json", .0.display())]
    NotResults(PathBuf),
    #[error("{} holds no trials, so there is nothing to verify", .0.display())]
    NoTrials(PathBuf),
    #[error("{} is there already and is not part of the bench's results; move it away, or choose another folder with --out", .0.display())]
    Foreign(PathBuf),
    #[error("{} is in format {format}, and this version of sudoku-bench reads only format {FORMAT}; upgrade to open it", path.display())]
    Newer { path: PathBuf, format: u64 },
    #[error("{}, line {line}: {message}; restore the file from a copy, or correct that line", path.display())]
    Damaged {
        path: PathBuf,
        line: u64,
        message: String,
    },
    #[error("{} is in use by another sudoku-bench process; wait for that to end, or use another folder", .0.display())]
    Locked(PathBuf),
    #[error("{} says that its folder is in use by another sudoku-bench process, and this file system has no locks to tell whether that still runs; if none does, delete the file", .0.display())]
    Marked(PathBuf),
    #[error("cannot resume {}: {difference}. Undo that, use another folder with --out, or discard the stored trials with --fresh", path.display())]
    Changed { path: PathBuf, difference: String },
    #[error("{0}")]
    Merge(String),
    #[error("there is no table {name:?}; {advice}")]
    UnknownTable { name: String, advice: String },
}

impl StoreError {
    pub(super) fn damaged(path: &Path, line: u64, message: impl ToString) -> Self {
        Self::Damaged {
            path: path.to_owned(),
            line,
            message: message.to_string(),
        }
    }

    pub(crate) fn changed(folder: &Path, difference: String) -> Self {
        let path = folder.to_owned();
        Self::Changed { path, difference }
    }

    pub(super) fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        |source| Self::Read {
            path: path.to_owned(),
            source,
        }
    }

    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self::Write {
            path: path.to_owned(),
            cause,
        }
    }
}
