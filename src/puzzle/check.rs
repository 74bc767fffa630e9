//! The check of a finished grid. It shares no code with the fitness function or any solver,
//! so that one mistake cannot both make a false solution and accept it.

use super::grid::Grid;
use super::structure::{Cage, Lines, Operation};
use super::sudoku::Sudoku;
use super::variants::variant::Variant;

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
        let (rules, cells, side) = (&self.0.structure, grid.cells(), grid.width());
        let is_digit = |digit: &u8| (1..=rules.digits).contains(digit);
        if !grid.extends(self.givens()) || !cells.iter().all(is_digit) {
            return false;
        }
        let at = |row: usize, column: usize| cells[row * side + column];
        let rows: Vec<Vec<u8>> = grid.rows().map(<[u8]>::to_vec).collect();
        let column = |column| rows.iter().map(|row| row[column]).collect();
        let columns: Vec<Vec<u8>> = (0..side).map(column).collect();
        if let Lines::Balanced { distinct } = rules.lines {
            return are_balanced(&rows, distinct) && are_balanced(&columns, distinct);
        }

        let digits_in = |group: &[usize]| group.iter().map(|&cell| cells[cell]).collect::<Vec<_>>();
        let mut units = [rows, columns].concat();
        units.extend(rules.regions.iter().map(|region| digits_in(region)));
        // Diagonals and windows are worked out afresh here, not taken from the solvers' lists.
        if !rules.diagonals.is_empty() {
            units.push((0..side).map(|row| at(row, row)).collect());
            units.push((0..side).map(|row| at(row, side - 1 - row)).collect());
        }
        if !rules.windows.is_empty() {
            let lines: Vec<_> = (0..side)
                .filter(|line| line % (side.isqrt() + 1) != 0)
                .collect();
            for rows in lines.chunks(side.isqrt()) {
                for columns in lines.chunks(side.isqrt()) {
                    let row = |&row| columns.iter().map(move |&column| at(row, column));
                    units.push(rows.iter().flat_map(row).collect());
                }
            }
        }
        units.iter().all(|unit| all_differ(unit))
            && (rules.cages.iter()).all(|cage| is_met(cage, &digits_in(&cage.cells)))
    }
}

fn all_differ<T: Eq>(items: &[T]) -> bool {
    (1..items.len()).all(|end| !items[..end].contains(&items[end]))
}

fn are_balanced(lines: &[Vec<u8>], distinct: bool) -> bool {
    let is_legal = |line: &Vec<u8>| {
        2 * line.iter().filter(|&&digit| digit == 1).count() == line.len()
            && line.chunk_by(u8::eq).all(|run| run.len() < 3)
    };
    lines.iter().all(is_legal) && (!distinct || all_differ(lines))
}

fn is_met(cage: &Cage, digits: &[u8]) -> bool {
    let mut numbers = digits.iter().copied().map(u128::from);
    let made = match (cage.operation, digits) {
        (Operation::Sum, _) => Some(numbers.sum()),
        (Operation::Product, _) => numbers.try_fold(1, u128::checked_mul),
        (Operation::Difference, &[one, other]) => Some(one.abs_diff(other).into()),
        (Operation::Quotient, &[one, other]) => {
            let (low, high) = (one.min(other), one.max(other));
            high.is_multiple_of(low).then(|| (high / low).into())
        }
        _ => None,
    };
    made == Some(cage.target) && (!cage.distinct || all_differ(digits))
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
