//! Puzzles and plain definitions for tests to check against.

use std::collections::HashSet;

use crate::puzzle::{BoxShape, Sudoku};
use crate::rng::Rng;

/// The first of the stand-in puzzles.
pub(crate) const EASY: &str =
    "....2..39/92.34..57/6......84/5.2.3..../..68.7.9./..8..2463/1...63.2./8..2.1.../...4.9..5";

/// A solvable puzzle: a cyclic full grid of which about `percent` of the cells are kept.
pub(crate) fn pattern_puzzle(shape: BoxShape, percent: usize, seed: u64) -> Sudoku {
    let (side, mut rng) = (shape.side(), Rng::new(seed));
    let digit = |row: usize, column: usize| {
        (row % shape.rows() * shape.columns() + row / shape.rows() + column) % side + 1
    };
    let cell = |cell| {
        if rng.below(100) < percent {
            digit(cell / side, cell % side) as u8
        } else {
            0
        }
    };
    Sudoku::new(shape, &(0..shape.cells()).map(cell).collect::<Vec<_>>()).unwrap()
}

fn missing(shape: BoxShape, cells: &[u8], unit: usize) -> u32 {
    let digits = shape
        .unit_cells(unit)
        .map(|cell| cells[cell])
        .filter(|&digit| digit != 0);
    (shape.side() - digits.collect::<HashSet<_>>().len()) as u32
}

/// The fitness by its definition.
pub(crate) fn recount(shape: BoxShape, cells: &[u8]) -> u32 {
    (0..3 * shape.side())
        .map(|unit| missing(shape, cells, unit))
        .sum()
}

/// Whether every box holds each digit once.
pub(crate) fn boxes_are_whole(shape: BoxShape, cells: &[u8]) -> bool {
    (2 * shape.side()..3 * shape.side()).all(|unit| missing(shape, cells, unit) == 0)
}
