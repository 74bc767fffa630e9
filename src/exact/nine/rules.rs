//! Deduction and the choice of a guess, for all nine boxes and all nine digits at once.
//!
//! A *triad* is the three cells that a box shares with a row or a column. Nothing here branches
//! on a cell or a digit: a mispredicted branch costs as much as a fifth of a round of every rule.
//! Everything is inlined, so that it is compiled for the vector instructions of its caller.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u16x16, u64x4};

use super::board::{ALL_DIGITS, Board};
use crate::exact::Order;

/// A set of digits, or a number, for each box.
type Boxes<S> = u16x16<S>;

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

/// How deduction left a board.
pub(super) enum Verdict {
    Solved,
    Open,
    Contradiction,
}

/// A [`Board`] in registers, by row and column within the box.
#[derive(Clone, Copy)]
pub(super) struct Cells<S: Simd>([[Boxes<S>; 3]; 3]);

impl<S: Simd> Cells<S> {
    #[inline(always)]
    pub fn load(simd: S, board: &Board) -> Self {
        Self(three!(|row| three!(|column| Boxes::load_array_ref(
            simd,
            &board.0[3 * row + column]
        ))))
    }

    #[inline(always)]
    pub fn store(&self) -> Board {
        let [[a, b, c], [d, e, f], [g, h, i]] =
            three!(|row| three!(|column| self.0[row][column].to_array()));
        Board([a, b, c, d, e, f, g, h, i])
    }

    /// Applies every rule until nothing changes.
    #[inline(always)]
    pub fn propagate(&mut self, simd: S) -> Verdict {
        const ALL: u16 = ALL_DIGITS;
        let full = Boxes::simd_from(
            simd,
            [
                ALL, ALL, ALL, 0, ALL, ALL, ALL, 0, ALL, ALL, ALL, 0, 0, 0, 0, 0,
            ],
        );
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
        let solved = three!(|row| three!(|column| is_zero(without_least(cells[row][column]))));
        let placed = union(three!(|row| union(three!(
            |column| cells[row][column] & solved[row][column]
        ))));
        self.0 =
            three!(|row| three!(|column| cells[row][column] & !(placed & !solved[row][column])));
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
        self.0 = three!(|row| three!(|column| cells[row][column] & rows[row] & columns[column]));
        (rows, columns)
    }

    /// A cell that has a digit found nowhere else in its box loses those that are.
    #[inline(always)]
    fn hidden_singles(&mut self, repeated: Boxes<S>) {
        self.0 = three!(|row| three!(|column| {
            let cell = self.0[row][column];
            cell & !(repeated & !is_zero(cell & !repeated))
        }));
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

    /// Ranks cells for a guess: the fewest candidates, and then the most unsolved peers.
    #[inline(always)]
    fn tightness(&self, simd: S) -> [[Boxes<S>; 3]; 3] {
        let one = Boxes::splat(simd, 1);
        let sizes = three!(|row| three!(|column| self.0[row][column].count_ones()));
        let open = three!(|row| three!(|column| sizes[row][column].saturating_sub(one).min(one)));
        let rows = three!(|row| total(open[row]));
        let columns = three!(|column| total(three!(|row| open[row][column])));
        let in_box = total(rows);
        let in_row = three!(|row| across::<S, 1>(rows[row]) + across::<S, 2>(rows[row]));
        let in_column =
            three!(|column| down::<S, 1>(columns[column]) + down::<S, 2>(columns[column]));

        // With fewer than two candidates the high field wraps round to the worst ranks.
        three!(|row| three!(|column| {
            let peers = in_box + in_row[row] + in_column[column];
            !(sizes[row][column] - 2) << 12 | peers << 4
        }))
    }

    /// Ranks the unsolved cells for a guess in reading order.
    #[inline(always)]
    fn earliness(&self, simd: S) -> [[Boxes<S>; 3]; 3] {
        let corners = Boxes::from_fn(simd, |lane| (lane / 4 * 27 + lane % 4 * 3) as u16);
        three!(|row| three!(|column| {
            let cell = corners + (9 * row + column) as u16;
            !cell << 4 & !is_zero(without_least(self.0[row][column]))
        }))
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

/// For each box, the value of the box `STEP` to its right, wrapping round.
#[inline(always)]
fn across<S: Simd, const STEP: usize>(boxes: Boxes<S>) -> Boxes<S> {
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
fn down<S: Simd, const STEP: usize>(boxes: Boxes<S>) -> Boxes<S> {
    let bands = boxes.bitcast::<u64x4<S>>().to_array();
    let [a, b, c] = three!(|band| bands[(band + STEP) % 3]);
    u64x4::simd_from(boxes.simd, [a, b, c, bands[3]]).bitcast()
}

/// All ones in the lanes that are zero.
#[inline(always)]
fn is_zero<S: Simd>(boxes: Boxes<S>) -> Boxes<S> {
    boxes.simd_eq(0).to_vector().bitcast()
}

#[inline(always)]
fn without_least<S: Simd>(digits: Boxes<S>) -> Boxes<S> {
    digits & (digits - 1)
}

#[inline(always)]
fn union<S: Simd>([a, b, c]: [Boxes<S>; 3]) -> Boxes<S> {
    a | b | c
}

/// The digits in two or more of three sets.
#[inline(always)]
fn repeated<S: Simd>([a, b, c]: [Boxes<S>; 3]) -> Boxes<S> {
    a & b | (a | b) & c
}

#[inline(always)]
fn total<S: Simd>([a, b, c]: [Boxes<S>; 3]) -> Boxes<S> {
    a + b + c
}
