//! From a puzzle's rules to its model.

use super::linear::Relation::{self, AtMost, Exactly};
use super::linear::{Literal, Model};
use crate::budget::{Exhausted, Meter};
use crate::puzzle::{Condition, Constraint, Puzzle, Word, transposed};

impl Model {
    /// The model of `puzzle`. Only the meter's clock is consulted.
    ///
    /// The generator draws variants by searching their models, so the order of the variables and
    /// constraints of the kinds that it makes must never change.
    pub(crate) fn new(puzzle: &Puzzle, meter: &Meter) -> Result<Self, Exhausted> {
        let (structure, givens) = (puzzle.structure(), puzzle.givens().cells());
        let mut candidates = puzzle.candidates();
        for (digits, &given) in candidates.iter_mut().zip(givens) {
            *digits |= (1 << given) >> 1;
        }
        let mut model = Self::with_candidates(puzzle.extent(), candidates);
        for constraint in structure.needed_constraints() {
            meter.check_clock()?;
            model.add(&constraint, givens);
        }
        if structure.impossibility().is_some() {
            model.count([], Exactly, 1);
        }
        Ok(model)
    }

    fn add(&mut self, constraint: &Constraint, givens: &[u8]) {
        let (cells, digits) = (constraint.cells(), self.extent.digits);
        if constraint.is_distinct() {
            let is_unit = constraint.is_unit(digits);
            self.each_digit(cells, if is_unit { Exactly } else { AtMost }, givens);
        }
        match constraint.condition() {
            Condition::Distinct => {}
            // Only a given can have a variable that is not allowed.
            Condition::Allowed(allowed) => self.at_most(self.choices_in(cells[0], !allowed), 0),
            Condition::Run => {
                let all = Vec::from_iter(1..=digits);
                let runs = all.windows(cells.len()).map(Vec::from);
                self.select(cells, &Vec::from_iter(runs));
            }
            Condition::Sum { weights, total, .. } => self.sum(constraint, weights, *total),
            Condition::Product(target) => self.product(constraint, *target),
            Condition::Pair(table) => self.pair([cells[0], cells[1]], table),
            Condition::Balanced => self.balance(cells),
            Condition::Differ => self.differ(cells.split_at(cells.len() / 2)),
        }
    }

    /// The variables of those placements that have one.
    pub(crate) fn literals(&self, made: impl IntoIterator<Item = (usize, u8)>) -> Vec<Literal> {
        let placement = |(cell, digit)| self.placement(cell, digit);
        made.into_iter().filter_map(placement).collect()
    }

    /// The variables that put a digit in one of these cells.
    pub(super) fn places(&self, cells: &[usize], digit: u8) -> Vec<Literal> {
        self.literals(cells.iter().map(|&cell| (cell, digit)))
    }

    /// Like [`Model::count`], but leaves out a constraint that cannot fail.
    pub(super) fn at_most(&mut self, literals: impl AsRef<[Literal]>, bound: u32) {
        let literals = literals.as_ref();
        if literals.len() > bound as usize {
            self.count(literals.iter().copied(), AtMost, bound);
        }
    }

    fn each_digit(&mut self, cells: &[usize], relation: Relation, givens: &[u8]) {
        for digit in 1..=self.extent.digits {
            let places = self.places(cells, digit);
            // A given is already fixed by its cell's constraint.
            let is_settled = places.len() == 1 && cells.iter().any(|&cell| givens[cell] == digit);
            match relation {
                AtMost => self.at_most(places, 1),
                Exactly if is_settled => {}
                Exactly => self.count(places, Exactly, 1),
            }
        }
    }

    /// The variables that put one of these digits in a cell.
    fn choices_in(&self, cell: usize, digits: u128) -> Vec<Literal> {
        let choices = self.choices(cell);
        let choices = choices.filter(|&(digit, _)| digits.has(usize::from(digit) - 1));
        choices.map(|(_, literal)| literal).collect()
    }

    fn pair(&mut self, [first, second]: [usize; 2], table: &[u128]) {
        let back = transposed(table);
        // A difference or a quotient has few collections, like any other small cage.
        if back == table && table.iter().all(|partners| partners.len() <= 2) {
            let collections = table.iter().enumerate().flat_map(|(low, partners)| {
                let highs = partners.members().filter(move |&high| high >= low);
                highs.map(move |high| vec![low as u8 + 1, high as u8 + 1])
            });
            return self.select(&[first, second], &Vec::from_iter(collections));
        }
        for (cell, other, table) in [(first, second, table), (second, first, &back)] {
            for (digit, placed) in self.choices(cell) {
                // It needs one of its partners, or bars all the rest, whichever is shorter to say.
                let partners = table[usize::from(digit) - 1];
                let [allowed, barred] =
                    [partners, !partners].map(|set| self.choices_in(other, set));
                let (mut literals, bound) = match barred.len() < allowed.len() {
                    true => (barred, 1),
                    false => (allowed.iter().map(|&one| !one).collect(), allowed.len()),
                };
                literals.push(placed);
                self.at_most(literals, bound as u32);
            }
        }
    }

    fn balance(&mut self, line: &[usize]) {
        self.count(self.places(line, 2), Exactly, line.len() as u32 / 2);
        for three in line.windows(3) {
            for digit in [1, 2] {
                self.at_most(self.places(three, digit), 2);
            }
        }
    }

    fn differ(&mut self, (one, other): (&[usize], &[usize])) {
        let mut agreements = Vec::new();
        for (&cell, &partner) in one.iter().zip(other) {
            let agree = self.new_helper();
            for (digit, here) in self.choices(cell) {
                if let Some(there) = self.placement(partner, digit) {
                    self.at_most([here, there, !agree], 2);
                    self.at_most([here, !there, agree], 2);
                } else {
                    self.at_most([here, agree], 1);
                }
            }
            agreements.push(agree);
        }
        self.at_most(agreements, one.len() as u32 - 1);
    }
}
