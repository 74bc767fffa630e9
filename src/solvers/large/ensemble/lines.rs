//! The messages that the rows, or the columns, send to one digit's boxes.

use fearless_simd::{f32x16, prelude::*};

use super::layers::Matrix;
use crate::puzzle::MAX_SIDE;
use crate::solvers::large::permanent::{
    ANY_SIZE, LEAST_ENTRY, LEAST_MESSAGE, MAX_EXACT, MAX_FIXED, ROW_SUM, Subsets,
};

/// The buffers of a pass over some matrices.
pub(super) struct Lines<S: Simd> {
    simd: S,
    slack: f32x16<S>,
    /// The share of an entry's own weight that is taken out of the sums that it hears.
    tempering: f32x16<S>,
    /// For each entry, the weights of its candidates without its own message. The caller adds
    /// them up, and a pass empties them again.
    pub weights: Vec<f32x16<S>>,
    /// For each box, its whole weight under the new messages, and the slack.
    pub totals: Vec<f32x16<S>>,
    scaled: Vec<f32x16<S>>,
    minors: Vec<f32x16<S>>,
    subsets: Subsets<f32x16<S>>,
}

impl<S: Simd> Lines<S> {
    pub fn new(simd: S, entries: usize, slack: f32x16<S>, tempering: f32x16<S>) -> Self {
        let table = |length| vec![f32x16::splat(simd, 0.0); length];
        Self {
            simd,
            slack,
            tempering,
            weights: table(entries),
            totals: table(MAX_SIDE),
            scaled: table(MAX_EXACT * MAX_EXACT),
            minors: table(MAX_SIDE.max(MAX_EXACT * MAX_EXACT)),
            subsets: Subsets::new(MAX_EXACT, f32x16::splat(simd, 1.0)),
        }
    }

    /// Turns the weights into new messages and totals.
    #[inline(never)]
    pub fn pass(&mut self, matrices: &[Matrix], messages: &mut [f32x16<S>]) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let (mut entry, mut row) = (0, 0);
                for matrix in matrices {
                    let messages = &mut messages[entry..];
                    // A constant size lets the compiler unroll the commonest matrices.
                    match matrix {
                        Matrix::Exact { size: 1 } => self.solve::<1>(1, messages, entry, row),
                        Matrix::Exact { size: 2 } => self.solve::<2>(2, messages, entry, row),
                        Matrix::Exact { size: 3 } => self.solve::<3>(3, messages, entry, row),
                        Matrix::Exact { size: 4 } => self.solve::<4>(4, messages, entry, row),
                        Matrix::Exact { size: 5 } => self.solve::<5>(5, messages, entry, row),
                        Matrix::Exact { size } => {
                            self.solve::<ANY_SIZE>(*size, messages, entry, row)
                        }
                        Matrix::Estimated { size, places } => {
                            self.estimate(*size, places, messages, entry, row);
                        }
                    }
                    (entry, row) = (entry + matrix.entries(), row + matrix.size());
                }
            },
        );
    }

    /// An entry's message is the weight of all the ways to place the other boxes in other lines.
    #[inline(always)]
    fn solve<const FIXED: usize>(
        &mut self,
        size: usize,
        messages: &mut [f32x16<S>],
        entry: usize,
        first_row: usize,
    ) {
        let (simd, slack, entries) = (self.simd, self.slack, size * size);
        let (zero, one) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
        let (weights, messages) = (
            &mut self.weights[entry..][..entries],
            &mut messages[..entries],
        );
        let totals = &mut self.totals[first_row..][..size];
        if FIXED == 1 {
            (messages[0], totals[0], weights[0]) = (one, weights[0] + slack, zero);
            return;
        }
        let [scaled, minors] = &mut [[zero; MAX_FIXED * MAX_FIXED]; 2];
        let (scaled, minors) = match FIXED {
            ANY_SIZE => (&mut self.scaled[..entries], &mut self.minors[..entries]),
            _ => (&mut scaled[..entries], &mut minors[..entries]),
        };
        for row in 0..size {
            let mut sum = zero;
            for &weight in &weights[row * size..][..size] {
                sum += weight + slack;
            }
            let scale = f32x16::splat(simd, ROW_SUM) / sum;
            for at in row * size..(row + 1) * size {
                scaled[at] = (weights[at] + slack) * scale + LEAST_ENTRY * ROW_SUM;
            }
        }
        self.subsets.minors::<FIXED, _>(
            size,
            scaled,
            minors,
            // Adding −0 changes no float, so the compiler can leave it out.
            -zero,
            #[inline(always)]
            |&vector| vector,
        );
        for (row, total) in totals.iter_mut().enumerate() {
            let mut sum = zero;
            for &minor in &minors[row * size..][..size] {
                sum += minor;
            }
            let (scale, mut whole) = (one / sum, slack);
            for at in row * size..(row + 1) * size {
                messages[at] = minors[at] * scale + LEAST_MESSAGE;
                whole += weights[at] * messages[at];
                weights[at] = zero;
            }
            *total = whole;
        }
    }

    /// One step of belief propagation between the boxes and the lines, from the old messages.
    #[inline(always)]
    fn estimate(
        &mut self,
        size: usize,
        places: &[[u8; 2]],
        messages: &mut [f32x16<S>],
        entry: usize,
        first_row: usize,
    ) {
        let (slack, tempering) = (self.slack, self.tempering);
        let (zero, one) = (f32x16::splat(self.simd, 0.0), f32x16::splat(self.simd, 1.0));
        let weights = &mut self.weights[entry..][..places.len()];
        let messages = &mut messages[..places.len()];
        let (rows, columns) = (
            &mut self.totals[first_row..][..size],
            &mut self.minors[..size],
        );
        rows.fill(slack);
        columns.fill(slack);
        for (at, &[row, _]) in places.iter().enumerate() {
            rows[usize::from(row)] += weights[at] * messages[at];
        }
        // Between these two loops, `messages` holds each box's claim on each line.
        for (at, &[row, column]) in places.iter().enumerate() {
            let others = rows[usize::from(row)] - weights[at] * messages[at] * tempering;
            messages[at] = weights[at] / others;
            columns[usize::from(column)] += messages[at];
        }
        rows.fill(slack);
        for (at, &[row, column]) in places.iter().enumerate() {
            messages[at] = one / (columns[usize::from(column)] - messages[at] * tempering);
            rows[usize::from(row)] += weights[at] * messages[at];
            weights[at] = zero;
        }
    }
}
