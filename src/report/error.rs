//! Why a report cannot be made.

use std::path::PathBuf;

use crate::results::StoreError;

/// Why a report or a comparison cannot be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReportError {
    /// The folder cannot be read or written.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// A puzzle was chosen that the results do not have.
    #[error("these results have no puzzle {0:?}; their names are in puzzles.csv")]
    UnknownPuzzle(String),
    /// The figure with this name could not be drawn, for this reason.
    #[error("cannot draw {0}: {1}")]
    Drawing(String, String),
    /// Two folders have nothing in common to compare.
    #[error("the two folders share no {0}")]
    NothingShared(&'static str),
    /// A folder has no claims or published figures to judge.
    #[error("{} holds no study; add [[claim]] or [[published]] tables to its experiment, and run it again", .0.display())]
    NoStudy(PathBuf),
}
