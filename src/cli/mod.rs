//! The command line: the only code that prints or exits.

mod answer;
mod commands;
mod completions;
mod console;
mod count;
mod generate;
mod input;
mod interrupt;
mod irace;
mod limits;
mod merge;
mod model;
mod queens;
#[cfg(feature = "ilp")]
mod relax;
mod reproduce;
mod results;
mod run;
mod solve;
mod solver_args;
mod solvers;
mod stream;
mod tune;
mod verify;

pub use commands::{main, main_with};

pub(crate) use console::{Status, note, print, spinner, while_showing};
