//! The methods, one to a file, and the [`Registry`] that names them.

mod abc;
mod cga;
mod cga_vector;
mod clocks;
mod complete;
mod configured;
mod eda;
mod engine;
mod frontier;
mod ga;
mod harmony;
mod hgasa;
mod local;
mod method;
mod program;
mod qsa;
mod registry;
pub mod remote;
mod rpso;
mod rpso_vector;
mod sa;
mod sqa;
mod standard;
mod stochastic;
mod swap_tabu;

#[cfg(test)]
mod conformance;
#[cfg(test)]
mod golden;

pub use crate::search::Search;
pub use configured::{Configured, Unfit};
pub use local::LocalSearch;
pub(crate) use method::Origin;
pub use method::{Description, Method};
pub(crate) use program::Program;
pub use registry::{ConfigureError, Registry};
