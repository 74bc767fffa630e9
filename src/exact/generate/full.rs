//! Random full grids of any shape, without search.
//!
//! Shuffling the rows, columns and digits of a patterned grid only disguises it, and solvers find
//! such grids unusually easy or hard. Instead each band is dealt again: its columns keep their
//! digits, which keeps columns and boxes right, and its rows are drawn afresh. Doing that to bands
//! and stacks in turn leaves nothing of the pattern.

use crate::puzzle::{BoxShape, MAX_SIDE};
use crate::rng::Rng;

/// Dealing breaks up any pattern at once, but favours some grids a little.
const DEALING_ROUNDS: usize = 4;
/// Exchanges favour no grid, so they wear that bias away. Alone they cannot leave some patterns.
const EXCHANGE_ROUNDS: usize = 12;

/// The cells of a random solved grid.
pub(super) fn full_grid(shape: BoxShape, rng: &mut Rng) -> Vec<u8> {
    let (side, mut height, mut width) = (shape.side(), shape.rows(), shape.columns());
    let mut digits: Vec<u8> = (1..=side as u8).collect();
    rng.shuffle(&mut digits);
    let mut cells: Vec<u8> = (0..shape.cells())
        .map(|cell| (cell / side, cell % side))
        .map(|(row, column)| digits[(row % height * width + row / height + column) % side])
        .collect();
    for turn in 0..2 * (DEALING_ROUNDS + EXCHANGE_ROUNDS) {
        let mix = if turn < 2 * DEALING_ROUNDS {
            deal
        } else {
            exchange
        };
        let mut bands: Vec<_> = cells.chunks_exact_mut(height * side).collect();
        bands.iter_mut().for_each(|band| mix(band, side, rng));
        rng.shuffle(&mut bands);
        // Read by columns, so that the stacks are the next bands.
        let rows: Vec<&[u8]> = bands.iter().flat_map(|band| band.chunks(side)).collect();
        cells = (0..side)
            .flat_map(|column| rows.iter().map(move |row| row[column]))
            .collect();
        (height, width) = (width, height);
    }
    cells
}

/// Reorders each column of a band at random so that every row again holds every digit.
///
/// For each row, the columns in turn offer one of their remaining digits, and a column whose digit
/// is taken from it offers another. Every digit remains in equally many columns, so a full row
/// always exists (Hall's theorem) and this walk soon finds one.
fn deal(band: &mut [u8], side: usize, rng: &mut Rng) {
    let height = band.len() / side;
    let mut columns: Vec<usize> = (0..side).collect();
    let mut holders = vec![None; side + 1];
    for row in 0..height - 1 {
        holders.fill(None);
        rng.shuffle(&mut columns);
        for &first in &columns {
            let mut next = Some(first);
            while let Some(column) = next {
                let source = row + rng.below(height - row);
                band.swap(row * side + column, source * side + column);
                next = holders[usize::from(band[row * side + column])].replace(column);
            }
        }
    }
}

/// Lets random pairs of a band's rows trade digits. The columns in which two rows can trade form
/// cycles, and each cycle is traded on the toss of a coin.
fn exchange(band: &mut [u8], side: usize, rng: &mut Rng) {
    let mut rows: Vec<_> = band.chunks_exact_mut(side).collect();
    let mut columns = [None; MAX_SIDE + 1];
    for _ in 1..rows.len().min(3) {
        rng.shuffle(&mut rows);
        for [upper, lower] in rows.as_chunks_mut().0 {
            for (column, &digit) in upper.iter().enumerate() {
                columns[usize::from(digit)] = Some(column);
            }
            for first in 1..=side {
                let (mut digit, trades) = (first, columns[first].is_some() && rng.below(2) == 0);
                while let Some(column) = columns[digit].take() {
                    digit = lower[column].into();
                    if trades {
                        std::mem::swap(&mut upper[column], &mut lower[column]);
                    }
                }
            }
        }
    }
}
