//! The sizes and shares by which several parts of the parser tell puzzles from other text.

use super::line::count;
use crate::puzzle::{MAX_SIDE, MIN_SIDE};

/// The side of nearly every puzzle, and so the guess where nothing else tells.
pub(super) const USUAL_SIDE: usize = 9;
pub(super) const USUAL_CELLS: usize = USUAL_SIDE * USUAL_SIDE;
/// The cells of the smallest puzzle.
pub(super) const FEWEST_CELLS: usize = MIN_SIDE * MIN_SIDE;
/// A line of blanks alone is an empty 9×9 or 16×16 at these lengths. At any other it is a ruler.
pub(super) const EMPTY_PUZZLE_LENGTHS: [usize; 2] = [USUAL_CELLS, 16 * 16];
/// The characters of the largest digit, and so of any cell or side.
pub(super) const LONGEST_NUMBER: usize = MAX_SIDE.ilog10() as usize + 1;
/// A slip of the hand adds or loses this many cells or rows at most. More is another size of grid.
pub(super) const SLIP: usize = 2;
/// The most empty rows that a sheet is taken to have between its grids.
pub(super) const WIDEST_GAP: usize = 3;

/// A fraction, as its numerator and denominator.
#[derive(Clone, Copy)]
pub(super) struct Share(pub usize, pub usize);

/// Enough to choose between two readings that are otherwise equally likely.
pub(super) const HALF: Share = Share(1, 2);
/// A damaged puzzle still has this share of good cells, and words seldom do.
pub(super) const MOST: Share = Share(3, 4);
/// The same for short text, in which cells may be so many by chance.
pub(super) const NEARLY_ALL: Share = Share(7, 8);

impl Share {
    pub fn is_reached(self, part: usize, whole: usize) -> bool {
        part * self.1 >= whole * self.0
    }

    pub fn is_exceeded(self, part: usize, whole: usize) -> bool {
        part * self.1 > whole * self.0
    }
}

/// Whether `text` has as many separators as lie between the cells of the shortest row.
pub(super) fn has_row_of_fields(text: &[u8], is_separator: impl Fn(u8) -> bool) -> bool {
    count(text, is_separator) >= MIN_SIDE - 1
}

pub(super) fn is_square(number: usize) -> bool {
    number.isqrt().pow(2) == number
}
