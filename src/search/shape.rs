//! One solver source, compiled twice: for the classic 9×9 and for everything else.

use super::tally::{General, Packed, Tally};
use crate::puzzle::{BoxShape, Extent, Puzzle};

/// The shape of the grid under search. Solvers are generic over it, so that on the classic 9×9
/// they get fixed arrays and constant loop bounds.
pub trait Shape: sealed::Storage {
    /// A grid's cells in reading order, with 0 for a blank.
    type Cells: Clone + AsRef<[u8]> + AsMut<[u8]> + Send + Sync;

    /// The geometry of a classic puzzle.
    ///
    /// # Panics
    ///
    /// On a variant, whose rules the boxes alone would misstate. Only a solver that asks for
    /// variants, with [`Solver::takes`](crate::search::Solver::takes), ever meets one.
    fn boxes(self) -> BoxShape;

    /// A copy of `cells`, which must be a whole grid of this shape.
    fn copy(self, cells: &[u8]) -> Self::Cells;

    /// The cells in a row.
    #[inline(always)]
    fn width(self) -> usize {
        self.boxes().side()
    }

    /// The number of rows.
    #[inline(always)]
    fn height(self) -> usize {
        self.boxes().side()
    }

    /// The largest digit. A grid holds a Takuzu's 0 and 1 as 1 and 2.
    #[inline(always)]
    fn digits(self) -> usize {
        self.boxes().side()
    }

    /// The number of cells in the grid.
    #[inline(always)]
    fn cells(self) -> usize {
        self.width() * self.height()
    }
}

pub(super) mod sealed {
    /// What only the bench's own representations need to know.
    pub trait Storage: Copy + Send + Sync + 'static {
        /// Whether this is the classic 9×9 in its box form.
        const NINE: bool;
        type Tally: super::Tally;
    }
}

/// The classic 9×9 in its box form, known at compile time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nine;

impl sealed::Storage for Nine {
    const NINE: bool = true;
    type Tally = Packed;
}

impl Shape for Nine {
    type Cells = [u8; 81];

    #[inline(always)]
    fn boxes(self) -> BoxShape {
        BoxShape::CLASSIC
    }

    #[inline]
    fn copy(self, cells: &[u8]) -> Self::Cells {
        cells.try_into().expect("a 9×9 grid has 81 cells")
    }
}

/// The shape of any puzzle, known at run time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AnyShape {
    extent: Extent,
    classic: Option<BoxShape>,
}

impl AnyShape {
    pub(crate) fn of(puzzle: &Puzzle) -> Self {
        Self {
            extent: puzzle.extent(),
            classic: puzzle.as_sudoku().map(|sudoku| sudoku.shape()),
        }
    }
}

impl sealed::Storage for AnyShape {
    const NINE: bool = false;
    type Tally = General;
}

impl Shape for AnyShape {
    type Cells = Vec<u8>;

    #[inline(always)]
    fn boxes(self) -> BoxShape {
        self.classic
            .expect("Shape::boxes is for classic puzzles; on a variant use Puzzle::structure")
    }

    fn copy(self, cells: &[u8]) -> Self::Cells {
        assert_eq!(cells.len(), self.cells(), "the grid must be whole");
        cells.to_vec()
    }

    #[inline(always)]
    fn width(self) -> usize {
        self.extent.width
    }

    #[inline(always)]
    fn height(self) -> usize {
        self.extent.height
    }

    #[inline(always)]
    fn digits(self) -> usize {
        self.extent.digits.into()
    }
}
