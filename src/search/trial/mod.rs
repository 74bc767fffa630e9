//! One run of one solver on one puzzle.

mod walk;

use std::time::Instant;

use super::box_form::BoxForm;
use super::{
    Chance, Logging, Observation, Outcome, Sample, Shape, State, Stop, Swap, TracePoint, fitness,
};
use crate::budget::Meter;
use crate::puzzle::{Puzzle, Sudoku};
use crate::rng::Rng;

/// The puzzle, the random generator, the budget and the log of one run.
///
/// All scoring goes through it, so a solver cannot miscount, overrun or forget to log. Each
/// scoring method returns `Err` when the puzzle is solved or the budget is spent; pass it on.
pub struct Trial<S: Shape> {
    shape: S,
    puzzle: Puzzle,
    seed: u64,
    fault: Option<String>,
    free_cells: usize,
    /// Made on first use: it is large on large grids, and many methods never swap.
    box_form: BoxForm,
    box_form_is_made: bool,
    rng: Rng,
    meter: Meter,
    iterations: u64,
    best: S::Cells,
    best_fitness: u32,
    started: Instant,
    logging: Logging,
    trace: Vec<TracePoint>,
    samples: Vec<Sample>,
    next_sample: u64,
}

impl<S: Shape> Trial<S> {
    /// The givens must not clash. `started` is when the trial's time began to count.
    pub(crate) fn new(
        shape: S,
        sudoku: Sudoku,
        seed: u64,
        meter: Meter,
        logging: Logging,
        started: Instant,
    ) -> Self {
        Self {
            shape,
            free_cells: shape.boxes().cells() - sudoku.givens().filled(),
            box_form: BoxForm::default(),
            box_form_is_made: false,
            rng: Rng::new(seed),
            meter,
            iterations: 0,
            best: shape.copy(sudoku.givens().cells()),
            best_fitness: u32::MAX,
            puzzle: sudoku.into(),
            seed,
            fault: None,
            started,
            logging,
            trace: Vec::new(),
            samples: Vec::new(),
            next_sample: if logging.sample_every.is_some() {
                0
            } else {
                u64::MAX
            },
        }
    }

    /// The shape of the grid.
    #[inline]
    pub fn shape(&self) -> S {
        self.shape
    }

    /// The puzzle, with its singles filled in if `propagate` is set. Its givens do not clash,
    /// and at least one cell is empty.
    #[inline]
    pub fn sudoku(&self) -> &Sudoku {
        self.puzzle.as_sudoku().expect("the puzzle is classic")
    }

    /// The puzzle, of whatever kind.
    #[inline]
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// The seed of [`Trial::rng`], for a library that brings its own generator.
    #[inline]
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Makes the trial an error with this message. Return the result: `Err(trial.fail("…"))`.
    pub fn fail(&mut self, message: impl Into<String>) -> Stop {
        self.fault.get_or_insert_with(|| message.into());
        Stop::Error
    }

    /// A copy of the givens, to be filled in.
    pub fn givens(&self) -> S::Cells {
        self.shape.copy(self.puzzle.givens().cells())
    }

    /// How many cells are empty.
    #[inline]
    pub fn free_cells(&self) -> usize {
        self.free_cells
    }

    /// The trial's random generator.
    #[inline(always)]
    pub fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }

    /// The evaluations made so far.
    #[inline]
    pub fn evaluations(&self) -> u64 {
        self.meter.used()
    }

    /// The best fitness so far; `u32::MAX` before the first evaluation.
    #[inline]
    pub fn best_fitness(&self) -> u32 {
        self.best_fitness
    }

    /// Counts one of the method's own iterations, such as a move or a generation.
    #[inline(always)]
    pub fn next_iteration(&mut self) {
        self.iterations += 1;
    }

    /// Scores a whole grid, which may have blanks but must keep the givens. One evaluation.
    #[inline]
    pub fn evaluate(&mut self, cells: &[u8]) -> Result<u32, Stop> {
        self.meter.tick()?;
        let fitness = fitness(self.shape.boxes(), cells);
        if fitness < self.best_fitness {
            self.best.as_mut().copy_from_slice(cells);
            self.improved(fitness)?;
        }
        Ok(fitness)
    }

    /// Counts one evaluation of a grid whose fitness the solver keeps up to date itself.
    /// A grid claimed to be the best so far is recounted, so the log never rests on the claim.
    #[inline]
    pub(crate) fn evaluate_known(&mut self, claimed: u32, cells: &[u8]) -> Result<(), Stop> {
        if claimed < self.best_fitness {
            let fitness = self.evaluate(cells)?;
            debug_assert_eq!(claimed, fitness);
            return Ok(());
        }
        Ok(self.meter.tick()?)
    }

    /// A random box-form grid and its fitness. One evaluation. If it is the only such grid,
    /// the trial is finished.
    pub fn random_grid(&mut self) -> Result<(S::Cells, u32), Stop> {
        self.make_box_form();
        let mut cells = self.givens();
        self.box_form.fill(cells.as_mut(), &mut self.rng);
        let fitness = self.evaluate(cells.as_ref())?;
        if self.box_form.can_move() {
            Ok((cells, fitness))
        } else {
            Err(Stop::Finished)
        }
    }

    /// A [`Trial::random_grid`] that is ready for incremental scoring. One evaluation.
    pub fn random_state(&mut self) -> Result<State<S>, Stop> {
        let (cells, fitness) = self.random_grid()?;
        Ok(State::new(self.shape, cells, fitness))
    }

    /// A box-form grid of the solver's own making, such as a crossover's, made ready for
    /// incremental scoring. One evaluation.
    ///
    /// # Panics
    ///
    /// If some box does not hold each digit once.
    pub fn state_of(&mut self, cells: S::Cells) -> Result<State<S>, Stop> {
        let (boxes, side) = (self.shape.boxes(), self.shape.boxes().side());
        let digits = |unit| {
            boxes
                .unit_cells(unit)
                .fold(0u128, |set, cell| set | 1 << cells.as_ref()[cell].min(127))
        };
        assert!(
            (2 * side..3 * side).all(|unit| digits(unit) == (2 << side) - 2),
            "a state needs each digit once in each box"
        );
        self.make_box_form();
        let fitness = self.evaluate(cells.as_ref())?;
        Ok(State::new(self.shape, cells, fitness))
    }

    fn make_box_form(&mut self) {
        if !self.box_form_is_made {
            (self.box_form, self.box_form_is_made) = (BoxForm::new(self.sudoku()), true);
        }
    }

    /// A random swap in a random box, and the random bits with which to decide on it.
    ///
    /// # Panics
    ///
    /// Unless [`Trial::random_grid`] or [`Trial::random_state`] has given a grid to swap in.
    #[inline(always)]
    pub fn propose(&mut self) -> (Swap, Chance) {
        self.box_form.propose::<S>(&mut self.rng)
    }

    /// What the swap would add to the state's fitness, without making it. One evaluation.
    #[inline(always)]
    pub fn evaluate_swap(&mut self, state: &State<S>, swap: Swap) -> Result<i32, Stop> {
        self.meter.tick()?;
        let change = state.change(swap);
        let fitness = state.fitness().wrapping_add_signed(change);
        if fitness < self.best_fitness {
            self.improved_by_swap(state, swap.cells(), fitness)?;
        }
        Ok(change)
    }

    #[cold]
    #[inline(never)]
    fn improved_by_swap(
        &mut self,
        state: &State<S>,
        [first, second]: [usize; 2],
        fitness: u32,
    ) -> Result<(), Stop> {
        self.best.as_mut().copy_from_slice(state.cells());
        self.best.as_mut().swap(first, second);
        self.improved(fitness)
    }

    #[cold]
    fn improved(&mut self, fitness: u32) -> Result<(), Stop> {
        self.best_fitness = fitness;
        if self.logging.traces {
            self.trace.push(TracePoint {
                evaluations: self.meter.used(),
                iterations: self.iterations,
                seconds: self.started.elapsed().as_secs_f64(),
                best_fitness: fitness,
            });
        }
        if fitness == 0 {
            Err(Stop::Solved)
        } else {
            Ok(())
        }
    }

    /// The meter, for an exact search that takes a turn in this trial and pays for its nodes.
    pub(crate) fn meter(&mut self) -> &mut Meter {
        &mut self.meter
    }

    /// Reads the clock now. The trial spaces its own readings by the recent pace of
    /// evaluations, so call this in work that is much slower than what came before it.
    pub fn check_clock(&self) -> Result<(), Stop> {
        Ok(self.meter.check_clock()?)
    }

    /// Offers a look at the solver's state. Call it once an iteration: `look` runs only when
    /// the experiment asked for samples and one is due.
    #[inline(always)]
    pub fn observe(&mut self, look: impl FnOnce() -> Observation) {
        if self.meter.used() >= self.next_sample {
            self.sample(look());
        }
    }

    #[cold]
    fn sample(&mut self, observation: Observation) {
        let evaluations = self.meter.used();
        self.samples.push(Sample {
            evaluations,
            iterations: self.iterations,
            observation,
        });
        if let Some(every) = self.logging.sample_every {
            self.next_sample = (evaluations / every + 1).saturating_mul(every.get());
        }
    }

    /// The record of the trial, with its times and the end of its trace still to be added.
    pub(crate) fn finish(mut self, stop: Stop) -> Outcome {
        let stop = if self.fault.is_some() {
            Stop::Error
        } else {
            stop
        };
        if self.best_fitness == u32::MAX {
            // Nothing was scored, so the givens stand as the one candidate.
            let givens = self.givens();
            let _ = self.evaluate(givens.as_ref());
            self.best_fitness = fitness(self.shape.boxes(), givens.as_ref());
        }
        Outcome {
            stop: if self.best_fitness == 0 && stop != Stop::Error {
                Stop::Solved
            } else {
                stop
            },
            grid: self.puzzle.givens().with_cells(self.best.as_ref()),
            best_fitness: self.best_fitness,
            evaluations: self.meter.used(),
            iterations: self.iterations,
            seconds: 0.0,
            cpu_seconds: 0.0,
            trace: self.trace,
            samples: self.samples,
            fault: self.fault,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Nine;
    use crate::search::testing::pattern_puzzle;

    #[test]
    fn a_grid_becomes_a_state_only_if_its_boxes_are_whole() {
        let sudoku = pattern_puzzle(Nine.boxes(), 30, 1);
        let mut trial = Trial::new(
            Nine,
            sudoku,
            1,
            Meter::unlimited(),
            Logging::NONE,
            Instant::now(),
        );
        let (mut cells, fitness) = trial.random_grid().unwrap();
        assert_eq!(
            (
                trial.state_of(cells).unwrap().fitness(),
                trial.evaluations()
            ),
            (fitness, 2)
        );
        cells[0] = cells[1];
        assert!(std::panic::catch_unwind(move || trial.state_of(cells).is_ok()).is_err());
    }
}
