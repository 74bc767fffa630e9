//! What a trial keeps as it goes: the trace, the samples, its measures and a replay's frames.

use std::num::NonZeroU64;

use super::Trial;
use crate::puzzle::Puzzle;
use crate::search::outcome::{Frame, MAX_SAMPLES, Observation, Sample, Stop, TracePoint};
use crate::search::recording::Hooks;
use crate::search::scoring::Scoring;
use crate::search::shape::Shape;
use crate::search::swaps::Swap;

/// The best by the usual fitness among the grids that were best by a graded one. Recording that keeps
/// the trials of all settings comparable.
pub(super) struct Ungraded {
    pub scoring: Scoring,
    pub best: Option<Vec<u8>>,
}

impl Ungraded {
    pub fn new(puzzle: &Puzzle) -> Self {
        let scoring = Scoring::new(puzzle);
        Self {
            scoring,
            best: None,
        }
    }

    /// Keeps a grid if it is the best, and then gives its fitness.
    fn offer(&mut self, cells: &[u8]) -> Option<u32> {
        let fitness = self.scoring.fitness(cells);
        let is_best = (self.best.as_ref()).is_none_or(|best| fitness < self.scoring.fitness(best));
        is_best.then(|| self.best = Some(cells.to_vec()))?;
        Some(fitness)
    }
}

impl<S: Shape> Trial<S> {
    /// Stores a measure of the solver's own with the trial's row. The last value of a name stands.
    pub fn record(&mut self, name: &str, value: f64) {
        match self.metrics.get_mut(name) {
            Some(stored) => *stored = value,
            None => drop(self.metrics.insert(name.to_owned(), value)),
        }
    }

    /// Offers a look at the solver's state. Call it once an iteration: `look` runs only when a
    /// sample or a replay's frame is due. The frame shows a grid that was scored lately.
    #[inline(always)]
    pub fn observe(&mut self, look: impl FnOnce() -> Observation) {
        if self.meter.used() >= self.next_look {
            self.keep(look(), None);
        }
    }

    /// As [`Trial::observe`], with the current grid for a replay to show.
    #[inline(always)]
    pub fn observe_grid(&mut self, cells: &[u8], look: impl FnOnce() -> Observation) {
        if self.meter.used() >= self.next_look {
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
        if self.meter.used() >= self.next_look {
            self.keep_population(members.into_iter().collect(), control);
        }
    }

    #[cold]
    fn keep_population(&mut self, members: Vec<(&[u8], u32)>, control: Option<f64>) {
        let fittest = members
            .iter()
            .min_by_key(|member| member.1)
            .map(|member| member.0);
        let observation = Observation::of_population(members, self.free_cells);
        self.keep(
            Observation {
                control,
                ..observation
            },
            fittest,
        );
    }

    #[cold]
    fn keep(&mut self, observation: Observation, shown: Option<&[u8]>) {
        if self.recorder.is_some() {
            self.record_observed(observation, shown);
        } else if let Some(every) = self.logging.sample_every {
            self.sample(observation, every);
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

    /// Keeps a grid, with the swap made in it, if it is the best of the trial or of an inner search.
    #[cold]
    pub(super) fn keep_if_best(
        &mut self,
        cells: &[u8],
        swap: Option<Swap>,
        fitness: u32,
    ) -> Result<(), Stop> {
        let keep = |best: &mut S::Cells, best_fitness: &mut u32| {
            let is_better = fitness < *best_fitness;
            if is_better {
                best.as_mut().copy_from_slice(cells);
                swap.inspect(|swap| swap.apply_to(best.as_mut()));
                *best_fitness = fitness;
            }
            is_better
        };
        let is_inner_best = (self.inner.as_mut())
            .is_some_and(|inner| keep(&mut inner.best, &mut inner.best_fitness));
        let is_best = keep(&mut self.best, &mut self.best_fitness);
        self.watch_for_improvements();
        let on_record = match &mut self.ungraded {
            Some(ungraded) if is_best => ungraded.offer(self.best.as_ref()),
            _ => is_best.then_some(fitness),
        };
        if let Some(best_fitness) = on_record.filter(|_| self.logging.traces) {
            self.trace.push(TracePoint {
                evaluations: self.meter.used(),
                iterations: self.own_iterations(),
                seconds: self.started.elapsed().as_secs_f64(),
                best_fitness,
            });
        }
        if fitness == 0 && (is_inner_best || (is_best && !self.is_endless)) {
            return Err(Stop::Solved);
        }
        Ok(())
    }

    pub(super) fn watch_for_improvements(&mut self) {
        self.notice_below = match &self.inner {
            Some(inner) => inner.best_fitness,
            None if self.recorder.is_some() => u32::MAX,
            None => self.best_fitness,
        };
    }

    fn record_observed(&mut self, observation: Observation, shown: Option<&[u8]>) {
        let Some(mut recorder) = self.recorder.take() else {
            return;
        };
        recorder.saw(if shown.is_some() {
            Hooks::Grids
        } else {
            Hooks::Observations
        });
        if self.meter.used() >= recorder.due() {
            let shown = shown.map(|cells| (cells.to_vec(), self.score(cells)));
            let best = || (self.best.as_ref().to_vec(), self.best_fitness);
            let (grid, fitness) = shown.or(recorder.take_noted()).unwrap_or_else(best);
            recorder.push(self.frame(grid, fitness, Some(observation)));
        }
        self.next_look = recorder.due();
        self.recorder = Some(recorder);
    }

    /// While recording, makes frames for a solver that calls no hook, or calls one only rarely.
    pub(super) fn record_scored(&mut self, cells: &[u8], fitness: u32, is_current: bool) {
        let Some(mut recorder) = self.recorder.take_if(|_| self.inner.is_none()) else {
            return;
        };
        recorder.note(cells, fitness, is_current);
        if recorder.has_waited_enough(self.meter.used())
            && let Some((grid, fitness)) = recorder.take_noted()
        {
            recorder.push(self.frame(grid, fitness, None));
        }
        self.recorder = Some(recorder);
    }

    pub(super) fn frame(
        &self,
        grid: Vec<u8>,
        fitness: u32,
        observation: Option<Observation>,
    ) -> Frame {
        Frame {
            grid,
            fitness,
            best_fitness: self.best_fitness,
            evaluations: self.meter.used(),
            iterations: self.iterations,
            restarts: self.restarts,
            observation,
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
