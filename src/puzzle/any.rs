//! A puzzle of any kind.

use super::extent::Extent;
use super::grid::Grid;
use super::kind::Kind;
use super::rule::Rule;
use super::shape::BoxShape;
use super::structure::Structure;
use super::sudoku::Sudoku;
use super::variants::variant::Variant;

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
            Self::Variant(variant) => variant.0.kind,
        }
    }

    /// Its units, cages and other rules, apart from the givens.
    pub fn structure(&self) -> Structure {
        match self {
            Self::Sudoku(sudoku) => Structure::boxed(sudoku.shape()),
            Self::Variant(variant) => variant.0.structure.clone(),
        }
    }

    /// For each cell, the digits that no given in its units or its killer cage excludes, with bit
    /// `d - 1` for digit `d`. A given cell has none.
    pub fn candidates(&self) -> Vec<u128> {
        match self {
            Self::Sudoku(sudoku) => sudoku.candidates(),
            Self::Variant(variant) => variant.0.structure.candidates(variant.givens().cells()),
        }
    }

    /// Whether its only rules are that groups of cells hold each digit once.
    pub(crate) fn has_only_units(&self) -> bool {
        matches!(
            self.of_kind(),
            Kind::Sudoku | Kind::Diagonal | Kind::Hyper | Kind::Jigsaw
        )
    }

    /// Adds a given, which the caller knows to be in range.
    pub(crate) fn give(&mut self, cell: usize, digit: u8) {
        match self {
            Self::Sudoku(sudoku) => sudoku.give(cell, digit),
            Self::Variant(variant) => variant.0.givens.cells_mut()[cell] = digit,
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
            Self::Variant(variant) => variant.0.structure.boxes,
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
            Self::Variant(variant) => variant.0.structure.extent(),
        }
    }

    /// Its rules, apart from the givens, for the model to be built from.
    pub(crate) fn rules(&self) -> Vec<Rule> {
        self.structure().rules()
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
