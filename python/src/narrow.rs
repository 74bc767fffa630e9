//! Numbers to bytes, a vector at a time, which takes less time than scoring them.

use fearless_simd::{Level, dispatch, f64x8, i16x32, i32x16, i64x8, prelude::*, u8x64};

/// The numbers that make one vector of bytes.
pub const LANES: usize = 64;

/// A number in a cell.
pub trait Number: numpy::Element + Copy + From<u8> + std::fmt::Display {
    /// The bytes, and a vector that is 0 only if every number was a byte.
    fn narrow<S: Simd>(simd: S, numbers: &[Self; LANES]) -> [u8x64<S>; 2];
}

/// Whether every number is a whole one within its bounds, which are the least and the most.
/// The bounds and the bytes must be longer than the numbers by [`LANES`].
pub fn narrow<T: Number>(numbers: &[T], bounds: [&[u8]; 2], bytes: &mut [u8]) -> bool {
    let (whole, rest) = numbers.as_chunks();
    let [least, most] = bounds.map(|bound| bound.as_chunks::<LANES>().0);
    dispatch!(Level::new(), simd => {
        // The last vector is filled up with numbers that are allowed.
        let mut last = [T::from(0); LANES];
        for (number, &digit) in last.iter_mut().zip(&least[whole.len()]) {
            *number = T::from(digit);
        }
        last[..rest.len()].copy_from_slice(rest);
        let mut faults = u8x64::splat(simd, 0);
        let places = least.iter().zip(most).zip(bytes.as_chunks_mut::<LANES>().0);
        for (index, ((least, most), bytes)) in places.take(whole.len() + 1).enumerate() {
            let [vector, excess] = T::narrow(simd, whole.get(index).unwrap_or(&last));
            let allowed = vector.max(u8x64::from_slice(simd, least));
            faults |= excess | (vector ^ allowed.min(u8x64::from_slice(simd, most)));
            vector.store_slice(bytes);
        }
        faults.simd_eq(0).all_true()
    })
}

/// The lowest byte of each number.
#[inline(always)]
fn lowest_bytes<S: Simd>([a, b, c, d]: [i32x16<S>; 4]) -> u8x64<S> {
    let low: u8x64<S> = a
        .bitcast::<i16x32<S>>()
        .unzip_low(b.bitcast::<i16x32<S>>())
        .bitcast();
    let high: u8x64<S> = c
        .bitcast::<i16x32<S>>()
        .unzip_low(d.bitcast::<i16x32<S>>())
        .bitcast();
    low.unzip_low(high)
}

/// Narrows numbers of 64 bits whose byte lies at the bottom of their lower or upper half.
#[inline(always)]
fn of_eighths<S: Simd>(is_upper: bool, eighth: impl Fn(usize) -> i64x8<S>) -> [u8x64<S>; 2] {
    let mut all = eighth(0);
    let mut quarters: [i32x16<S>; 4] = [all.bitcast(); 4];
    for (index, quarter) in quarters.iter_mut().enumerate() {
        let (one, other) = (eighth(2 * index), eighth(2 * index + 1));
        all |= one | other;
        let (lower, upper) = one
            .bitcast::<i32x16<S>>()
            .deinterleave(other.bitcast::<i32x16<S>>());
        *quarter = if is_upper { upper } else { lower };
    }
    let byte = if is_upper { 0xFF << 32 } else { 0xFF_i64 };
    [lowest_bytes(quarters), (all & !byte).bitcast()]
}

impl Number for u8 {
    #[inline(always)]
    fn narrow<S: Simd>(simd: S, numbers: &[Self; LANES]) -> [u8x64<S>; 2] {
        [u8x64::from_slice(simd, numbers), u8x64::splat(simd, 0)]
    }
}

impl Number for i32 {
    #[inline(always)]
    fn narrow<S: Simd>(simd: S, numbers: &[Self; LANES]) -> [u8x64<S>; 2] {
        let (a, b) = (
            i32x16::from_slice(simd, &numbers[..16]),
            i32x16::from_slice(simd, &numbers[16..32]),
        );
        let (c, d) = (
            i32x16::from_slice(simd, &numbers[32..48]),
            i32x16::from_slice(simd, &numbers[48..]),
        );
        [
            lowest_bytes([a, b, c, d]),
            ((a | b | c | d) & !0xFF).bitcast(),
        ]
    }
}

impl Number for i64 {
    #[inline(always)]
    fn narrow<S: Simd>(simd: S, numbers: &[Self; LANES]) -> [u8x64<S>; 2] {
        of_eighths(
            false,
            #[inline(always)]
            |index| i64x8::from_slice(simd, &numbers[8 * index..][..8]),
        )
    }
}

impl Number for f64 {
    /// Adding 2²⁰ puts the whole part in the upper half of the bits and the fraction in the lower.
    /// A rounding error of about 10⁻¹⁰ or less is forgiven.
    #[inline(always)]
    fn narrow<S: Simd>(simd: S, numbers: &[Self; LANES]) -> [u8x64<S>; 2] {
        const SHIFT: f64 = (1 << 20) as f64;
        of_eighths(
            true,
            #[inline(always)]
            |index| {
                let shifted = f64x8::from_slice(simd, &numbers[8 * index..][..8]) + SHIFT;
                shifted.bitcast::<i64x8<S>>() ^ SHIFT.to_bits() as i64
            },
        )
    }
}
