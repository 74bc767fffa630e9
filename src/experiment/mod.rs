//! From an experiment file to a results folder.

mod file;
mod generated;
mod runner;
mod studies;

pub(crate) use file::Overrides;
pub(crate) use runner::Run;
pub use studies::Reproduction;

use crate::formats::NamedPuzzle;
use crate::results::Design;
use crate::solvers::Configured;

/// An experiment that has been read and checked, and can be run.
pub(crate) struct Experiment {
    pub design: Design,
    /// One for each of the design's settings.
    solvers: Vec<Configured>,
    pub puzzles: Vec<NamedPuzzle>,
}
