//! Counting that remembers how many solutions each recent board had.
//!
//! What is left to count depends only on the open cells' candidates. So boards that differ in their
//! solved cells alone, as they do after two digits trade places, are searched once between them.

use std::ops::ControlFlow;

use fearless_simd::prelude::*;
use fearless_simd::u64x4;

use super::board::{Board, Cells};
use super::lanes::{Boxes, is_zero, nine, three, total, union, without_least};
use crate::exact::descent::stop_if;

/// A larger table finds more boards again, but no longer fits in the cache.
const SLOTS: usize = 1024;
/// With fewer solutions than this, the search is over before the table could be cleared.
const PLENTY: u64 = 64;

pub(super) struct Counter {
    found: u64,
    limit: u64,
    /// Boards of open cells with their counts. Each is kept whole, so none is taken for another.
    table: Vec<(Board, u64)>,
    /// The boards that are being counted, outermost first.
    unfinished: Vec<Unfinished>,
}

struct Unfinished {
    open: Board,
    slot: usize,
    depth: usize,
    found_before: u64,
}

impl Counter {
    pub fn new(limit: u64) -> Self {
        Self {
            found: 0,
            limit,
            table: Vec::new(),
            unfinished: Vec::new(),
        }
    }

    pub fn count(&self) -> u64 {
        self.found.min(self.limit)
    }

    pub fn add(&mut self, solutions: u64) -> ControlFlow<()> {
        self.found = self.found.saturating_add(solutions);
        stop_if(self.found >= self.limit)
    }

    /// The count of an open board, if it is known. Otherwise the board must now be searched, and
    /// `depth` others wait to be tried after it.
    #[inline(always)]
    pub fn recall<S: Simd>(&mut self, cells: &Cells<S>, depth: usize) -> Option<u64> {
        if self.found < PLENTY {
            return None;
        }
        self.table.resize(SLOTS, (Board([[0; 16]; 9]), 0));
        let open = Cells(nine!(|row, column| {
            let digits = cells.0[row][column];
            digits & !is_zero(without_least(digits))
        }));
        let slot = slot_of(&open);
        let (board, count) = &self.table[slot];
        if is_same(&open, board) {
            return Some(*count);
        }
        self.unfinished.push(Unfinished {
            open: open.store(),
            slot,
            depth,
            found_before: self.found,
        });
        None
    }

    /// Every board of this depth or more has been searched.
    #[inline(always)]
    pub fn finish(&mut self, depth: usize) {
        while let Some(board) = self.unfinished.pop_if(|board| board.depth >= depth) {
            self.table[board.slot] = (board.open, self.found - board.found_before);
        }
    }
}

/// A multiplicative hash, of the places in each box and then of the bands.
#[inline(always)]
fn slot_of<S: Simd>(cells: &Cells<S>) -> usize {
    const BY_PLACE: [[u16; 3]; 3] = [
        [0x9e37, 0x79b9, 0x7f4b],
        [0x7c15, 0xf39d, 0xc061],
        [0x5ced, 0xc835, 0x1083],
    ];
    const BY_BAND: u64 = 0x9e37_79b9_7f4a_7c15;
    let rows = nine!(|row, column| cells.0[row][column] * BY_PLACE[row][column]);
    let boxes: Boxes<S> = total(three!(|row| total(rows[row])));
    let bands = boxes.bitcast::<u64x4<S>>().to_array();
    let hash = (bands[..3].iter()).fold(0, |hash: u64, band| (hash ^ band).wrapping_mul(BY_BAND));
    (hash >> (u64::BITS - SLOTS.ilog2())) as usize
}

#[inline(always)]
fn is_same<S: Simd>(cells: &Cells<S>, board: &Board) -> bool {
    let other = Cells::load(cells.0[0][0].simd, board);
    let rows = nine!(|row, column| cells.0[row][column] ^ other.0[row][column]);
    union(three!(|row| union(rows[row]))).simd_eq(0).all_true()
}
