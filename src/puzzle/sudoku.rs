//! The classic puzzle: a box shape and its givens.

use std::str::FromStr;

use super::{BoxShape, Grid, Parsed, PuzzleError, refuse};

/// A classic Sudoku. Its givens are in range, but they may clash.
///
/// ```
/// use sudoku_bench::puzzle::Sudoku;
///
/// let sudoku: Sudoku = "12../..1./2.../...1".parse()?;
/// assert!(sudoku.is_solved_by(&"1234/3412/2143/4321".parse()?));
/// # Ok::<(), sudoku_bench::puzzle::PuzzleError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sudoku {
    shape: BoxShape,
    givens: Grid,
}

impl Sudoku {
    /// The puzzle with these cells, in reading order and with 0 for a blank.
    #[inline]
    pub fn new(shape: BoxShape, cells: &[u8]) -> Result<Self, PuzzleError> {
        let (side, count) = (shape.side(), cells.len());
        let largest = cells.iter().fold(0, |largest, &digit| digit.max(largest));
        if count != shape.cells() {
            refuse!("{count} cells do not make a square of side {side}");
        } else if usize::from(largest) > side {
            refuse!("{largest} is not a digit of this grid; use 1 to {side}, or 0 for a blank");
        }
        let givens = Grid::new(side, cells)?;
        Ok(Self { shape, givens })
    }

    /// A 9×9 whose cells the caller knows to be in range.
    #[inline(always)]
    pub(crate) fn of_side_nine(cells: [u8; 81]) -> Self {
        let (shape, givens) = (BoxShape::CLASSIC, Grid::of_side_nine(cells));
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

    /// The cells of the first two givens that break a rule, if any do.
    pub fn clash(&self) -> Option<[usize; 2]> {
        let side = self.shape.side();
        let mut holder = vec![None; 3 * side * side];
        let cells = self.givens.cells().iter().enumerate();
        for (cell, &digit) in cells.filter(|&(_, &digit)| digit != 0) {
            for unit in self.shape.units_of(cell) {
                if let Some(first) = holder[unit * side + usize::from(digit) - 1].replace(cell) {
                    return Some([first, cell]);
                }
            }
        }
        None
    }
}

impl FromStr for Sudoku {
    type Err = PuzzleError;

    /// Reads a [`Grid`]'s text and gives it the default boxes for its side.
    fn from_str(text: &str) -> Parsed<Self> {
        let grid: Grid = text.parse()?;
        Self::new(BoxShape::for_side(grid.width())?, grid.cells())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clash_in_a_box_names_both_cells() {
        let clash = |text: &str| text.parse::<Sudoku>().unwrap().clash();
        assert_eq!(clash("3.../.3../..../...."), Some([0, 5]));
        assert_eq!(clash("3.../..3./..../...."), None);
    }

    #[test]
    fn a_digit_past_the_side_is_refused() {
        let refusal = "5.../..../..../....".parse::<Sudoku>().unwrap_err();
        assert!(refusal.to_string().starts_with("5 is not a digit"));
    }
}
