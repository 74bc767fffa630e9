//! Grids, puzzles and their rules.

mod check;
mod grid;
mod rule;
mod shape;
mod singles;
mod sudoku;

pub use grid::{Grid, GridError};
pub(crate) use rule::{Board, Contents, Rule};
pub use shape::{BoxShape, MAX_SIDE, ShapeError};
pub use sudoku::{Clash, Sudoku};

/// Anything the bench can be asked to solve.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Puzzle {
    /// A classic Sudoku of any box shape.
    Sudoku(Sudoku),
}

impl Puzzle {
    /// The name of its rules, as stored in results: `sudoku` or a variant's.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Sudoku(_) => "sudoku",
        }
    }

    /// The grid as set, blanks included.
    pub fn givens(&self) -> &Grid {
        match self {
            Self::Sudoku(sudoku) => sudoku.givens(),
        }
    }

    /// The classic puzzle, unless this is a variant.
    #[inline]
    pub fn as_sudoku(&self) -> Option<&Sudoku> {
        match self {
            Self::Sudoku(sudoku) => Some(sudoku),
        }
    }

    /// The shape of its boxes, if it has any.
    pub fn box_shape(&self) -> Option<BoxShape> {
        self.as_sudoku().map(Sudoku::shape)
    }

    /// Whether `grid` is full, keeps the givens and obeys every rule.
    pub fn is_solved_by(&self, grid: &Grid) -> bool {
        match self {
            Self::Sudoku(sudoku) => sudoku.is_solved_by(grid),
        }
    }

    /// The extent of its grid and its digits.
    pub(crate) fn board(&self) -> Board {
        match self {
            Self::Sudoku(sudoku) => Board::square(sudoku.shape().side()),
        }
    }

    /// Its rules, apart from the givens, for the model to be built from.
    pub(crate) fn rules(&self) -> Vec<Rule> {
        match self {
            Self::Sudoku(sudoku) => sudoku.shape().rules(),
        }
    }

    /// What a variant adds to its givens, on one line; empty for a classic puzzle.
    /// It is stored in results and hashed into seeds, so it must never change.
    pub(crate) fn rules_text(&self) -> String {
        String::new()
    }

    /// A grid of this puzzle as results store it: rows joined by `/`.
    pub(crate) fn grid_text(&self, grid: &Grid) -> String {
        grid.to_string()
    }
}

impl From<Sudoku> for Puzzle {
    #[inline]
    fn from(sudoku: Sudoku) -> Self {
        Self::Sudoku(sudoku)
    }
}
