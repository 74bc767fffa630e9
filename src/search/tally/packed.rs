//! The tally for the classic 9×9 in its box form, where nearly all searching is done.

use super::Tally;
use crate::puzzle::Puzzle;
use crate::search::form::Form;
use crate::search::scoring::Grading;

/// A word for each digit, with three bits for each of the 18 lines.
///
/// A line crosses three boxes, so a count is at most 3. It is stored plus 3, which sets its top
/// bit just when the digit is present. Moving a digit is then one addition, and scoring a
/// population count.
#[derive(Clone)]
pub struct Packed([u64; 16]);

const LOW_BITS: u64 = 0o111_111_111_111_111_111;

/// For each cell, a one in the count of its row and of its column.
static LINES: [u64; 81] = {
    let mut lines = [0; 81];
    let mut cell = 0;
    while cell < 81 {
        lines[cell] = 1 << (3 * (cell / 9)) | 1 << (27 + 3 * (cell % 9));
        cell += 1;
    }
    lines
};

impl Packed {
    /// The words of the two digits, before the exchange and after it.
    #[inline(always)]
    fn words(&self, [from, to]: [usize; 2], digits: [u8; 2]) -> ([u64; 2], [u64; 2]) {
        let [first, second] = [self.0[Self::slot(digits[0])], self.0[Self::slot(digits[1])]];
        let shift = LINES[to].wrapping_sub(LINES[from]);
        (
            [first, second],
            [first.wrapping_add(shift), second.wrapping_sub(shift)],
        )
    }

    /// The remainder spares a bounds check.
    #[inline(always)]
    fn slot(digit: u8) -> usize {
        usize::from(digit % 16)
    }
}

impl Tally for Packed {
    fn new(_: &Puzzle, _: Form, _: Grading) -> Self {
        Self([3 * LOW_BITS; 16])
    }

    fn count(&mut self, grid: &[u8]) {
        for (lines, &digit) in LINES.iter().zip(grid) {
            self.0[Self::slot(digit)] += lines;
        }
    }

    #[inline(always)]
    fn change(&self, grid: &[u8], cells: [usize; 2]) -> i32 {
        const PRESENT: u64 = 4 * LOW_BITS;
        let present = |[first, second]: [u64; 2]| {
            ((first & PRESENT) + 2 * (second & PRESENT)).count_ones() as i32
        };
        let (before, after) = self.words(cells, [grid[cells[0]], grid[cells[1]]]);
        present(before) - present(after)
    }

    #[inline(always)]
    fn exchange(&mut self, grid: &[u8], cells: [usize; 2]) {
        let digits = [grid[cells[0]], grid[cells[1]]];
        let (_, [first, second]) = self.words(cells, digits);
        self.0[Self::slot(digits[0])] = first;
        self.0[Self::slot(digits[1])] = second;
    }

    #[inline]
    fn copy_from(&mut self, other: &Self) {
        self.0 = other.0;
    }
}
