//! What is known of the size of the grids to come, and what that tells of a row.

use super::row::Row;
use crate::puzzle::MIN_SIDE;

/// Digits and letters run out at side 36, so a much longer word is a whole puzzle.
pub(super) const LONGEST_WORD: usize = 36 + SLIP;
/// With separators, this many cells are too many for a row and enough for a 12×12.
const LONGEST_LIST: usize = 12 * 12 - SLIP;
/// The most cells that a slip of the hand adds or loses.
const SLIP: usize = 2;

#[derive(Clone, Copy, Default)]
pub(super) struct Expected {
    /// The width and the height, if the options or the caller state them.
    pub stated: Option<(usize, usize)>,
    /// Whether a row may repeat a digit, as a Takuzu's does.
    pub has_repeats: bool,
    /// Whether letters are digits even up to side 9.
    pub has_letters: bool,
}

impl Expected {
    pub fn width(self) -> Option<usize> {
        self.stated.map(|(width, _)| width)
    }

    /// The rows of a grid of this width.
    pub fn height(self, width: usize) -> usize {
        match self.stated {
            Some((own, height)) if own == width => height,
            _ => width.max(1),
        }
    }

    pub fn narrowest(self) -> usize {
        self.width().unwrap_or(MIN_SIDE).min(MIN_SIDE)
    }

    pub fn fewest_cells(self) -> usize {
        self.narrowest() * self.height(self.narrowest())
    }

    /// Whether a row has the cells and the small digits of a whole puzzle, give or take a slip.
    pub fn may_be_puzzle(self, row: &Row) -> bool {
        let side = (row.width() + SLIP).isqrt();
        let is_row = self.has_repeats || self.width() == Some(row.width());
        let is_square = side >= MIN_SIDE && row.width() <= side * side + SLIP;
        !is_row && is_square && row.digits().all(|digit| digit <= side)
    }

    /// Whether a row is a whole puzzle, if its length alone tells.
    pub fn is_puzzle(self, row: &Row) -> Option<bool> {
        match self.stated {
            Some((width, _)) if row.width() == width => Some(false),
            Some((width, height)) if row.width() == width * height => Some(true),
            // At any other length, a line of dashes is a rule.
            _ if row.is_hollow() => Some(!row.is_spaced && [81, 256].contains(&row.width())),
            _ if row.is_spaced => (row.width() > LONGEST_LIST).then_some(true),
            _ => (row.width() > LONGEST_WORD).then_some(true),
        }
    }
}
