//! Scoring a whole grid.

use crate::puzzle::{BoxShape, MAX_SIDE};

/// The digits missing from the rows, columns and boxes of a grid; 0 when it is solved.
///
/// ```
/// use sudoku_bench::{puzzle::BoxShape, search::fitness};
///
/// let cells = [1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 1, 2];
/// assert_eq!(fitness(BoxShape::new(2, 2)?, &cells), 2);
/// # Ok::<(), sudoku_bench::puzzle::ShapeError>(())
/// ```
///
/// # Panics
///
/// If `cells` is not a whole grid of that shape.
#[inline]
pub fn fitness(shape: BoxShape, cells: &[u8]) -> u32 {
    assert_eq!(
        cells.len(),
        shape.cells(),
        "the cells must make a whole grid"
    );
    #[cfg(target_arch = "x86_64")]
    if shape == BoxShape::CLASSIC
        && let (Some(avx2), Ok(cells)) = (fearless_simd::Level::new().as_avx2(), cells.try_into())
    {
        return 243 - avx2::present(avx2, cells);
    }
    portable(shape, cells)
}

fn portable(shape: BoxShape, cells: &[u8]) -> u32 {
    // The constant shape lets the compiler unroll the 9×9.
    let present = match shape.side() {
        _ if shape == BoxShape::CLASSIC => present::<9>(BoxShape::CLASSIC, cells, 0),
        ..=32 => present::<32>(shape, cells, 0),
        33..=64 => present::<64>(shape, cells, 0),
        _ => present::<MAX_SIDE>(shape, cells, 0) + present::<MAX_SIDE>(shape, cells, 1),
    };
    3 * shape.cells() as u32 - present
}

/// For each word of 64 digits, the bit of each digit; blanks and other words' digits have none.
static BITS: [[u64; 256]; 2] = {
    let mut bits = [[0; 256]; 2];
    let mut index = 0;
    while index < MAX_SIDE {
        bits[index / 64][index + 1] = 1 << (index % 64);
        index += 1;
    }
    bits
};

/// How many of one word's digits are present, summed over all units. `ROOM` is at least the side.
#[inline(always)]
fn present<const ROOM: usize>(shape: BoxShape, cells: &[u8], word: usize) -> u32 {
    let side = shape.side();
    let mut columns = [0; ROOM];
    let mut present = 0;
    for band in cells.chunks_exact(side * shape.rows()) {
        let mut in_band = [0; ROOM];
        for row in band.chunks_exact(side) {
            let mut in_row = 0;
            for (seen, &digit) in in_band.iter_mut().zip(row) {
                let bit = BITS[word][usize::from(digit)];
                *seen |= bit;
                in_row |= bit;
            }
            present += u64::count_ones(in_row);
        }
        for block in in_band[..side].chunks_exact(shape.columns()) {
            present += block
                .iter()
                .fold(0, |all: u64, seen| all | seen)
                .count_ones();
        }
        for (column, seen) in columns.iter_mut().zip(in_band) {
            *column |= seen;
        }
    }
    present
        + columns[..side]
            .iter()
            .map(|&seen| u64::count_ones(seen))
            .sum::<u32>()
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use fearless_simd::{prelude::*, u8x16};

    fearless_simd::kernel!(
        /// How many digits are present, summed over the 27 units of a 9×9.
        ///
        /// A register holds one row as a byte per cell, twice over: the lower half has a bit
        /// for each of the digits 1 to 8, and the upper half a bit for 9.
        #[inline]
        pub(super) fn present(avx2: Avx2, cells: &[u8; 81]) -> u32 {
            let bits = _mm256_setr_epi64x(0x4020_1008_0402_0100, 0x80, 0, 0x100);
            let nine_cells = _mm_set_epi64x(0xff, -1);
            let load =
                |at: usize| -> __m128i { u8x16::from_slice(avx2, &cells[at..at + 16]).into() };
            let spread = |row| _mm256_shuffle_epi8(bits, _mm256_broadcastsi128_si256(row));
            let row = |row: usize| spread(_mm_and_si128(load(9 * row), nine_cells));
            let last = spread(_mm_srli_si128::<7>(load(65)));
            let r = [
                row(0),
                row(1),
                row(2),
                row(3),
                row(4),
                row(5),
                row(6),
                row(7),
                last,
            ];

            let or = |a, b| _mm256_or_si256(a, b);
            let or3 = |a, b, c| or(or(a, b), c);
            let bands = [
                or3(r[0], r[1], r[2]),
                or3(r[3], r[4], r[5]),
                or3(r[6], r[7], r[8]),
            ];
            let columns = or3(bands[0], bands[1], bands[2]);

            let every_third = _mm256_set1_epi64x(0x00ff_0000_ff00_00ff);
            let thirds = |band| {
                let joined = or3(
                    band,
                    _mm256_srli_si256::<1>(band),
                    _mm256_srli_si256::<2>(band),
                );
                _mm256_and_si256(
                    joined,
                    _mm256_unpacklo_epi64(every_third, _mm256_setzero_si256()),
                )
            };
            let boxes = or3(
                thirds(bands[0]),
                _mm256_slli_si256::<1>(thirds(bands[1])),
                _mm256_slli_si256::<2>(thirds(bands[2])),
            );

            // Each step interleaves two registers and folds their halves, until a row is a byte.
            let two = |a, b| or(_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b));
            let four = |a, b| or(_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b));
            let eight = |a, b| or(_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
            let zero = _mm256_setzero_si256();
            let upper = eight(
                four(two(r[0], r[1]), two(r[2], r[3])),
                four(two(r[4], r[5]), two(r[6], r[7])),
            );
            let lower = eight(four(two(r[8], zero), zero), zero);
            let rows = or(
                _mm256_unpacklo_epi64(upper, lower),
                _mm256_unpackhi_epi64(upper, lower),
            );

            let in_nibble = _mm256_broadcastsi128_si256(_mm_set_epi64x(
                0x0403_0302_0302_0201,
                0x0302_0201_0201_0100,
            ));
            let nibble =
                |x| _mm256_shuffle_epi8(in_nibble, _mm256_and_si256(x, _mm256_set1_epi8(15)));
            let ones = |x| _mm256_add_epi8(nibble(x), nibble(_mm256_srli_epi16::<4>(x)));
            let sums = _mm256_sad_epu8(
                _mm256_add_epi8(_mm256_add_epi8(ones(rows), ones(columns)), ones(boxes)),
                zero,
            );
            let sums = _mm_add_epi64(
                _mm256_castsi256_si128(sums),
                _mm256_extracti128_si256::<1>(sums),
            );
            (_mm_cvtsi128_si32(sums) + _mm_extract_epi32::<2>(sums)) as u32
        }
    );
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
