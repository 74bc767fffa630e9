//! The results folder, format 1.
//!
//! A trial is stored once its whole line is in `trials.csv`. Its trace and samples are written
//! first, so whatever a crash leaves behind is a torn last line, or rows of a trial that is not
//! stored. Readers pass over both, and the next writer removes them.

mod blocks;
mod contents;
mod design;
mod folder;
mod manifest;
mod merge;
mod plan;
mod reader;
pub(crate) mod study;
mod table;
mod writer;

use std::io;
use std::path::{Path, PathBuf};

pub(crate) use contents::Contents;
pub(crate) use contents::PuzzleRecord;
pub(crate) use design::{Batch, Cost, Design, MAX_TRIALS, Setting};
pub(crate) use folder::Folder;
pub(crate) use manifest::Machine;
pub(crate) use merge::merge;
pub(crate) use plan::{Plan, Seeds, Shard, TrialId};
pub(crate) use reader::{Results, TrialRecord};
pub(crate) use table::write_csv;
pub(crate) use writer::{Rows, Writer};

const MANIFEST: &str = "manifest.json";

/// A CSV file of the folder.
#[derive(Clone, Copy)]
struct Schema {
    file: &'static str,
    header: &'static str,
}

const SOLVERS: Schema = Schema {
    file: "solvers.csv",
    header: "solver,name,revision,parameter,value",
};
const PUZZLES: Schema = Schema {
    file: "puzzles.csv",
    header: "puzzle,kind,size,box,givens,solutions,grid,rules,smallest",
};
const TRIALS: Schema = Schema {
    file: "trials.csv",
    header: "solver,puzzle,replicate,seed,solved,stop,best_fitness,evaluations,iterations,seconds,cpu_seconds,machine,is_smallest,grid",
};
const TRACES: Schema = Schema {
    file: "traces.csv",
    header: "solver,puzzle,replicate,evaluations,iterations,seconds,best_fitness",
};
const SAMPLES: Schema = Schema {
    file: "samples.csv",
    header: "solver,puzzle,replicate,evaluations,iterations,fitness,diversity,control",
};

/// The files with rows for each trial, in the order in which they are written.
const LOGS: [Schema; 3] = [SAMPLES, TRACES, TRIALS];

/// Why a results folder cannot be read or written.
#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
    #[error("cannot read {}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("cannot write {}: {cause}. What was stored is safe; put that right and run the same command again", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("{} is not a results folder: it has no {MANIFEST}", .0.display())]
    NotResults(PathBuf),
    #[error("{} is there already and is not part of the bench's results; choose another folder with --out", .0.display())]
    Foreign(PathBuf),
    #[error("{} is in format {format}, and this version of sudoku-bench reads only format {}; upgrade to open it", path.display(), manifest::FORMAT)]
    Newer { path: PathBuf, format: u64 },
    #[error("{}, line {line}: {message}; restore the file from a copy, or correct that line", path.display())]
    Damaged {
        path: PathBuf,
        line: u64,
        message: String,
    },
    #[error("{} is in use by another sudoku-bench process; wait for that to end, or use another folder", .0.display())]
    Locked(PathBuf),
    #[error("cannot resume {}: {difference}. Undo that, use another folder with --out, or discard the stored trials with --fresh", path.display())]
    Changed { path: PathBuf, difference: String },
}

impl StoreError {
    fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        |source| Self::Read {
            path: path.to_owned(),
            source,
        }
    }

    pub fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self::Write {
            path: path.to_owned(),
            cause,
        }
    }
}

/// `None` in place of the error that a file does not exist.
fn if_found<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}
