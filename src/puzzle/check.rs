//! The check of a finished grid. It shares no code with the fitness function or any solver,
//! so that one mistake cannot both make a false solution and accept it.

use itertools::Itertools;

use super::constraint::{Condition, Constraint};
use super::grid::Grid;
use super::sudoku::Sudoku;
use super::variant::Variant;

impl Sudoku {
    /// Whether `grid` keeps the givens and has each digit once in every row, column and box.
    pub fn is_solved_by(&self, grid: &Grid) -> bool {
        let (height, width) = (self.shape().rows(), self.shape().columns());
        let side = height * width;
        let blocks_are_complete = |height: usize, width: usize| {
            let mut corners = (0..side)
                .step_by(height)
                .flat_map(|top| (0..side).step_by(width).map(move |left| (top, left)));
            corners.all(|(top, left)| {
                let mut seen = [false; 256];
                for row in grid.rows().skip(top).take(height) {
                    for &digit in &row[left..left + width] {
                        seen[usize::from(digit)] = true;
                    }
                }
                seen[1..=side].iter().all(|&seen| seen)
            })
        };
        grid.extends(self.givens())
            && blocks_are_complete(1, side)
            && blocks_are_complete(side, 1)
            && blocks_are_complete(height, width)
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
        Condition::Run => {
            (digits.iter().sorted().tuple_windows()).all(|(low, high)| *high == low + 1)
        }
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
        let mut pairs = givens.cells().iter().zip(self.cells());
        (self.width(), self.height()) == (givens.width(), givens.height())
            && pairs.all(|(&given, &digit)| given == 0 || given == digit)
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
