//! How far each cage is from its clue.

use std::sync::Arc;

use crate::puzzle::{Cage, Operation, Structure};
use crate::search::scoring::cage_is_met;

/// Above any sum that a cage can reach, so a larger target can be cut down to it.
const BEYOND_ANY_SUM: i64 = 1 << 24;
/// What a repeated digit adds to a killer cage's excess. No shortfall in the sum can cancel it.
const REPEAT: i64 = 2 * BEYOND_ANY_SUM;

/// A number for each cage that is 0 just when its clue is met.
///
/// For a sum it is the digits less the target, plus [`REPEAT`] for each forbidden repeat, which a
/// swap updates by a few additions. Any other cage is recounted, and has 1 if it is broken.
#[derive(Clone)]
pub struct Cages {
    excess: Vec<i64>,
    /// How often each digit stands in each cage.
    counts: Vec<u16>,
    places: Arc<[Place]>,
    cages: Arc<[Cage]>,
}

/// What a cell needs to know of its cage.
#[derive(Clone, Copy, Default)]
struct Place {
    cage: u16,
    is_sum: bool,
    /// Where the cage's counts begin.
    start: u32,
    /// [`REPEAT`], or 0 if the cage allows repeats.
    repeat: i64,
}

impl Cages {
    /// The cages must hold every cell once.
    pub fn new(structure: Structure) -> Self {
        let digits = usize::from(structure.digits) + 1;
        let mut places = vec![Place::default(); structure.width * structure.height];
        for (index, cage) in structure.cages.iter().enumerate() {
            let place = Place {
                cage: index as u16,
                is_sum: cage.operation == Operation::Sum,
                start: (index * digits) as u32,
                repeat: if cage.distinct { REPEAT } else { 0 },
            };
            cage.cells.iter().for_each(|&cell| places[cell] = place);
        }
        Self {
            excess: vec![0; structure.cages.len()],
            counts: vec![0; structure.cages.len() * digits],
            places: places.into(),
            cages: structure.cages.into(),
        }
    }

    pub fn count(&mut self, grid: &[u8]) {
        for (cage, excess) in self.cages.iter().zip(&mut self.excess) {
            *excess = -(cage.target.min(BEYOND_ANY_SUM as u128) as i64);
            for &cell in &cage.cells {
                let place = self.places[cell];
                let count = &mut self.counts[place.slot(grid[cell])];
                *excess += i64::from(grid[cell]) + place.repeat * i64::from(*count > 0);
                *count += 1;
            }
            if cage.operation != Operation::Sum {
                *excess = i64::from(!cage_is_met(cage, |cell| grid[cell]));
            }
        }
    }

    #[inline(always)]
    pub fn change(&self, grid: &[u8], [first, second]: [usize; 2]) -> i32 {
        let cage = |cell: usize| usize::from(self.places[cell].cage);
        let broken_by = |cell: usize, other: usize| {
            i32::from(self.excess_after(grid, cell, grid[other]) != 0)
                - i32::from(self.excess[cage(cell)] != 0)
        };
        // An exchange within a cage leaves that cage as it was.
        i32::from(cage(first) != cage(second))
            * (broken_by(first, second) + broken_by(second, first))
    }

    #[inline]
    pub fn exchange(&mut self, grid: &[u8], [first, second]: [usize; 2]) {
        if self.places[first].cage == self.places[second].cage {
            return;
        }
        for (cell, digit) in [(first, grid[second]), (second, grid[first])] {
            let place = self.places[cell];
            self.excess[usize::from(place.cage)] = self.excess_after(grid, cell, digit);
            self.counts[place.slot(grid[cell])] -= 1;
            self.counts[place.slot(digit)] += 1;
        }
    }

    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        self.excess.copy_from_slice(&other.excess);
        self.counts.copy_from_slice(&other.counts);
    }

    /// The excess of a cell's cage if that cell alone took another digit.
    #[inline(always)]
    fn excess_after(&self, grid: &[u8], cell: usize, new: u8) -> i64 {
        let (place, old) = (self.places[cell], grid[cell]);
        if !place.is_sum {
            return self.recount(grid, cell, new);
        }
        let repeats = i64::from(self.counts[place.slot(new)] > 0)
            - i64::from(self.counts[place.slot(old)] > 1);
        self.excess[usize::from(place.cage)] + i64::from(new) - i64::from(old)
            + place.repeat * repeats
    }

    #[inline(never)]
    fn recount(&self, grid: &[u8], changed: usize, new: u8) -> i64 {
        let cage = &self.cages[usize::from(self.places[changed].cage)];
        i64::from(!cage_is_met(cage, |cell| {
            if cell == changed { new } else { grid[cell] }
        }))
    }
}

impl Place {
    #[inline(always)]
    fn slot(self, digit: u8) -> usize {
        self.start as usize + usize::from(digit)
    }
}
