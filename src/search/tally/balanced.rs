//! The lines of a Takuzu, each as the bits of one word.

use crate::puzzle::Structure;
use crate::search::scoring::threes;

/// How a grid holds a Takuzu's 1.
const ONE: u8 = 2;

/// The rows and then the columns, with a bit set for each 1.
#[derive(Clone)]
pub struct BalancedLines {
    lines: Vec<u64>,
    width: usize,
    height: usize,
    /// Whether two rows, or two columns, must differ.
    distinct: bool,
}

impl BalancedLines {
    pub fn new(structure: &Structure, distinct: bool) -> Self {
        let (width, height) = (structure.width, structure.height);
        Self {
            lines: vec![0; height + width],
            width,
            height,
            distinct,
        }
    }

    pub fn count(&mut self, grid: &[u8]) {
        for cell in (0..grid.len()).filter(|&cell| grid[cell] == ONE) {
            self.flip(cell);
        }
    }

    pub fn change(&self, grid: &[u8], [first, second]: [usize; 2]) -> i32 {
        if grid[first] == grid[second] {
            return 0;
        }
        let (rows, columns) = self.lines.split_at(self.height);
        let places = [first, second].map(|cell| (cell / self.width, cell % self.width));
        self.change_in(rows, self.width, places)
            + self.change_in(
                columns,
                self.height,
                places.map(|(row, column)| (column, row)),
            )
    }

    pub fn exchange(&mut self, grid: &[u8], [first, second]: [usize; 2]) {
        if grid[first] != grid[second] {
            self.flip(first);
            self.flip(second);
        }
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.lines.copy_from_slice(&other.lines);
    }

    fn flip(&mut self, cell: usize) {
        let (row, column) = (cell / self.width, cell % self.width);
        self.lines[row] ^= 1 << column;
        self.lines[self.height + column] ^= 1 << row;
    }

    /// What two flips, each at a line and a place in it, add to the fitness of parallel lines.
    fn change_in(&self, lines: &[u64], length: usize, [first, second]: [(usize, usize); 2]) -> i32 {
        // The flips are made in turn, so the second may meet a line that the first has changed.
        let (was, is) = (lines[first.0], lines[first.0] ^ 1 << first.1);
        let other_was = if first.0 == second.0 {
            is
        } else {
            lines[second.0]
        };
        let other_is = other_was ^ 1 << second.1;
        let cost = |line| faults(line, length);
        let change = cost(is) - cost(was) + cost(other_is) - cost(other_was);
        if !self.distinct {
            return change;
        }
        let copies = |line: u64| lines.iter().filter(|&&other| other == line).count() as i32;
        let copies_later =
            |line: u64| copies(line) - i32::from(line == was) + i32::from(line == is);
        change + copies(is) - (copies(was) - 1) + copies_later(other_is)
            - (copies_later(other_was) - 1)
    }
}

/// The digits missing from a full line, and its runs of three alike.
fn faults(ones: u64, length: usize) -> i32 {
    let zeros = !ones & ((1 << length) - 1);
    (ones.count_ones().abs_diff(length as u32 / 2) + (threes(ones) | threes(zeros)).count_ones())
        as i32
}
