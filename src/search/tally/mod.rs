//! The counts with which a swap is scored without looking at the whole grid.

mod balanced;
mod cages;
mod general;
mod interface;
mod packed;
mod units;

pub(super) use general::General;
pub(super) use interface::Tally;
pub(super) use packed::Packed;
