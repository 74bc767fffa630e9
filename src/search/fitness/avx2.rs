//! Counting the digits present in the units of a 9×9, with AVX2.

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
        let load = |at: usize| -> __m128i { u8x16::from_slice(avx2, &cells[at..at + 16]).into() };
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
        let nibble = |x| _mm256_shuffle_epi8(in_nibble, _mm256_and_si256(x, _mm256_set1_epi8(15)));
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
