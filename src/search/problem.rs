//! Scoring outside an experiment.

use super::form::{Form, Group};
use super::shape::{AnyShape, Nine, Shape};
use super::trial::Trial;
use crate::puzzle::{BoxShape, Puzzle, Sudoku};

/// A puzzle in a form. Its trials have no budget and go on past a solution, which suits the study
/// of a landscape, or of a solver's parts.
///
/// ```
/// use sudoku_bench::puzzle::Sudoku;
/// use sudoku_bench::search::{Form, Problem};
///
/// let puzzle = "1.../..1./2.../...1".parse::<Sudoku>()?.into();
/// let mut trial = Problem::new(puzzle, Form::Natural)?.trial(1);
/// let (state, swaps) = (trial.random_state().unwrap(), trial.swaps());
/// let changes = trial.evaluate_swaps(&state, &swaps).unwrap();
/// assert_eq!((changes.len(), trial.evaluations()), (12, 13));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Problem {
    puzzle: Puzzle,
    form: Form,
}

/// The puzzle has no grid to start from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the givens break the rules of this puzzle, so there is nothing to search")]
pub struct Infeasible;

impl Problem {
    /// Refuses a puzzle that plainly has no solution.
    pub fn new(puzzle: Puzzle, form: Form) -> Result<Self, Infeasible> {
        Self::check(&puzzle, form).map(|()| Self { puzzle, form })
    }

    pub(crate) fn check(puzzle: &Puzzle, form: Form) -> Result<(), Infeasible> {
        // Where a classic puzzle's givens do not clash, its groups can always be filled.
        let can_be_filled = || form.groups(puzzle).iter().all(Group::can_be_filled);
        let is_sound = puzzle.flaw().is_none() && (puzzle.as_sudoku().is_some() || can_be_filled());
        is_sound.then_some(()).ok_or(Infeasible)
    }

    /// A trial that never stops.
    pub fn trial(&self, seed: u64) -> Trial<impl Shape + use<>> {
        self.trial_in(AnyShape::of(&self.puzzle), seed)
    }

    /// The same for a classic 9×9 in the box form, on the faster path that an experiment takes
    /// there. A seed then gives the swaps that it gives in an experiment.
    pub fn classic_trial(&self, seed: u64) -> Option<Trial<impl Shape + use<>>> {
        let is_classic = self.puzzle.as_sudoku().map(Sudoku::shape) == Some(BoxShape::CLASSIC);
        (is_classic && self.form == Form::Natural).then(|| self.trial_in(Nine, seed))
    }

    fn trial_in<S: Shape>(&self, shape: S, seed: u64) -> Trial<S> {
        let trial = Trial::unlimited(shape, &self.puzzle, seed);
        trial.in_form(self.form).endless()
    }
}
