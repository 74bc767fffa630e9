//! Candidates, and the naked and hidden singles that follow from them.

use super::sudoku::Sudoku;

/// An open cell, with its row, column and box as `BoxShape::units_of` numbers them.
#[derive(Clone, Copy, Default)]
struct Blank {
    cell: u16,
    units: [u16; 3],
}

/// The digits that each row, column and box still lacks; bit `d - 1` stands for digit `d`.
struct Lacking(Vec<u128>);

impl Lacking {
    /// It comes with the open cells, in reading order.
    fn new(sudoku: &Sudoku) -> (Self, Vec<Blank>) {
        let (shape, side) = (sudoku.shape(), sudoku.shape().side());
        let mut lacking = Self(vec![(1 << side) - 1; 3 * side]);
        let (mut blanks, mut open) = (vec![Blank::default(); shape.cells()], 0);
        let digits = sudoku.givens().cells();
        shape.for_each_cell(|cell, [row, column, block]| {
            let blank = Blank {
                cell: cell as u16,
                units: [row as u16, column as u16, block as u16],
            };
            // Which cells are given cannot be predicted, so this takes no branch.
            lacking.place(blank, 1 << digits[cell] >> 1);
            blanks[open] = blank;
            open += usize::from(digits[cell] == 0);
        });
        blanks.truncate(open);
        (lacking, blanks)
    }

    fn candidates(&self, blank: Blank) -> u128 {
        let [row, column, block] = blank.units;
        self.0[usize::from(row)] & self.0[usize::from(column)] & self.0[usize::from(block)]
    }

    fn place(&mut self, blank: Blank, digit: u128) {
        for unit in blank.units {
            self.0[usize::from(unit)] &= !digit;
        }
    }

    /// For each unit, the digits with one place left; `None` if some digit has none.
    fn hidden_singles(&self, blanks: &[Blank]) -> Option<Vec<u128>> {
        let mut seen = vec![(0, 0); self.0.len()];
        for &blank in blanks {
            let candidates = self.candidates(blank);
            for unit in blank.units {
                let (once, twice) = &mut seen[usize::from(unit)];
                *twice |= *once & candidates;
                *once |= candidates;
            }
        }
        let has_places = seen.iter().map(|(once, _)| once).eq(&self.0);
        has_places.then(|| seen.iter().map(|(once, twice)| once & !twice).collect())
    }
}

impl Sudoku {
    /// For each cell, the digits that no given excludes, with bit `d - 1` for digit `d`.
    /// A given cell has none.
    pub fn candidates(&self) -> Vec<u128> {
        let (lacking, blanks) = Lacking::new(self);
        let mut candidates = vec![0; self.shape().cells()];
        for blank in blanks {
            candidates[usize::from(blank.cell)] = lacking.candidates(blank);
        }
        candidates
    }

    /// This puzzle with naked and hidden singles filled in until none is left, or `None` if
    /// they show that it has no solution.
    pub fn with_singles(&self) -> Option<Sudoku> {
        let (mut lacking, mut blanks) = Lacking::new(self);
        let mut filled = self.clone();
        // Without a clash, each open cell leaves its three units one digit short.
        let short: u32 = lacking.0.iter().map(|digits| digits.count_ones()).sum();
        if short as usize != 3 * blanks.len() {
            return None;
        }
        while !blanks.is_empty() {
            let (hidden, mut open) = (lacking.hidden_singles(&blanks)?, 0);
            for at in 0..blanks.len() {
                let (blank, candidates) = (blanks[at], lacking.candidates(blanks[at]));
                let hidden_in = |kind: usize| hidden[usize::from(blank.units[kind])];
                let forced = candidates & (hidden_in(0) | hidden_in(1) | hidden_in(2));
                let choice = if forced == 0 { candidates } else { forced };
                if choice.is_power_of_two() {
                    filled.give(blank.cell.into(), choice.trailing_zeros() as u8 + 1);
                    lacking.place(blank, choice);
                } else if choice == forced {
                    // The cell can hold nothing, or must hold two digits.
                    return None;
                } else {
                    blanks[open] = blank;
                    open += 1;
                }
            }
            if open == blanks.len() {
                break;
            }
            blanks.truncate(open);
        }
        Some(filled)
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
