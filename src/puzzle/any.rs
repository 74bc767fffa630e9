//! A puzzle of any kind.

use super::{BoxShape, Extent, Grid, Kind, Structure, Sudoku, Variant};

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
        self.of_kind().name()
    }

    /// Its kind, as a value to match on.
    pub fn of_kind(&self) -> Kind {
        match self {
            Self::Sudoku(_) => Kind::Sudoku,
            Self::Variant(variant) => variant.kind(),
        }
    }

    /// Its rules, apart from the givens.
    pub fn structure(&self) -> Structure {
        match self {
            Self::Sudoku(sudoku) => Structure::boxed(sudoku.shape()),
            Self::Variant(variant) => variant.structure().clone(),
        }
    }

    /// For each cell, the digits that it is allowed and that no given excludes, with bit
    /// `d - 1` for digit `d`. A given cell has none.
    pub fn candidates(&self) -> Vec<u128> {
        match self {
            Self::Sudoku(sudoku) => sudoku.candidates(),
            Self::Variant(variant) => variant.structure().candidates(variant.givens().cells()),
        }
    }

    /// The same rules with other givens, which the caller knows to fit.
    pub(crate) fn with_givens(&self, cells: &[u8]) -> Self {
        match self {
            Self::Sudoku(sudoku) => sudoku.with_givens(cells).into(),
            Self::Variant(variant) => variant.clone().with_givens(cells).into(),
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
            Self::Variant(variant) => variant.structure().boxes,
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
    pub(crate) fn extent(&self) -> Extent {
        match self {
            Self::Sudoku(sudoku) => Extent::square(sudoku.shape().side()),
            Self::Variant(variant) => variant.structure().extent(),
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
        match variant.structure().boxes {
            // It was built for rules, and got none.
            Some(shape) if variant.kind() == Kind::Sudoku => {
                Self::Sudoku(Sudoku::empty(shape).with_givens(variant.givens().cells()))
            }
            _ => Self::Variant(variant),
        }
    }
}

const _: () = assert!(
    size_of::<Puzzle>() == size_of::<Sudoku>(),
    "variants must not make classic puzzles dearer to move"
);
