//! The choice of a guess, once the rules have nothing more to say.

use fearless_simd::prelude::*;

use super::board::{Board, Cells};
use super::lanes::{Boxes, across, down, is_zero, nine, three, total, without_least};
use crate::exact::descent::Order;

impl<S: Simd> Cells<S> {
    /// Ranks cells for a guess: the fewest candidates, and then the most unsolved peers.
    #[inline(always)]
    fn tightness(&self, simd: S) -> [[Boxes<S>; 3]; 3] {
        let one = Boxes::splat(simd, 1);
        let sizes = nine!(|row, column| self.0[row][column].count_ones());
        let open = nine!(|row, column| sizes[row][column].saturating_sub(one).min(one));
        let rows = three!(|row| total(open[row]));
        let columns = three!(|column| total(three!(|row| open[row][column])));
        let in_box = total(rows);
        let in_row = three!(|row| across::<S, 1>(rows[row]) + across::<S, 2>(rows[row]));
        let in_column =
            three!(|column| down::<S, 1>(columns[column]) + down::<S, 2>(columns[column]));

        // With fewer than two candidates the high field wraps round to the worst ranks.
        nine!(|row, column| {
            let peers = in_box + in_row[row] + in_column[column];
            !(sizes[row][column] - 2) << 12 | peers << 4
        })
    }

    /// Ranks the unsolved cells for a guess in reading order.
    #[inline(always)]
    fn earliness(&self, simd: S) -> [[Boxes<S>; 3]; 3] {
        let corners = Boxes::from_fn(simd, |lane| (lane / 4 * 27 + lane % 4 * 3) as u16);
        nine!(|row, column| {
            let cell = corners + (9 * row + column) as u16;
            !cell << 4 & !is_zero(without_least(self.0[row][column]))
        })
    }

    /// The cell to guess on an open board, as its place and a mask of its lane.
    #[inline(always)]
    fn guess(&self, simd: S, order: Order) -> (usize, Boxes<S>) {
        let ranks = match order {
            Order::Tightest => self.tightness(simd),
            Order::Reading => self.earliness(simd),
        };
        // Ranks leave their four low bits for the place.
        let [a, b, c] = three!(|row| {
            let [a, b, c] = three!(|column| ranks[row][column] | (3 * row + column) as u16);
            a.max(b).max(c)
        });
        let keys = a.max(b).max(c);
        let best = keys.reduce_max();
        let lane = keys.simd_eq(best).to_bitmask().trailing_zeros() as u16;
        let lanes = Boxes::from_fn(simd, |lane| lane as u16);
        (usize::from(best & 15), is_zero(lanes ^ lane))
    }

    /// Gives a cell its least digit. `other`, a copy of this board, keeps that cell's other digits.
    #[inline(always)]
    pub fn split(&mut self, simd: S, order: Order, other: &mut Board) {
        let (place, lane) = self.guess(simd, order);
        let digits = Boxes::load_array_ref(simd, &other.0[place]);
        let rest = without_least(digits);
        // Going through memory picks the place without a branch.
        other.0[place] = (digits & !(rest & lane)).to_array();
        *self = Self::load(simd, other);
        other.0[place] = (digits & (rest | !lane)).to_array();
    }
}
