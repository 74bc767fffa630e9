//! From a description of an experiment to its stored results.
//!
//! ```
//! use std::path::Path;
//!
//! use sudoku_bench::experiment::{Experiment, RunOptions, Specification};
//! use sudoku_bench::results::Results;
//! use sudoku_bench::solvers::Registry;
//!
//! let text = "
//!     trials = 5
//!     generate = { givens = 40, count = 2 }
//!     budget = { evaluations = 500_000 }
//!     solver = { name = 'sa', temperature = [0.3, 0.4] }";
//! let specification = Specification::from_toml(text, Path::new("sweep.toml"))?;
//! let experiment = Experiment::new(&specification, &Registry::standard())?;
//!
//! let out = tempfile::tempdir()?;
//! experiment.run(out.path(), &RunOptions::default(), |_| ())?;
//! assert_eq!(Results::open(&out)?.trials().len(), 20);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checked;
mod preview;
mod puzzles;
mod rerun;
mod runner;
mod schedule;
mod timing;
mod tuning;
mod verify;
mod versions;

pub use crate::spec::{ExperimentError, Generate, Reproduction, Specification, Sweep, Value};
pub use checked::Experiment;
pub use preview::Preview;
pub use runner::{Progress, RunError, RunOptions};
pub use tuning::{Tuned, Tuning};
pub use verify::{Verification, VerifyOptions, verify};
