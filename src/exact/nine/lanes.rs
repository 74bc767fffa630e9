//! Operations on vectors that have a lane for each box.
//!
//! These and all that use them are inlined, so that they are compiled for the vector instructions
//! chosen at run time.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32, u16x16, u64x4};

/// The digits 1 to 9 as bits 0 to 8.
pub(super) const ALL_DIGITS: u16 = 0x1ff;

/// A set of digits, or a number, for each box. A box's lane is `4 * band + stack`, so that a band
/// is one 64-bit word. The seven spare lanes hold no digits.
pub(super) type Boxes<S> = u16x16<S>;

/// `std::array::from_fn` for three items, but sure to be inlined.
macro_rules! three {
    (|$index:ident| $item:expr) => {
        [
            {
                let $index = 0;
                $item
            },
            {
                let $index = 1;
                $item
            },
            {
                let $index = 2;
                $item
            },
        ]
    };
}

/// An item for each row and column of a box.
macro_rules! nine {
    (|$row:ident, $column:ident| $item:expr) => {
        three!(|$row| three!(|$column| $item))
    };
}

pub(super) use {nine, three};

/// For each box, the value of the box `STEP` to its right, wrapping round.
#[inline(always)]
pub(super) fn across<S: Simd, const STEP: usize>(boxes: Boxes<S>) -> Boxes<S> {
    let sources = const {
        let (mut sources, mut byte) = ([0; 32], 0);
        while byte < 32 {
            let stack = byte / 2 % 4;
            let source = if stack < 3 { (stack + STEP) % 3 } else { stack };
            sources[byte] = ((byte & 9) + 2 * source) as u8;
            byte += 1;
        }
        sources
    };
    boxes.swizzle_dyn_within_blocks(u8x32::simd_from(boxes.simd, sources))
}

/// For each box, the value of the box `STEP` below it, wrapping round.
#[inline(always)]
pub(super) fn down<S: Simd, const STEP: usize>(boxes: Boxes<S>) -> Boxes<S> {
    let bands = boxes.bitcast::<u64x4<S>>().to_array();
    let [a, b, c] = three!(|band| bands[(band + STEP) % 3]);
    u64x4::simd_from(boxes.simd, [a, b, c, bands[3]]).bitcast()
}

#[inline(always)]
pub(super) fn table<S: Simd>(simd: S, bytes: [u8; 16]) -> u8x32<S> {
    u8x32::block_splat(u8x16::simd_from(simd, bytes))
}

/// Every digit in every box, and nothing in the spare lanes.
#[inline(always)]
pub(super) fn all_digits<S: Simd>(simd: S) -> Boxes<S> {
    const ALL: u16 = ALL_DIGITS;
    Boxes::simd_from(
        simd,
        [
            ALL, ALL, ALL, 0, ALL, ALL, ALL, 0, ALL, ALL, ALL, 0, 0, 0, 0, 0,
        ],
    )
}

/// All ones in the lanes that are zero.
#[inline(always)]
pub(super) fn is_zero<S: Simd>(boxes: Boxes<S>) -> Boxes<S> {
    boxes.simd_eq(0).to_vector().bitcast()
}

#[inline(always)]
pub(super) fn without_least<S: Simd>(digits: Boxes<S>) -> Boxes<S> {
    digits & (digits - 1)
}

#[inline(always)]
pub(super) fn union<S: Simd>([a, b, c]: [Boxes<S>; 3]) -> Boxes<S> {
    a | b | c
}

/// The digits in two or more of three sets.
#[inline(always)]
pub(super) fn repeated<S: Simd>([a, b, c]: [Boxes<S>; 3]) -> Boxes<S> {
    a & b | (a | b) & c
}

#[inline(always)]
pub(super) fn total<S: Simd>([a, b, c]: [Boxes<S>; 3]) -> Boxes<S> {
    a + b + c
}
