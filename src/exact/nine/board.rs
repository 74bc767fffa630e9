//! The candidates of a 9×9 grid, laid out so that one vector holds a cell of every box.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x4};

use super::lanes::{Boxes, all_digits, nine, table, three};

/// The cells in reading order, each a digit or 0 for a blank.
pub(super) type Digits = [u8; 81];

/// The digits that each cell may still hold, as `self.0[place][lane]`.
///
/// The place is the cell's position in its box, in reading order. The lane is its box.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Board(pub [[u16; 16]; 9]);

const fn place_and_lane(row: usize, column: usize) -> (usize, usize) {
    (row % 3 * 3 + column % 3, row / 3 * 4 + column / 3)
}

/// Multiplied by this, each digit's bit gives another top four bits of 16, and none gives 0.
const SPREADER: u16 = 0x9af0;

/// The inverse of that map.
const fn digit_of_top() -> [u8; 16] {
    let (mut digits, mut digit) = ([0; 16], 1);
    while digit <= 9 {
        digits[(SPREADER << (digit - 1)) as usize >> 12] = digit;
        digit += 1;
    }
    digits
}

impl Board {
    /// The board of a full grid.
    pub fn solved(cells: &[u8]) -> Self {
        let mut board = Self([[0; 16]; 9]);
        for (cell, digit) in cells.iter().enumerate() {
            let (place, lane) = place_and_lane(cell / 9, cell % 9);
            board.0[place][lane] = 1 << (digit - 1);
        }
        board
    }

    /// The cells of a solved board, in reading order.
    pub fn digits(&self) -> Digits {
        dispatch!(Level::new(), simd => Cells::load(simd, self).digits(simd))
    }
}

/// A [`Board`] in registers, by row and column within the box.
#[derive(Clone, Copy)]
pub(super) struct Cells<S: Simd>(pub [[Boxes<S>; 3]; 3]);

impl<S: Simd> Cells<S> {
    /// Each blank with all nine digits; the first round of rules takes out those given nearby.
    #[inline(always)]
    pub fn new(simd: S, digits: &Digits) -> Self {
        let low = table(
            simd,
            [0xff, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0],
        );
        let high = table(simd, [1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0]);
        Self(nine!(|row, column| {
            // Eight cells of this row in each band, ending within the row.
            let (skipped, first) = (column / 2, (column - column / 2) as u8);
            let [a, b, c] = three!(|band| {
                let cells = &digits[27 * band + 9 * row + skipped..];
                u64::from_ne_bytes(*cells.first_chunk().expect("a row has nine cells"))
            });
            let cells = u64x4::simd_from(simd, [a, b, c, 0]).to_bytes();
            // Both bytes of a lane get the digit of its cell, to look up in one table each.
            let stacks = table(simd, [0, 0, 3, 3, 6, 6, 0, 0, 8, 8, 11, 11, 14, 14, 8, 8]);
            let cells = cells.swizzle_dyn_within_blocks(stacks + first);
            let low: Boxes<S> = low.swizzle_dyn_within_blocks(cells).bitcast();
            let high: Boxes<S> = high.swizzle_dyn_within_blocks(cells).bitcast();
            (low & 0xff | high << 8) & all_digits(simd)
        }))
    }

    /// The digit of each cell, which must have only one.
    #[inline(always)]
    fn digits(&self, simd: S) -> Digits {
        let digit_of_top = table(simd, const { digit_of_top() });
        let pairs = table(simd, [0, 1, 6, 2, 3, 6, 4, 5, 8, 9, 14, 10, 11, 14, 12, 13]);
        let thirds = table(
            simd,
            [6, 6, 0, 6, 6, 2, 6, 6, 14, 14, 8, 14, 14, 10, 14, 14],
        );
        let mut cells = [0; 81];
        for (row, sets) in self.0.iter().enumerate() {
            let [a, b, c] = three!(|column| (sets[column] * SPREADER) >> 12);
            let first_two = digit_of_top.swizzle_dyn_within_blocks((a | b << 8).to_bytes());
            let third = digit_of_top.swizzle_dyn_within_blocks(c.to_bytes());
            // Eight cells of this row in each band. Bytes 6 and 14 are in spare lanes, so are 0.
            let eights = first_two.swizzle_dyn_within_blocks(pairs)
                | third.swizzle_dyn_within_blocks(thirds);
            for band in 0..3 {
                let line = &mut cells[27 * band + 9 * row..][..9];
                line[..8].copy_from_slice(&eights.to_array()[8 * band..][..8]);
                line[8] = third.to_array()[8 * band + 4];
            }
        }
        cells
    }

    #[inline(always)]
    pub fn load(simd: S, board: &Board) -> Self {
        Self(nine!(|row, column| Boxes::load_array_ref(
            simd,
            &board.0[3 * row + column]
        )))
    }

    #[inline(always)]
    pub fn store(&self) -> Board {
        let [[a, b, c], [d, e, f], [g, h, i]] = nine!(|row, column| self.0[row][column].to_array());
        Board([a, b, c, d, e, f, g, h, i])
    }
}
