//! What a failure looks like: a solver's nearest miss.

use super::{Figure, Section};
use crate::analysis::Analysis;
use crate::puzzle::{BoxShape, Grid, Sudoku};
use crate::report::draw;
use crate::report::table::csv;
use crate::results::{Results, TrialRecord};

const MAX_GRIDS: usize = 2;

pub(super) fn figures(analysis: &Analysis) -> Vec<Figure> {
    let results = analysis.results;
    let misses = analysis.ranking.iter().filter_map(|standing| {
        let (trial, grid) = results.nearest_misses[standing.setting].as_ref()?;
        let record =
            Some(&results.puzzles()[trial.puzzle()]).filter(|record| record.kind == "sudoku")?;
        let puzzle = Sudoku::new(
            record.box_shape.parse().ok()?,
            record.grid.parse::<Grid>().ok()?.cells(),
        )
        .ok()?;
        // An exact method that gives up has only the givens to show.
        let grid = grid
            .parse::<Grid>()
            .ok()
            .filter(|grid| grid.extends(puzzle.givens()) && grid != puzzle.givens())?;
        Some((trial, puzzle, grid))
    });
    // The best solver that ever failed, and the worst.
    let mut misses: Vec<_> = misses.collect();
    if misses.len() > MAX_GRIDS {
        misses.drain(1..misses.len() - 1);
    }
    let numbered = misses.into_iter().zip(1..);
    numbered
        .map(|((trial, puzzle, grid), number)| figure(results, trial, &puzzle, &grid, number))
        .collect()
}

fn figure(
    results: &Results,
    trial: &TrialRecord,
    puzzle: &Sudoku,
    grid: &Grid,
    number: usize,
) -> Figure {
    let (label, side, conflicts) = (
        results.label(trial.setting()),
        grid.width(),
        conflicts(puzzle.shape(), grid),
    );
    let cell = |cell: usize| {
        (
            cell / side + 1,
            cell % side + 1,
            grid.cells()[cell],
            puzzle.givens().cells()[cell] != 0,
            conflicts[cell],
        )
    };
    Figure {
        name: format!("failed-grid-{number}"),
        section: Section::Failures,
        caption: format!(
            "The best grid of the failed trial of {label} that came nearest (replicate {} on {}, fitness {}), with repeated digits marked.",
            trial.replicate(),
            results.puzzles()[trial.puzzle()].name,
            trial.best_fitness
        ),
        canvas: draw::sudoku(
            &format!("Nearest miss of {label}"),
            puzzle,
            grid,
            &conflicts,
        ),
        data: csv(
            "row,column,digit,given,conflict",
            (0..conflicts.len()).map(cell),
        ),
    }
}

/// For each cell, whether its digit is repeated in its row, column or box.
fn conflicts(shape: BoxShape, grid: &Grid) -> Vec<bool> {
    let cells = grid.cells();
    let is_repeated = |cell: usize| {
        let mut peers = shape
            .units_of(cell)
            .into_iter()
            .flat_map(|unit| shape.unit_cells(unit));
        cells[cell] != 0 && peers.any(|peer| peer != cell && cells[peer] == cells[cell])
    };
    (0..cells.len()).map(is_repeated).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_repeated_digits_conflict() {
        let marked = conflicts(
            BoxShape::new(2, 2).unwrap(),
            &"1234/3412/21../4312".parse().unwrap(),
        );
        assert!((0..16).filter(|&cell| marked[cell]).eq([6, 7, 14, 15]));
    }
}
