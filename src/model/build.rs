//! From a puzzle's rules to its model.

use super::linear::Relation::{self, AtMost, Exactly};
use super::linear::{Literal, Model};
use crate::budget::{Exhausted, Meter};
use crate::puzzle::{Puzzle, Rule};

impl Model {
    /// The model of `puzzle`. Only the meter's clock is consulted.
    pub(crate) fn new(puzzle: &Puzzle, meter: &Meter) -> Result<Self, Exhausted> {
        let rules = puzzle.rules();
        let givens = puzzle.givens().cells();
        let mut model = Self::with_candidates(puzzle.extent(), candidates(puzzle, &rules));
        for rule in rules {
            meter.check_clock()?;
            match rule {
                Rule::EachOnce(cells) => model.each_digit(&cells, Exactly, givens),
                Rule::Distinct(cells) => model.each_digit(&cells, AtMost, givens),
                Rule::Exactly(bound, made) => model.count(model.literals(made), Exactly, bound),
                Rule::AtMost(bound, made) => model.at_most(model.literals(made), bound),
                Rule::Impossible(_) => model.count([], Exactly, 1),
                Rule::Differ(one, other) => model.differ(&one, &other),
                Rule::Holds {
                    cells,
                    contents,
                    copies,
                } => model.holds(&cells, contents, copies),
            }
        }
        Ok(model)
    }

    /// The variables of those placements that have one.
    pub(crate) fn literals(&self, made: impl IntoIterator<Item = (usize, u8)>) -> Vec<Literal> {
        let made = made.into_iter();
        made.filter_map(|(cell, digit)| self.placement(cell, digit))
            .collect()
    }

    /// Like [`Model::count`], but leaves out a constraint that cannot fail.
    pub(super) fn at_most(&mut self, literals: impl AsRef<[Literal]>, bound: u32) {
        let literals = literals.as_ref();
        if literals.len() > bound as usize {
            self.count(literals.iter().copied(), AtMost, bound);
        }
    }

    fn each_digit(&mut self, cells: &[usize], relation: Relation, givens: &[u8]) {
        for digit in 1..=self.extent().digits {
            let places = self.literals(cells.iter().map(|&cell| (cell, digit)));
            // A given is already fixed by its cell's constraint.
            let is_settled = places.len() == 1 && cells.iter().any(|&cell| givens[cell] == digit);
            match relation {
                AtMost => self.at_most(places, 1),
                Exactly if is_settled => {}
                Exactly => self.count(places, Exactly, 1),
            }
        }
    }

    fn differ(&mut self, one: &[usize], other: &[usize]) {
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

/// Each cell's given, or the digits that no given directly excludes from it.
fn candidates(puzzle: &Puzzle, rules: &[Rule]) -> Vec<u128> {
    let givens = puzzle.givens().cells();
    let bit = |cell: usize| (1u128 << givens[cell]) >> 1;
    let any = (1 << puzzle.extent().digits) - 1;
    let mut candidates: Vec<u128> = (0..givens.len())
        .map(|cell| if givens[cell] == 0 { any } else { bit(cell) })
        .collect();
    for rule in rules {
        if let Rule::EachOnce(cells) | Rule::Distinct(cells) = rule {
            let taken = cells.iter().fold(0, |taken, &cell| taken | bit(cell));
            for &cell in cells.iter().filter(|&&cell| givens[cell] == 0) {
                candidates[cell] &= !taken;
            }
        }
    }
    candidates
}
