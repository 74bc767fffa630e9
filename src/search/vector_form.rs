//! The vector form: one digit for each empty cell, with no rule kept.

use super::form::Group;
use crate::puzzle::{Puzzle, Sudoku};
use crate::rng::{Rng, scale};

/// The empty cells of a puzzle as the dimensions of a vector, in reading order.
#[derive(Clone, Debug)]
pub struct VectorForm {
    cells: Vec<usize>,
    domains: Vec<Vec<u8>>,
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
        let cells: Vec<_> = (0..givens.len())
            .filter(|&cell| givens[cell] == 0)
            .collect();
        let digits = 1..=puzzle.extent().digits;
        let domain = |&cell: &usize| {
            digits
                .clone()
                .filter(|digit| allowed(cell) >> (digit - 1) & 1 == 1)
                .collect()
        };
        Self {
            domains: cells.iter().map(domain).collect(),
            cells,
        }
    }

    /// The cell behind each dimension.
    #[inline]
    pub fn cells(&self) -> &[usize] {
        &self.cells
    }

    /// A group for each dimension, of its one cell and all the digits of its domain.
    pub(super) fn groups(self) -> Vec<Group> {
        let group = |(cell, digits)| Group {
            cells: vec![cell],
            digits,
        };
        self.cells
            .into_iter()
            .zip(self.domains)
            .map(group)
            .collect()
    }

    /// Gives one dimension of `grid` a random digit of its domain.
    #[inline]
    pub fn redraw(&self, dimension: usize, grid: &mut [u8], rng: &mut Rng) {
        self.redraw_from(dimension, grid, rng.next_u32());
    }

    /// The same, from a random word that has been drawn already.
    #[inline(always)]
    pub(crate) fn redraw_from(&self, dimension: usize, grid: &mut [u8], word: u32) {
        let domain = &self.domains[dimension];
        grid[self.cells[dimension]] = domain[scale(word, domain.len())];
    }

    /// Redraws every dimension.
    pub fn fill(&self, grid: &mut [u8], rng: &mut Rng) {
        for dimension in 0..self.cells.len() {
            self.redraw(dimension, grid, rng);
        }
    }
}
