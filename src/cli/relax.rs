//! `model --relax`: what the LP relaxation decides of each puzzle.

use std::num::NonZeroUsize;

use super::Status;
use super::answer::Answer;
use super::input::InputArgs;
use super::limits::LimitArgs;
use super::stream::answer_all;
use crate::budget::Meter;
use crate::model::{self, ModelError, Relaxation};
use crate::puzzle::Puzzle;

pub(super) fn run(input: &InputArgs, limits: &LimitArgs) -> anyhow::Result<Status> {
    answer_all(input, Some(NonZeroUsize::MIN), &|puzzle, answer| {
        relax(puzzle, limits, answer)
    })
}

fn relax(puzzle: &Puzzle, limits: &LimitArgs, answer: &mut Answer) {
    match model::relax(puzzle, &mut Meter::new(limits.budget())) {
        Ok(Relaxation::Decides(grid)) => {
            let cells = grid.cells().len();
            match cells - grid.filled() {
                0 => answer.line("pinned: the LP relaxation alone decides every cell"),
                open => answer.line(format_args!(
                    "not pinned: the LP relaxation leaves {open} of {cells} cells open"
                )),
            }
            answer.grid(&grid, None);
        }
        Ok(Relaxation::Infeasible) => {
            answer.none("none: the LP relaxation is infeasible, so there is no solution")
        }
        Ok(Relaxation::OnlyFractional) => {
            answer.line("none: there is no solution, though the LP relaxation is feasible");
        }
        Err(ModelError::Exhausted(limit)) => answer.unsolved(limits.explain(limit)),
        Err(error) => answer.invalid(error),
    }
}
