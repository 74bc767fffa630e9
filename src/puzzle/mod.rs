//! Grids, puzzles and their rules.

mod check;
mod grid;
mod rule;
mod shape;
mod singles;
mod sudoku;
pub(crate) mod variants;

pub use grid::{Grid, GridError};
pub(crate) use rule::{Board, Contents, Rule};
pub use shape::{BoxShape, MAX_SIDE, ShapeError};
pub use sudoku::{Clash, Sudoku};
pub use variants::{Variant, VariantError};

/// Anything the bench can be asked to solve.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Puzzle {
    /// A classic Sudoku of any box shape.
    Sudoku(Sudoku),
    /// A puzzle with other rules.
    Variant(Variant),
}

impl Puzzle {
    /// The name of its rules, as stored in results: `sudoku` or a variant's.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Sudoku(_) => "sudoku",
            Self::Variant(variant) => variant.kind(),
        }
    }

    /// The grid as set, blanks included.
    #[inline]
    pub fn givens(&self) -> &Grid {
        match self {
            Self::Sudoku(sudoku) => sudoku.givens(),
            Self::Variant(variant) => variant.givens(),
        }
    }

    /// The classic puzzle, unless this is a variant.
    #[inline]
    pub fn as_sudoku(&self) -> Option<&Sudoku> {
        match self {
            Self::Sudoku(sudoku) => Some(sudoku),
            Self::Variant(_) => None,
        }
    }

    /// The shape of its boxes, if it has any.
    #[inline]
    pub fn box_shape(&self) -> Option<BoxShape> {
        match self {
            Self::Sudoku(sudoku) => Some(sudoku.shape()),
            Self::Variant(variant) => variant.box_shape(),
        }
    }

    /// Whether `grid` is full, keeps the givens and obeys every rule.
    pub fn is_solved_by(&self, grid: &Grid) -> bool {
        match self {
            Self::Sudoku(sudoku) => sudoku.is_solved_by(grid),
            Self::Variant(variant) => variant.is_solved_by(grid),
        }
    }

    /// The extent of its grid and its digits.
    pub(crate) fn board(&self) -> Board {
        match self {
            Self::Sudoku(sudoku) => Board::square(sudoku.shape().side()),
            Self::Variant(variant) => variant.board(),
        }
    }

    /// Its rules, apart from the givens, for the model to be built from.
    pub(crate) fn rules(&self) -> Vec<Rule> {
        match self {
            Self::Sudoku(sudoku) => sudoku.shape().rules(),
            Self::Variant(variant) => variant.rules(),
        }
    }

    /// A variant's plain form on one line, givens and all; empty for a classic puzzle.
    /// It is stored in results and hashed into seeds, so it must never change.
    pub(crate) fn rules_text(&self) -> String {
        match self {
            Self::Sudoku(_) => String::new(),
            Self::Variant(variant) => variant.to_string(),
        }
    }

    /// A grid of this puzzle as results store it: rows joined by `/`.
    pub(crate) fn grid_text(&self, grid: &Grid) -> String {
        self.board().text(grid)
    }

    /// A reason for having no solution that can be seen without a search, if there is one.
    pub(crate) fn flaw(&self) -> Option<String> {
        match self {
            Self::Sudoku(sudoku) => Some(sudoku.clash()?.to_string()),
            Self::Variant(_) => self
                .rules()
                .iter()
                .find_map(|rule| rule.flaw(self.givens())),
        }
    }
}

impl From<Sudoku> for Puzzle {
    #[inline]
    fn from(sudoku: Sudoku) -> Self {
        Self::Sudoku(sudoku)
    }
}

impl From<Variant> for Puzzle {
    fn from(variant: Variant) -> Self {
        Self::Variant(variant)
    }
}

const _: () = assert!(
    size_of::<Puzzle>() == size_of::<Sudoku>(),
    "variants must not make classic puzzles dearer to move"
);
