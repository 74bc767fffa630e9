//! Deduction, for all nine boxes and all nine digits at once.
//!
//! A *triad* is the three cells that a box shares with a row or a column. Nothing here branches on
//! a cell or a digit: applying every rule everywhere is cheaper than mispredicting where to.

use fearless_simd::prelude::*;

use super::board::Cells;
use super::lanes::{
    Boxes, across, all_digits, down, is_zero, nine, repeated, three, total, union, without_least,
};

/// How deduction left a board.
pub(super) enum Verdict {
    Solved,
    Open,
    Contradiction,
}

impl<S: Simd> Cells<S> {
    /// Applies every rule until nothing changes.
    #[inline(always)]
    pub fn propagate(&mut self, simd: S) -> Verdict {
        let full = all_digits(simd);
        let mut last_sum = Boxes::splat(simd, 0);
        loop {
            let placed = self.naked_singles();
            let (rows, columns) = self.locked_candidates();
            let present = union(rows) & union(columns) & !self.has_empty_cell();
            if !present.simd_eq(full).all_true() {
                return Verdict::Contradiction;
            }
            if placed.simd_eq(full).all_true() {
                return Verdict::Solved;
            }
            let repeated = repeated(rows) | repeated(columns);
            self.hidden_singles(repeated);
            // Candidates only vanish, so an equal sum means an equal board.
            let sum = total(three!(|row| total(self.0[row])));
            if sum.simd_eq(last_sum).all_true() {
                return match self.doubles(placed, repeated).simd_eq(0).all_true() {
                    true => Verdict::Open,
                    false => Verdict::Contradiction,
                };
            }
            last_sum = sum;
        }
    }

    /// Takes each solved cell's digit from the rest of its box, and returns those digits.
    #[inline(always)]
    fn naked_singles(&mut self) -> Boxes<S> {
        let cells = self.0;
        let solved = nine!(|row, column| is_zero(without_least(cells[row][column])));
        let placed = union(three!(|row| union(three!(
            |column| cells[row][column] & solved[row][column]
        ))));
        self.0 = nine!(|row, column| cells[row][column] & !(placed & !solved[row][column]));
        placed
    }

    /// Does all the work of rows and columns. Returns the digits left in each box's row triads
    /// and column triads.
    #[inline(always)]
    fn locked_candidates(&mut self) -> ([Boxes<S>; 3], [Boxes<S>; 3]) {
        let cells = self.0;
        let rows = three!(|row| union(cells[row]));
        let columns = three!(|column| union(three!(|row| cells[row][column])));
        let rows = supported(
            rows,
            three!(|row| across::<S, 1>(rows[row])),
            three!(|row| across::<S, 2>(rows[row])),
        );
        let columns = supported(
            columns,
            three!(|column| down::<S, 1>(columns[column])),
            three!(|column| down::<S, 2>(columns[column])),
        );
        self.0 = nine!(|row, column| cells[row][column] & rows[row] & columns[column]);
        (rows, columns)
    }

    /// A cell that has a digit found nowhere else in its box loses those that are.
    #[inline(always)]
    fn hidden_singles(&mut self, repeated: Boxes<S>) {
        self.0 = nine!(|row, column| {
            let cell = self.0[row][column];
            cell & !(repeated & !is_zero(cell & !repeated))
        });
    }

    #[inline(always)]
    fn has_empty_cell(&self) -> Boxes<S> {
        let [a, b, c] = three!(|row| self.0[row][0].min(self.0[row][1]).min(self.0[row][2]));
        is_zero(a.min(b).min(c))
    }

    /// Not zero where a box has a digit solved twice, or a cell that is the only home of two
    /// digits. Other rules usually object first, so this is checked only when they have finished.
    #[inline(always)]
    fn doubles(&self, placed: Boxes<S>, repeated: Boxes<S>) -> Boxes<S> {
        let cells = self.0;
        let solved = three!(|row| total(three!(
            |column| cells[row][column] & is_zero(without_least(cells[row][column]))
        )));
        let crowded = three!(|row| union(three!(|column| without_least(
            cells[row][column] & !repeated
        ))));
        (total(solved) ^ placed) | union(crowded)
    }
}

/// What remains of three parallel triads of each box, given those of the two boxes in line.
///
/// A digit can lie in one triad only if the other two boxes can have it in the other two lines.
/// And a triad with only three digits needs them all, so the rest of the box loses them.
#[inline(always)]
fn supported<S: Simd>(
    own: [Boxes<S>; 3],
    next: [Boxes<S>; 3],
    last: [Boxes<S>; 3],
) -> [Boxes<S>; 3] {
    let needed =
        three!(|line| own[line] & is_zero(without_least(without_least(without_least(own[line])))));
    three!(|line| {
        let (a, b) = ((line + 1) % 3, (line + 2) % 3);
        own[line] & (next[a] & last[b] | next[b] & last[a]) & !(needed[a] | needed[b])
    })
}
