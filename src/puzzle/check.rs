//! The check of a finished grid. It shares no code with the fitness function or any solver,
//! so that one mistake cannot both make a false solution and accept it.

use super::{Grid, Sudoku};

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
