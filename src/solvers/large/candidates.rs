//! What singles leave of a puzzle: the digits that each open cell can still take.
//!
//! A solution picks exactly one candidate of each *constraint*. There is a constraint for each
//! cell, and one for each digit of each row, column and box.

use std::ops::Range;

use crate::puzzle::{BoxShape, Sudoku};
use crate::rng::Rng;
use crate::search::{Shape, Stop, Trial};

/// Fills in the singles and scores that grid, which is one evaluation. It stops the trial if
/// singles solve the puzzle or refute it.
pub(super) fn fill_singles<S: Shape>(trial: &mut Trial<S>) -> Result<Sudoku, Stop> {
    let sudoku = trial.sudoku().with_singles().ok_or(Stop::Infeasible)?;
    trial.evaluate(sudoku.givens().cells())?;
    Ok(sudoku)
}

/// Whether the boxes are just the rows or the columns.
pub(super) fn is_latin(shape: BoxShape) -> bool {
    shape.rows() == 1 || shape.columns() == 1
}

/// The kinds of constraint on a digit. Each candidate lies in one of each, and in its cell's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum UnitKind {
    /// A digit appears once in a row.
    Row,
    /// A digit appears once in a column.
    Column,
    /// A digit appears once in a box.
    Box,
}

/// A digit that an open cell may hold.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub cell: u16,
    pub digit: u8,
    /// In the order of [`UnitKind`], then the cell's own. All four kinds share one numbering.
    pub constraints: [u16; 4],
}

impl Candidate {
    pub fn constraint(&self, kind: UnitKind) -> usize {
        usize::from(self.constraints[kind as usize])
    }
}

/// The candidates of every open cell.
pub(super) struct Candidates {
    pub shape: BoxShape,
    /// The grid with its singles filled in.
    pub cells: Vec<u8>,
    /// The cells that are still empty, in reading order.
    pub open: Vec<usize>,
    /// Ordered by cell, then by digit.
    pub all: Vec<Candidate>,
    starts: Vec<u32>,
}

impl Candidates {
    pub fn new(sudoku: &Sudoku) -> Self {
        let shape = sudoku.shape();
        let (mut open, mut all, mut starts) = (Vec::new(), Vec::new(), vec![0]);
        for (cell, mut digits) in sudoku.candidates().into_iter().enumerate() {
            if digits != 0 {
                open.push(cell);
                let [row, column, block] = shape.units_of(cell).map(|unit| unit * shape.side());
                while digits != 0 {
                    let index = digits.trailing_zeros() as usize;
                    digits &= digits - 1;
                    let own = 3 * shape.cells() + cell;
                    all.push(Candidate {
                        cell: cell as u16,
                        digit: index as u8 + 1,
                        constraints: [row + index, column + index, block + index, own]
                            .map(|constraint| constraint as u16),
                    });
                }
            }
            starts.push(all.len() as u32);
        }
        Self {
            shape,
            cells: sudoku.givens().cells().to_vec(),
            open,
            all,
            starts,
        }
    }

    /// How many constraints there are, those already met included.
    pub fn constraints(&self) -> usize {
        4 * self.shape.cells()
    }

    /// Where a cell's candidates lie in [`Candidates::all`].
    #[inline]
    pub fn of_cell(&self, cell: usize) -> Range<usize> {
        self.starts[cell] as usize..self.starts[cell + 1] as usize
    }

    /// The grid with a random candidate in each open cell.
    pub fn random_grid(&self, rng: &mut Rng) -> Vec<u8> {
        let mut cells = self.cells.clone();
        for &cell in &self.open {
            let options = &self.all[self.of_cell(cell)];
            cells[cell] = options[rng.below(options.len())].digit;
        }
        cells
    }

    /// How many candidates each constraint has.
    pub fn sizes(&self) -> Vec<u8> {
        let mut sizes = vec![0; self.constraints()];
        for candidate in &self.all {
            for constraint in candidate.constraints {
                sizes[usize::from(constraint)] += 1;
            }
        }
        sizes
    }

    /// The candidates of each constraint.
    pub fn members(&self) -> Members {
        let mut starts = vec![0];
        for size in self.sizes() {
            starts.push(starts[starts.len() - 1] + u32::from(size));
        }
        let (mut next, mut members) = (starts.clone(), vec![0; 4 * self.all.len()]);
        for (index, candidate) in (0..).zip(&self.all) {
            for constraint in candidate.constraints.map(usize::from) {
                members[next[constraint] as usize] = index;
                next[constraint] += 1;
            }
        }
        Members { starts, members }
    }
}

/// The candidates of each constraint, as places in [`Candidates::all`].
pub(super) struct Members {
    starts: Vec<u32>,
    members: Vec<u32>,
}

impl Members {
    #[inline]
    pub fn of(&self, constraint: usize) -> impl Iterator<Item = usize> {
        let range = self.starts[constraint] as usize..self.starts[constraint + 1] as usize;
        self.members[range].iter().map(|&member| member as usize)
    }
}
