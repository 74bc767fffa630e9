//! The engine that learns clauses from the 0/1 model. It serves every variant.

use std::ops::ControlFlow;

use super::probes::{self, Engine};
use crate::budget::{Exhausted, Meter};
use crate::model::{Model, Sat};
use crate::puzzle::{Grid, Puzzle};

/// The smallest completion.
pub(super) fn smallest(puzzle: &Puzzle, meter: &mut Meter) -> Result<Option<Grid>, Exhausted> {
    meter.tick()?;
    let mut sat = Sat::new(Model::new(puzzle, meter)?, meter)?;
    probes::smallest(&mut sat, puzzle.givens(), meter)
}

/// Shows each solution to `visit` until it breaks.
pub(super) fn search(
    puzzle: &Puzzle,
    meter: &mut Meter,
    visit: &mut dyn FnMut(&Grid) -> ControlFlow<()>,
) -> Result<(), Exhausted> {
    meter.tick()?;
    Model::new(puzzle, meter)?.for_each_solution(meter, visit)
}

impl Engine for Sat {
    fn witness(&mut self, meter: &mut Meter) -> Result<Option<Grid>, Exhausted> {
        self.solve(&[], meter)
    }

    fn probe(
        &mut self,
        cell: usize,
        digit: u8,
        meter: &mut Meter,
    ) -> Result<Option<Grid>, Exhausted> {
        match self.model().placement(cell, digit) {
            Some(placement) => self.solve(&[placement], meter),
            None => Ok(None),
        }
    }

    fn fix(&mut self, cell: usize, digit: u8) {
        self.require(self.model().placement(cell, digit));
    }
}
