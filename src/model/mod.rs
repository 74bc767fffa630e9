//! A puzzle as 0/1 variables and linear constraints, and the general solvers that work from it.
//!
//! ```
//! use sudoku_bench::budget::Meter;
//! use sudoku_bench::model::solve_sat;
//! use sudoku_bench::puzzle::{Puzzle, Sudoku};
//!
//! let puzzle = Puzzle::from("12../..1./2.../...1".parse::<Sudoku>()?);
//! let grid = solve_sat(&puzzle, &mut Meter::unlimited())?.expect("it has a solution");
//! assert!(puzzle.is_solved_by(&grid));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bqm;
mod build;
mod cnf;
mod contents;
#[cfg(feature = "ilp")]
mod deadline;
mod error;
mod export;
mod linear;
#[cfg(feature = "ilp")]
mod lp;
mod sat;
#[cfg(test)]
pub(crate) mod tests;

#[cfg(feature = "ilp")]
pub(crate) use deadline::wait_for_stragglers;
pub use error::ModelError;
pub(crate) use error::check_size;
pub(crate) use export::read_assignment;
pub use export::{Format, export};
pub(crate) use linear::{Literal, Model};
#[cfg(feature = "ilp")]
pub use lp::solve_ilp;
#[cfg(feature = "ilp")]
pub(crate) use lp::{MAX_VARIABLES as MAX_ILP_VARIABLES, Relaxation, relax};
pub use sat::solve_sat;
pub(crate) use sat::{MAX_VARIABLES as MAX_SAT_VARIABLES, Sat};

/// Only the ILP back end leaves threads running.
#[cfg(not(feature = "ilp"))]
pub(crate) fn wait_for_stragglers() {}
