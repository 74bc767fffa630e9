//! The words in which a puzzle states its rules. `model` turns them into linear constraints, so
//! a variant needs to know nothing of variables or back ends.

use super::{BoxShape, Clash, Grid};

/// The extent of a puzzle's grid, and what its cells can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    pub width: usize,
    pub height: usize,
    /// A [`Grid`] holds 1 up to this, whatever people call those digits.
    pub digits: u8,
    /// How the digit 1 is written: 0 in Takuzu.
    pub lowest: u8,
}

/// One thing that a solution must do. Cells are numbered from 0 in reading order.
#[derive(Clone, Debug)]
pub(crate) enum Rule {
    /// These cells hold every digit once.
    EachOnce(Vec<usize>),
    /// No digit is in two of these cells.
    Distinct(Vec<usize>),
    /// Exactly this many of the placements, each a cell and a digit, are made.
    Exactly(u32, Vec<(usize, u8)>),
    /// At most this many of the placements are made.
    AtMost(u32, Vec<(usize, u8)>),
    /// Two runs of cells, with no cell in common, differ in at least one place.
    Differ(Vec<usize>, Vec<usize>),
    /// The digits in these cells, in any order, are as `contents` says.
    Holds {
        cells: Vec<usize>,
        contents: Contents,
        /// How often the other rules let one digit appear here. The lower, the smaller the model.
        copies: usize,
    },
    /// No grid will do, for a reason that a search would be slow to find.
    Impossible(String),
}

/// What a group of cells may hold.
#[derive(Clone, Debug)]
pub(crate) enum Contents {
    Sum(u128),
    Product(u128),
    /// One of these collections of digits, no two of them alike.
    OneOf(Vec<Vec<u8>>),
}

impl Rule {
    /// Why no grid with these givens obeys this rule, if that is plain to see.
    pub(super) fn flaw(&self, givens: &Grid) -> Option<String> {
        let (digits, width) = (givens.cells(), givens.width());
        match self {
            Self::Impossible(reason) => Some(reason.clone()),
            Self::EachOnce(cells) | Self::Distinct(cells) => {
                let mut holders = [None; 256];
                let mut given = cells.iter().filter(|&&cell| digits[cell] != 0);
                given.find_map(|&cell| {
                    let digit = digits[cell];
                    let first = holders[usize::from(digit)].replace(cell)?;
                    let cells = [first, cell].map(|cell| (cell / width, cell % width));
                    Some(Clash { digit, cells }.to_string())
                })
            }
            _ => None,
        }
    }
}

impl Board {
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
        let label = |&digit: &u8| match digit {
            0 => ".".to_owned(),
            _ => self.label(digit).to_string(),
        };
        let gap = if self.width > 9 { " " } else { "" };
        let row = |row: &[u8]| row.iter().map(label).collect::<Vec<_>>().join(gap);
        grid.rows().map(row).collect::<Vec<_>>().join("/")
    }

    /// The cells of each row.
    pub fn rows(self) -> impl Iterator<Item = Vec<usize>> {
        (0..self.height).map(move |row| (row * self.width..(row + 1) * self.width).collect())
    }

    /// The cells of each column.
    pub fn columns(self) -> impl Iterator<Item = Vec<usize>> {
        (0..self.width).map(move |column| (column..self.cells()).step_by(self.width).collect())
    }
}

impl BoxShape {
    /// The classic rules.
    pub(crate) fn rules(self) -> Vec<Rule> {
        // A box that is a whole line says nothing new.
        let families = if self.rows().min(self.columns()) == 1 {
            2
        } else {
            3
        };
        (0..families * self.side())
            .map(|unit| Rule::EachOnce(self.unit_cells(unit).collect()))
            .collect()
    }
}
