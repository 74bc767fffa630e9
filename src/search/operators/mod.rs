//! The parts from which the population methods are built, one slot to a file.
//!
//! Each file lists its operators in a table, by the names that parameters use. A new operator is
//! a function or a variant, and a line in that table. [`Trial::cross`](super::Trial::cross) and
//! [`Trial::mutate`](super::Trial::mutate) apply one to states. For bare grids, which are faster,
//! `src/solvers/cga/` shows how the parts fit together.

pub mod crossover;
mod encoding;
mod guide;
mod mutation;
pub mod population;
pub mod replacement;
mod selection;
mod truncation;

#[cfg(test)]
pub(crate) mod tests;

pub use crossover::Crossover;
pub use encoding::{Encoding, Representation};
pub use guide::{Guide, GuidingFitness};
pub use mutation::{Move, Mutation};
pub use replacement::Replacement;
pub use selection::{Selection, Selector, Tournament};
pub use truncation::Truncation;

/// Children are bred this many at a time, and then scored. A grid that is scored straight after
/// its cells were written makes the processor wait for those writes, and a larger batch would
/// only keep the trial from its clock.
pub const BATCH: usize = 64;
