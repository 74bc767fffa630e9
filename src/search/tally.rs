//! How often each digit stands in each row and column of a box-form grid.

use std::sync::Arc;

use crate::puzzle::BoxShape;

/// Scores and records the exchange of two cells, given the digits that they now hold.
pub trait Tally: Clone {
    fn of(shape: BoxShape, cells: &[u8]) -> Self;

    /// What the exchange would add to the fitness.
    fn change(&self, cells: [usize; 2], digits: [u8; 2]) -> i32;

    fn exchange(&mut self, cells: [usize; 2], digits: [u8; 2]);

    /// Like `clone_from`, but sure not to allocate.
    fn copy_from(&mut self, other: &Self);
}

/// For any shape: a byte for each line and digit.
#[derive(Clone)]
pub struct Counts {
    counts: Vec<u8>,
    /// For each cell, where the counts of its row and of its column begin.
    lines: Arc<[[u16; 2]]>,
}

impl Counts {
    /// For the rows and then the columns, the line of each of the two cells.
    #[inline(always)]
    fn lines(&self, [first, second]: [usize; 2]) -> [[usize; 2]; 2] {
        let (first, second) = (self.lines[first], self.lines[second]);
        [0, 1].map(|way| [first[way].into(), second[way].into()])
    }
}

impl Tally for Counts {
    fn of(shape: BoxShape, cells: &[u8]) -> Self {
        let side = shape.side();
        let starts =
            |cell| [cell / side, side + cell % side].map(|line| (line * (side + 1)) as u16);
        let mut tally = Self {
            counts: vec![0; 2 * side * (side + 1)],
            lines: (0..cells.len()).map(starts).collect(),
        };
        for (lines, &digit) in tally.lines.iter().zip(cells) {
            for &line in lines {
                tally.counts[usize::from(line) + usize::from(digit)] += 1;
            }
        }
        tally
    }

    #[inline(always)]
    fn change(&self, cells: [usize; 2], digits: [u8; 2]) -> i32 {
        let [first, second] = digits.map(usize::from);
        let replace = |line: usize, old: usize, new: usize| {
            i32::from(self.counts[line + old] == 1) - i32::from(self.counts[line + new] == 0)
        };
        // An exchange within a line leaves that line as it was.
        let way = |[from, to]: [usize; 2]| {
            i32::from(from != to) * (replace(from, first, second) + replace(to, second, first))
        };
        let [rows, columns] = self.lines(cells);
        way(rows) + way(columns)
    }

    #[inline(always)]
    fn exchange(&mut self, cells: [usize; 2], digits: [u8; 2]) {
        let [first, second] = digits.map(usize::from);
        for [from, to] in self.lines(cells) {
            self.counts[from + first] -= 1;
            self.counts[to + first] += 1;
            self.counts[to + second] -= 1;
            self.counts[from + second] += 1;
        }
    }

    #[inline]
    fn copy_from(&mut self, other: &Self) {
        self.counts.copy_from_slice(&other.counts);
    }
}

/// For the 9×9: a word for each digit, with three bits for each of the 18 lines.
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
    fn of(_: BoxShape, cells: &[u8]) -> Self {
        let mut words = [3 * LOW_BITS; 16];
        for (lines, &digit) in LINES.iter().zip(cells) {
            words[Self::slot(digit)] += lines;
        }
        Self(words)
    }

    #[inline(always)]
    fn change(&self, cells: [usize; 2], digits: [u8; 2]) -> i32 {
        const PRESENT: u64 = 4 * LOW_BITS;
        let present = |[first, second]: [u64; 2]| {
            ((first & PRESENT) + 2 * (second & PRESENT)).count_ones() as i32
        };
        let (before, after) = self.words(cells, digits);
        present(before) - present(after)
    }

    #[inline(always)]
    fn exchange(&mut self, cells: [usize; 2], digits: [u8; 2]) {
        let (_, [first, second]) = self.words(cells, digits);
        self.0[Self::slot(digits[0])] = first;
        self.0[Self::slot(digits[1])] = second;
    }

    #[inline]
    fn copy_from(&mut self, other: &Self) {
        self.0 = other.0;
    }
}
