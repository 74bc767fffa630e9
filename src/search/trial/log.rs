//! What a trial keeps as it goes: the trace, the samples, its measures and a replay's frames.

use std::num::NonZeroU64;

use super::Trial;
use crate::search::outcome::{Frame, MAX_SAMPLES, Observation, Sample, Stop, TracePoint};
use crate::search::scoring::Grading;
use crate::search::shape::Shape;

impl<S: Shape> Trial<S> {
    /// Stores a measure of the solver's own with the trial's row. The last value of a name stands.
    pub fn record(&mut self, name: &str, value: f64) {
        self.metrics.insert(name.to_owned(), value);
    }

    /// Offers a look at the solver's state. Call it once an iteration: `look` runs only when a
    /// sample or a replay's frame is due. The frame shows a grid that was scored lately.
    #[inline(always)]
    pub fn observe(&mut self, look: impl FnOnce() -> Observation) {
        if self.is_look_due() {
            self.keep(look(), None);
        }
    }

    /// As [`Trial::observe`], with the current grid for a replay to show.
    #[inline(always)]
    pub fn observe_grid(&mut self, cells: &[u8], look: impl FnOnce() -> Observation) {
        if self.is_look_due() {
            self.keep(look(), Some(cells));
        }
    }

    /// As [`Trial::observe`], for a population of `(grid, fitness)` pairs. It reports their mean
    /// fitness and diversity, and a replay shows the fittest.
    #[inline(always)]
    pub fn observe_population<'a>(
        &mut self,
        members: impl IntoIterator<Item = (&'a [u8], u32)>,
        control: Option<f64>,
    ) {
        if self.is_look_due() {
            self.keep_population(members.into_iter().collect(), control);
        }
    }

    /// Whether a sample or a frame is due.
    #[inline(always)]
    pub(in crate::search) fn is_look_due(&self) -> bool {
        self.meter.used() >= self.next_look
    }

    #[cold]
    fn keep_population(&mut self, members: Vec<(&[u8], u32)>, control: Option<f64>) {
        let fittest = members.iter().min_by_key(|member| member.1);
        let shown = fittest.map(|member| member.0);
        let mut observation = Observation::of_population(members, self.free_cells);
        observation.control = control;
        self.keep(observation, shown);
    }

    #[cold]
    fn keep(&mut self, observation: Observation, shown: Option<&[u8]>) {
        if let Some(every) = self.logging.sample_every {
            return self.sample(observation, every);
        }
        let mut frame = self.moment();
        frame.observation = Some(observation);
        frame.grid = shown.unwrap_or(self.best.cells.as_ref()).to_vec();
        frame.fitness = self.score(&frame.grid, self.grading);
        if let Some(recorder) = &mut self.recorder {
            self.next_look = recorder.observed(frame, shown.is_some());
        }
    }

    fn sample(&mut self, observation: Observation, mut every: NonZeroU64) {
        if self.samples.len() == MAX_SAMPLES {
            let mut keeps = [true, false].into_iter().cycle();
            self.samples.retain(|_| keeps.next() == Some(true));
            every = every.saturating_add(every.get());
            self.logging.sample_every = Some(every);
        }
        let evaluations = self.meter.used();
        self.samples.push(Sample {
            evaluations,
            iterations: self.iterations,
            observation,
        });
        self.next_look = (evaluations / every + 1).saturating_mul(every.get());
    }

    /// Keeps a grid if it is the best of the trial or of an inner search.
    #[cold]
    pub(super) fn keep_if_best(&mut self, cells: &[u8], fitness: u32) -> Result<(), Stop> {
        let is_inner_best =
            (self.inner.as_mut()).is_some_and(|inner| inner.best.keep_better(cells, fitness));
        let is_best = fitness < self.best_fitness;
        if is_best {
            self.best_fitness = fitness;
            let on_record = match self.grading {
                Grading::Flat => fitness,
                Grading::Steps(_) => self.score(cells, Grading::Flat),
            };
            if self.best.keep_better(cells, on_record) && self.logging.traces {
                self.trace.push(TracePoint {
                    evaluations: self.meter.used(),
                    iterations: self.own_iterations(),
                    seconds: self.started.elapsed().as_secs_f64(),
                    best_fitness: on_record,
                });
            }
        }
        self.watch_for_improvements();
        if fitness == 0 && (is_inner_best || (is_best && !self.is_endless)) {
            return Err(Stop::Solved);
        }
        Ok(())
    }

    pub(super) fn watch_for_improvements(&mut self) {
        self.notice_below = match &self.inner {
            Some(inner) => inner.best.fitness,
            None if self.recorder.is_some() => u32::MAX,
            None => self.best_fitness,
        };
    }

    /// Shows the recorder, if there is one, a grid that the trial's own solver has scored.
    #[cold]
    pub(super) fn record_scored(&mut self, cells: &[u8], fitness: u32, is_current: bool) {
        let moment = self.moment();
        if let (Some(recorder), None) = (&mut self.recorder, &self.inner) {
            recorder.scored(moment, cells, fitness, is_current);
        }
    }

    /// A frame of this moment, with no grid yet.
    pub(super) fn moment(&self) -> Frame {
        Frame {
            grid: Vec::new(),
            fitness: u32::MAX,
            best_fitness: self.best_fitness,
            evaluations: self.meter.used(),
            iterations: self.iterations,
            restarts: self.restarts,
            observation: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Nine;
    use crate::search::testing::{pattern_puzzle, unlimited_trial};

    #[test]
    fn samples_are_thinned_evenly_and_still_cover_the_whole_trial() {
        let mut trial = unlimited_trial(Nine, &pattern_puzzle(Nine.boxes(), 30, 1).into(), 1);
        (trial.logging.sample_every, trial.next_look) = (NonZeroU64::new(3), 0);
        let evaluations = 7 * MAX_SAMPLES as u64;
        for _ in 0..evaluations {
            trial.observe(|| Observation::new(1));
            trial.meter.tick().unwrap();
        }
        assert!(trial.samples.capacity() < 2 * MAX_SAMPLES);
        let times = trial.samples.iter().map(|sample| sample.evaluations);
        assert!(times.eq((0..evaluations).step_by(12)));
    }
}
