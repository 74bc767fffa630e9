//! Reasons for having no solution that can be seen without a search.

use itertools::Itertools;

use super::{Constraint, Lines, Puzzle, Rule, Structure};

/// How many Takuzu lines of 2, 4, 6 and 8 cells are legal. Longer ones outnumber any grid's lines.
const LEGAL_LINES: [usize; 4] = [2, 6, 14, 34];

impl Puzzle {
    /// One such reason, if there is any.
    pub(crate) fn flaw(&self) -> Option<String> {
        let (digits, width) = (self.givens().cells(), self.givens().width());
        let describe = |cells: [usize; 2]| {
            let place = |cell| format!("row {}, column {}", cell / width + 1, cell % width + 1);
            let [first, second] = cells.map(place);
            format!("the givens at {first} and at {second} clash")
        };
        let structure = match self {
            Self::Sudoku(sudoku) => return sudoku.clash().map(describe),
            Self::Variant(variant) => variant.structure(),
        };
        let clash = |group: Constraint| {
            let given = group.cells.iter().filter(|&&cell| digits[cell] != 0);
            let mut pairs = given.tuple_combinations().map(|(&a, &b)| [a, b]);
            pairs.find(|&[a, b]| digits[a] == digits[b]).map(describe)
        };
        let groups = structure.constraints().into_iter();
        let clash = groups.filter(Constraint::is_distinct).find_map(clash);
        clash.or_else(|| structure.impossibility())
    }
}

impl Structure {
    /// Why no grid obeys these rules, where that comes down to counting. A search is slow to see that.
    pub(crate) fn impossibility(&self) -> Option<String> {
        let lines = [(self.height, self.width), (self.width, self.height)];
        let too_few = |(count, length): (usize, usize)| {
            let legal = LEGAL_LINES
                .get(length / 2 - 1)
                .filter(|&&few| few < count)?;
            Some(format!(
                "{count} lines must differ, but only {legal} lines of {length} cells are legal"
            ))
        };
        match self.lines {
            Lines::EachOnce => self.wrong_total(),
            Lines::Balanced { distinct: false } => None,
            Lines::Balanced { distinct: true } => lines.into_iter().find_map(too_few),
        }
    }

    /// Killer sums that cover the grid and miss its total are the usual trace of a typing slip.
    fn wrong_total(&self) -> Option<String> {
        let is_killers = |rule: &&Rule| rule.definition().word.is_empty();
        let cages = self.rules.iter().filter(is_killers);
        let covered = cages.clone().flat_map(Rule::cells).copied().sorted();
        let side = self.width as u128;
        let due = side * side * (side + 1) / 2;
        let total = cages.fold(0_u128, |total, cage| {
            total.saturating_add(cage.numbers()[0])
        });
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
