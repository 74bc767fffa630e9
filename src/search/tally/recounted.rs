//! Constraints of any sort, scored again whenever one of their cells changes.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::puzzle::{Constraint, Structure};
use crate::search::scoring::{Grading, faults};

#[derive(Clone)]
pub struct Recounted {
    /// What each constraint adds to the fitness now.
    faults: Vec<u32>,
    rules: Arc<Rules>,
}

struct Rules {
    constraints: Vec<Constraint>,
    of_cell: Vec<SmallVec<[u32; 4]>>,
    digits: u8,
    grading: Grading,
}

impl Recounted {
    pub fn new(structure: &Structure, constraints: Vec<Constraint>, grading: Grading) -> Self {
        let mut of_cell = vec![SmallVec::new(); structure.width * structure.height];
        for (index, constraint) in (0..).zip(&constraints) {
            (constraint.cells().iter()).for_each(|&cell| of_cell[cell].push(index));
        }
        Self {
            faults: vec![0; constraints.len()],
            rules: Arc::new(Rules {
                constraints,
                of_cell,
                digits: structure.digits,
                grading,
            }),
        }
    }

    pub fn count(&mut self, grid: &[u8]) {
        for (own, constraint) in self.faults.iter_mut().zip(&self.rules.constraints) {
            *own = faults(constraint, self.rules.digits, self.rules.grading, |cell| {
                grid[cell]
            });
        }
    }

    #[inline(never)]
    pub fn change(&self, grid: &[u8], cells: [usize; 2]) -> i32 {
        let mut change = 0;
        self.rules.recount(grid, cells, |index, faults| {
            change += faults as i32 - self.faults[index] as i32;
        });
        change
    }

    #[inline(never)]
    pub fn exchange(&mut self, grid: &[u8], cells: [usize; 2]) {
        (self.rules).recount(grid, cells, |index, faults| self.faults[index] = faults);
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.faults.copy_from_slice(&other.faults);
    }
}

impl Rules {
    /// Reports each constraint of the two cells once, with its faults after their exchange.
    #[inline(always)]
    fn recount(
        &self,
        grid: &[u8],
        [first, second]: [usize; 2],
        mut report: impl FnMut(usize, u32),
    ) {
        let after = |cell: usize| {
            let is_moved = (cell == first) | (cell == second);
            grid[std::hint::select_unpredictable(is_moved, cell ^ first ^ second, cell)]
        };
        let (firsts, seconds) = (&self.of_cell[first], &self.of_cell[second]);
        let others = seconds.iter().filter(|index| !firsts.contains(index));
        for &index in firsts.iter().chain(others) {
            let constraint = &self.constraints[index as usize];
            report(
                index as usize,
                faults(constraint, self.digits, self.grading, after),
            );
        }
    }
}
