//! The size of a puzzle's grid, and how its digits are written.

use super::grid::{Grid, GridError};

/// The extent of a puzzle's grid, and what its cells can hold.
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

    /// A grid as [`Grid`] displays it, but with the digits that people write.
    pub fn text(self, grid: &Grid) -> String {
        let (mut text, mut number) = (
            String::with_capacity(self.cells() + self.height),
            itoa::Buffer::new(),
        );
        let gap = if self.width > 9 { " " } else { "" };
        for (row, digits) in grid.rows().enumerate() {
            for (column, &digit) in digits.iter().enumerate() {
                text += match (row, column) {
                    (0, 0) => "",
                    (_, 0) => "/",
                    _ => gap,
                };
                text += if digit == 0 {
                    "."
                } else {
                    number.format(self.label(digit))
                };
            }
        }
        text
    }

    /// Reads what [`Extent::text`] writes.
    pub fn parse(self, text: &str) -> Result<Grid, GridError> {
        let cell = |mark: &str| match mark {
            "." => Ok(0),
            _ => (mark.parse().ok())
                .and_then(|label| self.digit(label))
                .ok_or_else(|| GridError::Digit(mark.to_owned())),
        };
        let mut cells = Vec::with_capacity(self.cells());
        let mut is_even = true;
        for (row, number) in text.split('/').zip(1..) {
            if self.width > 9 {
                row.split(' ')
                    .try_for_each(|mark| cell(mark).map(|digit| cells.push(digit)))?;
            } else {
                let mut marks = row.split_inclusive(|_| true);
                marks.try_for_each(|mark| cell(mark).map(|digit| cells.push(digit)))?;
            }
            is_even &= cells.len() == number * self.width;
        }
        if !is_even || cells.len() != self.cells() {
            let (cells, width) = (cells.len(), self.width);
            return Err(GridError::Size { cells, width });
        }
        Grid::new(self.width, &cells)
    }

    /// The grid's digit for a number that people write, if there is one.
    pub fn digit(self, label: u8) -> Option<u8> {
        let index = label.checked_sub(self.lowest)?;
        (index < self.digits).then(|| index + 1)
    }
}
