//! What solvers share: the [`Solver`] trait, the [`Trial`] that scores and logs for them, the
//! forms and the fitness.
//!
//! The fitness of a grid is the number of digits missing from its units: its rows, columns and
//! boxes, and a variant's regions, diagonals and windows. Each cage or other rule that is broken
//! adds one. So 0 is solved, and an empty cell leaves a digit missing in each of its units.

mod fitness;
mod form;
mod metropolis;
pub mod operators;
mod outcome;
mod parameters;
mod problem;
#[cfg(test)]
mod properties;
mod recording;
mod restarts;
mod scoring;
mod shape;
mod solver;
mod state;
mod swaps;
mod tally;
#[cfg(test)]
pub(crate) mod testing;
mod trial;
mod vector_form;

pub use fitness::fitness;
pub use form::{Form, Group};
pub(crate) use metropolis::SMALL_CHANGE;
pub use metropolis::{ChainLength, Chance, Metropolis};
pub use outcome::{Counted, Logging, Observation, Outcome, Sample, Stop, TracePoint};
pub(crate) use outcome::{Frame, MAX_SAMPLES, Recording};
pub(crate) use parameters::nearest;
pub use parameters::{Domain, MAX_COUNT, Parameter, ParameterError, Parameters};
pub use problem::{Infeasible, Problem};
pub(crate) use restarts::Restarts;
pub(crate) use scoring::{Grading, Scoring, fitness_of};
pub use shape::Shape;
pub(crate) use shape::{AnyShape, Nine};
pub use solver::{SAMPLING, Search, Solver};
pub use state::State;
pub(crate) use swaps::Draw;
pub use swaps::Swap;
pub use trial::{SwapError, Trial};
pub use vector_form::VectorForm;
