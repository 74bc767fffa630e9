//! How far each cage is from its sum.

use std::sync::Arc;

use crate::puzzle::{Constraint, Structure};

/// What a repeated digit adds to a killer cage's excess. No shortfall in the sum can cancel it.
const REPEAT: i64 = 1 << 32;

/// For sums that share no cell, a number that is 0 just when the sum is met: its digits less its
/// total, plus [`REPEAT`] for each forbidden repeat. A swap updates it by a few additions.
///
/// The first is a spare for the cells that are in no sum. Its total is 0, so it is never met.
#[derive(Clone)]
pub struct Sums {
    excess: Vec<i64>,
    /// How often each digit stands in each sum.
    counts: Vec<u16>,
    places: Arc<[Place]>,
}

/// What a cell needs to know of its sum.
#[derive(Clone, Copy, Default)]
struct Place {
    sum: u32,
    /// Where the sum's counts begin.
    start: u32,
    /// [`REPEAT`], or 0 if the sum allows repeats.
    repeat: i64,
}

impl Sums {
    /// Takes each sum without weights that shares no cell with an earlier one, if there is any.
    pub fn take(structure: &Structure, constraints: &mut Vec<Constraint>) -> Option<Self> {
        let digits = usize::from(structure.digits) + 1;
        let mut places = vec![Place::default(); structure.width * structure.height];
        let mut excess = vec![0];
        constraints.retain(|constraint| {
            let is_apart = |_: &i64| constraint.cells().iter().all(|&cell| places[cell].sum == 0);
            let Some(total) = constraint.plain_total().filter(is_apart) else {
                return true;
            };
            let place = Place {
                sum: excess.len() as u32,
                start: (excess.len() * digits) as u32,
                repeat: if constraint.is_distinct() { REPEAT } else { 0 },
            };
            constraint
                .cells()
                .iter()
                .for_each(|&cell| places[cell] = place);
            excess.push(-total);
            false
        });
        (excess.len() > 1).then(|| Self {
            counts: vec![0; excess.len() * digits],
            excess,
            places: places.into(),
        })
    }

    pub fn count(&mut self, grid: &[u8]) {
        for (place, &digit) in self.places.iter().zip(grid) {
            let count = &mut self.counts[place.slot(digit)];
            self.excess[place.sum as usize] +=
                i64::from(digit) + place.repeat * i64::from(*count > 0);
            *count += 1;
        }
    }

    #[inline(always)]
    pub fn change(&self, grid: &[u8], [first, second]: [usize; 2]) -> i32 {
        let sum = |cell: usize| self.places[cell].sum as usize;
        let broken_by = |cell: usize, other: usize| {
            i32::from(self.excess_after(grid, cell, grid[other]) != 0)
                - i32::from(self.excess[sum(cell)] != 0)
        };
        // An exchange within a sum leaves that sum as it was.
        i32::from(sum(first) != sum(second)) * (broken_by(first, second) + broken_by(second, first))
    }

    #[inline]
    pub fn exchange(&mut self, grid: &[u8], [first, second]: [usize; 2]) {
        if self.places[first].sum == self.places[second].sum {
            return;
        }
        for (cell, digit) in [(first, grid[second]), (second, grid[first])] {
            let place = self.places[cell];
            self.excess[place.sum as usize] = self.excess_after(grid, cell, digit);
            self.counts[place.slot(grid[cell])] -= 1;
            self.counts[place.slot(digit)] += 1;
        }
    }

    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        self.excess.copy_from_slice(&other.excess);
        self.counts.copy_from_slice(&other.counts);
    }

    /// The excess of a cell's sum if that cell alone took a digit.
    #[inline(always)]
    fn excess_after(&self, grid: &[u8], cell: usize, new: u8) -> i64 {
        let (place, old) = (self.places[cell], grid[cell]);
        let repeats = i64::from(self.counts[place.slot(new)] > 0)
            - i64::from(self.counts[place.slot(old)] > 1);
        self.excess[place.sum as usize] + i64::from(new) - i64::from(old) + place.repeat * repeats
    }
}

impl Place {
    #[inline(always)]
    fn slot(self, digit: u8) -> usize {
        self.start as usize + usize::from(digit)
    }
}
