//! Scoring a whole grid of any kind of puzzle.

use super::fitness::fitness;
use crate::puzzle::{BoxShape, Cage, Lines, Operation, Puzzle};

/// The fitness of a whole grid of a puzzle, which may have blanks. To score many, make a [`Scoring`].
pub(crate) fn fitness_of(puzzle: &Puzzle, grid: &[u8]) -> u32 {
    match puzzle.as_sudoku() {
        Some(sudoku) => fitness(sudoku.shape(), grid),
        None => Scoring::new(puzzle).fitness(grid),
    }
}

/// One puzzle's rules, laid out for scoring whole grids.
pub(crate) struct Scoring {
    cells: usize,
    digits: u8,
    /// Where there are boxes, the rows, columns and boxes come first in `units`, and the classic
    /// fitness scores them much faster.
    boxes: Option<BoxShape>,
    units: Vec<Vec<usize>>,
    cages: Vec<Cage>,
    /// A Takuzu's rows, and its columns.
    balanced: Vec<Vec<Vec<usize>>>,
    lines_must_differ: bool,
}

impl Scoring {
    pub fn new(puzzle: &Puzzle) -> Self {
        let structure = puzzle.structure();
        let (balanced, lines_must_differ) = match structure.lines {
            Lines::EachOnce => (Vec::new(), false),
            Lines::Balanced { distinct } => (vec![structure.rows(), structure.columns()], distinct),
        };
        Self {
            cells: structure.width * structure.height,
            digits: structure.digits,
            boxes: puzzle.box_shape(),
            units: structure.units(),
            cages: structure.cages,
            balanced,
            lines_must_differ,
        }
    }

    /// The digits missing from the units, plus the broken rules.
    pub fn fitness(&self, grid: &[u8]) -> u32 {
        assert_eq!(grid.len(), self.cells, "the cells must make a whole grid");
        let (classic, others) = match self.boxes {
            Some(boxes) => (fitness(boxes, grid), &self.units[3 * boxes.side()..]),
            None => (0, &self.units[..]),
        };
        let every_digit = (2 << self.digits) - 2;
        let missing = |unit: &Vec<usize>| {
            let present = unit
                .iter()
                .fold(0u128, |set, &cell| set | 1 << grid[cell].min(127));
            (every_digit & !present).count_ones()
        };
        classic + others.iter().map(missing).sum::<u32>() + self.broken_rules(grid)
    }

    /// The part of the fitness that does not come from units with each digit once: one for each
    /// broken cage, and all of a Takuzu's.
    pub fn broken_rules(&self, grid: &[u8]) -> u32 {
        let mut broken = 0;
        self.for_each_fault(grid, |_, count| broken += count);
        broken
    }

    /// For each cell, whether it repeats a digit in a unit or lies in a broken rule. A rule that
    /// still has a blank is not marked.
    pub fn clashes(&self, grid: &[u8]) -> Vec<bool> {
        let mut clashes = vec![false; self.cells];
        for unit in &self.units {
            let mut holders = [None; 256];
            for &cell in unit.iter().filter(|&&cell| grid[cell] != 0) {
                if let Some(other) = holders[usize::from(grid[cell])].replace(cell) {
                    (clashes[cell], clashes[other]) = (true, true);
                }
            }
        }
        self.for_each_fault(grid, |cells, _| {
            if cells.iter().all(|&cell| grid[cell] != 0) {
                cells.iter().for_each(|&cell| clashes[cell] = true);
            }
        });
        clashes
    }

    /// Reports the cells of each broken rule, and what it adds to the fitness.
    #[inline]
    fn for_each_fault(&self, grid: &[u8], mut report: impl FnMut(&[usize], u32)) {
        for cage in &self.cages {
            if !cage_is_met(cage, |cell| grid[cell]) {
                report(&cage.cells, 1);
            }
        }
        for lines in &self.balanced {
            // For each line so far, its places with a 0 and those with a 1.
            let mut earlier = Vec::with_capacity(lines.len());
            for line in lines {
                let [zeros, ones] = [1, 2].map(|digit| {
                    line.iter().rfold(0u64, |bits, &cell| {
                        bits << 1 | u64::from(grid[cell] == digit)
                    })
                });
                let lacking = |bits: u64| (line.len() as u32 / 2).saturating_sub(bits.count_ones());
                if let missing @ 1.. = lacking(zeros) + lacking(ones) {
                    report(line, missing);
                }
                let mut threes = (zeros & zeros >> 1 & zeros >> 2) | (ones & ones >> 1 & ones >> 2);
                while threes != 0 {
                    report(&line[threes.trailing_zeros() as usize..][..3], 1);
                    threes &= threes - 1;
                }
                if self.lines_must_differ && (zeros | ones).count_ones() as usize == line.len() {
                    for (twin, _) in lines
                        .iter()
                        .zip(&earlier)
                        .filter(|(_, bits)| **bits == (zeros, ones))
                    {
                        report(line, 1);
                        report(twin, 0);
                    }
                }
                earlier.push((zeros, ones));
            }
        }
    }
}

/// Whether a cage is full and meets its clue, when its cells hold these digits.
#[inline(always)]
pub(super) fn cage_is_met(cage: &Cage, digit_of: impl Fn(usize) -> u8) -> bool {
    let digits = cage.cells.iter().map(|&cell| digit_of(cell));
    let pair = || {
        let (one, other) = (digit_of(cage.cells[0]), digit_of(cage.cells[1]));
        (u128::from(one.min(other)), u128::from(one.max(other)))
    };
    let has_result = match cage.operation {
        Operation::Sum => u128::from(digits.clone().map(u32::from).sum::<u32>()) == cage.target,
        Operation::Product => {
            digits
                .clone()
                .map(u128::from)
                .try_fold(1, u128::checked_mul)
                == Some(cage.target)
        }
        Operation::Difference => pair().1 - pair().0 == cage.target,
        Operation::Quotient => pair().0.checked_mul(cage.target) == Some(pair().1),
    };
    has_result && {
        let present = digits.fold(0u128, |set, digit| set | 1 << digit.min(127));
        present & 1 == 0 && (!cage.distinct || present.count_ones() as usize == cage.cells.len())
    }
}
