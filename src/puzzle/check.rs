//! The check of a finished grid. It shares no code with the fitness function or any solver,
//! so that one mistake cannot both make a false solution and accept it.

use itertools::Itertools;

use super::{Condition, Constraint, Grid, MAX_SIDE, Sudoku, Variant};

impl Sudoku {
    /// Whether `grid` keeps the givens and has each digit once in every row, column and box.
    pub fn is_solved_by(&self, grid: &Grid) -> bool {
        let (height, width) = (self.shape().rows(), self.shape().columns());
        let side = height * width;
        if !grid.extends(self.givens())
            || grid.cells().iter().fold(0, |most, &digit| digit.max(most)) > side as u8
        {
            return false;
        }
        // A unit has `side` cells, so it holds each digit once if it holds them all.
        let all = (1_u128 << (side + 1)) - 2;
        let (mut columns, mut are_complete) = ([0; MAX_SIDE], true);
        for band in grid.cells().chunks(height * side) {
            let mut boxed = [0; MAX_SIDE];
            for row in band.chunks(side) {
                let mut seen = 0;
                for (column, &digit) in boxed.iter_mut().zip(row) {
                    *column |= 1 << digit;
                    seen |= 1 << digit;
                }
                are_complete &= seen == all;
            }
            let mut boxes = boxed[..side].chunks(width);
            are_complete &=
                boxes.all(|parts| parts.iter().fold(0, |seen, part| seen | part) == all);
            for (column, part) in columns.iter_mut().zip(&boxed[..side]) {
                *column |= part;
            }
        }
        are_complete && columns[..side].iter().all(|&seen| seen == all)
    }
}

impl Variant {
    pub(super) fn is_solved_by(&self, grid: &Grid) -> bool {
        let (structure, cells) = (self.structure(), grid.cells());
        let is_met = |constraint: &Constraint| {
            let digits: Vec<_> = constraint.cells.iter().map(|&cell| cells[cell]).collect();
            is_met(&constraint.condition, &digits)
        };
        grid.extends(self.givens())
            && (cells.iter()).all(|digit| (1..=structure.digits).contains(digit))
            && structure.constraints().iter().all(is_met)
    }
}

fn is_met(condition: &Condition, digits: &[u8]) -> bool {
    let is_in = |set: u128, digit: u8| set & 1 << (digit - 1) != 0;
    match condition {
        Condition::Allowed(set) => is_in(*set, digits[0]),
        Condition::Distinct => digits.iter().all_unique(),
        Condition::Run => digits.iter().sorted().is_sorted_by(|&&a, &&b| b == a + 1),
        Condition::Sum {
            weights,
            total,
            distinct,
        } => {
            let terms =
                (digits.iter().zip(weights)).map(|(&digit, weight)| i64::from(digit) * weight);
            terms.sum::<i64>() == *total && (!distinct || digits.iter().all_unique())
        }
        Condition::Product(target) => {
            let mut factors = digits.iter().copied().map(u128::from);
            factors.try_fold(1, u128::checked_mul) == Some(*target)
        }
        Condition::Pair(table) => is_in(table[usize::from(digits[0]) - 1], digits[1]),
        Condition::Balanced => {
            2 * digits.iter().filter(|&&digit| digit == 1).count() == digits.len()
                && digits.chunk_by(u8::eq).all(|run| run.len() < 3)
        }
        Condition::Differ => digits[..digits.len() / 2] != digits[digits.len() / 2..],
    }
}

impl Grid {
    /// Whether this grid is the size of `givens` and keeps each of its digits.
    pub fn extends(&self, givens: &Grid) -> bool {
        // With no early exit, the compiler can test many cells at once.
        let pairs = givens.cells().iter().zip(self.cells());
        (self.width(), self.height()) == (givens.width(), givens.height())
            && pairs.fold(true, |all, (&given, &digit)| {
                all & ((given == 0) | (given == digit))
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rule_is_checked() {
        let sudoku: Sudoku = "1.../..../..../....".parse().unwrap();
        assert!(sudoku.is_solved_by(&"1234/3412/2143/4321".parse().unwrap()));
        for (fault, grid) in [
            ("given", "2134/3421/1243/4312"),
            ("row", "1232/3414/2143/4321"),
            ("column", "1243/3412/2143/4321"),
            ("box", "1234/2341/3412/4123"),
            ("blank", "1234/3412/2143/432."),
            ("size", "1234/3412"),
        ] {
            assert!(!sudoku.is_solved_by(&grid.parse().unwrap()), "{fault}");
        }
    }
}
