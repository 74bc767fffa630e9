//! Running a solver's trials in worker processes, for a language that cannot use two cores in one.
//!
//! A worker is a program that registers the same solvers and calls [`serve`]. It runs one trial
//! after another with the library's own counting and timing, so its rows are those that the solver
//! would give in this process. The bench checks each grid again when it comes back.

mod messages;
mod process;
mod serving;
mod workers;

pub use serving::serve;
pub use workers::Workers;
