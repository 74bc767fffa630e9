//! A research bench for stochastic Sudoku solvers.

// Data moves one way: a module imports only from those above it.

pub mod budget;

pub mod rng;

pub mod puzzle;

pub mod formats;

pub mod model;

pub mod exact;

pub mod search;

pub mod solvers;

mod experiment;

mod analysis;

mod report;

pub mod cli;
