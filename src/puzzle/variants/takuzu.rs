//! Takuzu: as many 0s as 1s in each line, never three alike in a row, and no two lines the same.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use super::{Kind, Parsed, Rules, columns_of, refuse, tatham, text};
use crate::puzzle::{Board, Grid, Puzzle, Rule};

pub(super) const KIND: Kind = Kind {
    name: "takuzu",
    aliases: &["binairo", "unruly"],
    usual_side: 10,
    largest_generated: 20,
    blank,
    import,
};

/// The model grows with the cube of the side.
const MAX_SIDE: usize = 50;
/// How a grid holds them.
const ZERO: u8 = 1;
const ONE: u8 = 2;

#[derive(Clone, Copy)]
struct Takuzu {
    width: usize,
    height: usize,
    /// Whether two rows, or two columns, may be the same.
    repeats: bool,
}

impl Takuzu {
    fn new(width: &str, height: &str, repeats: bool) -> Parsed<Self> {
        let side = |text| match text::side(text, KIND.name, 1..=MAX_SIDE)? {
            even if even % 2 == 0 => Ok(even),
            odd => refuse!("the side {odd} is odd; a Takuzu line needs as many 0s as 1s"),
        };
        Ok(Self {
            width: side(width)?,
            height: side(height)?,
            repeats,
        })
    }

    fn line_rules(self, lines: &[Vec<usize>], rules: &mut Vec<Rule>) {
        let holding = |cells: &[usize], digit| cells.iter().map(|&cell| (cell, digit)).collect();
        for (index, line) in lines.iter().enumerate() {
            rules.push(Rule::Exactly(line.len() as u32 / 2, holding(line, ONE)));
            for three in line.windows(3) {
                rules.extend([ZERO, ONE].map(|digit| Rule::AtMost(2, holding(three, digit))));
            }
            if !self.repeats {
                let earlier = lines[..index].iter();
                rules.extend(earlier.map(|other| Rule::Differ(other.clone(), line.clone())));
            }
        }
        // Clause learning is hopeless at seeing that pigeons outnumber their holes.
        let (count, length) = (lines.len(), lines[0].len());
        if let Some(&patterns) = PATTERNS.get(length / 2 - 1)
            && count > patterns
            && !self.repeats
        {
            rules.push(Rule::Impossible(format!(
                "{count} lines must differ, but only {patterns} lines of {length} cells are legal"
            )));
        }
    }
}

/// The legal lines of 2, 4, 6 and 8 cells. Longer ones outnumber any grid's lines.
const PATTERNS: [usize; 4] = [2, 6, 14, 34];

impl Rules for Takuzu {
    fn board(&self) -> Board {
        Board {
            width: self.width,
            height: self.height,
            digits: 2,
            lowest: 0,
        }
    }

    fn with_clues(&self, statements: &[&str]) -> Parsed<Arc<dyn Rules>> {
        match statements.first() {
            Some(other) => refuse!("{other:?} is not a Takuzu row; use 0, 1, and . for a blank"),
            None => Ok(Arc::new(*self)),
        }
    }

    fn allow(&self, grid: &Grid) -> bool {
        let allow_lines = |lines: Vec<Vec<u8>>| {
            let is_legal = |line: &Vec<u8>| {
                2 * line.iter().filter(|&&digit| digit == ONE).count() == line.len()
                    && line.chunk_by(u8::eq).all(|run| run.len() < 3)
            };
            lines.iter().all(is_legal)
                && (self.repeats || BTreeSet::from_iter(&lines).len() == lines.len())
        };
        allow_lines(grid.rows().map(<[u8]>::to_vec).collect())
            && allow_lines(columns_of(grid).collect())
    }

    fn rules(&self) -> Vec<Rule> {
        let mut rules = Vec::new();
        self.line_rules(&self.board().rows().collect::<Vec<_>>(), &mut rules);
        self.line_rules(&self.board().columns().collect::<Vec<_>>(), &mut rules);
        rules
    }
}

impl fmt::Display for Takuzu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let repeats = if self.repeats { " repeats" } else { "" };
        write!(f, "{}x{}{repeats}", self.width, self.height)
    }
}

fn blank(words: &[&str]) -> Parsed<Arc<dyn Rules>> {
    let ([size] | [size, "repeats"]) = words else {
        refuse!("begin as in `takuzu 8` or `takuzu 8x6`, then `repeats` if lines may be the same");
    };
    let (width, height) = size.split_once(['x', 'X', '×']).unwrap_or((size, size));
    Ok(Arc::new(Takuzu::new(width, height, words.len() == 2)?))
}

fn import(text: &str) -> Option<Parsed<Puzzle>> {
    let (parameters, letters) = tatham::split(text)?;
    let ((width, Some(height)), "" | "u") = (parameters.size, parameters.flags) else {
        return None;
    };
    let takuzu = Takuzu::new(width, height, parameters.flags.is_empty());
    Some(takuzu.and_then(|takuzu| read_unruly(takuzu, letters)))
}

/// Unruly's `WxH[u]:letters`.
fn read_unruly(takuzu: Takuzu, letters: &str) -> Parsed<Puzzle> {
    let cells = takuzu.board().cells();
    let mut givens = Vec::new();
    for letter in letters.chars() {
        let (skipped, digit) = match letter {
            'z' | 'Z' => (25, None),
            'a'..='y' => (letter as usize - 'a' as usize, Some(ZERO)),
            'A'..='Y' => (letter as usize - 'A' as usize, Some(ONE)),
            _ => refuse!("{letter:?} has no meaning in an Unruly ID, which holds only letters"),
        };
        givens.resize(givens.len() + skipped, 0);
        givens.extend(digit);
        if givens.len() > cells + 1 {
            refuse!("the letters of this Unruly ID run past the grid's {cells} cells");
        }
    }
    // The last letter lands just past the grid.
    if givens.len() <= cells {
        refuse!("the letters of this Unruly ID stop short of the grid's {cells} cells");
    }
    Ok(KIND.variant(Arc::new(takuzu), &givens[..cells]).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_of_legal_lines_is_right() {
        let legal = |length: u32| {
            let lines = (0..1u32 << length).filter(|line| line.count_ones() == length / 2);
            let has_run =
                |line: u32| (0..length.max(2) - 2).any(|at| matches!(line >> at & 7, 0 | 7));
            lines.filter(|&line| !has_run(line)).count()
        };
        assert_eq!([2, 4, 6, 8].map(legal), PATTERNS);
        assert!(legal(10) >= MAX_SIDE);
    }
}
