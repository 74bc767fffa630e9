//! The methods, one to a file, and the [`Registry`] that names them.

mod abc;
mod cga;
mod cga_vector;
mod complete;
mod eda;
mod ga;
mod harmony;
mod hgasa;
mod large;
mod local;
mod qsa;
mod rpso;
mod rpso_vector;
mod sa;
mod sqa;
mod standard;
mod swap_tabu;

#[cfg(test)]
mod conformance;
#[cfg(test)]
mod golden;

pub use crate::harness::{ConfigureError, Configured, Description, Method, Registry, Unfit};
pub use crate::search::Search;
pub use local::LocalSearch;
