//! The vector operations that the passes share.
//!
//! `bp` gives the same bits on every CPU because it uses a fixed number of lanes and only
//! exactly rounded operations, none of them fused. No value is ever NaN, on which `min` and
//! `max` would differ.

use fearless_simd::{f32x8, i32x8, prelude::*};

pub(super) const LANES: usize = 8;

/// A value for each lane.
pub(super) type Lanes = [f32; LANES];

/// For each lane, an index into a flattened table of [`Lanes`].
pub(super) type Slots = [u32; LANES];

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, lanes: &Lanes) -> f32x8<S> {
    f32x8::simd_from(simd, *lanes)
}

#[inline(always)]
pub(super) fn gather<S: Simd>(simd: S, table: &[Lanes], slots: &Slots) -> f32x8<S> {
    let table = table.as_flattened();
    f32x8::from_fn(
        simd,
        #[inline(always)]
        |lane| table[slots[lane] as usize],
    )
}

/// Adds each value to its slot, in order.
#[inline(always)]
pub(super) fn scatter(table: &mut [Lanes], slots: &[Slots], values: &[Lanes]) {
    let table = table.as_flattened_mut();
    for (slots, values) in slots.iter().zip(values) {
        for (slot, value) in slots.iter().zip(values) {
            table[*slot as usize] += value;
        }
    }
}

const BITS_OF_ONE: i32 = 1f32.to_bits() as i32;

/// Roughly 2²³ times the binary logarithm. A float's bits, read as a whole number, are its
/// exponent followed by its fraction, which is nearly that plus a constant.
#[inline(always)]
pub(super) fn rough_log<S: Simd>(simd: S, value: f32x8<S>) -> f32x8<S> {
    simd.cvt_f32_i32x8(value.bitcast::<i32x8<S>>() - BITS_OF_ONE)
}

/// The inverse of [`rough_log`].
#[inline(always)]
pub(super) fn rough_exp<S: Simd>(simd: S, log: f32x8<S>) -> f32x8<S> {
    (simd.cvt_i32_f32x8(log) + BITS_OF_ONE).bitcast()
}
