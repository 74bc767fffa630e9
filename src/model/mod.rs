//! A puzzle as 0/1 variables and linear constraints, and the general solvers that work from it.
//!
//! ```
//! use sudoku_bench::budget::Meter;
//! use sudoku_bench::model::{solve_ilp, solve_sat};
//! use sudoku_bench::puzzle::{Puzzle, Sudoku};
//!
//! let puzzle = Puzzle::from("12../..1./2.../...1".parse::<Sudoku>()?);
//! let grid = solve_sat(&puzzle, &mut Meter::unlimited())?.expect("it has a solution");
//! assert!(puzzle.is_solved_by(&grid));
//! assert!(solve_ilp(&puzzle, &mut Meter::unlimited())?.is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod build;
mod cnf;
mod contents;
mod deadline;
mod enumerate;
mod export;
mod linear;
mod lp;
mod sat;
#[cfg(test)]
mod tests;

pub(crate) use deadline::wait_for_stragglers;
pub use export::{Format, export};
pub(crate) use linear::{Literal, Model};
pub use lp::solve_ilp;
pub(crate) use lp::{MAX_VARIABLES as MAX_ILP_VARIABLES, Relaxation, relax};
pub use sat::solve_sat;
pub(crate) use sat::{MAX_VARIABLES as MAX_SAT_VARIABLES, Sat};

use crate::budget::Exhausted;
use crate::puzzle::Sudoku;

/// Why a back end gave no answer. None of these says that the puzzle has no solution.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// The budget ran out.
    #[error(transparent)]
    Exhausted(#[from] Exhausted),
    /// The back end would need too much memory.
    #[error(
        "the model has {variables} variables and this back end takes at most {limit}; \
         export it with `model --format` for an outside solver"
    )]
    #[non_exhaustive]
    TooLarge {
        /// The variables in the model.
        variables: usize,
        /// The most that the back end takes.
        limit: usize,
    },
    /// The simplex method lost its way in rounding errors.
    #[error("the LP solver failed: {0}")]
    Numerical(String),
}

/// Refuses a classic puzzle whose model would be over `limit`, without building it.
pub(crate) fn check_size(sudoku: &Sudoku, limit: usize) -> Result<(), ModelError> {
    if sudoku.shape().side().pow(3) <= limit {
        return Ok(());
    }
    let candidates = sudoku
        .candidates()
        .into_iter()
        .map(|digits| digits.count_ones() as usize);
    match sudoku.givens().filled() + candidates.sum::<usize>() {
        variables if variables > limit => Err(ModelError::TooLarge { variables, limit }),
        _ => Ok(()),
    }
}

impl Model {
    fn within(self, limit: usize) -> Result<Self, ModelError> {
        match self.variables() {
            variables if variables > limit => Err(ModelError::TooLarge { variables, limit }),
            _ => Ok(self),
        }
    }
}
