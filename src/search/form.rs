//! Forms: the ways to cut a grid into groups of cells that keep their digits.

use std::str::FromStr;

use super::parameters::{ParameterError, named};
use crate::puzzle::{Lines, Puzzle, Structure};
use crate::rng::Rng;

/// Which cells trade digits with each other. A grid in a form is full, and each of its groups
/// holds the digits that it holds in a solution, so a search has only to put them in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// The boxes, or a jigsaw's regions. A calcudoku and a Takuzu have neither, and use their rows.
    #[default]
    Natural,
    /// The rows.
    Rows,
    /// The columns.
    Columns,
}

/// The free cells of one box, region or line, and the digits that its givens leave for them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Group {
    /// The free cells, in reading order.
    pub cells: Vec<usize>,
    /// Their digits, in rising order. Only in a Takuzu does a digit come more than once.
    pub digits: Vec<u8>,
}

impl FromStr for Form {
    type Err = ParameterError;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        named("form", name, &Self::NAMED)
    }
}

impl Form {
    /// Each form with the name by which users choose it.
    pub const NAMED: [(&str, Self); 3] = [
        ("box", Self::Natural),
        ("row", Self::Rows),
        ("column", Self::Columns),
    ];

    /// The same form, with `Natural` left only where there are boxes or regions.
    pub(super) fn within(self, structure: &Structure) -> Self {
        match self {
            Self::Natural if structure.regions.is_empty() => Self::Rows,
            form => form,
        }
    }

    /// Every group of a puzzle, those without a free cell too.
    pub(crate) fn groups(self, puzzle: &Puzzle) -> Vec<Group> {
        let structure = puzzle.structure();
        let (digits, lines) = (structure.digits, structure.lines);
        let parts = match self.within(&structure) {
            Self::Natural => structure.regions,
            Self::Rows => structure.rows(),
            Self::Columns => structure.columns(),
        };
        let givens = puzzle.givens().cells();
        let group = |mut cells: Vec<usize>| {
            let copies = match lines {
                Lines::EachOnce => 1,
                Lines::Balanced { .. } => cells.len() / 2,
            };
            let mut given = [0u8; 256];
            for &cell in &cells {
                given[usize::from(givens[cell])] += 1;
            }
            cells.retain(|&cell| givens[cell] == 0);
            let mut left = Vec::with_capacity(cells.len());
            for digit in 1..=digits {
                left.extend((usize::from(given[usize::from(digit)])..copies).map(|_| digit));
            }
            Group {
                cells,
                digits: left,
            }
        };
        parts.into_iter().map(group).collect()
    }
}

impl Group {
    /// Deals the group's digits at random to its cells of `grid`.
    #[inline]
    pub fn fill(&self, grid: &mut [u8], rng: &mut Rng) {
        for (place, (&cell, &digit)) in self.cells.iter().zip(&self.digits).enumerate() {
            grid[cell] = digit;
            grid.swap(cell, self.cells[rng.below(place + 1)]);
        }
    }

    /// Whether the digits can lie in more than one order.
    pub fn can_change(&self) -> bool {
        self.digits.first() != self.digits.last()
    }

    /// False if the givens hold too many of some digit, so that the rest cannot fit.
    pub(crate) fn can_be_filled(&self) -> bool {
        self.cells.len() == self.digits.len()
    }

    /// Whether the group's cells of `grid` hold its digits, in any order.
    pub fn is_kept_by(&self, grid: &[u8]) -> bool {
        let mut held = [0u8; 256];
        self.cells
            .iter()
            .for_each(|&cell| held[usize::from(grid[cell])] += 1);
        let mut runs = self.digits.chunk_by(u8::eq);
        runs.all(|run| usize::from(held[usize::from(run[0])]) == run.len())
    }
}
