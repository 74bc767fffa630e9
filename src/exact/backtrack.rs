//! The plain backtracker: short enough to check by eye, so the fast engines are tested against it.

use crate::budget::{Exhausted, Meter};
use crate::puzzle::{Grid, Sudoku};

/// The smallest completion, or `None` if there is none, by plain backtracking.
///
/// It fills cells in reading order with ascending digits, so its first solution is the smallest.
/// The givens are one node and each digit tried is another. Hard or sparse grids can take it
/// hours, where [`smallest`](super::smallest) gives the same answer at once.
pub fn backtrack(sudoku: &Sudoku, meter: &mut Meter) -> Result<Option<Grid>, Exhausted> {
    meter.tick()?;
    if sudoku.clash().is_some() {
        return Ok(None);
    }
    let shape = sudoku.shape();
    let mut grid = sudoku.givens().clone();
    let cells = grid.cells_mut();

    // Bit `d` of a unit's mask is set while that row, column or box lacks digit `d`.
    let mut lacking = vec![(2u128 << shape.side()) - 2; 3 * shape.side()];
    let mut blanks = Vec::new();
    for (cell, &digit) in cells.iter().enumerate() {
        match digit {
            0 => blanks.push((cell, shape.units_of(cell))),
            _ => toggle(&mut lacking, shape.units_of(cell), digit),
        }
    }

    let mut depth = 0;
    while let Some(&(cell, units @ [row, column, block])) = blanks.get(depth) {
        let tried = std::mem::take(&mut cells[cell]);
        if tried != 0 {
            toggle(&mut lacking, units, tried);
        }
        let untried = lacking[row] & lacking[column] & lacking[block] & (u128::MAX << (tried + 1));
        if untried != 0 {
            meter.tick()?;
            cells[cell] = untried.trailing_zeros() as u8;
            toggle(&mut lacking, units, cells[cell]);
            depth += 1;
        } else if depth > 0 {
            depth -= 1;
        } else {
            return Ok(None);
        }
    }
    Ok(Some(grid))
}

fn toggle(lacking: &mut [u128], units: [usize; 3], digit: u8) {
    for unit in units {
        lacking[unit] ^= 1 << digit;
    }
}
