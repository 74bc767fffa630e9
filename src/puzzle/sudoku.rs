//! The classic puzzle: a box shape and its givens.

use std::fmt;
use std::str::FromStr;

use super::grid::{Grid, GridError};
use super::shape::BoxShape;

/// A classic Sudoku. Its givens are in range, but they may clash.
///
/// ```
/// use sudoku_bench::puzzle::Sudoku;
///
/// let sudoku: Sudoku = "12../..1./2.../...1".parse()?;
/// assert!(sudoku.is_solved_by(&"1234/3412/2143/4321".parse()?));
/// # Ok::<(), sudoku_bench::puzzle::GridError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sudoku {
    shape: BoxShape,
    givens: Grid,
}

/// Two equal givens in one row, column or box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clash {
    /// The digit given twice.
    pub digit: u8,
    /// The row and column of each, counted from 0.
    pub cells: [(usize, usize); 2],
}

impl Sudoku {
    /// The puzzle with these cells, in reading order and with 0 for a blank.
    #[inline]
    pub fn new(shape: BoxShape, cells: &[u8]) -> Result<Self, GridError> {
        if cells.len() != shape.cells() {
            return Err(GridError::Size {
                cells: cells.len(),
                width: shape.side(),
            });
        }
        let largest = cells.iter().fold(0, |largest, &digit| digit.max(largest));
        if usize::from(largest) > shape.side() {
            return Err(GridError::Digit(largest.to_string()));
        }
        Ok(Self {
            shape,
            givens: Grid::new(shape.side(), cells)?,
        })
    }

    /// A puzzle whose shape the caller knows to be of side 9, and its cells to be in range.
    #[inline(always)]
    pub(crate) fn of_side_nine(shape: BoxShape, cells: [u8; 81]) -> Self {
        let givens = Grid::of_side_nine(cells);
        Self { shape, givens }
    }

    /// The puzzle with nothing given.
    pub fn empty(shape: BoxShape) -> Self {
        Self::new(shape, &vec![0; shape.cells()]).expect("blanks fit any shape")
    }

    /// A puzzle of this shape with other givens, which the caller knows to be in range.
    pub(crate) fn with_givens(&self, cells: &[u8]) -> Self {
        Self {
            shape: self.shape,
            givens: self.givens.with_cells(cells),
        }
    }

    /// Adds a given, which the caller knows to be in range.
    pub(crate) fn give(&mut self, cell: usize, digit: u8) {
        self.givens.cells_mut()[cell] = digit;
    }

    /// The shape of its boxes.
    #[inline]
    pub fn shape(&self) -> BoxShape {
        self.shape
    }

    /// The grid as set, blanks included.
    #[inline]
    pub fn givens(&self) -> &Grid {
        &self.givens
    }

    /// The first two givens that break a rule, if any do.
    pub fn clash(&self) -> Option<Clash> {
        let side = self.shape.side();
        let mut holder = vec![None; 3 * side * side];
        for (cell, &digit) in self
            .givens
            .cells()
            .iter()
            .enumerate()
            .filter(|(_, digit)| **digit != 0)
        {
            for unit in self.shape.units_of(cell) {
                if let Some(first) = holder[unit * side + usize::from(digit) - 1].replace(cell) {
                    let cells = [first, cell].map(|cell| (cell / side, cell % side));
                    return Some(Clash { digit, cells });
                }
            }
        }
        None
    }
}

impl FromStr for Sudoku {
    type Err = GridError;

    /// Reads a [`Grid`]'s text and gives it the default boxes for its side.
    fn from_str(text: &str) -> Result<Self, GridError> {
        let grid: Grid = text.parse()?;
        let (cells, width) = (grid.cells().len(), grid.width());
        let shape = BoxShape::for_side(width).map_err(|_| GridError::Size { cells, width })?;
        Self::new(shape, grid.cells())
    }
}

impl fmt::Display for Clash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second] = self
            .cells
            .map(|(row, column)| format!("row {}, column {}", row + 1, column + 1));
        write!(f, "the givens at {first} and at {second} clash")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clash_in_a_box_names_both_cells() {
        let clash = "3.../.3../..../...."
            .parse::<Sudoku>()
            .unwrap()
            .clash()
            .unwrap();
        assert_eq!(
            clash,
            Clash {
                digit: 3,
                cells: [(0, 0), (1, 1)]
            }
        );
        assert_eq!(
            "3.../..3./..../....".parse::<Sudoku>().unwrap().clash(),
            None
        );
    }

    #[test]
    fn a_digit_past_the_side_is_refused() {
        assert_eq!(
            "5.../..../..../....".parse::<Sudoku>(),
            Err(GridError::Digit("5".into()))
        );
    }
}
