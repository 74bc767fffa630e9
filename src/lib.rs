//! A research bench for stochastic Sudoku solvers.
//!
//! | To | See |
//! |---|---|
//! | Write a solver that gets every command, log and plot | [`search::Solver`], then [`cli::main`] |
//! | Run one seeded trial of any method | [`solvers::Registry`] |
//! | Read puzzles | [`formats::load`] |
//! | Solve, count or generate exactly | [`exact`] |
//! | Run an experiment | [`experiment`] |
//! | Open its results | [`results::Results`] |
//! | Draw a figure, or replay a trial | [`report`] |
//!
//! The features `cli`, `report` and `ilp` are on by default. Without them the library still runs
//! experiments, and builds sooner.
//!
//! ```
//! use sudoku_bench::budget::{Budget, Meter};
//! use sudoku_bench::exact::{self, generate::Clues, generate::Request};
//! use sudoku_bench::puzzle::{BoxShape, Puzzle};
//! use sudoku_bench::search::Logging;
//! use sudoku_bench::solvers::Registry;
//!
//! let request = Request::new(BoxShape::CLASSIC, Clues::Givens(34)).with_singles(true);
//! let puzzle = Puzzle::from(request.puzzle(1, 0)?);
//! let truth = exact::smallest(&puzzle, &mut Meter::unlimited())?;
//!
//! let hgasa = Registry::standard().configure("hgasa", &[("chains", "2")])?;
//! let budget = Budget::UNLIMITED.with_evaluations(500_000);
//! let outcome = hgasa.run(&puzzle, 7, budget, Logging::TRACES);
//! assert_eq!(Some(outcome.grid), truth);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// What only the report or the command line needs is left out without them, but for its imports.
#![cfg_attr(not(feature = "cli"), allow(unused_imports))]

// Data moves one way: a module imports only from those above it.

#[cfg(test)]
mod testing;

pub mod budget;

pub mod rng;

pub mod puzzle;

pub mod model;

pub mod exact;

pub mod formats;

pub mod search;

pub mod harness;

pub mod solvers;

mod spec;

pub mod results;

pub mod experiment;

#[cfg(feature = "report")]
mod analysis;

#[cfg(feature = "report")]
pub mod report;

#[cfg(feature = "cli")]
pub mod cli;
