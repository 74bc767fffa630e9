//! The methods that can prove a puzzle unsolvable, as solvers of an experiment.

use std::sync::Arc;

use crate::budget::Meter;
use crate::exact;
use crate::harness::{Description, Engine, Method, Start, bare_outcome};
use crate::model::{self, ModelError};
use crate::puzzle::{Grid, Puzzle};
use crate::search::{Outcome, Stop};

/// A complete method. It has no parameters of its own and draws no random numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Complete {
    Exact,
    Backtrack,
    Sat,
    #[cfg(feature = "ilp")]
    Ilp,
}

pub(super) fn methods() -> Vec<Method> {
    let about = "The smallest completion, by the fastest exact engine for the puzzle";
    let exact = Description::of("exact", about).with_revision(2).resuming(1);
    let about = "Plain backtracking in reading order, which finds the smallest completion first";
    let backtrack = Description::of("backtrack", about);
    let about = "The 0/1 model as clauses, solved by conflict-driven clause learning (batsat)";
    let sat = Description::of("sat", about);
    vec![
        Method::new(exact, &|_| Arc::new(Complete::Exact)),
        Method::new(backtrack, &|_| Arc::new(Complete::Backtrack)),
        Method::new(sat, &|_| Arc::new(Complete::Sat)),
        #[cfg(feature = "ilp")]
        Method::new(
            Description::of(
                "ilp",
                "The 0/1 model as an integer program, solved by branch and bound (microlp)",
            ),
            &|_| Arc::new(Complete::Ilp),
        ),
    ]
}

impl Complete {
    /// A solution, or `None` if there is none.
    fn decide(self, puzzle: &Puzzle, meter: &mut Meter) -> Result<Option<Grid>, ModelError> {
        match self {
            Self::Exact => Ok(exact::smallest(puzzle, meter)?),
            Self::Backtrack => {
                let sudoku = puzzle.as_sudoku().expect("it takes no variant");
                Ok(exact::backtrack(sudoku, meter)?)
            }
            Self::Sat => model::solve_sat(puzzle, meter),
            #[cfg(feature = "ilp")]
            Self::Ilp => model::solve_ilp(puzzle, meter),
        }
    }
}

impl Engine for Complete {
    fn takes(&self, puzzle: &Puzzle) -> bool {
        *self != Self::Backtrack || puzzle.as_sudoku().is_some()
    }

    fn check_size(&self, puzzle: &Puzzle) -> Result<(), String> {
        let (sudoku, most) = match (puzzle.as_sudoku(), self) {
            (Some(sudoku), Self::Sat) => (sudoku, model::MAX_SAT_VARIABLES),
            #[cfg(feature = "ilp")]
            (Some(sudoku), Self::Ilp) => (sudoku, model::MAX_ILP_VARIABLES),
            _ => return Ok(()),
        };
        model::check_size(sudoku, most).map_err(|error| format!("cannot run: {error}"))
    }

    fn run(&self, puzzle: &Puzzle, mut start: Start) -> Outcome {
        let (solution, stop, fault) = match self.decide(puzzle, &mut start.meter) {
            Ok(Some(grid)) => (Some(grid), Stop::Solved, None),
            Ok(None) => (None, Stop::Infeasible, None),
            Err(ModelError::Exhausted(limit)) => (None, limit.into(), None),
            Err(fault) => (None, Stop::Error, Some(fault.to_string())),
        };
        Outcome {
            cpu_seconds: start.meter.cpu_elsewhere.as_secs_f64(),
            ..bare_outcome(puzzle, solution, stop, start.meter.used().max(1), fault)
        }
    }

    fn is_complete(&self) -> bool {
        true
    }

    fn counts_evaluations(&self) -> bool {
        matches!(self, Self::Exact | Self::Backtrack | Self::Sat)
    }
}
