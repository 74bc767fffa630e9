//! Candidates, and the naked and hidden singles that follow from them.

use super::sudoku::Sudoku;
use super::word::Word;

/// An open cell, with its row, column and box as `BoxShape::units_of` numbers them.
#[derive(Clone, Copy, Default)]
struct Blank {
    cell: u16,
    units: [u16; 3],
}

/// The digits that each row, column and box still lacks; bit `d - 1` stands for digit `d`.
struct Lacking<W>(Vec<W>);

impl<W: Word> Lacking<W> {
    /// It comes with the open cells, in reading order.
    fn new(sudoku: &Sudoku) -> (Self, Vec<Blank>) {
        let (shape, side) = (sudoku.shape(), sudoku.shape().side());
        let mut lacking = Self(vec![W::narrow((1 << side) - 1); 3 * side]);
        let (mut blanks, mut open) = (vec![Blank::default(); shape.cells()], 0);
        let digits = sudoku.givens().cells();
        shape.for_each_cell(|cell, [row, column, block]| {
            let blank = Blank {
                cell: cell as u16,
                units: [row as u16, column as u16, block as u16],
            };
            // Which cells are given cannot be predicted, so this takes no branch.
            let digit = usize::from(digits[cell]);
            lacking.place(blank, W::only_if(digit.saturating_sub(1), digit != 0));
            blanks[open] = blank;
            open += usize::from(digit == 0);
        });
        blanks.truncate(open);
        (lacking, blanks)
    }

    fn candidates(&self, blank: Blank) -> W {
        let [row, column, block] = blank.units;
        self.0[usize::from(row)] & self.0[usize::from(column)] & self.0[usize::from(block)]
    }

    fn place(&mut self, blank: Blank, digit: W) {
        for unit in blank.units {
            self.0[usize::from(unit)] &= !digit;
        }
    }

    /// For each unit, the digits with one place left; `None` if some digit has none.
    fn hidden_singles(&self, blanks: &[Blank]) -> Option<Vec<W>> {
        let mut seen = vec![(W::EMPTY, W::EMPTY); self.0.len()];
        for &blank in blanks {
            let candidates = self.candidates(blank);
            for unit in blank.units {
                let (once, twice) = &mut seen[usize::from(unit)];
                *twice |= *once & candidates;
                *once |= candidates;
            }
        }
        let has_places = seen.iter().map(|(once, _)| once).eq(&self.0);
        has_places.then(|| seen.iter().map(|&(once, twice)| once & !twice).collect())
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
        match self.shape().side() <= 64 {
            true => self.with_singles_in::<u64>(),
            false => self.with_singles_in::<u128>(),
        }
    }

    fn with_singles_in<W: Word>(&self) -> Option<Sudoku> {
        let (mut lacking, mut blanks) = Lacking::<W>::new(self);
        // Without a clash, each open cell leaves its three units one digit short.
        if lacking.0.iter().map(|digits| digits.len()).sum::<usize>() != 3 * blanks.len() {
            return None;
        }
        let mut filled = self.clone();
        let (mut hidden, mut is_slow) = (vec![W::EMPTY; lacking.0.len()], false);
        while !blanks.is_empty() {
            if is_slow {
                hidden = lacking.hidden_singles(&blanks)?;
            }
            let mut open = 0;
            for at in 0..blanks.len() {
                let (blank, candidates) = (blanks[at], lacking.candidates(blanks[at]));
                let hidden_in = |kind: usize| hidden[usize::from(blank.units[kind])];
                let forced = candidates & (hidden_in(0) | hidden_in(1) | hidden_in(2));
                let choice = if forced.is_empty() {
                    candidates
                } else {
                    forced
                };
                if !choice.is_empty() && choice.without_first().is_empty() {
                    filled.give(blank.cell.into(), choice.first() as u8 + 1);
                    lacking.place(blank, choice);
                } else if choice == forced {
                    // The cell can hold nothing, or must hold two digits.
                    return None;
                } else {
                    blanks[open] = blank;
                    open += 1;
                }
            }
            if is_slow && open == blanks.len() {
                break;
            }
            // Looking for hidden singles takes longer than a pass, so it waits while passes do well.
            is_slow = 5 * open > 4 * blanks.len();
            blanks.truncate(open);
        }
        Some(filled)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::testing::pattern_puzzle;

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

    /// Places every single in sight until there is none. The puzzle must be solvable.
    fn plainly(mut sudoku: Sudoku) -> Sudoku {
        let (shape, before, candidates) = (sudoku.shape(), sudoku.clone(), sudoku.candidates());
        for unit in 0..3 * shape.side() {
            for digit in 0..shape.side() {
                let can_take = |cell: &usize| candidates[*cell] >> digit & 1 == 1;
                let places: Vec<_> = shape.unit_cells(unit).filter(can_take).collect();
                for &cell in &places {
                    if places.len() == 1 || candidates[cell].count_ones() == 1 {
                        sudoku.give(cell, digit as u8 + 1);
                    }
                }
            }
        }
        if sudoku == before {
            sudoku
        } else {
            plainly(sudoku)
        }
    }

    #[test]
    fn singles_agree_with_their_definition() {
        // Sides 64 and 65 lie on either side of the change to wider sets.
        for (shape, seeds) in [
            ("3x3", 20),
            ("4x4", 10),
            ("1x7", 10),
            ("8x8", 1),
            ("5x13", 1),
        ] {
            for (percent, seed) in [35, 50, 62, 80]
                .into_iter()
                .flat_map(|percent| (0..seeds).map(move |seed| (percent, seed)))
            {
                let sudoku = pattern_puzzle(shape.parse().unwrap(), percent, seed);
                assert!(
                    sudoku.with_singles() == Some(plainly(sudoku)),
                    "{shape}, {percent}%, {seed}"
                );
            }
        }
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
