//! Choosing each solver's parameters on training puzzles, with the same effort for every solver.

mod irace;
mod journal;
mod race;
mod space;
mod training;
mod tuner;

pub use tuner::{Tuned, Tuning};
