//! Scoring a whole grid.

#[cfg(target_arch = "x86_64")]
mod avx2;

use fearless_simd::{Level, dispatch};

use crate::puzzle::{BoxShape, MAX_SIDE};

/// The digits missing from the rows, columns and boxes of a grid; 0 when it is solved.
///
/// ```
/// use sudoku_bench::{puzzle::BoxShape, search::fitness};
///
/// let cells = [1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 1, 2];
/// assert_eq!(fitness(BoxShape::new(2, 2)?, &cells), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Panics
///
/// If `cells` is not a whole grid of that shape.
#[inline(always)]
pub fn fitness(shape: BoxShape, cells: &[u8]) -> u32 {
    assert_eq!(cells.len(), shape.cells(), "the grid must be whole");
    #[cfg(target_arch = "x86_64")]
    if shape == BoxShape::CLASSIC
        && let (Some(avx2), Ok(cells)) = (Level::new().as_avx2(), cells.try_into())
    {
        return 243 - avx2::present(avx2, cells);
    }
    portable(shape, cells)
}

fn portable(shape: BoxShape, cells: &[u8]) -> u32 {
    // This counts bits, and the fast instruction for that is chosen at run time.
    let present = dispatch!(Level::new(), _ => match shape.side() {
        // The constant shape lets the compiler unroll the 9×9.
        _ if shape == BoxShape::CLASSIC => present::<9>(BoxShape::CLASSIC, cells, 0),
        ..=16 => present::<16>(shape, cells, 0),
        17..=32 => present::<32>(shape, cells, 0),
        33..=64 => present::<64>(shape, cells, 0),
        _ => present::<MAX_SIDE>(shape, cells, 0) + present::<MAX_SIDE>(shape, cells, 1),
    });
    3 * shape.cells() as u32 - present
}

/// How many digits of one word of 64 are present, summed over all units. `ROOM` is at least the side.
#[inline(always)]
fn present<const ROOM: usize>(shape: BoxShape, cells: &[u8], word: u32) -> u32 {
    let side = shape.side();
    let mut columns = [0; ROOM];
    let mut present = 0;
    for band in cells.chunks_exact(side * shape.rows()) {
        let mut in_band = [0; ROOM];
        for row in band.chunks_exact(side) {
            let mut in_row = 0;
            for (seen, &digit) in in_band.iter_mut().zip(row) {
                let bit = 1u64.unbounded_shl(u32::from(digit).wrapping_sub(1 + 64 * word));
                *seen |= bit;
                in_row |= bit;
            }
            present += u64::count_ones(in_row);
        }
        for block in in_band[..side].chunks_exact(shape.columns()) {
            let in_box = block.iter().fold(0, |all, seen| all | seen);
            present += u64::count_ones(in_box);
        }
        for (column, seen) in columns.iter_mut().zip(in_band) {
            *column |= seen;
        }
    }
    let in_columns = columns[..side].iter().map(|&seen| u64::count_ones(seen));
    present + in_columns.sum::<u32>()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;
    use crate::search::testing::recount;

    #[test]
    fn every_path_equals_the_definition() {
        let mut rng = Rng::new(1);
        for (shape, grids) in [
            ("3x3", 2000),
            ("2x2", 50),
            ("3x2", 50),
            ("1x9", 50),
            ("4x8", 5),
            ("8x8", 2),
            ("5x13", 2),
            ("10x10", 2),
        ] {
            let shape: BoxShape = shape.parse().unwrap();
            for _ in 0..grids {
                let cells: Vec<u8> = (0..shape.cells())
                    .map(|_| rng.below(shape.side() + 1) as u8)
                    .collect();
                let expected = recount(shape, &cells);
                assert_eq!(
                    (fitness(shape, &cells), portable(shape, &cells)),
                    (expected, expected),
                    "{shape}"
                );
            }
        }
    }
}
