//! Taking clues out of a full grid while the puzzle keeps its one solution.

use crate::budget::{Budget, Meter};
use crate::puzzle::{BoxShape, Sudoku};
use crate::rng::Rng;

use super::full::full_grid;

/// The work allowed for one puzzle, in units weighted so that it is some seconds at any size.
pub(super) const EFFORT: u64 = 600_000_000;
/// A puzzle that takes more nodes than this to prove unique is treated as not unique.
const NODES_PER_CHECK: u64 = 500;
/// Exchanges of clues that may fail to lower their number before a new grid is drawn.
const PATIENCE: usize = 2_000;
/// Above this side, clues first go only while singles still solve the puzzle.
const LARGEST_SEARCHED_FIRST: usize = 16;

/// A search for a uniquely solvable puzzle with few enough clues.
pub(super) struct Digger<'a> {
    shape: BoxShape,
    target: usize,
    singles: bool,
    rng: &'a mut Rng,
    /// The work still allowed.
    effort: u64,
}

impl<'a> Digger<'a> {
    pub fn new(shape: BoxShape, target: usize, singles: bool, rng: &'a mut Rng) -> Self {
        Self {
            shape,
            target,
            singles,
            rng,
            effort: 0,
        }
    }

    /// The puzzle, or the fewest clues reached when the effort ran out.
    pub fn dig(mut self, effort: u64) -> Result<Sudoku, usize> {
        self.effort = effort;
        let mut fewest = self.shape.cells();
        while self.effort > 0 {
            let solution = full_grid(self.shape, self.rng);
            let clues = self.descend(&solution);
            if clues.len() == self.target {
                return Ok(keeping(self.shape, &solution, &clues));
            }
            fewest = fewest.min(clues.len());
        }
        Err(fewest)
    }

    /// The fewest clues found for one solution. When no clue can go, a few blanks are filled in
    /// again, which often lets more clues go than came.
    fn descend(&mut self, solution: &[u8]) -> Vec<usize> {
        let mut clues: Vec<usize> = (0..solution.len()).collect();
        self.rng.shuffle(&mut clues);
        // On a large grid, once a proof needs search so do all later ones, and they are slow.
        if self.shape.side() > LARGEST_SEARCHED_FIRST && !self.singles {
            self.thin(solution, &mut clues, true);
        }
        self.thin(solution, &mut clues, self.singles);
        let mut failures = 0;
        while clues.len() > self.target && failures < PATIENCE && self.effort > 0 {
            let mut other = clues.clone();
            self.rng.shuffle(&mut other);
            for _ in 0..2 {
                let cell = self.rng.below(solution.len());
                if !other.contains(&cell) {
                    other.push(cell);
                }
            }
            self.thin(solution, &mut other, self.singles);
            failures = if other.len() < clues.len() {
                0
            } else {
                failures + 1
            };
            if other.len() <= clues.len() {
                clues = other;
            }
        }
        clues
    }

    /// Drops, in order, each clue that is not needed, down to the target. While that goes well
    /// it tries ever more at once, so a large grid takes few checks.
    fn thin(&mut self, solution: &[u8], clues: &mut Vec<usize>, singles: bool) {
        let (mut needed, mut batch) = (0, 1);
        while needed < clues.len() && clues.len() > self.target && self.effort > 0 {
            batch = batch.min(clues.len() - needed.max(self.target));
            let rest = [&clues[..needed], &clues[needed + batch..]].concat();
            if self.accepts(keeping(self.shape, solution, &rest), singles) {
                *clues = rest;
                batch += batch / 2 + usize::from(needed == 0);
            } else if batch > 1 {
                batch /= 2;
            } else {
                needed += 1;
            }
        }
    }

    fn accepts(&mut self, sudoku: Sudoku, singles: bool) -> bool {
        let mut meter = Meter::new(Budget::UNLIMITED.with_evaluations(NODES_PER_CHECK));
        let accepted = if singles {
            let filled = sudoku.with_singles();
            filled.is_some_and(|filled| !filled.givens().cells().contains(&0))
        } else {
            super::count(&sudoku.into(), 2, &mut meter) == Ok(1)
        };
        let side = self.shape.side() as u64;
        let mut cost = 8 * side * (2 * side + 3 * meter.used());
        if self.shape == BoxShape::CLASSIC && !singles {
            // Its engine is that much faster.
            cost /= 4;
        }
        self.effort = self.effort.saturating_sub(cost);
        accepted
    }
}

/// The puzzle that gives only these cells of a solution.
pub(super) fn keeping(shape: BoxShape, solution: &[u8], clues: &[usize]) -> Sudoku {
    let mut cells = vec![0; solution.len()];
    clues.iter().for_each(|&cell| cells[cell] = solution[cell]);
    Sudoku::new(shape, &cells).expect("a solution's digits fit its shape")
}
