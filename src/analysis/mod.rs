//! Statistics: pure functions from stored trials to numbers.

mod change;
mod choice;
mod claims;
mod contrast;
mod convergence;
mod effects;
mod features;
mod friedman;
mod groups;
mod interval;
mod mann_whitney;
mod paper;
mod prediction;
mod provenance;
mod published;
mod ranking;
mod samples;
mod side;
#[cfg(test)]
mod simulations;

pub(crate) use change::Versions;
pub(crate) use choice::{Cutoffs, Selection};
pub(crate) use claims::{Evidence, Objection, Verdict};
pub(crate) use contrast::{Contrast, Direction, Doubt};
pub(crate) use convergence::Convergence;
pub(crate) use effects::Sweep;
pub(crate) use groups::{Group, groups, settings_named};
pub(crate) use interval::{Estimate, Interval, quantile, sorted};
pub(crate) use paper::paper_study;
pub(crate) use provenance::{DRIFT_BETWEEN_RUNS, Flaw, Provenance, count_alike};
pub(crate) use published::{COST_MARGIN, RATE_MARGIN, Replication};
pub(crate) use ranking::{Analysis, Standing};
pub(crate) use samples::mean_samples;
