//! Running a search that scores through a [`Trial`].

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::engine::{Engine, Start, bare_outcome, describe};
use crate::puzzle::{BoxShape, Puzzle, Sudoku};
use crate::search::{Nine, Outcome, Shape, Solver, Stop, Trial};

/// The most memory that a solver's parameters may ask for in one trial.
const MAX_TRIAL_BYTES: u64 = 1 << 30;

/// The loop of a solver that is registered at run time, by
/// [`Registry::with_search`](super::Registry::with_search).
pub trait Search: Send + Sync + 'static {
    /// As [`Solver::search`].
    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop>;

    /// As [`Solver::memory`].
    fn memory(&self, _shape: BoxShape) -> u64 {
        0
    }
}

/// A solver that is known when the program is compiled.
pub(super) struct Compiled<T>(pub T);

impl<T: Solver> Search for Compiled<T> {
    #[inline]
    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        self.0.search(trial)
    }

    fn memory(&self, shape: BoxShape) -> u64 {
        self.0.memory(shape)
    }
}

pub(super) struct Stochastic<T>(pub T);

impl<T: Search> Engine for Stochastic<T> {
    fn takes(&self, puzzle: &Puzzle) -> bool {
        puzzle.as_sudoku().is_some()
    }

    fn check_size(&self, puzzle: &Puzzle) -> Result<(), String> {
        let bytes = puzzle.box_shape().map_or(0, |shape| self.0.memory(shape));
        if bytes <= MAX_TRIAL_BYTES {
            return Ok(());
        }
        Err(format!(
            "would need {} MiB for a trial at side {}, and the limit is {} MiB; lower its population",
            bytes >> 20,
            puzzle.givens().width(),
            MAX_TRIAL_BYTES >> 20
        ))
    }

    fn run(&self, puzzle: &Puzzle, start: Start) -> Outcome {
        match puzzle.as_sudoku() {
            Some(sudoku) if sudoku.clash().is_none() => match sudoku.shape() {
                BoxShape::CLASSIC => run_in(Nine, &self.0, sudoku.clone(), start),
                shape => run_in(shape, &self.0, sudoku.clone(), start),
            },
            _ => bare_outcome(puzzle, None, Stop::Infeasible, 1, None),
        }
    }
}

fn run_in<S: Shape>(shape: S, search: &impl Search, sudoku: Sudoku, start: Start) -> Outcome {
    let mut trial = Trial::new(
        shape,
        sudoku,
        start.seed,
        start.meter,
        start.logging,
        start.started,
    );
    if trial.free_cells() == 0 {
        return trial.finish(Stop::Finished);
    }
    let stop = match catch_unwind(AssertUnwindSafe(|| search.search(&mut trial))) {
        Ok(ended) => ended.err().unwrap_or(Stop::Finished),
        Err(panic) => trial.fail(describe(&*panic)),
    };
    trial.finish(stop)
}
