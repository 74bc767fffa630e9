//! The geometry of rows, columns and boxes.

use std::fmt;
use std::str::FromStr;

use super::{Parsed, PuzzleError, refuse};

/// The largest side of a grid.
pub const MAX_SIDE: usize = 100;
/// The smallest side of a classic grid.
pub(crate) const MIN_SIDE: usize = 4;

/// The height and width of a box, which fix the side of the grid.
///
/// Cells, rows, columns and boxes are numbered from 0 in reading order.
///
/// ```
/// use sudoku_bench::puzzle::BoxShape;
///
/// let shape: BoxShape = "2x3".parse()?;
/// assert_eq!((shape.side(), shape.cells()), (6, 36));
/// # Ok::<(), sudoku_bench::puzzle::PuzzleError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BoxShape {
    rows: u8,
    columns: u8,
}

impl BoxShape {
    /// The 3×3 boxes of the usual 9×9 grid.
    pub const CLASSIC: Self = Self {
        rows: 3,
        columns: 3,
    };

    /// Boxes of `rows` by `columns` cells. With one row they make a Latin square.
    pub fn new(rows: usize, columns: usize) -> Result<Self, PuzzleError> {
        match rows.saturating_mul(columns) {
            MIN_SIDE..=MAX_SIDE => Ok(Self {
                rows: rows as u8,
                columns: columns as u8,
            }),
            side => refuse!("a side of {side} is outside the supported {MIN_SIDE} to {MAX_SIDE}"),
        }
    }

    /// The squarest boxes for a side, wider than tall.
    pub fn for_side(side: usize) -> Result<Self, PuzzleError> {
        Self::new(1, side)?;
        match (2..=side.isqrt()).rfind(|&rows| side.is_multiple_of(rows)) {
            Some(rows) => Self::new(rows, side / rows),
            None => refuse!(
                "a side of {side} cannot be cut into boxes; for a Latin square, give the box as 1x{side}"
            ),
        }
    }

    /// The height of a box.
    #[inline]
    pub const fn rows(self) -> usize {
        self.rows as usize
    }

    /// The width of a box.
    #[inline]
    pub const fn columns(self) -> usize {
        self.columns as usize
    }

    /// The side of the grid, which is also its largest digit.
    #[inline]
    pub const fn side(self) -> usize {
        self.rows() * self.columns()
    }

    /// The number of cells in the grid.
    #[inline]
    pub const fn cells(self) -> usize {
        self.side() * self.side()
    }

    /// The box in which a row and a column meet.
    #[inline]
    pub const fn box_at(self, row: usize, column: usize) -> usize {
        row / self.rows() * self.rows() + column / self.columns()
    }

    /// The row, column and box of a cell, as indices into one list of units:
    /// all the rows, then all the columns, then all the boxes.
    #[inline]
    pub const fn units_of(self, cell: usize) -> [usize; 3] {
        let side = self.side();
        let (row, column) = (cell / side, cell % side);
        [row, side + column, 2 * side + self.box_at(row, column)]
    }

    /// Shows `visit` each cell in reading order with its [units](BoxShape::units_of), and spares
    /// the divisions that finding them one by one would take.
    #[inline(always)]
    pub(crate) fn for_each_cell(self, mut visit: impl FnMut(usize, [usize; 3])) {
        let side = self.side();
        for row in 0..side {
            let (first_box, mut column) = (2 * side + self.box_at(row, 0), 0);
            for block in first_box..first_box + self.rows() {
                for _ in 0..self.columns() {
                    visit(row * side + column, [row, side + column, block]);
                    column += 1;
                }
            }
        }
    }

    /// The cells of a unit, numbered as by [`BoxShape::units_of`], in reading order.
    pub fn unit_cells(self, unit: usize) -> impl Iterator<Item = usize> + Clone {
        let side = self.side();
        let index = unit % side;
        let (top, left) = (index / self.rows() * self.rows(), index % self.rows());
        let (first, width) = match unit / side {
            0 => (index * side, side),
            1 => (index, 1),
            _ => (top * side + left * self.columns(), self.columns()),
        };
        (0..side).map(move |place| first + place / width * side + place % width)
    }
}

/// The cells above, below and beside `cell`.
pub(crate) fn neighbours(cell: usize, side: usize) -> impl Iterator<Item = usize> {
    let (row, column) = (cell / side, cell % side);
    let around = [
        (row > 0).then(|| cell - side),
        (column > 0).then(|| cell - 1),
        (column + 1 < side).then_some(cell + 1),
        (row + 1 < side).then_some(cell + side),
    ];
    around.into_iter().flatten()
}

impl fmt::Display for BoxShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.columns)
    }
}

impl FromStr for BoxShape {
    type Err = PuzzleError;

    fn from_str(text: &str) -> Parsed<Self> {
        let (rows, columns) = text.split_once(['x', 'X', '×']).unwrap_or_default();
        match (rows.trim().parse(), columns.trim().parse()) {
            (Ok(rows), Ok(columns)) => Self::new(rows, columns),
            _ => refuse!("{text:?} is not a box shape; write rows x columns, such as 2x3"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn default_boxes_are_the_squarest_and_wider_than_tall() {
        for (side, shape) in [
            (4, "2x2"),
            (6, "2x3"),
            (12, "3x4"),
            (18, "3x6"),
            (100, "10x10"),
        ] {
            assert_eq!(BoxShape::for_side(side).unwrap().to_string(), shape);
        }
        let refusal = |side| BoxShape::for_side(side).unwrap_err().to_string();
        assert!(refusal(7).contains("1x7") && refusal(102).contains("outside"));
    }

    #[test]
    fn units_and_their_cells_agree() {
        for shape in ["2x3", "3x2", "1x5", "3x4"].map(|text| text.parse::<BoxShape>().unwrap()) {
            for unit in 0..3 * shape.side() {
                let expected =
                    (0..shape.cells()).filter(|&cell| shape.units_of(cell).contains(&unit));
                assert!(
                    shape.unit_cells(unit).eq(expected),
                    "unit {unit} of {shape}"
                );
            }
        }
    }
}
