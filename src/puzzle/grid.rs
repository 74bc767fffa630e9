//! A rectangle of digits and blanks, and the text in which results store it.

use std::fmt::{self, Write};
use std::num::NonZeroU8;
use std::str::FromStr;

use smallvec::SmallVec;

use super::shape::MAX_SIDE;

/// Cells in reading order: 0 for a blank, otherwise a digit from 1.
///
/// As text it is its rows joined by `/`, with `.` for a blank and spaces between cells above
/// side 9. Grids of one size compare row by row, so the least is the smallest completion.
///
/// ```
/// use sudoku_bench::puzzle::Grid;
///
/// let grid: Grid = "12../34../..../...1".parse()?;
/// assert_eq!(grid.cells()[..4], [1, 2, 0, 0]);
/// assert_eq!(grid.filled(), 5);
/// # Ok::<(), sudoku_bench::puzzle::GridError>(())
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Grid {
    /// Never 0, which leaves that value for the tag of an enum that holds a grid.
    width: NonZeroU8,
    /// A 9×9 lies inline: an allocation would show beside the microsecond that solves it.
    cells: SmallVec<[u8; 81]>,
}

/// Why some cells do not make a grid or a puzzle.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// The cells do not fill the rows that were asked for.
    #[error("{cells} cells do not make a grid {width} wide")]
    Size {
        /// The cells given.
        cells: usize,
        /// The cells in a row.
        width: usize,
    },
    /// A cell holds something other than a blank or one of the grid's digits.
    #[error("{0:?} is not a digit of this grid; use 1 up to its side, or . for a blank")]
    Digit(String),
}

impl Grid {
    /// The grid with `width` of these cells in each row.
    #[inline]
    pub fn new(width: usize, cells: &[u8]) -> Result<Self, GridError> {
        let sides = 1..=MAX_SIDE;
        if sides.contains(&width)
            && let Some(stored) = NonZeroU8::new(width as u8)
            && cells.len().is_multiple_of(width)
            && sides.contains(&(cells.len() / width))
        {
            Ok(Self {
                width: stored,
                cells: SmallVec::from_slice(cells),
            })
        } else {
            Err(GridError::Size {
                cells: cells.len(),
                width,
            })
        }
    }

    /// A 9×9, without the checks and copies of [`Grid::new`].
    #[inline(always)]
    pub(super) fn of_side_nine(cells: [u8; 81]) -> Self {
        Self {
            width: const { NonZeroU8::new(9).unwrap() },
            cells: SmallVec::from_buf(cells),
        }
    }

    /// A grid of this one's size with other contents.
    #[inline]
    pub(crate) fn with_cells(&self, cells: &[u8]) -> Self {
        assert_eq!(cells.len(), self.cells.len(), "a grid keeps its size");
        Self {
            width: self.width,
            cells: SmallVec::from_slice(cells),
        }
    }

    /// The cells in a row.
    #[inline]
    pub fn width(&self) -> usize {
        self.width.get().into()
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> usize {
        self.cells.len() / self.width()
    }

    /// Every cell, in reading order.
    #[inline]
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// Every cell, to be changed.
    #[inline]
    pub fn cells_mut(&mut self) -> &mut [u8] {
        &mut self.cells
    }

    /// The rows, from the top.
    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.cells.chunks_exact(self.width())
    }

    /// How many cells are not blank.
    pub fn filled(&self) -> usize {
        // A narrow sum fits more cells in a vector, and no grid overflows it.
        let counts = self.cells.iter().map(|&digit| u16::from(digit != 0));
        counts.sum::<u16>().into()
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, row) in self.rows().enumerate() {
            if index > 0 {
                f.write_char('/')?;
            }
            for (column, &digit) in row.iter().enumerate() {
                if column > 0 && self.width() > 9 {
                    f.write_char(' ')?;
                }
                match digit {
                    0 => f.write_char('.')?,
                    1..=9 => f.write_char(char::from(b'0' + digit))?,
                    _ => write!(f, "{digit}")?,
                }
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Grid {
    type Err = GridError;

    /// Reads what `Display` writes. For puzzles as people keep them, see `formats`.
    fn from_str(text: &str) -> Result<Self, GridError> {
        let digit = |token: &str| match token {
            "." => Ok(0),
            _ => token
                .parse()
                .map_err(|_| GridError::Digit(token.to_owned())),
        };
        let row = |row: &str| -> Result<Vec<u8>, GridError> {
            if row.contains(' ') {
                row.split(' ').map(digit).collect()
            } else {
                row.split_inclusive(|_| true).map(digit).collect()
            }
        };
        let rows = text.split('/').map(row).collect::<Result<Vec<_>, _>>()?;
        let (width, cells) = (rows[0].len(), rows.concat());
        if rows.iter().any(|row| row.len() != width) {
            return Err(GridError::Size {
                cells: cells.len(),
                width,
            });
        }
        Self::new(width, &cells)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_round_trips_on_both_sides_of_nine() {
        for text in [
            "12../34../..../...1",
            "1 . 3 4 5 6 7 8 9 10/. . . . . . . . 10 .",
        ] {
            assert_eq!(text.parse::<Grid>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn ragged_or_foreign_text_is_refused() {
        for text in ["", "123/1/12345", "12/3é"] {
            assert!(text.parse::<Grid>().is_err(), "{text}");
        }
    }
}
