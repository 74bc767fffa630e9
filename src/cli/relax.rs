//! `model --relax`: what the LP relaxation decides of each puzzle.

use std::num::NonZeroUsize;

use super::Status;
use super::answer::Answer;
use super::input::InputArgs;
use super::limits::LimitArgs;
use super::stream::answer_all;
use crate::budget::Meter;
use crate::formats::Layout;
use crate::model::{self, ModelError, Relaxation};
use crate::puzzle::Puzzle;

pub(super) fn run(input: &InputArgs, limits: &LimitArgs) -> anyhow::Result<Status> {
    answer_all(input, Some(NonZeroUsize::MIN), &|record, answer| {
        relax(&record.puzzle, limits, answer);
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
            let is_drawn = answer.is_alone_on_terminal;
            answer.grid(&grid, if is_drawn { Layout::Grid } else { Layout::Line });
        }
        Ok(Relaxation::Infeasible) => {
            answer.warn_of_clash();
            answer.line("none: the LP relaxation is infeasible, so there is no solution");
        }
        Ok(Relaxation::OnlyFractional) => {
            answer.line("none: there is no solution, though the LP relaxation is feasible");
        }
        Err(ModelError::Exhausted(limit)) => {
            answer.warn(limits.explain(limit));
            answer.unsolved();
        }
        Err(error) => answer.invalid(error),
    }
}
