//! Choosing a best cell or move, with ties broken at random. A processor cannot predict which
//! score will be the best, so both scans avoid branches.

use std::hint::select_unpredictable;

use fearless_simd::{Level, dispatch, i32x8, prelude::*};

use super::clashes::{Clashes, LANES};
use crate::rng::Rng;

/// Which candidates may be taken.
#[derive(Clone, Copy)]
pub(super) struct Allowed<'a> {
    /// For each candidate, the first step at which it is not tabu.
    pub tabu_until: &'a [i32],
    pub step: i32,
    /// A change in cost below this is allowed even if it is tabu.
    pub record: i32,
}

/// The buffers that the scans reuse.
pub(super) struct Chooser {
    level: Level,
    tied: Vec<u32>,
    /// Runs of candidates: the first of each, and the change in cost that each would make.
    runs: Vec<(u32, [i32; LANES])>,
}

impl Chooser {
    pub fn new(candidates: usize) -> Self {
        Self {
            level: Level::new(),
            tied: vec![0; candidates + 1],
            runs: Vec::new(),
        }
    }

    /// The eligible cell whose clashes weigh most.
    #[inline]
    pub fn worst_cell(
        &mut self,
        clashes: &Clashes,
        eligible: &[bool],
        rng: &mut Rng,
    ) -> Option<u16> {
        let (tied, mut ties, mut highest) = (&mut self.tied[..], 0, 1);
        for &cell in clashes.clashing() {
            let cost = clashes.costs()[clashes.held(cell.into())];
            let cost = select_unpredictable(eligible[usize::from(cell)], cost, 0);
            ties = select_unpredictable(cost > highest, 0, ties);
            highest = highest.max(cost);
            tied[ties] = cell.into();
            ties += usize::from(cost == highest);
        }
        (ties > 0).then(|| tied[rng.below(ties)] as u16)
    }

    /// The allowed candidate of these cells that costs least to take, and the change in cost.
    #[inline]
    pub fn best_move(
        &mut self,
        clashes: &Clashes,
        cells: &[u16],
        allowed: Allowed,
        rng: &mut Rng,
    ) -> Option<(usize, i32)> {
        let (ties, change) =
            dispatch!(self.level, simd => self.scan(simd, clashes, cells, allowed))?;
        let mut rank = rng.below(ties);
        for (&lanes, &(first, _)) in self.tied.iter().zip(&self.runs) {
            let mut lanes = lanes;
            while lanes != 0 {
                if rank == 0 {
                    return Some(((first + lanes.trailing_zeros()) as usize, change));
                }
                (rank, lanes) = (rank - 1, lanes & (lanes - 1));
            }
        }
        None
    }

    /// Finds how many moves share the least change, and that change. It leaves in `tied` the
    /// lanes of each run that hold one.
    #[inline(always)]
    fn scan<S: Simd>(
        &mut self,
        simd: S,
        clashes: &Clashes,
        cells: &[u16],
        allowed: Allowed,
    ) -> Option<(usize, i32)> {
        let lanes = i32x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        let never = i32x8::splat(simd, i32::MAX);
        let (costs, mut least) = (clashes.costs(), never);
        self.runs.clear();
        for cell in cells.iter().map(|&cell| usize::from(cell)) {
            let (options, now) = (clashes.options(cell), costs[clashes.held(cell)]);
            let mut first = options.start;
            while first < options.end {
                let change = i32x8::from_slice(simd, &costs[first..first + LANES]) - now;
                let until = i32x8::from_slice(simd, &allowed.tabu_until[first..first + LANES]);
                let is_free = until.simd_le(allowed.step) | change.simd_lt(allowed.record);
                let is_own = lanes.simd_lt((options.end - first) as i32);
                let change = (is_free & is_own).select(change, never);
                least = least.min(change);
                self.runs.push((first as u32, change.into()));
                first += LANES;
            }
        }
        let (least, mut ties) = (least.reduce_min(), 0);
        for (lanes, &(_, changes)) in self.tied.iter_mut().zip(&self.runs) {
            *lanes = i32x8::simd_from(simd, changes).simd_eq(least).to_bitmask() as u32;
            ties += lanes.count_ones() as usize;
        }
        (least != i32::MAX).then_some((ties, least))
    }
}
