//! The methods that can prove a puzzle unsolvable, as solvers of an experiment.

use std::sync::Arc;

use crate::budget::{Exhausted, Meter};
use crate::exact;
use crate::harness::{Description, Method};
use crate::harness::{Engine, Start, bare_outcome};
use crate::model::{self, ModelError};
use crate::puzzle::{Grid, Puzzle};
use crate::search::{Outcome, Stop};

/// A solution, `None` if there is none, or why the search gave up.
type Decision = Result<Option<Grid>, GaveUp>;

/// Why a complete method has no answer.
enum GaveUp {
    Exhausted(Exhausted),
    Fault(String),
}

/// A complete method. It has no parameters of its own and draws no random numbers.
#[derive(Clone, Copy)]
struct Complete {
    takes_variants: bool,
    /// Whether it reports its work to the meter. If not, only a time limit can stop it.
    counts: bool,
    /// The largest 0/1 model that it takes.
    max_variables: usize,
    decide: fn(&Puzzle, &mut Meter) -> Decision,
}

const EXACT: Complete = Complete {
    takes_variants: true,
    counts: true,
    max_variables: usize::MAX,
    decide: |puzzle, meter| exact::smallest(puzzle, meter).map_err(GaveUp::Exhausted),
};

const BACKTRACK: Complete = Complete {
    takes_variants: false,
    decide: |puzzle, meter| {
        let sudoku = puzzle
            .as_sudoku()
            .expect("variants are refused before a trial starts");
        exact::backtrack(sudoku, meter).map_err(GaveUp::Exhausted)
    },
    ..EXACT
};

const SAT: Complete = Complete {
    max_variables: model::MAX_SAT_VARIABLES,
    decide: |puzzle, meter| Ok(model::solve_sat(puzzle, meter)?),
    ..EXACT
};

#[cfg(feature = "ilp")]
const ILP: Complete = Complete {
    counts: false,
    max_variables: model::MAX_ILP_VARIABLES,
    decide: |puzzle, meter| Ok(model::solve_ilp(puzzle, meter)?),
    ..EXACT
};

pub(super) fn methods() -> Vec<Method> {
    vec![
        Method::new(
            Description::of(
                "exact",
                "The smallest completion, by the fastest exact engine for the puzzle",
            )
            .with_revision(2)
            .resuming(1),
            &|_| Arc::new(EXACT),
        ),
        Method::new(
            Description::of(
                "backtrack",
                "Plain backtracking in reading order, which finds the smallest completion first",
            ),
            &|_| Arc::new(BACKTRACK),
        ),
        Method::new(
            Description::of(
                "sat",
                "The 0/1 model as clauses, solved by conflict-driven clause learning (batsat)",
            ),
            &|_| Arc::new(SAT),
        ),
        #[cfg(feature = "ilp")]
        Method::new(
            Description::of(
                "ilp",
                "The 0/1 model as an integer program, solved by branch and bound (microlp)",
            ),
            &|_| Arc::new(ILP),
        ),
    ]
}

impl Engine for Complete {
    fn takes(&self, puzzle: &Puzzle) -> bool {
        self.takes_variants || puzzle.as_sudoku().is_some()
    }

    fn check_size(&self, puzzle: &Puzzle) -> Result<(), String> {
        puzzle.as_sudoku().map_or(Ok(()), |sudoku| {
            model::check_size(sudoku, self.max_variables)
                .map_err(|error| format!("cannot run: {error}"))
        })
    }

    fn run(&self, puzzle: &Puzzle, mut start: Start) -> Outcome {
        let (solution, stop, fault) = match (self.decide)(puzzle, &mut start.meter) {
            Ok(Some(grid)) => (Some(grid), Stop::Solved, None),
            Ok(None) => (None, Stop::Infeasible, None),
            Err(GaveUp::Exhausted(limit)) => (None, limit.into(), None),
            Err(GaveUp::Fault(fault)) => (None, Stop::Error, Some(fault)),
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
        self.counts
    }
}

impl From<ModelError> for GaveUp {
    fn from(error: ModelError) -> Self {
        match error {
            ModelError::Exhausted(limit) => Self::Exhausted(limit),
            fault => Self::Fault(fault.to_string()),
        }
    }
}
