//! The model itself: 0/1 variables and linear constraints on them.

use std::ops::Not;

use crate::puzzle::{Extent, Grid, Word};

/// A variable, or one minus a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Literal(u32);

impl Literal {
    pub(super) fn positive(variable: usize) -> Self {
        Self(2 * variable as u32)
    }

    pub(super) fn variable(self) -> usize {
        self.0 as usize / 2
    }

    pub(super) fn is_positive(self) -> bool {
        self.0.is_multiple_of(2)
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// A literal and its weight, which is never 0.
pub(super) type Term = (Literal, u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Relation {
    AtMost,
    Exactly,
}

/// A sum of terms, no two of one variable, set against a bound. Weights other than 1 appear only
/// in equations.
pub(super) struct Constraint {
    pub terms: Vec<Term>,
    pub relation: Relation,
    pub bound: u32,
}

impl Constraint {
    /// Each variable with its signed coefficient, as linear programs want them.
    pub fn coefficients(&self) -> impl Iterator<Item = (usize, i64)> {
        self.terms.iter().map(|&(literal, weight)| {
            let sign = if literal.is_positive() { 1 } else { -1 };
            (literal.variable(), sign * i64::from(weight))
        })
    }

    /// The bound that goes with [`Constraint::coefficients`].
    pub fn right_side(&self) -> i64 {
        let negated = self.coefficients().map(|(_, weight)| weight.min(0));
        i64::from(self.bound) + negated.sum::<i64>()
    }
}

/// A puzzle's 0/1 model. The first variables are placements, each saying that a cell holds a
/// digit. The rest are helpers whose values follow from those, so that the model and the puzzle
/// have equally many solutions.
pub(crate) struct Model {
    pub(super) extent: Extent,
    /// For each cell, bit `d - 1` is set if digit `d` has a variable.
    candidates: Vec<u128>,
    /// Each cell's first variable.
    starts: Vec<usize>,
    pub(super) variables: usize,
    pub(super) constraints: Vec<Constraint>,
}

impl Model {
    /// The model in which each cell holds one of its candidates.
    pub(super) fn with_candidates(extent: Extent, candidates: Vec<u128>) -> Self {
        let mut model = Self {
            extent,
            candidates,
            starts: Vec::new(),
            variables: 0,
            constraints: Vec::new(),
        };
        for cell in 0..extent.cells() {
            model.starts.push(model.variables);
            model.variables += model.candidates[cell].len();
            let choices = model.choices(cell).map(|(_, literal)| literal);
            model.count(choices, Relation::Exactly, 1);
        }
        model
    }

    pub(super) fn new_helper(&mut self) -> Literal {
        self.variables += 1;
        Literal::positive(self.variables - 1)
    }

    pub(super) fn constrain(&mut self, terms: Vec<Term>, relation: Relation, bound: u32) {
        self.constraints.push(Constraint {
            terms,
            relation,
            bound,
        });
    }

    /// Bounds how many of the literals are true.
    pub(super) fn count(
        &mut self,
        literals: impl IntoIterator<Item = Literal>,
        relation: Relation,
        bound: u32,
    ) {
        let terms = literals.into_iter().map(|literal| (literal, 1));
        self.constrain(terms.collect(), relation, bound);
    }

    /// The variable that puts `digit` in `cell`, unless a given rules that out.
    pub(crate) fn placement(&self, cell: usize, digit: u8) -> Option<Literal> {
        let (digits, bit) = (self.candidates[cell], 1 << (digit - 1));
        let rank = (digits & (bit - 1)).count_ones() as usize;
        (digits & bit != 0).then(|| Literal::positive(self.starts[cell] + rank))
    }

    /// The digits that `cell` may hold, in order, with their variables.
    pub(crate) fn choices(&self, cell: usize) -> impl Iterator<Item = (u8, Literal)> + use<> {
        let digits = self.candidates[cell].members().map(|bit| bit as u8 + 1);
        digits.zip((self.starts[cell]..).map(Literal::positive))
    }

    /// The grid of the placements that `is_true` accepts.
    pub(super) fn grid(&self, is_true: impl Fn(Literal) -> bool) -> Grid {
        let digit = |cell| {
            let choice = self.choices(cell).find(|&(_, literal)| is_true(literal));
            choice.map_or(0, |(digit, _)| digit)
        };
        let cells: Vec<u8> = (0..self.extent.cells()).map(digit).collect();
        Grid::new(self.extent.width, &cells).expect("an extent has the size of its givens")
    }
}
