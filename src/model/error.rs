//! Why a back end gives no answer, and the limits on a model's size.

use super::linear::Model;
use crate::budget::Exhausted;
use crate::puzzle::{Sudoku, Word};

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
    let candidates: usize = sudoku.candidates().into_iter().map(Word::len).sum();
    match sudoku.givens().filled() + candidates {
        variables if variables > limit => Err(ModelError::TooLarge { variables, limit }),
        _ => Ok(()),
    }
}

impl Model {
    pub(super) fn within(self, limit: usize) -> Result<Self, ModelError> {
        match self.variables {
            variables if variables > limit => Err(ModelError::TooLarge { variables, limit }),
            _ => Ok(self),
        }
    }
}
