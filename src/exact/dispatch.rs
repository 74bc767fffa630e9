//! Which engine a puzzle goes to.

use std::ops::ControlFlow;

use super::descent::stop_if;
use super::nine::Nine;
use super::propagate;
use crate::budget::{Budget, Exhausted, Meter};
use crate::puzzle::{BoxShape, Grid, Puzzle, Sudoku};

/// The least solution, read row by row, or `None` if there is no solution.
pub fn smallest(puzzle: &Puzzle, meter: &mut Meter) -> Result<Option<Grid>, Exhausted> {
    match puzzle {
        Puzzle::Sudoku(sudoku) if is_classic(sudoku) => {
            Ok(Nine::new(sudoku).smallest(meter)?.map(|(grid, _)| grid))
        }
        _ => propagate::smallest(puzzle, meter),
    }
}

/// The least solution, and whether the puzzle was seen to have others. Looking for them costs
/// a 9×9 nothing, and any other grid about as many nodes again at most.
#[cfg(feature = "cli")]
pub(crate) fn smallest_of_several(
    puzzle: &Puzzle,
    meter: &mut Meter,
) -> Result<Option<(Grid, bool)>, Exhausted> {
    /// Enough for a small grid on which the first search was lucky.
    const SPARE_NODES: u64 = 500;
    let Some(sudoku) = puzzle.as_sudoku() else {
        // A variant is nearly always unique, and the search that shows it also solves it.
        return match first_two(puzzle, meter)?.as_slice() {
            [] => Ok(None),
            [only] => Ok(Some((only.clone(), false))),
            _ => Ok(smallest(puzzle, meter)?.map(|grid| (grid, true))),
        };
    };
    if is_classic(sudoku) {
        return Nine::new(sudoku).smallest(meter);
    }
    let Some(grid) = smallest(puzzle, meter)? else {
        return Ok(None);
    };
    let mut again = Meter::new(Budget::UNLIMITED.with_evaluations(meter.used() + SPARE_NODES));
    // A search of one node made no guess.
    let has_others = meter.used() > 1
        && (has_loose_rectangle(sudoku, &grid) || count_each(puzzle, 2, &mut again) == Ok(2));
    Ok(Some((grid, has_others)))
}

/// Two solutions, unless there are fewer.
pub(super) fn first_two(puzzle: &Puzzle, meter: &mut Meter) -> Result<Vec<Grid>, Exhausted> {
    let mut solutions = Vec::new();
    for_each_solution(puzzle, meter, |grid| {
        solutions.push(grid.clone());
        stop_if(solutions.len() == 2)
    })?;
    Ok(solutions)
}

/// Whether two rows of a band can trade two digits that are not given. Nearly every large grid
/// with several solutions shows it in this way, which saves a search.
#[cfg(feature = "cli")]
fn has_loose_rectangle(sudoku: &Sudoku, solution: &Grid) -> bool {
    let (side, height) = (sudoku.shape().side(), sudoku.shape().rows());
    let (givens, digits) = (sudoku.givens().cells(), solution.cells());
    let mut rows = (0..side)
        .flat_map(|lower| (lower - lower % height..lower).map(move |upper| (upper, lower)));
    rows.any(|(upper, lower)| {
        let columns = (0..side).map(|column| [upper * side + column, lower * side + column]);
        let open = columns.filter(|cells| cells.iter().all(|&cell| givens[cell] == 0));
        let pairs: Vec<_> = open.map(|cells| cells.map(|cell| digits[cell])).collect();
        pairs
            .iter()
            .any(|&[top, bottom]| pairs.contains(&[bottom, top]))
    })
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
        _ => propagate::search(puzzle, meter, &mut visit),
    }
}

fn is_classic(sudoku: &Sudoku) -> bool {
    sudoku.shape() == BoxShape::CLASSIC
}
