//! One run of one solver on one puzzle.

mod breed;
mod evaluate;
mod improve;
mod log;
mod moves;
mod neighbourhood;
#[cfg(test)]
mod tests;
mod walk;

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::time::Instant;

use improve::Inner;
pub use neighbourhood::SwapError;

use super::form::{Form, Group};
use super::operators::Encoding;
use super::operators::population::Individual;
use super::outcome::{Counted, Logging, Outcome, Sample, Stop, TracePoint};
use super::recording::Recorder;
use super::scoring::{Grading, Scoring};
use super::shape::Shape;
use super::swaps::{Draw, Swaps};
use crate::budget::{Cancel, Meter};
use crate::puzzle::{Puzzle, Sudoku};
use crate::rng::Rng;

/// The puzzle, the random generator, the budget and the log of one run.
///
/// It counts and logs every grid and swap that it scores. Each scoring method returns `Err` when
/// the puzzle is solved or the budget is spent; pass it on. It cannot count what a solver works
/// out by other means, such as [`fitness`](crate::search::fitness()) or
/// [`State::apply`](crate::search::State::apply).
pub struct Trial<S: Shape> {
    shape: S,
    puzzle: Puzzle,
    /// Made on first use, since a classic puzzle is scored by its shape alone.
    scoring: OnceLock<Scoring>,
    grading: Grading,
    free_cells: usize,
    seed: u64,
    rng: Rng,

    form: Form,
    draw: Draw,
    /// These are made on first use: they are large on large grids, and many methods never swap.
    groups: Vec<Group>,
    /// For each free cell, its place in `groups`.
    group_of: Vec<Option<u8>>,
    swaps: Swaps,
    encoding: Option<Encoding>,
    blank_tally: Option<S::Tally>,

    meter: Meter,
    counted: Counted,
    /// Whether it goes on past a solution.
    is_endless: bool,
    inner: Option<Inner<S>>,
    iterations: u64,
    restarts: u64,
    best_fitness: u32,
    /// The grid on record. Where graded sums guide the search, it is the best by the usual fitness
    /// among those that were best by the graded one, which keeps all settings comparable.
    best: Individual<S>,
    /// Scoring leaves its fast path for a fitness below this: the best so far of the running
    /// search, or any fitness at all while recording. So other trials pay nothing for either.
    notice_below: u32,

    started: Instant,
    logging: Logging,
    trace: Vec<TracePoint>,
    samples: Vec<Sample>,
    metrics: BTreeMap<String, f64>,
    /// The evaluations at which the next sample or frame is due.
    next_look: u64,
    recorder: Option<Recorder>,
    fault: Option<String>,
}

impl<S: Shape> Trial<S> {
    /// The givens must not clash. `started` is when the trial's time began to count.
    pub(crate) fn new(
        shape: S,
        puzzle: Puzzle,
        seed: u64,
        meter: Meter,
        logging: Logging,
        started: Instant,
    ) -> Self {
        let is_watched = logging.sample_every.is_some() || logging.recording.is_some();
        Self {
            shape,
            scoring: OnceLock::new(),
            grading: Grading::Flat,
            free_cells: shape.cells() - puzzle.givens().filled(),
            seed,
            rng: Rng::new(seed),
            form: Form::Natural,
            draw: Draw::ByGroup,
            groups: Vec::new(),
            group_of: Vec::new(),
            swaps: Swaps::default(),
            encoding: None,
            blank_tally: None,
            meter,
            counted: Counted::Bench,
            is_endless: false,
            inner: None,
            iterations: 0,
            restarts: 0,
            best_fitness: u32::MAX,
            best: Individual {
                cells: shape.copy(puzzle.givens().cells()),
                fitness: u32::MAX,
            },
            notice_below: u32::MAX,
            started,
            logging,
            trace: Vec::new(),
            samples: Vec::new(),
            metrics: BTreeMap::new(),
            next_look: if is_watched { 0 } else { u64::MAX },
            recorder: logging.recording.map(Recorder::new),
            fault: None,
            puzzle,
        }
    }

    /// A trial with no budget and no log.
    pub(crate) fn unlimited(shape: S, puzzle: &Puzzle, seed: u64) -> Self {
        let (puzzle, meter) = (puzzle.clone(), Meter::unlimited());
        Self::new(shape, puzzle, seed, meter, Logging::NONE, Instant::now())
    }

    /// The same new trial in another form.
    pub(crate) fn in_form(self, form: Form) -> Self {
        assert!(
            !S::NINE || form == Form::Natural,
            "the 9×9's tally counts on whole boxes"
        );
        Self { form, ..self }
    }

    /// The same new trial, which neither a solution nor a lack of swaps will stop.
    pub(super) fn endless(mut self) -> Self {
        self.is_endless = true;
        self
    }

    /// The form of its states and swaps.
    pub fn form(&self) -> Form {
        self.form
    }

    /// The same new trial, with a fitness that may grade missed sums.
    pub(crate) fn with_grading(self, grading: Grading) -> Self {
        Self { grading, ..self }
    }

    /// Hands the trial to code that must own it for a while, such as an object of another
    /// language. `borrower` gives it back, together with its own result.
    pub fn lend<T>(&mut self, borrower: impl FnOnce(Self) -> (Self, T)) -> T {
        let stand_in = Self::unlimited(self.shape, &self.puzzle, self.seed);
        let (returned, result) = borrower(std::mem::replace(self, stand_in));
        *self = returned;
        result
    }

    /// Does some work during which the time is up once `cancel` is requested.
    pub fn until<T>(&mut self, cancel: &Cancel, work: impl FnOnce(&mut Self) -> T) -> T {
        let own = self.meter.cancel.replace(cancel.clone());
        let result = work(self);
        self.meter.cancel = own;
        result
    }

    /// The shape of the grid.
    #[inline]
    pub fn shape(&self) -> S {
        self.shape
    }

    /// [`Trial::puzzle`] as a classic Sudoku.
    ///
    /// # Panics
    ///
    /// On a variant. Only a solver that asks for variants, with
    /// [`Solver::takes`](crate::search::Solver::takes), ever meets one.
    #[inline]
    pub fn sudoku(&self) -> &Sudoku {
        self.puzzle
            .as_sudoku()
            .expect("Trial::sudoku is for classic puzzles; on a variant use Trial::puzzle")
    }

    /// The puzzle, with a classic one's singles filled in if `propagate` is set. Its givens do
    /// not clash, and at least one cell is empty.
    #[inline]
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// The seed of [`Trial::rng`], for a library that brings its own generator. Under
    /// `restart_every`, each later run has a new one.
    #[inline]
    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub(super) fn reseed(&mut self) {
        self.seed = self.rng.next_u64();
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

    /// The evaluations left, if they are limited. Under `restart_every`, those of this run.
    pub fn remaining(&self) -> Option<u64> {
        let allowed = self.meter.allowed();
        (allowed < u64::MAX).then(|| allowed.saturating_sub(self.meter.used()))
    }

    /// Counts evaluations that were made elsewhere, such as in a compiled kernel. Call it before
    /// handing in what they found. The trial's count is then [the solver's word](Counted::Solver).
    pub fn charge(&mut self, evaluations: u64) -> Result<(), Stop> {
        self.mark_self_counted();
        let left = self.meter.allowed().saturating_sub(self.meter.used());
        self.meter.spend(evaluations.min(left));
        if evaluations > left {
            return Err(Stop::Evaluations);
        }
        self.check_clock()
    }

    /// Notes that the solver has what it needs to score grids for itself, so that the trial's count
    /// is [its own word](Counted::Solver).
    pub fn mark_self_counted(&mut self) {
        self.counted = Counted::Solver;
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

    /// Counts a fresh start or a reheating, which a replay marks.
    #[inline]
    pub fn next_restart(&mut self) {
        self.restarts += 1;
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

    /// The record of the trial, with its times and the end of its trace still to be added.
    pub(crate) fn finish(mut self, stop: Stop) -> Outcome {
        if self.best_fitness == u32::MAX {
            // Nothing was scored, so the givens stand as the one candidate.
            let givens = self.givens();
            let _ = self.evaluate(givens.as_ref());
            self.best.fitness = self.score(givens.as_ref(), Grading::Flat);
        }
        let mut last = self.moment();
        (last.grid, last.fitness) = (self.best.cells.as_ref().to_vec(), self.best.fitness);
        Outcome {
            stop: match stop {
                _ if self.fault.is_some() => Stop::Error,
                stop if stop != Stop::Error && self.best.fitness == 0 => Stop::Solved,
                stop => stop,
            },
            grid: self.puzzle.givens().with_cells(&last.grid),
            best_fitness: self.best.fitness,
            evaluations: self.meter.used(),
            iterations: self.iterations,
            seconds: 0.0,
            setup_seconds: None,
            cpu_seconds: self.meter.cpu_elsewhere.as_secs_f64(),
            trace: self.trace,
            samples: self.samples,
            counted: self.counted,
            metrics: self.metrics,
            fault: self.fault,
            frames: (self.recorder).map_or(Vec::new(), |recorder| recorder.finish(last)),
        }
    }
}
