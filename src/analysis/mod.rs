//! Statistics: pure functions from stored trials to numbers.

mod change;
mod claims;
mod comparison;
mod contrast;
mod convergence;
mod features;
mod friedman;
mod groups;
mod interval;
mod mann_whitney;
mod paper;
mod prediction;
mod published;
mod ranking;
mod ratio;
mod samples;
mod summary;
mod verdict;

pub(crate) use change::{Change, Versions};
pub(crate) use claims::{Doubt, Evidence, Judgement};
pub(crate) use comparison::{Comparison, FEWEST_PUZZLES, Lead};
pub(crate) use contrast::Contrast;
pub(crate) use convergence::{Convergence, FitnessCurves};
pub(crate) use features::Features;
pub(crate) use friedman::Friedman;
pub(crate) use groups::Description;
pub(crate) use interval::{Interval, quantile, sorted};
pub(crate) use paper::{Interpretation, best_run};
pub(crate) use published::{COST_MARGIN, RATE_MARGIN, Replication, Statistic};
pub(crate) use ranking::Analysis;
pub(crate) use ratio::{Direction, ErtRatio, MANY_PUZZLES};
pub(crate) use samples::{MeanSample, mean_samples};
pub(crate) use summary::{Measure, Spread, Standing, Summary, Totals};
pub(crate) use verdict::Verdict;
