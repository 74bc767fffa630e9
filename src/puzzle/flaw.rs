//! Reasons for having no solution that can be seen without a search.

use itertools::Itertools;

use super::any::Puzzle;
use super::constraint::Constraint;
use super::grid::Grid;
use super::structure::{Lines, Structure};
use super::sudoku::Clash;

/// How many Takuzu lines of 2, 4, 6 and 8 cells are legal. Longer ones outnumber any grid's lines.
const LEGAL_LINES: [usize; 4] = [2, 6, 14, 34];

impl Puzzle {
    /// One such reason, if there is any.
    pub(crate) fn flaw(&self) -> Option<String> {
        let Self::Variant(variant) = self else {
            return Some(self.as_sudoku()?.clash()?.to_string());
        };
        let constraints = variant.structure().constraints();
        let mut distinct = constraints.iter().filter(|group| group.is_distinct());
        let clash = distinct.find_map(|group| clash(group, self.givens()));
        (clash.map(|clash| clash.to_string())).or_else(|| variant.structure().impossibility())
    }
}

fn clash(group: &Constraint, givens: &Grid) -> Option<Clash> {
    let (digits, width) = (givens.cells(), givens.width());
    let given = group.cells.iter().filter(|&&cell| digits[cell] != 0);
    let mut pairs = given.tuple_combinations();
    let (&one, &other) = pairs.find(|&(&one, &other)| digits[one] == digits[other])?;
    Some(Clash {
        digit: digits[one],
        cells: [one, other].map(|cell| (cell / width, cell % width)),
    })
}

impl Structure {
    /// Why no grid obeys these rules, where that comes down to counting. A search is slow to see that.
    pub(crate) fn impossibility(&self) -> Option<String> {
        match self.lines {
            Lines::EachOnce => self.wrong_total(),
            Lines::Balanced { distinct: false } => None,
            Lines::Balanced { distinct: true } => {
                let sides = [(self.height, self.width), (self.width, self.height)];
                sides.into_iter().find_map(|(count, length)| {
                    let patterns = LEGAL_LINES.get(length / 2 - 1).filter(|&&few| few < count)?;
                    Some(format!(
                        "{count} lines must differ, but only {patterns} lines of {length} cells are legal"
                    ))
                })
            }
        }
    }

    /// Killer sums that cover the grid and miss its total are the usual trace of a typing slip.
    fn wrong_total(&self) -> Option<String> {
        let cages = || {
            self.cages()
                .filter(|cage| cage.definition().word.is_empty())
        };
        let covered = cages().flat_map(|cage| cage.cells()).copied().sorted();
        let side = self.width as u128;
        let due = side * side * (side + 1) / 2;
        let total = (cages().map(|cage| cage.numbers()[0])).fold(0, u128::saturating_add);
        (covered.eq(0..self.width * self.height) && total != due)
            .then(|| format!("the cage sums add up to {total}, but a full grid's to {due}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::variant::MAX_TAKUZU_SIDE;

    #[test]
    fn the_table_of_legal_lines_is_right() {
        let legal = |length: u32| {
            let lines = (0..1u32 << length).filter(|line| line.count_ones() == length / 2);
            let has_run =
                |line: u32| (0..length.max(2) - 2).any(|at| matches!(line >> at & 7, 0 | 7));
            lines.filter(|&line| !has_run(line)).count()
        };
        assert_eq!([2, 4, 6, 8].map(legal), LEGAL_LINES);
        assert!(legal(10) >= MAX_TAKUZU_SIDE);
    }
}
