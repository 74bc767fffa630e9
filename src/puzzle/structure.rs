//! The rules of any puzzle as data: what the model, the exact cover, the stochastic solvers and
//! the figures are all built from.

use super::extent::Extent;
use super::shape::BoxShape;

/// A puzzle's rules, apart from its givens. Cells are numbered from 0 in reading order, and each
/// group lists its cells in that order.
///
/// Rules combine: a killer may also have diagonals, or a jigsaw's regions.
///
/// ```
/// use sudoku_bench::puzzle::{Puzzle, Variant};
///
/// let structure = Puzzle::from("diagonal 4".parse::<Variant>()?).structure();
/// assert_eq!(structure.diagonals, [[0, 5, 10, 15], [3, 6, 9, 12]]);
/// assert_eq!(structure.units().len(), 4 + 4 + 4 + 2);
/// # Ok::<(), sudoku_bench::puzzle::VariantError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Structure {
    /// The cells in a row.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// A grid holds 1 up to this. Takuzu's 0 and 1 are held as 1 and 2.
    pub digits: u8,
    /// What each row and column holds.
    pub lines: Lines,
    /// The shape of the regions, if they are boxes.
    pub boxes: Option<BoxShape>,
    /// The boxes or a jigsaw's regions, in the order of their first cells. They cover the grid,
    /// unless there are none.
    pub regions: Vec<Vec<usize>>,
    /// The diagonal from the top left and that from the top right, or neither.
    pub diagonals: Vec<Vec<usize>>,
    /// The windows of a hyper Sudoku.
    pub windows: Vec<Vec<usize>>,
    /// The cages, in the order of their first cells. They cover the grid, unless there are none.
    pub cages: Vec<Cage>,
}

/// What the rows and columns of a puzzle hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lines {
    /// Each digit once.
    EachOnce,
    /// As many of one digit as of the other, and never three alike in a row.
    Balanced {
        /// Whether no two rows may be the same, and no two columns.
        distinct: bool,
    },
}

/// A group of cells whose digits must make a target.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cage {
    /// Its cells.
    pub cells: Vec<usize>,
    /// What the digits must make.
    pub target: u128,
    /// How they make it.
    pub operation: Operation,
    /// Whether no digit may come twice, as in a killer.
    pub distinct: bool,
}

/// How the digits of a cage make its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operation {
    /// They are added.
    Sum,
    /// They are multiplied.
    Product,
    /// The smaller of two is taken from the larger.
    Difference,
    /// The larger of two is divided by the smaller.
    Quotient,
}

impl Cage {
    /// Its clue as the plain form writes it: `12` in a killer, and `12+` or `3/` in a calcudoku.
    pub fn label(&self) -> String {
        let sign = match self.operation {
            Operation::Sum if self.distinct => "",
            Operation::Sum => "+",
            Operation::Product => "x",
            Operation::Difference => "-",
            Operation::Quotient => "/",
        };
        format!("{}{sign}", self.target)
    }
}

impl Structure {
    /// A square with no rule but those of its rows and columns.
    pub(super) fn latin(side: usize) -> Self {
        Self {
            width: side,
            height: side,
            digits: side as u8,
            lines: Lines::EachOnce,
            boxes: None,
            regions: Vec::new(),
            diagonals: Vec::new(),
            windows: Vec::new(),
            cages: Vec::new(),
        }
    }

    /// The classic rules.
    pub(super) fn boxed(shape: BoxShape) -> Self {
        let side = shape.side();
        let boxes = (2 * side..3 * side).map(|unit| shape.unit_cells(unit).collect());
        Self {
            boxes: Some(shape),
            regions: boxes.collect(),
            ..Self::latin(side)
        }
    }

    /// The cells of each row.
    pub fn rows(&self) -> Vec<Vec<usize>> {
        let row = |row| (row * self.width..(row + 1) * self.width).collect();
        (0..self.height).map(row).collect()
    }

    /// The cells of each column.
    pub fn columns(&self) -> Vec<Vec<usize>> {
        let column = |column| {
            (column..self.width * self.height)
                .step_by(self.width)
                .collect()
        };
        (0..self.width).map(column).collect()
    }

    /// Every group that holds each digit once: the rows, columns, regions, diagonals and windows,
    /// in that order. A Takuzu has none.
    pub fn units(&self) -> Vec<Vec<usize>> {
        if self.lines != Lines::EachOnce {
            return Vec::new();
        }
        let (rows, columns) = (self.rows(), self.columns());
        let families = [
            &rows,
            &columns,
            &self.regions,
            &self.diagonals,
            &self.windows,
        ];
        families.into_iter().flatten().cloned().collect()
    }

    pub(crate) fn extent(&self) -> Extent {
        Extent {
            width: self.width,
            height: self.height,
            digits: self.digits,
            lowest: (self.lines == Lines::EachOnce).into(),
        }
    }

    /// For each blank, the digits that no given excludes.
    pub(super) fn candidates(&self, givens: &[u8]) -> Vec<u128> {
        let any = (1 << self.digits) - 1;
        let open = |&given: &u8| if given == 0 { any } else { 0 };
        let mut candidates: Vec<u128> = givens.iter().map(open).collect();
        let cages = self.cages.iter().filter(|cage| cage.distinct);
        for cells in self.units().iter().chain(cages.map(|cage| &cage.cells)) {
            let bits = cells.iter().map(|&cell| (1u128 << givens[cell]) >> 1);
            let taken = bits.fold(0, |taken, bit| taken | bit);
            cells.iter().for_each(|&cell| candidates[cell] &= !taken);
        }
        candidates
    }
}
