//! What an experiment says: its keys, its sweeps and the studies that it tests.

mod design;
mod fault;
mod generated;
mod specification;
mod studies;
pub(crate) mod study;
mod sweep;
mod toml_reader;
mod value;

pub use design::Cost;
pub use fault::ExperimentError;
pub use generated::Generate;
pub use specification::Specification;
pub use studies::Reproduction;
pub use sweep::Sweep;
pub use value::Value;

pub(crate) use design::{Design, MAX_TRIALS, Setting};
pub(crate) use fault::{Fault, must_be, require};
pub(crate) use generated::{Batch, MAX_GENERATED};
pub(crate) use specification::path_from;
pub(crate) use sweep::Axes;
