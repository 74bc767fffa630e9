//! Statistics: pure functions from stored trials to numbers.

mod change;
mod choice;
mod claims;
mod comparison;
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
mod published;
mod ranking;
mod samples;
mod side;
#[cfg(test)]
mod simulations;
mod summary;

pub(crate) use crate::results::{Measure, Totals};
pub(crate) use change::{Change, Versions};
pub(crate) use choice::{Cutoffs, Selection};
pub(crate) use claims::{Evidence, Judgement, Objection, Verdict};
pub(crate) use contrast::{Contrast, DRIFT_BETWEEN_RUNS, Direction, Doubt, Ratio};
pub(crate) use convergence::Convergence;
pub(crate) use features::Features;
pub(crate) use groups::groups;
pub(crate) use interval::{Interval, quantile, sorted};
pub(crate) use paper::paper_study;
pub(crate) use published::{COST_MARGIN, RATE_MARGIN, Replication, Statistic};
pub(crate) use ranking::{Analysis, Standing};
pub(crate) use samples::{MeanSample, mean_samples};
pub(crate) use side::{Flaw, Provenance, Typical};
