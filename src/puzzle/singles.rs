//! Candidates, and the naked and hidden singles that follow from them.

use super::sudoku::Sudoku;

/// The digits that each row, column and box still lacks; bit `d - 1` stands for digit `d`.
struct Lacking {
    digits: Vec<u128>,
    units: Vec<[usize; 3]>,
}

impl Lacking {
    fn new(sudoku: &Sudoku) -> Self {
        let shape = sudoku.shape();
        let units: Vec<_> = (0..shape.cells())
            .map(|cell| shape.units_of(cell))
            .collect();
        let mut lacking = Self {
            digits: vec![(1 << shape.side()) - 1; 3 * shape.side()],
            units,
        };
        for (cell, &digit) in sudoku.givens().cells().iter().enumerate() {
            if digit != 0 {
                lacking.place(cell, 1 << (digit - 1));
            }
        }
        lacking
    }

    fn candidates(&self, cell: usize) -> u128 {
        let [row, column, block] = self.units[cell];
        self.digits[row] & self.digits[column] & self.digits[block]
    }

    fn place(&mut self, cell: usize, digit: u128) {
        for unit in self.units[cell] {
            self.digits[unit] &= !digit;
        }
    }

    /// For each unit, the digits with one place left; `None` if some digit has none.
    fn hidden_singles(&self, open: &[usize]) -> Option<Vec<u128>> {
        let mut once = vec![0; self.digits.len()];
        let mut twice = once.clone();
        for &cell in open {
            let candidates = self.candidates(cell);
            for unit in self.units[cell] {
                twice[unit] |= once[unit] & candidates;
                once[unit] |= candidates;
            }
        }
        (once == self.digits).then(|| {
            once.iter()
                .zip(twice)
                .map(|(once, twice)| once & !twice)
                .collect()
        })
    }
}

impl Sudoku {
    /// For each cell, the digits that no given excludes, with bit `d - 1` for digit `d`.
    /// A given cell has none.
    pub fn candidates(&self) -> Vec<u128> {
        let lacking = Lacking::new(self);
        let cells = self.givens().cells().iter().enumerate();
        cells
            .map(|(cell, &digit)| {
                if digit == 0 {
                    lacking.candidates(cell)
                } else {
                    0
                }
            })
            .collect()
    }

    /// This puzzle with naked and hidden singles filled in until none is left, or `None` if
    /// they show that it has no solution.
    pub fn with_singles(&self) -> Option<Sudoku> {
        let mut lacking = Lacking::new(self);
        let mut cells = self.givens().cells().to_vec();
        let mut open: Vec<usize> = (0..cells.len()).filter(|&cell| cells[cell] == 0).collect();
        // Without a clash, each open cell leaves its three units one digit short.
        let short: usize = lacking
            .digits
            .iter()
            .map(|digits| digits.count_ones() as usize)
            .sum();
        if short != 3 * open.len() {
            return None;
        }
        loop {
            let hidden = lacking.hidden_singles(&open)?;
            for &cell in &open {
                let candidates = lacking.candidates(cell);
                let [row, column, block] = lacking.units[cell];
                let forced = candidates & (hidden[row] | hidden[column] | hidden[block]);
                let choice = if forced == 0 { candidates } else { forced };
                if choice.is_power_of_two() {
                    cells[cell] = choice.trailing_zeros() as u8 + 1;
                    lacking.place(cell, choice);
                } else if choice == forced {
                    // The cell can hold nothing, or must hold two digits.
                    return None;
                }
            }
            let before = open.len();
            open.retain(|&cell| cells[cell] == 0);
            if open.len() == before {
                return Some(self.with_givens(&cells));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn singles(text: &str) -> Option<String> {
        Some(
            text.parse::<Sudoku>()
                .unwrap()
                .with_singles()?
                .givens()
                .to_string(),
        )
    }

    #[test]
    fn a_hidden_single_is_placed_and_nothing_is_guessed() {
        assert_eq!(
            singles("..../..1./.1../....").unwrap(),
            "1.../..1./.1../...1"
        );
    }

    #[test]
    fn an_easy_puzzle_is_finished() {
        assert_eq!(
            singles(".234/3.12/21.3/432.").unwrap(),
            "1234/3412/2143/4321"
        );
    }

    #[test]
    fn contradictions_are_found() {
        for text in [
            "11../..../..../....",
            "12../..3./..4./....",
            "1234/2341/3412/4123",
        ] {
            assert_eq!(singles(text), None, "{text}");
        }
    }
}
