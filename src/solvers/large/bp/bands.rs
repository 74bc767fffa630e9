//! The messages of the rows to the boxes, or those of the columns.
//!
//! In a band, the boxes that lack a digit must take it in different rows. That is a matching in
//! a small square matrix, with a row for each such box and a column for each such line. An
//! entry stands for a *segment*: the digit's candidates where the box and the line meet. Plain
//! belief propagation is badly overconfident on loops this short, so each matrix is solved
//! exactly. Matrices of one size lie side by side, one to a lane.

use fearless_simd::{f32x8, prelude::*};

use super::estimate::estimate_minors;
use super::lanes::{LANES, Lanes, load, rough_exp, rough_log};
use super::schedule::Controls;
use crate::solvers::large::candidates::{Candidates, UnitKind};
use crate::solvers::large::permanent::{
    ANY_SIZE, LEAST_ENTRY, LEAST_MESSAGE, MAX_EXACT, ROW_SUM, Subsets,
};

/// Where the matrices lie. The first vector of every table is spare, for padding to point at.
pub(super) struct Arrangement {
    /// The size of the matrices in each group of lanes.
    sizes: Vec<usize>,
    /// For each candidate, the slot of its segment.
    pub segments: Vec<u32>,
    /// For each candidate, the slot of its box's total.
    pub boxes: Vec<u32>,
    /// The vectors of entries.
    vectors: usize,
}

impl Arrangement {
    /// `lines` is the rows or the columns, and `sizes` is [`Candidates::sizes`].
    pub fn new(candidates: &Candidates, sizes: &[u8], lines: UnitKind) -> Self {
        let shape = candidates.shape;
        let side = shape.side();
        let band_of = |kind, unit| match (lines, kind) {
            (UnitKind::Row, _) => unit / shape.rows(),
            (_, UnitKind::Box) => unit % shape.rows(),
            _ => unit / shape.columns(),
        };
        // For each matrix its rows and columns, and for each constraint its matrix and place.
        let mut counts = vec![[0; 2]; (band_of(lines, side - 1) + 1) * side];
        let mut places = vec![(0, 0); 3 * shape.cells()];
        for (axis, kind) in [UnitKind::Box, lines].into_iter().enumerate() {
            for unit in 0..side {
                let band = band_of(kind, unit);
                for digit in 0..side {
                    let at = (kind as usize * side + unit) * side + digit;
                    let matrix = band * side + digit;
                    places[at] = (matrix as u16, counts[matrix][axis]);
                    counts[matrix][axis] += u8::from(sizes[at] > 0);
                }
            }
        }
        // A digit placed in a band takes one box and one line, so the two counts are equal.
        let size_of = |matrix: usize| usize::from(counts[matrix][0]);

        let mut order: Vec<_> = (0..counts.len()).filter(|&at| size_of(at) > 0).collect();
        order.sort_by_key(|&matrix| size_of(matrix));
        let alike = order.chunk_by(|&a, &b| size_of(a) == size_of(b));
        let (mut sizes, mut vectors, mut totals) = (Vec::new(), 1, 1);
        let mut origins = vec![[0; 3]; counts.len()];
        for group in alike.flat_map(|alike| alike.chunks(LANES)) {
            let size = size_of(group[0]);
            for (lane, &matrix) in group.iter().enumerate() {
                origins[matrix] = [vectors * LANES + lane, totals * LANES + lane, size];
            }
            sizes.push(size);
            (vectors, totals) = (vectors + size * size, totals + size);
        }

        let slots = candidates.all.iter().map(|candidate| {
            let (matrix, row) = places[candidate.constraint(UnitKind::Box)];
            let (_, column) = places[candidate.constraint(lines)];
            let [entries, totals, size] = origins[usize::from(matrix)];
            let (row, column) = (usize::from(row), usize::from(column));
            (
                (entries + (row * size + column) * LANES) as u32,
                (totals + row * LANES) as u32,
            )
        });
        let (segments, boxes) = slots.unzip();
        Self {
            sizes,
            segments,
            boxes,
            vectors,
        }
    }
}

/// The matrices of every band and digit, or of every stack and digit.
pub(super) struct Bands {
    sizes: Vec<usize>,
    /// For each segment, the sum of its candidates' weights, leaving out its own message.
    /// The caller adds them up, and a pass takes them.
    pub weights: Vec<Lanes>,
    /// For each segment, how much its line favours it. Those of one box sum to about 1.
    pub messages: Vec<Lanes>,
    /// For each box and digit, its whole weight under the new messages.
    pub totals: Vec<Lanes>,
    matrix: Vec<Lanes>,
    minors: Vec<Lanes>,
    subsets: Subsets<Lanes>,
}

impl Bands {
    pub fn new(arrangement: &Arrangement) -> Self {
        let table = |vectors: usize| vec![[0.0; LANES]; vectors];
        let largest = arrangement.sizes.last().map_or(0, |&size| size);
        let mut bands = Self {
            sizes: arrangement.sizes.clone(),
            weights: table(arrangement.vectors),
            messages: table(arrangement.vectors),
            totals: table(1 + arrangement.sizes.iter().sum::<usize>()),
            matrix: table(largest * largest),
            minors: table(largest * largest),
            subsets: Subsets::new(largest, [1.0; LANES]),
        };
        // With no message and a total of 1, padding has no weight and divides safely.
        bands.totals[0] = [1.0; LANES];
        bands
    }

    /// Makes every message say nothing.
    pub fn reset(&mut self) {
        self.weights.fill([0.0; LANES]);
        let mut first = 1;
        for &size in &self.sizes {
            self.messages[first..][..size * size].fill([1.0 / size as f32; LANES]);
            first += size * size;
        }
    }

    /// Turns the weights into new messages and totals.
    #[inline(always)]
    pub fn pass<S: Simd>(&mut self, simd: S, controls: &Controls) {
        let (mut entry, mut total) = (1, 1);
        for group in 0..self.sizes.len() {
            let size = self.sizes[group];
            // A constant size lets the compiler unroll the commonest matrices.
            match size {
                2 => self.update(simd, controls, 2, entry, total),
                3 => self.update(simd, controls, 3, entry, total),
                4 => self.update(simd, controls, 4, entry, total),
                _ => self.update(simd, controls, size, entry, total),
            }
            (entry, total) = (entry + size * size, total + size);
        }
    }

    #[inline(always)]
    fn update<S: Simd>(
        &mut self,
        simd: S,
        controls: &Controls,
        size: usize,
        entry: usize,
        total: usize,
    ) {
        let Controls { slack, damping, .. } = *controls;
        let (zero, entries) = (f32x8::splat(simd, 0.0), size * size);
        let weights = &mut self.weights[entry..][..entries];
        let messages = &mut self.messages[entry..][..entries];
        let totals = &mut self.totals[total..][..size];
        let (matrix, minors) = (&mut self.matrix[..entries], &mut self.minors[..entries]);

        // The slack stands for leaving the digit out of the box. It is added to every entry, so
        // that a box with no good line left does not make the whole permanent zero.
        for row in 0..size {
            let mut sum = zero;
            for weight in &weights[row * size..][..size] {
                sum += load(simd, weight) + slack;
            }
            let scale = f32x8::splat(simd, ROW_SUM) / sum;
            for at in row * size..(row + 1) * size {
                let weight = load(simd, &weights[at]) + slack;
                matrix[at] = (weight * scale + LEAST_ENTRY * ROW_SUM).into();
            }
        }
        if size <= MAX_EXACT {
            self.subsets.minors::<ANY_SIZE, _>(
                size,
                matrix,
                minors,
                zero,
                #[inline(always)]
                |lanes| load(simd, lanes),
            );
        } else {
            estimate_minors(simd, size, (matrix, messages), minors);
        }
        for (row, total) in totals.iter_mut().enumerate() {
            let mut sum = zero;
            for minor in &minors[row * size..][..size] {
                sum += load(simd, minor);
            }
            let scale = f32x8::splat(simd, 1.0) / sum;
            let mut whole = f32x8::splat(simd, slack);
            for at in row * size..(row + 1) * size {
                let new = rough_log(simd, load(simd, &minors[at]) * scale + LEAST_MESSAGE);
                let old = rough_log(simd, load(simd, &messages[at]));
                let message = rough_exp(simd, new + (old - new) * damping);
                whole += load(simd, &weights[at]) * message;
                (messages[at], weights[at]) = (message.into(), zero.into());
            }
            *total = whole.into();
        }
    }
}
