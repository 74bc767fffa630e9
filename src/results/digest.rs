//! What a trial must give when it is run again: its rows without their times.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use super::contents::Contents;
use super::error::StoreError;
use super::plan::{TrialId, TrialSet};
use super::rows::{SAMPLES, SampleRow, TRACES, TraceRow};
use super::trial::TrialRecord;
use crate::puzzle::Puzzle;
use crate::search::{Counted, Outcome, Stop};

/// A trial's row, and hashes of the rest, so that a million of them can be held.
#[derive(Clone, Copy)]
pub(crate) struct Digest {
    stop: Stop,
    counted: Counted,
    evaluations: u64,
    iterations: u64,
    best_fitness: u32,
    grid: u64,
    /// Of the trace: the evaluations and fitness at each point, and the iterations.
    trace: Option<[u64; 2]>,
    samples: u64,
}

fn chain(before: u64, next: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    (before, next).hash(&mut hasher);
    hasher.finish()
}

impl Digest {
    pub fn of(outcome: &Outcome, puzzle: &Puzzle) -> Self {
        let has_count = outcome.counted != Counted::None;
        let mut digest = Self {
            stop: outcome.stop,
            counted: outcome.counted,
            evaluations: if has_count { outcome.evaluations } else { 0 },
            iterations: outcome.iterations,
            best_fitness: outcome.best_fitness,
            grid: chain(0, puzzle.grid_text(&outcome.grid)),
            trace: None,
            samples: 0,
        };
        for point in &outcome.trace {
            digest.add_point(point.evaluations, point.iterations, point.best_fitness);
        }
        for sample in &outcome.samples {
            let seen = sample.observation;
            let values = [Some(seen.fitness), seen.diversity, seen.control];
            digest.add_sample([sample.evaluations, sample.iterations], values);
        }
        digest
    }

    /// Of a row of `trials.csv` alone, with the text of its grid.
    pub fn of_row(trial: &TrialRecord, grid: &str) -> Self {
        let has_count = trial.counted != Counted::None;
        Self {
            stop: trial.stop,
            counted: trial.counted,
            evaluations: if has_count { trial.evaluations } else { 0 },
            iterations: trial.iterations,
            best_fitness: trial.best_fitness,
            grid: chain(0, grid),
            trace: None,
            samples: 0,
        }
    }

    fn add_point(&mut self, evaluations: u64, iterations: u64, best_fitness: u32) {
        let [points, steps] = self.trace.unwrap_or_default();
        let count = (self.counted != Counted::None).then_some(evaluations);
        self.trace = Some([
            chain(points, (count, best_fitness)),
            chain(steps, iterations),
        ]);
    }

    fn add_sample(&mut self, counts: [u64; 2], values: [Option<f64>; 3]) {
        let bits = values.map(|value| value.filter(|value| value.is_finite()).map(f64::to_bits));
        self.samples = chain(self.samples, (counts, bits));
    }

    /// The first way in which `again` is not this trial.
    pub fn difference_to(&self, again: &Self) -> Option<String> {
        let differ = |column: &str, was: &dyn ToString, now: &dyn ToString| {
            let (was, now) = (was.to_string(), now.to_string());
            (was != now).then(|| format!("{column} is {was}, but {now} when it is run again"))
        };
        let other = |what: &str, differs: bool| {
            differs.then(|| format!("it gives another {what} when it is run again"))
        };
        let [points, steps] = self.trace.or(again.trace).unwrap_or_default();
        let [points_again, steps_again] = again.trace.unwrap_or_default();
        let claims_more = self.counted < again.counted;
        differ("evaluations", &self.evaluations, &again.evaluations)
            .or_else(|| differ("stop", &self.stop, &again.stop))
            .or_else(|| differ("best_fitness", &self.best_fitness, &again.best_fitness))
            .or_else(|| other("grid", self.grid != again.grid))
            .or_else(|| other("trace", points != points_again))
            .or_else(|| other("value of counted", claims_more))
            .or_else(|| {
                // The time may be up at another place between two evaluations.
                (self.stop != Stop::Seconds).then_some(())?;
                differ("iterations", &self.iterations, &again.iterations)
                    .or_else(|| other("trace", steps != steps_again))
                    .or_else(|| other("series of samples", self.samples != again.samples))
            })
    }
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
        self.for_each_row_of(wanted, folder, TRACES, |trial, row| {
            let point: TraceRow = row.parse()?;
            let evaluations = point.evaluations.unwrap_or(0);
            (digests.entry(trial)).and_modify(|digest| {
                digest.add_point(evaluations, point.iterations, point.best_fitness)
            });
            Ok(())
        })?;
        if self.design().log.sample_every.is_some() {
            self.for_each_row_of(wanted, folder, SAMPLES, |trial, row| {
                let sample: SampleRow = row.parse()?;
                let values =
                    [sample.fitness, sample.diversity, sample.control].map(|value| Some(value?.0));
                (digests.entry(trial)).and_modify(|digest| {
                    digest.add_sample([sample.evaluations, sample.iterations], values)
                });
                Ok(())
            })?;
        }
        Ok(digests)
    }
}
