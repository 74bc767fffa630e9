//! What a trial must give when it is run again: its rows without their times.

use std::collections::HashMap;
use std::fmt::Display;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use super::contents::Contents;
use super::error::StoreError;
use super::plan::{TrialId, TrialSet};
use super::rows::{SAMPLES, sample, stored_values};
use super::trial::TrialRecord;
use crate::puzzle::Puzzle;
use crate::search::{Counted, Outcome, Sample, Stop, TracePoint};

/// A trial's row, and hashes of the rest, so that a million of them can be held.
#[derive(Clone, Copy)]
pub(crate) struct Digest {
    row: TrialRecord,
    grid: u64,
    /// Of the trace: the evaluations and fitness at each point, and the iterations.
    trace: Option<[u64; 2]>,
    samples: u64,
}

fn hash(items: impl IntoIterator<Item: Hash>) -> u64 {
    let mut hasher = DefaultHasher::new();
    items.into_iter().for_each(|item| item.hash(&mut hasher));
    hasher.finish()
}

impl Digest {
    pub fn of(outcome: &Outcome, puzzle: &Puzzle) -> Self {
        let mut digest = Self::of_row(&TrialRecord::of(outcome), &puzzle.grid_text(&outcome.grid));
        digest.add_trace(&outcome.trace);
        digest.add_samples(&outcome.samples);
        digest
    }

    /// Of a row of `trials.csv` alone, with the text of its grid.
    pub fn of_row(row: &TrialRecord, grid: &str) -> Self {
        Self {
            row: *row,
            grid: hash([grid]),
            trace: None,
            samples: hash([(); 0]),
        }
    }

    fn count(&self, evaluations: u64) -> u64 {
        if self.row.counted == Counted::None {
            0
        } else {
            evaluations
        }
    }

    fn add_trace(&mut self, trace: &[TracePoint]) {
        let point = |point: &TracePoint| (self.count(point.evaluations), point.best_fitness);
        let iterations = trace.iter().map(|point| point.iterations);
        self.trace = Some([hash(trace.iter().map(point)), hash(iterations)]);
    }

    fn add_samples(&mut self, samples: &[Sample]) {
        self.samples = hash(samples.iter().map(|sample| {
            let values = stored_values(sample).map(|value| value.map(|value| value.0.to_bits()));
            (sample.evaluations, sample.iterations, values)
        }));
    }

    /// The first way in which `again` is not this trial.
    pub fn difference_to(&self, again: &Self) -> Option<String> {
        let (was, now) = (self.row, again.row);
        let counts = [self, again].map(|digest| digest.count(digest.row.evaluations));
        let [points, steps] = self.trace.or(again.trace).unwrap_or_default();
        let [points_again, steps_again] = again.trace.unwrap_or_default();
        // The time may be up at another place between two evaluations.
        let between_evaluations = differ("iterations", was.iterations, now.iterations)
            .or(another("trace", steps != steps_again))
            .or(another("series of samples", self.samples != again.samples))
            .filter(|_| was.stop != Stop::Seconds);
        differ("evaluations", counts[0], counts[1])
            .or(differ("stop", was.stop, now.stop))
            .or(differ("best_fitness", was.best_fitness, now.best_fitness))
            .or(another("grid", self.grid != again.grid))
            .or(another("trace", points != points_again))
            .or(another("value of counted", was.counted < now.counted))
            .or(between_evaluations)
    }
}

fn differ<T: PartialEq + Display>(column: &str, was: T, now: T) -> Option<String> {
    (was != now).then(|| format!("{column} is {was}, but {now} when it is run again"))
}

fn another(what: &str, differs: bool) -> Option<String> {
    differs.then(|| format!("it gives another {what} when it is run again"))
}

impl Contents {
    /// The digests of these stored trials.
    pub fn digests(
        &self,
        folder: &Path,
        wanted: &TrialSet,
    ) -> Result<HashMap<TrialId, Digest>, StoreError> {
        let mut digests = HashMap::new();
        self.for_each_trial(folder, |trial, row, _| {
            if wanted.contains(trial.id) {
                digests.insert(trial.id, Digest::of_row(&trial, row.grid));
            }
            Ok(())
        })?;
        self.for_each_trace(folder, |id, trace| {
            digests
                .entry(id)
                .and_modify(|digest| digest.add_trace(trace));
        })?;
        self.for_each_block(folder, SAMPLES, sample, |id, samples| {
            digests
                .entry(id)
                .and_modify(|digest| digest.add_samples(samples));
        })?;
        Ok(digests)
    }
}
