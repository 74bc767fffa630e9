//! What a cage may hold, as constraints.
//!
//! A selector for each admissible collection of digits is far stronger than one weighted sum, but
//! a large cage has too many collections to list. It gets the weighted sum, whose size is linear.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::linear::Model;
use super::linear::Relation::Exactly;
use crate::puzzle::Constraint;

/// Enough for any killer cage up to side 16.
const MAX_COLLECTIONS: usize = 1_000;
/// A search for factors can run long and find nothing.
const MAX_STEPS: usize = 50_000;

/// Each is the digits that some cells may hold together, the largest first.
type Collections = Vec<Vec<u8>>;

impl Model {
    pub(super) fn sum(&mut self, constraint: &Constraint, weights: &[i64], total: i64) {
        let cells = constraint.cells();
        let plain = constraint.plain_total();
        match plain.and_then(|total| self.listed(constraint, Operation::Sum, total as u128)) {
            Some(collections) => self.select(cells, &collections),
            None => {
                // Weights must be positive, so a digit that is taken away counts from the top.
                let top = i64::from(self.extent.digits);
                let lift = |place: usize| top * (-weights[place]).max(0);
                let weight = |place, digit| lift(place) + weights[place] * i64::from(digit);
                let target = total + (0..cells.len()).map(lift).sum::<i64>();
                let target = u32::try_from(target).unwrap_or(u32::MAX);
                self.weigh(cells, |place, digit| weight(place, digit) as u32, target);
            }
        }
    }

    pub(super) fn product(&mut self, constraint: &Constraint, target: u128) {
        match self.listed(constraint, Operation::Product, target) {
            Some(collections) => self.select(constraint.cells(), &collections),
            None => self.factorise(constraint.cells(), target),
        }
    }

    fn listed(&self, cage: &Constraint, operation: Operation, target: u128) -> Option<Collections> {
        let (cells, extent) = (cage.cells(), self.extent);
        let rows = cells.iter().unique_by(|&cell| cell / extent.width).count();
        let columns = cells.iter().unique_by(|&cell| cell % extent.width).count();
        // How often the other rules let one digit appear here. The lower, the smaller the model.
        let copies = match extent.lowest {
            0 => cells.len(),
            _ if cage.is_distinct() => 1,
            _ => rows.min(columns),
        };
        Listing::collections(operation, target, cells.len(), extent.digits, copies)
    }

    /// The cells hold exactly one of the collections.
    pub(super) fn select(&mut self, cells: &[usize], collections: &[Vec<u8>]) {
        let selectors: Vec<_> = collections.iter().map(|_| self.new_helper()).collect();
        self.count(selectors.iter().copied(), Exactly, 1);
        for digit in 1..=self.extent.digits {
            let places = self.places(cells, digit);
            let copies = |held: &Vec<u8>| held.iter().filter(|&&own| own == digit).count();
            let copies = collections.iter().map(copies).collect_vec();
            // One helper for "at least once", one for "at least twice", and so on.
            let mut levels = Vec::new();
            for level in 1..=copies.iter().copied().max().unwrap_or(0) {
                let reached = self.new_helper();
                let reaching = selectors.iter().zip(&copies);
                let reaching = reaching.filter(|&(_, &copies)| copies >= level);
                let reaching = reaching.map(|(&selector, _)| selector);
                self.count(reaching.chain([!reached]), Exactly, 1);
                levels.push(reached);
            }
            // Implied by the rest, but not by propagation alone.
            if let [once, _, ..] = levels[..] {
                for &place in &places {
                    self.at_most([place, !once], 1);
                }
            }
            if !(places.is_empty() && levels.is_empty()) {
                let unreached = levels.iter().map(|&level| !level);
                let literals = places.into_iter().chain(unreached);
                self.count(literals, Exactly, levels.len() as u32);
            }
        }
    }

    /// The weights of the cells' digits, by their places in the list, add up to `target`.
    fn weigh(&mut self, cells: &[usize], weight: impl Fn(usize, u8) -> u32, target: u32) {
        let choices = |(place, &cell)| self.choices(cell).map(move |choice| (place, choice));
        let terms: Vec<_> = (cells.iter().enumerate().flat_map(choices))
            .map(|(place, (digit, literal))| (literal, weight(place, digit)))
            .filter(|&(_, weight)| weight > 0)
            .collect();
        self.constrain(terms, Exactly, target);
    }

    /// A product is a sum of exponents for each prime.
    fn factorise(&mut self, cells: &[usize], mut target: u128) {
        for prime in primes(self.extent.digits) {
            let exponent = |_, digit: u8| divide_out(&mut digit.into(), prime);
            self.weigh(cells, exponent, divide_out(&mut target, prime));
        }
        if target != 1 {
            self.count([], Exactly, 1);
        }
    }
}

pub(super) fn primes(largest: u8) -> impl Iterator<Item = u8> {
    (2..=largest).filter(|number| (2..*number).all(|factor| !number.is_multiple_of(factor)))
}

/// Divides `number` by `prime` for as long as it goes, and says how often that was.
pub(super) fn divide_out(number: &mut u128, prime: u8) -> u32 {
    let mut exponent = 0;
    while *number != 0 && number.is_multiple_of(prime.into()) {
        *number /= u128::from(prime);
        exponent += 1;
    }
    exponent
}

#[derive(Clone, Copy)]
enum Operation {
    Sum,
    Product,
}

impl Operation {
    fn total(self, digits: impl Iterator<Item = u8>) -> u128 {
        match self {
            Self::Sum => digits.map(u128::from).sum(),
            Self::Product => digits.map(u128::from).fold(1, u128::saturating_mul),
        }
    }

    /// What is left of `target` for the other cells, once one holds `digit`.
    fn without(self, target: u128, digit: u8) -> Option<u128> {
        let digit = u128::from(digit);
        match self {
            Self::Sum => target.checked_sub(digit),
            Self::Product => target.is_multiple_of(digit).then(|| target / digit),
        }
    }
}

/// The search for the collections of digits that reach a target.
struct Listing {
    operation: Operation,
    copies: usize,
    chosen: Vec<u8>,
    found: Collections,
    steps: usize,
}

impl Listing {
    /// `None` if they are too many to list.
    fn collections(
        operation: Operation,
        target: u128,
        cells: usize,
        largest: u8,
        copies: usize,
    ) -> Option<Collections> {
        let mut listing = Self {
            operation,
            copies,
            chosen: Vec::new(),
            found: Vec::new(),
            steps: 0,
        };
        let flow = listing.extend(target, cells, largest);
        flow.is_continue().then_some(listing.found)
    }

    /// Fills `cells` more cells with digits up to `largest`.
    fn extend(&mut self, mut target: u128, cells: usize, largest: u8) -> ControlFlow<()> {
        self.steps += 1;
        if self.steps > MAX_STEPS || self.found.len() > MAX_COLLECTIONS {
            return ControlFlow::Break(());
        }
        let supply = (1..=largest).flat_map(|digit| std::iter::repeat_n(digit, self.copies));
        let least = self.operation.total(supply.clone().take(cells));
        let most = self.operation.total(supply.rev().take(cells));
        if cells > usize::from(largest) * self.copies || !(least..=most).contains(&target) {
            return ControlFlow::Continue(());
        }
        if cells == 0 {
            self.found.push(self.chosen.clone());
            return ControlFlow::Continue(());
        }
        let before = self.chosen.len();
        self.extend(target, cells, largest - 1)?;
        for taken in 1..=self.copies.min(cells) {
            let Some(rest) = self.operation.without(target, largest) else {
                break;
            };
            target = rest;
            self.chosen.push(largest);
            self.extend(target, cells - taken, largest - 1)?;
        }
        self.chosen.truncate(before);
        ControlFlow::Continue(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn collections_are_those_of_the_killer_tables() {
        let sums = |target, cells| Listing::collections(Operation::Sum, target, cells, 9, 1);
        assert_eq!(sums(7, 3).unwrap(), [[4, 2, 1]]);
        assert_eq!(sums(20, 4).unwrap().len(), 12);
        assert_eq!(sums(46, 9).unwrap().len(), 0);
        assert_eq!(sums(u128::MAX, 2).unwrap().len(), 0);
        let products = Listing::collections(Operation::Product, 16, 3, 9, 2);
        assert_eq!(products.unwrap(), [[4, 2, 2], [4, 4, 1], [8, 2, 1]]);
    }

    #[test]
    fn a_huge_cage_is_not_listed() {
        assert_eq!(Listing::collections(Operation::Sum, 333, 18, 36, 1), None);
        let product = 720_720u128.pow(5);
        assert_eq!(
            Listing::collections(Operation::Product, product, 30, 36, 6),
            None
        );
    }
}
