//! A puzzle's structure restated as a few kinds of constraint. `model` makes those linear, so it
//! needs to know nothing of cages or Takuzu lines.

use itertools::Itertools;

use super::grid::Grid;
use super::structure::{Cage, Lines, Operation, Structure};
use super::sudoku::Clash;

/// How many Takuzu lines of 2, 4, 6 and 8 cells are legal. Longer ones outnumber any grid's lines.
const LEGAL_LINES: [usize; 4] = [2, 6, 14, 34];

/// One thing that a solution must do. Cells are numbered from 0 in reading order.
#[derive(Clone, Debug)]
pub(crate) enum Rule {
    /// These cells hold every digit once.
    EachOnce(Vec<usize>),
    /// No digit is in two of these cells.
    Distinct(Vec<usize>),
    /// Exactly this many of the placements, each a cell and a digit, are made.
    Exactly(u32, Vec<(usize, u8)>),
    /// At most this many of the placements are made.
    AtMost(u32, Vec<(usize, u8)>),
    /// Two runs of cells, with no cell in common, differ in at least one place.
    Differ(Vec<usize>, Vec<usize>),
    /// The digits in these cells, in any order, are as `contents` says.
    Holds {
        cells: Vec<usize>,
        contents: Contents,
        /// How often the other rules let one digit appear here. The lower, the smaller the model.
        copies: usize,
    },
    /// No grid will do, for a reason that a search would be slow to find.
    Impossible(String),
}

/// What a group of cells may hold.
#[derive(Clone, Debug)]
pub(crate) enum Contents {
    Sum(u128),
    Product(u128),
    /// One of these collections of digits, no two of them alike.
    OneOf(Vec<Vec<u8>>),
}

impl Rule {
    /// Why no grid with these givens obeys this rule, if that is plain to see.
    pub(super) fn flaw(&self, givens: &Grid) -> Option<String> {
        let (digits, width) = (givens.cells(), givens.width());
        match self {
            Self::Impossible(reason) => Some(reason.clone()),
            Self::EachOnce(cells) | Self::Distinct(cells) => {
                let mut holders = [None; 256];
                let mut given = cells.iter().filter(|&&cell| digits[cell] != 0);
                given.find_map(|&cell| {
                    let digit = digits[cell];
                    let first = holders[usize::from(digit)].replace(cell)?;
                    let cells = [first, cell].map(|cell| (cell / width, cell % width));
                    Some(Clash { digit, cells }.to_string())
                })
            }
            _ => None,
        }
    }
}

impl Structure {
    pub(super) fn rules(&self) -> Vec<Rule> {
        let mut units = self.units();
        // A box that is a whole line says nothing new.
        if (self.boxes).is_some_and(|shape| shape.rows().min(shape.columns()) == 1) {
            units.drain(2 * self.width..3 * self.width);
        }
        let mut rules: Vec<_> = units.into_iter().map(Rule::EachOnce).collect();
        if let Lines::Balanced { distinct } = self.lines {
            balance(&self.rows(), distinct, &mut rules);
            balance(&self.columns(), distinct, &mut rules);
        }
        for cage in &self.cages {
            if cage.distinct {
                rules.push(Rule::Distinct(cage.cells.clone()));
            }
            rules.push(holds(cage, self.width));
        }
        rules.extend(self.wrong_total().map(Rule::Impossible));
        rules
    }

    /// Killer sums that miss the grid's total are the usual trace of a typing slip.
    fn wrong_total(&self) -> Option<String> {
        let side = self.width as u128;
        let due = side * side * (side + 1) / 2;
        let sums = self.cages.iter().filter(|cage| cage.distinct);
        let total: u128 = sums.map(|cage| cage.target).sum();
        (total != 0 && total != due)
            .then(|| format!("the cage sums add up to {total}, but a full grid's to {due}"))
    }
}

fn holds(cage: &Cage, side: usize) -> Rule {
    let pairs = |larger: fn(u128, u128) -> u128| {
        let pairs = (1..=side as u128).map(|low| (low, larger(low, cage.target)));
        let pairs = pairs.filter(|&(_, high)| high <= side as u128);
        Contents::OneOf(
            pairs
                .map(|(low, high)| vec![low as u8, high as u8])
                .collect(),
        )
    };
    let contents = match cage.operation {
        Operation::Sum => Contents::Sum(cage.target),
        Operation::Product => Contents::Product(cage.target),
        Operation::Difference => pairs(u128::saturating_add),
        Operation::Quotient => pairs(u128::saturating_mul),
    };
    let rows = cage
        .cells
        .iter()
        .map(|cell| cell / side)
        .sorted()
        .dedup()
        .collect_vec();
    let columns = cage
        .cells
        .iter()
        .map(|cell| cell % side)
        .sorted()
        .dedup()
        .collect_vec();
    Rule::Holds {
        cells: cage.cells.clone(),
        contents,
        copies: if cage.distinct {
            1
        } else {
            rows.len().min(columns.len())
        },
    }
}

/// Adds the rules of a Takuzu's rows, or those of its columns.
fn balance(lines: &[Vec<usize>], distinct: bool, rules: &mut Vec<Rule>) {
    let holding = |cells: &[usize], digit| cells.iter().map(|&cell| (cell, digit)).collect();
    for (index, line) in lines.iter().enumerate() {
        rules.push(Rule::Exactly(line.len() as u32 / 2, holding(line, 2)));
        for three in line.windows(3) {
            rules.extend([1, 2].map(|digit| Rule::AtMost(2, holding(three, digit))));
        }
        if distinct {
            let earlier = lines[..index].iter();
            rules.extend(earlier.map(|other| Rule::Differ(other.clone(), line.clone())));
        }
    }
    // Clause learning is hopeless at seeing that pigeons outnumber their holes.
    let (count, length) = (lines.len(), lines[0].len());
    if let Some(&patterns) = LEGAL_LINES.get(length / 2 - 1)
        && count > patterns
        && distinct
    {
        rules.push(Rule::Impossible(format!(
            "{count} lines must differ, but only {patterns} lines of {length} cells are legal"
        )));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::variants::variant::MAX_TAKUZU_SIDE;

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
