//! What runs a solver: the registry, settings, clocks, and other people's programs and functions.

mod answers;
mod clocks;
mod configured;
mod engine;
mod group;
mod hashes;
mod method;
mod outcomes;
mod proc;
mod process;
mod program;
mod registry;
mod stochastic;
mod workers;

pub use configured::{Configured, Unfit};
pub use method::{Description, Method};
pub use registry::{ConfigureError, Registry};
pub use stochastic::hand_in;
pub use workers::{Workers, serve};

pub(crate) use answers::Answers;
pub(crate) use engine::{Engine, Start, Task};
pub(crate) use hashes::Hashes;
pub(crate) use method::Origin;
pub(crate) use outcomes::bare_outcome;
pub(crate) use program::Program;
pub(crate) use stochastic::Stochastic;
