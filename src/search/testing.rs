//! Puzzles and plain definitions for tests to check against.

use std::collections::HashSet;
use std::time::Instant;

use super::outcome::Logging;
use super::shape::Shape;
use super::trial::Trial;
use crate::budget::Meter;
use crate::puzzle::{BoxShape, Lines, Operation, Puzzle, Sudoku, Variant};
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

/// A solvable puzzle of each variant, and some with rules combined or at their edges.
pub(crate) fn variants() -> Vec<Puzzle> {
    let lines = include_str!("../../tests/fixtures/searched-variants.txt").lines();
    lines
        .map(|line| Puzzle::Variant(line.parse::<Variant>().unwrap()))
        .collect()
}

pub(crate) fn unlimited_trial<S: Shape>(shape: S, puzzle: &Puzzle, seed: u64) -> Trial<S> {
    Trial::new(
        shape,
        puzzle.clone(),
        seed,
        Meter::unlimited(),
        Logging::NONE,
        Instant::now(),
    )
}

/// The fitness of a grid of any kind, by its definition.
pub(crate) fn recount_any(puzzle: &Puzzle, grid: &[u8]) -> u32 {
    let structure = puzzle.structure();
    let held = |cells: &Vec<usize>| cells.iter().map(|&cell| grid[cell]).collect::<Vec<_>>();
    let mut fitness = 0;
    for unit in structure.units().iter().map(held) {
        fitness += (1..=structure.digits)
            .filter(|digit| !unit.contains(digit))
            .count();
    }
    for cage in &structure.cages {
        let mut digits: Vec<_> = held(&cage.cells).into_iter().map(u128::from).collect();
        digits.sort_unstable();
        let is_met = digits[0] != 0
            && (!cage.distinct || digits.is_sorted_by(|one, next| one < next))
            && match cage.operation {
                Operation::Sum => digits.iter().sum::<u128>() == cage.target,
                Operation::Product => digits.iter().product::<u128>() == cage.target,
                Operation::Difference => digits[0] + cage.target == digits[1],
                Operation::Quotient => digits[0] * cage.target == digits[1],
            };
        fitness += usize::from(!is_met);
    }
    if let Lines::Balanced { distinct } = structure.lines {
        for lines in [structure.rows(), structure.columns()] {
            let lines: Vec<_> = lines.iter().map(held).collect();
            for (index, line) in lines.iter().enumerate() {
                for digit in [1, 2] {
                    let count = line.iter().filter(|&&other| other == digit).count();
                    fitness += (line.len() / 2).saturating_sub(count);
                    fitness += line.windows(3).filter(|three| *three == [digit; 3]).count();
                }
                if distinct && !line.contains(&0) {
                    fitness += lines[..index].iter().filter(|&other| other == line).count();
                }
            }
        }
    }
    fitness as u32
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
