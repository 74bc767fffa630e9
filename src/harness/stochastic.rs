//! Running a search that scores through a [`Trial`].

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::engine::{Engine, Start, describe};
use super::outcomes::failure;
use crate::formats::last_grid;
use crate::puzzle::{BoxShape, Puzzle, Sudoku};
use crate::search::{
    AnyShape, Form, Grading, Nine, Outcome, Parameters, Problem, Restarts, Search, Shape, Stop,
    Trial,
};

/// The most memory that a solver's parameters may ask for in one trial.
const MAX_TRIAL_BYTES: u64 = 1 << 30;

pub(crate) struct Stochastic<T>(pub T, pub Restarts, pub Grading);

impl<T> Stochastic<T> {
    /// The search must have declared its own parameters.
    pub fn new(search: T, parameters: &mut Parameters) -> Self {
        Self(
            search,
            Restarts::configure(parameters),
            Grading::configure(parameters),
        )
    }
}

impl<T: Search> Engine for Stochastic<T> {
    fn takes(&self, puzzle: &Puzzle) -> bool {
        self.0.takes(puzzle)
    }

    fn check_size(&self, puzzle: &Puzzle) -> Result<(), String> {
        let bytes = self.0.memory(shape_for_memory(puzzle));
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
        let form = self.0.form();
        if Problem::check(puzzle, form).is_err() {
            return failure(puzzle, Stop::Infeasible, None);
        }
        match (puzzle.as_sudoku().map(Sudoku::shape), form) {
            (Some(BoxShape::CLASSIC), Form::Natural) => run_in(Nine, self, puzzle, start),
            _ => run_in(AnyShape::of(puzzle), self, puzzle, start),
        }
    }
}

/// A classic puzzle's own shape, or a Latin square that a variant's grid would fit into.
fn shape_for_memory(puzzle: &Puzzle) -> BoxShape {
    let side = puzzle.givens().width().max(puzzle.givens().height());
    let latin = || BoxShape::new(1, side).unwrap_or(BoxShape::CLASSIC);
    puzzle.as_sudoku().map_or_else(latin, Sudoku::shape)
}

fn run_in<S: Shape>(
    shape: S,
    Stochastic(search, restarts, grading): &Stochastic<impl Search>,
    puzzle: &Puzzle,
    start: Start,
) -> Outcome {
    let mut trial = Trial::new(
        shape,
        puzzle.clone(),
        start.task.seed,
        start.meter,
        start.task.logging,
        start.started,
    )
    .in_form(search.form())
    .with_grading(*grading);
    if trial.free_cells() == 0 {
        return trial.finish(Stop::Finished);
    }
    let run = || restarts.run(&mut trial, |trial| search.search(trial));
    let stop = match catch_unwind(AssertUnwindSafe(run)) {
        Ok(ended) => ended.err().unwrap_or(Stop::Finished),
        Err(panic) => trial.fail(describe(&*panic)),
    };
    trial.finish(stop)
}

/// Scores the grid in a text that a solver has given as its answer, and says if there was one.
pub fn hand_in<S: Shape>(trial: &mut Trial<S>, text: &str) -> Result<bool, Stop> {
    let Some(grid) = last_grid(text, trial.puzzle()) else {
        return Ok(false);
    };
    trial.mark_self_counted();
    if !grid.extends(trial.puzzle().givens()) {
        return Err(trial.fail("its answer changed a given"));
    }
    trial.evaluate(grid.cells()).map(|_| true)
}
