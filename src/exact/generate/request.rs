//! A request for classic puzzles, and what can go wrong with any request.

use super::dig::{self, keeping};
use super::full;
use crate::puzzle::{BoxShape, Sudoku};
use crate::rng::Rng;

/// How much of a grid is given.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Clues {
    /// Exactly this many cells.
    Givens(usize),
    /// This percentage of the cells, rounded up.
    Percent(f64),
}

/// A kind of puzzle to generate. Every such puzzle has a solution.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// The shape of its boxes.
    pub shape: BoxShape,
    /// How much is given.
    pub clues: Clues,
    /// Whether it must have only one solution.
    pub unique: bool,
    /// Whether naked and hidden singles alone must solve it, which makes it unique too.
    pub singles: bool,
}

/// Why a request gave no puzzle.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// The percentage is not between 0 and 100.
    #[error("{0} is not a percentage; give a number from 0 to 100")]
    Percent(f64),
    /// There are more givens than cells.
    #[error("{givens} givens do not fit in {cells} cells; ask for {cells} or fewer")]
    TooMany {
        /// The givens asked for.
        givens: usize,
        /// The cells of the grid.
        cells: usize,
    },
    /// No uniquely solvable puzzle has so few givens.
    #[error(
        "no puzzle of this shape has a unique solution with {givens} givens; it takes at least {least}"
    )]
    Impossible {
        /// The givens asked for.
        givens: usize,
        /// A proven lower bound.
        least: usize,
    },
    /// The kind, the size and the conditions do not go together.
    #[error("{0}")]
    Unfit(String),
    /// Such a puzzle may exist, but the search did not find one.
    #[error(
        "gave up looking for such a puzzle with {givens} givens; the fewest reached was {fewest}, so ask for that many or more"
    )]
    Unreached {
        /// The givens asked for.
        givens: usize,
        /// The fewest givens of a puzzle that met the other conditions.
        fewest: usize,
    },
}

impl Request {
    /// Random cells of a random full grid, with no further condition.
    pub const fn new(shape: BoxShape, clues: Clues) -> Self {
        Self {
            shape,
            clues,
            unique: false,
            singles: false,
        }
    }

    /// The same request, with or without the need for a unique solution.
    #[must_use]
    pub const fn with_unique(mut self, unique: bool) -> Self {
        self.unique = unique;
        self
    }

    /// The same request, with or without the need for singles alone to solve the puzzle.
    #[must_use]
    pub const fn with_singles(mut self, singles: bool) -> Self {
        self.singles = singles;
        self
    }

    /// Puzzle number `index` of the series that `seed` names. It depends on nothing else, so a
    /// series can be made in any order. A search that cannot succeed gives up within seconds.
    pub fn puzzle(&self, seed: u64, index: u64) -> Result<Sudoku, GenerateError> {
        let givens = self.clues.of(self.shape.cells())?;
        // Stream 0 is what a solver given the same seed draws from.
        let mut rng = Rng::with_stream(seed, !index);
        if self.unique || self.singles {
            let least = least_unique(self.shape);
            if givens < least {
                return Err(GenerateError::Impossible { givens, least });
            }
            let digger = dig::Digger::new(self.shape, givens, self.singles, &mut rng);
            return digger
                .dig(dig::EFFORT)
                .map_err(|fewest| GenerateError::Unreached { givens, fewest });
        }
        let solution = full::full_grid(self.shape, &mut rng);
        let mut cells: Vec<usize> = (0..solution.len()).collect();
        rng.shuffle(&mut cells);
        Ok(keeping(self.shape, &solution, &cells[..givens]))
    }
}

impl Clues {
    /// How many of this many cells are given.
    pub(super) fn of(self, cells: usize) -> Result<usize, GenerateError> {
        match self {
            Clues::Givens(givens) if givens <= cells => Ok(givens),
            Clues::Givens(givens) => Err(GenerateError::TooMany { givens, cells }),
            // The margin keeps a product that should be whole from rounding up.
            Clues::Percent(percent @ 0.0..=100.0) => {
                Ok((percent * cells as f64 / 100.0 - 1e-9).ceil() as usize)
            }
            Clues::Percent(percent) => Err(GenerateError::Percent(percent)),
        }
    }
}

/// A number of givens below which no puzzle is unique.
fn least_unique(shape: BoxShape) -> usize {
    match (shape.rows(), shape.columns()) {
        // Proved by exhaustive searches.
        (2, 2) => 4,
        (2, 3) | (3, 2) => 8,
        (3, 3) => 17,
        // Two digits that are never given could trade places.
        _ => shape.side() - 1,
    }
}
