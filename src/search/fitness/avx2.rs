//! Counting the digits present in the units of a 9×9, with AVX2.

use std::arch::x86_64::*;

use fearless_simd::{prelude::*, u8x16};

fearless_simd::kernel!(
    /// How many digits are present, summed over the 27 units of a 9×9.
    ///
    /// A register holds 16 cells from the start of a row, twice over: the lower half has a bit
    /// for each of the digits 1 to 8, and the upper half a bit for 9.
    #[inline]
    pub(super) fn present(avx2: Avx2, cells: &[u8; 81]) -> u32 {
        let bits = _mm256_setr_epi64x(0x4020_1008_0402_0100, 0x80, 0, 0x100);
        let load = |at: usize| -> __m128i { u8x16::from_slice(avx2, &cells[at..at + 16]).into() };
        let spread = |row| _mm256_shuffle_epi8(bits, _mm256_broadcastsi128_si256(row));
        let row = |row: usize| spread(load(9 * row));
        let r = [
            row(0),
            row(1),
            row(2),
            row(3),
            row(4),
            row(5),
            row(6),
            row(7),
        ];
        let last = spread(_mm_srli_si128::<7>(load(65)));

        let or = |a, b| _mm256_or_si256(a, b);
        let or3 = |a, b, c| or(or(a, b), c);
        let bands = [
            or3(r[0], r[1], r[2]),
            or3(r[3], r[4], r[5]),
            or3(r[6], r[7], last),
        ];
        let columns = or3(bands[0], bands[1], bands[2]);

        // Bytes 0, 3 and 6 of this join the three thirds of a row.
        let thirds = |x| or3(x, _mm256_srli_si256::<1>(x), _mm256_srli_si256::<2>(x));
        let whole = |x| or3(x, _mm256_srli_si256::<3>(x), _mm256_srli_si256::<6>(x));

        // Each step interleaves two registers and folds their halves, until a row is a byte.
        // The first eight cells of the rows go this way, and their ninth cells alongside.
        let four = |a, b| or(_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b));
        let eight = |a, b| or(_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
        let starts = |at: usize| _mm256_unpacklo_epi8(r[at], r[at + 1]);
        let ends = |at: usize| _mm256_unpackhi_epi8(r[at], r[at + 1]);
        let halves = eight(four(starts(0), starts(2)), four(starts(4), starts(6)));
        let ninths = |at: usize| _mm256_unpacklo_epi16(ends(at), ends(at + 2));
        let ninths = _mm256_unpacklo_epi32(ninths(0), ninths(4));
        let rows = or3(halves, _mm256_srli_si256::<8>(halves), ninths);

        // One register takes eight rows and eight columns, and another the 11 other units.
        let lines = _mm256_unpacklo_epi64(rows, columns);
        let pick = |x, bytes: &[u8], to: usize| {
            let mut from = [u8::MAX; 16];
            from[to..to + bytes.len()].copy_from_slice(bytes);
            let from = u8x16::from_slice(avx2, &from).into();
            _mm256_shuffle_epi8(x, _mm256_broadcastsi128_si256(from))
        };
        let boxes = |band: usize| pick(thirds(bands[band]), &[0, 3, 6], 3 * band);
        let others = or3(
            or3(boxes(0), boxes(1), boxes(2)),
            pick(columns, &[8], 9),
            pick(whole(thirds(last)), &[0], 10),
        );

        let in_nibble = _mm256_broadcastsi128_si256(_mm_set_epi64x(
            0x0403_0302_0302_0201,
            0x0302_0201_0201_0100,
        ));
        let nibble = |x| _mm256_shuffle_epi8(in_nibble, _mm256_and_si256(x, _mm256_set1_epi8(15)));
        let ones = |x| _mm256_add_epi8(nibble(x), nibble(_mm256_srli_epi16::<4>(x)));
        let counts = _mm256_add_epi8(ones(lines), ones(others));
        let sums = _mm256_sad_epu8(counts, _mm256_setzero_si256());
        let sums = _mm_add_epi64(
            _mm256_castsi256_si128(sums),
            _mm256_extracti128_si256::<1>(sums),
        );
        (_mm_cvtsi128_si32(sums) + _mm_extract_epi32::<2>(sums)) as u32
    }
);
