//! The methods that can prove a puzzle unsolvable, as solvers of an experiment.

use crate::budget::{Exhausted, Meter};
use crate::exact;
use crate::model::{self, ModelError};
use crate::puzzle::{Grid, Puzzle};

/// A solution, `None` if there is none, or why the search gave up.
pub(super) type Decision = Result<Option<Grid>, GaveUp>;

/// Why a complete method has no answer.
pub(super) enum GaveUp {
    Exhausted(Exhausted),
    Fault(String),
}

/// A complete method. It has no parameters of its own and draws no random numbers.
pub(super) struct Complete {
    pub name: &'static str,
    pub about: &'static str,
    pub revision: u32,
    pub takes_variants: bool,
    /// Whether it reports its work to the meter. If not, only a time limit can stop it.
    pub counts: bool,
    /// The largest 0/1 model that it takes.
    pub max_variables: usize,
    pub decide: fn(&Puzzle, &mut Meter) -> Decision,
}

pub(super) const METHODS: &[Complete] = &[
    Complete {
        name: "exact",
        about: "The smallest completion, by the fastest exact engine for the puzzle",
        revision: 1,
        takes_variants: true,
        counts: true,
        max_variables: usize::MAX,
        decide: |puzzle, meter| exact::smallest(puzzle, meter).map_err(GaveUp::Exhausted),
    },
    Complete {
        name: "backtrack",
        about: "Plain backtracking in reading order, which finds the smallest completion first",
        revision: 1,
        takes_variants: false,
        counts: true,
        max_variables: usize::MAX,
        decide: |puzzle, meter| {
            let sudoku = puzzle
                .as_sudoku()
                .expect("variants are refused before a trial starts");
            exact::backtrack(sudoku, meter).map_err(GaveUp::Exhausted)
        },
    },
    Complete {
        name: "sat",
        about: "The 0/1 model as clauses, solved by conflict-driven clause learning (batsat)",
        revision: 1,
        takes_variants: true,
        counts: true,
        max_variables: model::MAX_SAT_VARIABLES,
        decide: |puzzle, meter| Ok(model::solve_sat(puzzle, meter)?),
    },
    Complete {
        name: "ilp",
        about: "The 0/1 model as an integer program, solved by branch and bound (microlp)",
        revision: 1,
        takes_variants: true,
        counts: false,
        max_variables: model::MAX_ILP_VARIABLES,
        decide: |puzzle, meter| Ok(model::solve_ilp(puzzle, meter)?),
    },
];

impl From<ModelError> for GaveUp {
    fn from(error: ModelError) -> Self {
        match error {
            ModelError::Exhausted(limit) => Self::Exhausted(limit),
            fault => Self::Fault(fault.to_string()),
        }
    }
}
