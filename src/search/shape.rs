//! One solver source, compiled twice: for the 9×9 grid and for a shape known at run time.

use super::tally::{Counts, Packed, Tally};
use crate::puzzle::BoxShape;

/// The shape of the grid under search. Solvers are generic over it, so that on 9×9 they get
/// fixed arrays and constant loop bounds.
pub trait Shape: sealed::Storage {
    /// A grid's cells in reading order, with 0 for a blank.
    type Cells: Clone + AsRef<[u8]> + AsMut<[u8]>;

    /// The geometry of the grid.
    fn boxes(self) -> BoxShape;

    /// A copy of `cells`, which must be a whole grid of this shape.
    fn copy(self, cells: &[u8]) -> Self::Cells;
}

pub(super) mod sealed {
    /// What only the bench's own representations need to know.
    pub trait Storage: Copy + 'static {
        /// Whether this is the fixed 9×9 shape.
        const NINE: bool;
        type Tally: super::Tally;
    }
}

/// The 9×9 grid, known at compile time.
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

impl sealed::Storage for BoxShape {
    const NINE: bool = false;
    type Tally = Counts;
}

impl Shape for BoxShape {
    type Cells = Vec<u8>;

    #[inline(always)]
    fn boxes(self) -> BoxShape {
        self
    }

    fn copy(self, cells: &[u8]) -> Self::Cells {
        assert_eq!(
            cells.len(),
            self.cells(),
            "the cells must make a whole grid"
        );
        cells.to_vec()
    }
}
