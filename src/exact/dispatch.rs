//! Which engine a puzzle goes to.

use std::ops::ControlFlow;

use super::descent::stop_if;
use super::nine::Nine;
use super::{learning, relay};
use crate::budget::{Exhausted, Meter};
use crate::puzzle::{BoxShape, Grid, Puzzle, Sudoku};

/// The least solution, read row by row, or `None` if there is no solution.
pub fn smallest(puzzle: &Puzzle, meter: &mut Meter) -> Result<Option<Grid>, Exhausted> {
    match puzzle {
        Puzzle::Sudoku(sudoku) if is_classic(sudoku) => Nine::new(sudoku).smallest(meter),
        _ if puzzle.has_only_units() => relay::smallest(puzzle, meter),
        _ => learning::smallest(puzzle, meter),
    }
}

/// Counts by visiting every solution, up to a limit of at least 1.
pub(super) fn count_each(puzzle: &Puzzle, limit: u64, meter: &mut Meter) -> Result<u64, Exhausted> {
    if let Some(sudoku) = puzzle.as_sudoku().filter(|sudoku| is_classic(sudoku)) {
        return Nine::new(sudoku).count(limit, meter);
    }
    let mut found = 0;
    for_each_solution(puzzle, meter, |_| {
        found += 1;
        stop_if(found == limit)
    })?;
    Ok(found)
}

/// Shows each solution to `visit`, once and in no particular order, until it breaks.
pub fn for_each_solution(
    puzzle: &Puzzle,
    meter: &mut Meter,
    mut visit: impl FnMut(&Grid) -> ControlFlow<()>,
) -> Result<(), Exhausted> {
    match puzzle {
        Puzzle::Sudoku(sudoku) if is_classic(sudoku) => Nine::new(sudoku).search(meter, &mut visit),
        _ if puzzle.has_only_units() => relay::search(puzzle, meter, &mut visit),
        _ => learning::search(puzzle, meter, &mut visit),
    }
}

fn is_classic(sudoku: &Sudoku) -> bool {
    sudoku.shape() == BoxShape::CLASSIC
}
