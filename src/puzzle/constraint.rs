//! The primitives that all rules are made of. The check, the fitness, the 0/1 model and the exact
//! engine know only these.

use std::sync::Arc;

/// One thing that a solution must do. Cells are numbered from 0 in reading order, and none comes twice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constraint {
    pub(crate) cells: Vec<usize>,
    pub(crate) condition: Condition,
}

/// What a [`Constraint`] asks of its cells. A set of digits has bit `d - 1` for digit `d`, as a
/// [`Grid`](super::Grid) holds it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Condition {
    /// The one cell holds a digit of this set.
    Allowed(u128),
    /// No digit comes twice. With as many cells as there are digits, they make a *unit*.
    Distinct,
    /// The cells hold consecutive digits, in any order.
    Run,
    /// The digits, each times its weight, add up to a total.
    Sum {
        /// One for each cell, and never 0.
        weights: Vec<i64>,
        /// What they must make.
        total: i64,
        /// Whether no digit may come twice, as in a killer's cage.
        distinct: bool,
    },
    /// The digits multiply to this.
    Product(u128),
    /// For each digit of the first cell, the set that the second may hold.
    Pair(Arc<[u128]>),
    /// A Takuzu's line: as many of one digit as of the other, and never three alike in a row.
    Balanced,
    /// The first half of the cells differs from the second in some place.
    Differ,
}

impl Constraint {
    /// The cells that it speaks of.
    pub fn cells(&self) -> &[usize] {
        &self.cells
    }

    /// What it asks of them.
    pub fn condition(&self) -> &Condition {
        &self.condition
    }

    /// Whether it says outright that no digit comes twice.
    pub(crate) fn is_distinct(&self) -> bool {
        matches!(
            self.condition,
            Condition::Distinct | Condition::Run | Condition::Sum { distinct: true, .. }
        )
    }

    /// Whether its cells hold each of this many digits once.
    pub(crate) fn is_unit(&self, digits: u8) -> bool {
        self.condition == Condition::Distinct && self.cells.len() == usize::from(digits)
    }

    /// Its total, if it is a sum in which every digit counts once.
    pub(crate) fn plain_total(&self) -> Option<i64> {
        match &self.condition {
            Condition::Sum { weights, total, .. } => {
                weights.iter().all(|&weight| weight == 1).then_some(*total)
            }
            _ => None,
        }
    }
}

impl Condition {
    pub(crate) fn on(self, cells: impl Into<Vec<usize>>) -> Constraint {
        Constraint {
            cells: cells.into(),
            condition: self,
        }
    }
}

/// A table of [`Condition::Pair`], as seen from the second cell.
pub(crate) fn transposed(table: &[u128]) -> Vec<u128> {
    let column = |second: usize| {
        let rows = table.iter().enumerate();
        rows.map(|(first, row)| (row >> second & 1) << first).sum()
    };
    (0..table.len()).map(column).collect()
}
