//! The parts from which the genetic algorithms are built, one slot to a file.
//!
//! Each file lists its operators in a table, by the names that parameters use. A new operator is
//! a function and a line in that table.

pub(super) mod crossover;
mod encoding;
mod guide;
mod mutation;
pub(super) mod replacement;
mod selection;
mod truncation;

#[cfg(test)]
mod tests;

pub(super) use crossover::Crossover;
pub(super) use encoding::{Encoding, Representation};
pub(super) use guide::{Guide, GuidingFitness};
pub(super) use mutation::Mutation;
pub(super) use replacement::Replacement;
pub(super) use selection::{Selection, Selector, Tournament};
pub(super) use truncation::Truncation;

/// Children are bred this many at a time, and then scored. A grid that is scored straight after
/// its cells were written makes the processor wait for those writes, and a larger batch would
/// only keep the trial from its clock.
pub(super) const BATCH: usize = 64;
