//! The vector form: one digit for each empty cell, with no rule kept.

use itertools::Itertools;

use super::form::Group;
use crate::puzzle::{Puzzle, Sudoku};
use crate::rng::Rng;

/// The empty cells of a puzzle as the dimensions of a vector, in reading order.
#[derive(Clone, Debug)]
pub struct VectorForm {
    cells: Vec<usize>,
    /// For each dimension, its one cell and all the digits of its domain.
    pub(super) groups: Vec<Group>,
}

impl VectorForm {
    /// Every dimension takes any digit.
    pub fn new(sudoku: &Sudoku) -> Self {
        Self::of(&sudoku.clone().into())
    }

    /// Each dimension takes only the digits that the givens allow it, or any if they allow none.
    pub fn within_candidates(sudoku: &Sudoku) -> Self {
        Self::of_candidates(&sudoku.clone().into())
    }

    /// As [`VectorForm::new`], for any kind of puzzle.
    pub fn of(puzzle: &Puzzle) -> Self {
        Self::with_domains(puzzle, |_| u128::MAX)
    }

    /// As [`VectorForm::within_candidates`], for any kind of puzzle.
    pub fn of_candidates(puzzle: &Puzzle) -> Self {
        let candidates = puzzle.candidates();
        Self::with_domains(puzzle, |cell| match candidates[cell] {
            0 => u128::MAX,
            allowed => allowed,
        })
    }

    fn with_domains(puzzle: &Puzzle, allowed: impl Fn(usize) -> u128) -> Self {
        let givens = puzzle.givens().cells();
        let cells: Vec<_> = givens.iter().positions(|&given| given == 0).collect();
        let group = |&cell: &usize| Group {
            cells: vec![cell],
            digits: (1..=puzzle.extent().digits)
                .filter(|digit| allowed(cell) >> (digit - 1) & 1 == 1)
                .collect(),
        };
        let groups = cells.iter().map(group).collect();
        Self { cells, groups }
    }

    /// The cell behind each dimension.
    #[inline]
    pub fn cells(&self) -> &[usize] {
        &self.cells
    }

    /// Gives one dimension of `grid` a random digit of its domain.
    #[inline]
    pub fn redraw(&self, dimension: usize, grid: &mut [u8], rng: &mut Rng) {
        let domain = &self.groups[dimension].digits;
        grid[self.cells[dimension]] = domain[rng.below(domain.len())];
    }

    /// Redraws every dimension.
    pub fn fill(&self, grid: &mut [u8], rng: &mut Rng) {
        for dimension in 0..self.cells.len() {
            self.redraw(dimension, grid, rng);
        }
    }
}
