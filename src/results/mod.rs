//! The results folder: what an experiment stores, and how it is read again.
//!
//! A trial is stored once its whole row is in `trials.csv`. Its other rows are written first, so
//! whatever a crash leaves behind is a torn last row, or rows of a trial that is not stored.
//! Readers pass over both, and the next writer removes them. A power cut can also lose rows that
//! were written earlier, so the row says how many others the trial has.

mod audit;
mod blocks;
mod contents;
mod csv_file;
mod difference;
mod digest;
mod error;
mod files;
mod folder;
mod lock;
mod logs;
mod manifest;
mod merge;
mod plan;
mod puzzles;
mod reader;
mod rows;
mod survey;
mod totals;
mod trial;
mod upgrade;
mod writer;

pub use crate::spec::Cost;
pub use crate::spec::study::{Claim, Failures, Merit, Place, Published, Solves};
pub use error::StoreError;
pub use merge::merge;
pub use plan::Shard;
pub use reader::Results;
pub use trial::TrialRecord;

pub(crate) use crate::spec::{Setting, study};
pub(crate) use contents::Contents;
pub(crate) use csv_file::{as_text, write_csv};
pub(crate) use digest::Digest;
pub(crate) use folder::{Folder, check_room};
pub(crate) use manifest::Machine;
pub(crate) use plan::{Plan, TrialId, TrialSet};
pub(crate) use puzzles::{PuzzleRecord, stored_puzzles};
pub(crate) use survey::{Keep, Survey};
pub(crate) use totals::{Limits, Measure, Totals, by_puzzle, geometric_mean};
pub(crate) use writer::Writer;
