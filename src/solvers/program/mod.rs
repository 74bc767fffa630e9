//! Outside programs as solvers. One is started for each trial, with no shell.

mod answer;
mod command;
mod group;
mod process;
mod solver;

pub(super) use group::Group;
pub(crate) use solver::Program;
