//! What a trial records and how it ends.

use std::collections::BTreeMap;
use std::num::NonZeroU64;

use serde::{Deserialize, Serialize};

use crate::budget::Exhausted;
use crate::puzzle::Grid;

/// The most samples that a trial holds, about 56 MB of them. At this many it drops every second
/// one and doubles their spacing.
pub(crate) const MAX_SAMPLES: usize = 1_000_000;

/// Why a trial ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Stop {
    /// It found a solution.
    Solved,
    /// It used all its evaluations.
    Evaluations,
    /// Its time was up.
    Seconds,
    /// The method's own schedule ended.
    Finished,
    /// The puzzle was proved to have no solution.
    Infeasible,
    /// The solver failed, panicked or returned a false solution.
    Error,
}

/// Its name in `trials.csv`.
impl std::fmt::Display for Stop {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

impl From<Exhausted> for Stop {
    #[inline]
    fn from(limit: Exhausted) -> Self {
        match limit {
            Exhausted::Evaluations => Self::Evaluations,
            Exhausted::Seconds => Self::Seconds,
        }
    }
}

/// Whose word a trial's count of evaluations is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Counted {
    /// The solver could learn a fitness only by paying for it.
    Bench,
    /// The count is the solver's own word.
    Solver,
    /// There is no count.
    None,
}

/// Its name in `trials.csv`.
impl std::fmt::Display for Counted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// What to record of a trial besides its end. It never changes the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Logging {
    /// Whether to keep a [`TracePoint`] for each improvement.
    pub traces: bool,
    /// The evaluations between one [`Sample`] and the next, if any are wanted. The spacing
    /// doubles whenever a trial would otherwise hold more than a million.
    pub sample_every: Option<NonZeroU64>,
    /// The frames to make for a replay, in place of any samples.
    #[serde(skip)]
    pub(crate) recording: Option<Recording>,
}

/// Asks for at most `frames` frames of a trial that is known to take `evaluations`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Recording {
    pub evaluations: u64,
    pub frames: usize,
}

/// One moment of a search, for a replay.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Frame {
    /// The current grid, or the fittest of a population or of the grids scored since the last frame.
    pub grid: Vec<u8>,
    /// The fitness of that grid.
    pub fitness: u32,
    pub best_fitness: u32,
    pub evaluations: u64,
    pub iterations: u64,
    pub restarts: u64,
    /// What the solver reported at that moment, if anything.
    pub observation: Option<Observation>,
}

impl Default for Logging {
    fn default() -> Self {
        Self::TRACES
    }
}

impl Logging {
    /// Only the trial's end.
    pub const NONE: Self = Self {
        traces: false,
        sample_every: None,
        recording: None,
    };
    /// Each improvement, and no samples.
    pub const TRACES: Self = Self {
        traces: true,
        ..Self::NONE
    };
}

/// The best fitness at the first evaluation, at an improvement or at the trial's end.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TracePoint {
    /// Evaluations so far.
    pub evaluations: u64,
    /// Iterations completed so far.
    pub iterations: u64,
    /// Wall time so far.
    pub seconds: f64,
    /// The best fitness so far.
    pub best_fitness: u32,
}

/// What a solver reports of its own state, for [`Trial::observe`](super::Trial::observe).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Observation {
    /// The current fitness, or a population's mean.
    #[serde(deserialize_with = "null_as_nan")]
    pub fitness: f64,
    /// The share of free cells in which two members of a population differ, on average.
    pub diversity: Option<f64>,
    /// The method's control parameter, such as its temperature.
    pub control: Option<f64>,
}

/// JSON writes a number that is not finite as null.
fn null_as_nan<'de, D: serde::Deserializer<'de>>(field: D) -> Result<f64, D::Error> {
    Ok(Option::deserialize(field)?.unwrap_or(f64::NAN))
}

impl Observation {
    /// An observation of the fitness alone.
    pub fn new(fitness: impl Into<f64>) -> Self {
        Self {
            fitness: fitness.into(),
            diversity: None,
            control: None,
        }
    }

    /// The mean fitness and the diversity of a population of `(grid, fitness)` pairs on a
    /// puzzle with `free_cells` empty cells.
    pub fn of_population<'a>(
        members: impl IntoIterator<Item = (&'a [u8], u32)>,
        free_cells: usize,
    ) -> Self {
        let (grids, scores): (Vec<_>, Vec<_>) = members.into_iter().unzip();
        let size = grids.len() as u64;
        let total: u64 = scores.into_iter().map(u64::from).sum();
        let pairs = size * size.saturating_sub(1) / 2;
        let mut differing = 0;
        for cell in 0..grids.first().map_or(0, |grid| grid.len()) {
            let (mut holders, mut agreeing) = ([0u32; 256], 0);
            for grid in &grids {
                let holders = &mut holders[usize::from(grid[cell])];
                agreeing += u64::from(*holders);
                *holders += 1;
            }
            differing += pairs - agreeing;
        }
        let compared = pairs * free_cells as u64;
        let diversity = (compared > 0).then(|| differing as f64 / compared as f64);
        Self {
            fitness: total as f64 / size.max(1) as f64,
            diversity,
            control: None,
        }
    }

    /// The same observation with the value of the control parameter.
    #[must_use]
    pub fn with_control(mut self, control: impl Into<f64>) -> Self {
        self.control = Some(control.into());
        self
    }
}

/// An [`Observation`] and when it was made.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sample {
    /// Evaluations so far.
    pub evaluations: u64,
    /// Iterations completed so far.
    pub iterations: u64,
    /// What the solver reported.
    pub observation: Observation,
}

/// Everything that one trial produced.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// Why it ended. [`Stop::Solved`] has been checked independently of the solver.
    pub stop: Stop,
    /// Its best grid.
    pub grid: Grid,
    /// The fitness of that grid.
    pub best_fitness: u32,
    /// Candidates scored, or nodes visited.
    pub evaluations: u64,
    /// Who counted them.
    pub counted: Counted,
    /// Iterations completed, in the method's own unit.
    pub iterations: u64,
    /// Wall time.
    pub seconds: f64,
    /// CPU time.
    pub cpu_seconds: f64,
    /// The CPU time that a program used before its search began, if it said. That is not in `cpu_seconds`.
    pub setup_seconds: Option<f64>,
    /// The first evaluation, each improvement and the end, if traces were asked for.
    pub trace: Vec<TracePoint>,
    /// The periodic samples, if any were asked for.
    pub samples: Vec<Sample>,
    /// The last value of each measure that the solver recorded.
    pub metrics: BTreeMap<String, f64>,
    /// What went wrong, when `stop` is [`Stop::Error`].
    pub fault: Option<String>,
    /// The frames, if it was recorded.
    #[cfg_attr(not(feature = "report"), expect(dead_code))]
    pub(crate) frames: Vec<Frame>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn diversity_is_the_mean_share_of_differing_cells() {
        // The three pairs differ in 1, 2 and 1 of two free cells.
        let members: [(&[u8], u32); 3] = [(&[9, 1, 1], 2), (&[9, 1, 2], 3), (&[9, 2, 2], 7)];
        let observation = Observation::of_population(members, 2);
        assert_eq!(
            (observation.fitness, observation.diversity),
            (4.0, Some(4.0 / 6.0))
        );
    }
}
