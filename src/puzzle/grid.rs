//! A rectangle of digits and blanks, and the text in which results store it.

use std::fmt;
use std::num::NonZeroU8;
use std::str::FromStr;

use itertools::Either;
use smallvec::SmallVec;

use super::{MAX_SIDE, Parsed, PuzzleError, refuse};

/// The marks for a blank, besides a 0 that is no digit.
pub(crate) const BLANKS: [char; 5] = ['.', '_', '-', '*', '?'];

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
/// # Ok::<(), sudoku_bench::puzzle::PuzzleError>(())
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Grid {
    /// Never 0, which leaves that value for the tag of an enum that holds a grid.
    width: NonZeroU8,
    /// A 9×9 lies inline: an allocation would show beside the microsecond that solves it.
    cells: SmallVec<[u8; 81]>,
}

impl Grid {
    /// The grid with `width` of these cells in each row.
    #[inline]
    pub fn new(width: usize, cells: &[u8]) -> Result<Self, PuzzleError> {
        let (sides, count) = (1..=MAX_SIDE, cells.len());
        if sides.contains(&width)
            && count.is_multiple_of(width)
            && sides.contains(&(count / width))
            && let Some(width) = NonZeroU8::new(width as u8)
        {
            let cells = SmallVec::from_slice(cells);
            return Ok(Self { width, cells });
        }
        refuse!("{count} cells do not make a grid {width} wide")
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

    /// Its rows with `between` them, where the digit 1 is written as `lowest`.
    pub(crate) fn text(&self, lowest: u8, between: &str) -> String {
        let mut text = String::with_capacity(self.cells.len() + self.height());
        for row in self.rows() {
            text += if text.is_empty() { "" } else { between };
            for (column, &digit) in row.iter().enumerate() {
                if column > 0 && row.len() > 9 {
                    text.push(' ');
                }
                match digit.checked_sub(1).map(|index| index + lowest) {
                    None => text.push('.'),
                    Some(label @ ..=9) => text.push(char::from(b'0' + label)),
                    Some(label) => text += itoa::Buffer::new().format(label),
                }
            }
        }
        text
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(1, "/"))
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Grid {
    type Err = PuzzleError;

    /// Reads what `Display` writes. For puzzles as people keep them, see `formats`.
    fn from_str(text: &str) -> Parsed<Self> {
        let rows = text.split('/');
        let mut extent = Extent::square(MAX_SIDE);
        extent.height = rows.clone().count();
        extent.width = rows.clone().flat_map(|row| extent.marks(row)).count() / extent.height;
        extent.parse(rows)
    }
}

/// The size of a puzzle's grid, and what its cells can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Extent {
    pub width: usize,
    pub height: usize,
    /// A [`Grid`] holds 1 up to this, whatever people call those digits.
    pub digits: u8,
    /// How the digit 1 is written: 0 in Takuzu.
    pub lowest: u8,
}

impl Extent {
    /// A square that holds the digits 1 to `side`.
    pub fn square(side: usize) -> Self {
        Self {
            width: side,
            height: side,
            digits: side as u8,
            lowest: 1,
        }
    }

    pub fn cells(self) -> usize {
        self.width * self.height
    }

    /// The number that people write for a grid's digit.
    pub fn label(self, digit: u8) -> u8 {
        digit - 1 + self.lowest
    }

    /// Reads all the rows of a grid, or one unbroken run of its cells.
    pub fn parse<'a>(self, rows: impl IntoIterator<Item = &'a str>) -> Parsed<Grid> {
        let (lowest, highest) = (self.lowest, self.label(self.digits));
        let digit = |mark: &str| match mark.parse() {
            Ok(label) if (lowest..=highest).contains(&label) => Ok(label - lowest + 1),
            Ok(0) => Ok(0),
            _ if mark.strip_prefix(BLANKS) == Some("") => Ok(0),
            _ => refuse!("{mark:?} cannot be a given; use {lowest} to {highest}, or . for a blank"),
        };
        let numerals = b'0' + lowest..=b'0' + highest.min(9);
        let mut cells = Vec::with_capacity(self.cells());
        let mut widths = Vec::with_capacity(self.height);
        for row in rows {
            let above = cells.len();
            // Stored grids are mostly runs of digits, and a report may read millions.
            if row.bytes().all(|byte| numerals.contains(&byte)) {
                cells.extend(row.bytes().map(|byte| byte - numerals.start() + 1));
            } else {
                for mark in self.marks(row) {
                    cells.push(digit(mark)?);
                }
            }
            widths.push(cells.len() - above);
        }
        let (Self { width, height, .. }, rows) = (self, widths.len());
        match widths.iter().zip(1..).find(|&(&own, _)| own != width) {
            _ if widths == [self.cells()] => {}
            _ if rows != height => refuse!(
                "the givens have {rows} rows, but the grid has {height}; give every row or none, \
                 with . for a blank"
            ),
            Some((own, row)) => refuse!("row {row} of the givens has {own} cells, not {width}"),
            None => {}
        }
        Grid::new(width, &cells)
    }

    /// The cells of a row: its words if it has spaces and digits pass 9, and else its characters.
    fn marks(self, row: &str) -> impl Iterator<Item = &str> {
        match self.digits > 9 && row.contains(char::is_whitespace) {
            true => Either::Left(row.split_whitespace()),
            false => Either::Right(row.matches(|mark: char| !mark.is_whitespace())),
        }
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
