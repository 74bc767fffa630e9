//! For eight square matrices at once, the permanent of what is left without each entry's row
//! and column: how well the other boxes of a band can be placed once one has chosen its line.

use fearless_simd::{f32x8, prelude::*};

use super::lanes::{LANES, Lanes, load};

/// The largest matrix done exactly, at a cost of `size · 2^size`. Square boxes never need more.
pub(super) const MAX_EXACT: usize = 10;
/// The entries of a row should sum to this, and none be below a ten-millionth of it. Then a
/// product of nine neither overflows nor becomes subnormal, which some CPUs are slow at.
pub(super) const ROW_SUM: f32 = 4096.0;

/// Buffers for sums over the subsets of a matrix's columns.
pub(super) struct Subsets {
    /// The weight of matching a subset to the first rows.
    heads: Vec<Lanes>,
    /// The weight of matching the columns outside a subset to the last rows.
    tails: Vec<Lanes>,
}

impl Subsets {
    pub fn new(largest: usize) -> Self {
        let table = vec![[1.0; LANES]; 1 << largest.min(MAX_EXACT)];
        Self {
            heads: table.clone(),
            tails: table,
        }
    }

    /// Fills `minors` exactly.
    #[inline(always)]
    pub fn minors<S: Simd>(
        &mut self,
        simd: S,
        size: usize,
        matrix: &[Lanes],
        minors: &mut [Lanes],
    ) {
        let all = (1usize << size) - 1;
        let (heads, tails) = (&mut self.heads[..=all], &mut self.tails[..=all]);
        for subset in 1..all {
            let row = &matrix[(subset.count_ones() as usize - 1) * size..];
            let mut sum = f32x8::splat(simd, 0.0);
            for column in bits(subset) {
                sum += load(simd, &heads[subset ^ 1 << column]) * load(simd, &row[column]);
            }
            heads[subset] = sum.into();
        }
        minors.fill([0.0; LANES]);
        tails[all] = [1.0; LANES];
        for subset in (1..all).rev() {
            let row = subset.count_ones() as usize * size;
            let (head, mut sum) = (load(simd, &heads[subset]), f32x8::splat(simd, 0.0));
            for column in bits(all ^ subset) {
                let tail = load(simd, &tails[subset | 1 << column]);
                sum += tail * load(simd, &matrix[row + column]);
                minors[row + column] = (load(simd, &minors[row + column]) + head * tail).into();
            }
            tails[subset] = sum.into();
        }
        for column in 0..size {
            minors[column] = tails[1 << column];
        }
    }
}

#[inline(always)]
fn bits(mut set: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// Fills `minors`, up to a factor for each row, by one step of tempered belief propagation from
/// `guesses`. Repeated, it comes close on the large matrices that long boxes make.
#[inline(always)]
pub(super) fn estimate_minors<S: Simd>(
    simd: S,
    size: usize,
    (matrix, guesses): (&[Lanes], &[Lanes]),
    minors: &mut [Lanes],
) {
    const TEMPERING: f32 = 0.95;
    for row in (0..size * size).step_by(size) {
        let mut sum = f32x8::splat(simd, 0.0);
        for at in row..row + size {
            sum += load(simd, &matrix[at]) * load(simd, &guesses[at]);
        }
        for at in row..row + size {
            let entry = load(simd, &matrix[at]);
            minors[at] = (entry / (sum - entry * load(simd, &guesses[at]) * TEMPERING)).into();
        }
    }
    for column in 0..size {
        let mut sum = f32x8::splat(simd, 0.0);
        for claim in minors[column..].iter().step_by(size) {
            sum += load(simd, claim);
        }
        for claim in minors[column..].iter_mut().step_by(size) {
            *claim = (f32x8::splat(simd, 1.0) / (sum - load(simd, claim) * TEMPERING)).into();
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::rng::Rng;

    /// By expansion along the first of `rows`.
    fn permanent(entry: &impl Fn(usize, usize) -> f64, rows: &[usize], columns: &[usize]) -> f64 {
        let Some((&row, rest)) = rows.split_first() else {
            return 1.0;
        };
        let term = |&column: &usize| {
            entry(row, column) * permanent(entry, rest, &without(columns, column))
        };
        columns.iter().map(term).sum()
    }

    fn without(items: &[usize], left_out: usize) -> Vec<usize> {
        items
            .iter()
            .copied()
            .filter(|&item| item != left_out)
            .collect()
    }

    fn random_matrices(size: usize, rng: &mut Rng) -> Vec<Lanes> {
        let lanes = |_| std::array::from_fn(|_| 0.1 + rng.unit() as f32);
        (0..size * size).map(lanes).collect()
    }

    #[test]
    fn minors_equal_their_expansions() {
        let (mut subsets, mut rng) = (Subsets::new(6), Rng::new(1));
        for size in [1, 6, 2, 5, 3, 4] {
            let matrix = random_matrices(size, &mut rng);
            let mut minors = matrix.clone();
            dispatch!(Level::new(), simd => subsets.minors(simd, size, &matrix, &mut minors));
            let all: Vec<_> = (0..size).collect();
            for (at, minor) in minors.iter().enumerate() {
                let lane = at % LANES;
                let entry =
                    |row: usize, column: usize| f64::from(matrix[row * size + column][lane]);
                let expected =
                    permanent(&entry, &without(&all, at / size), &without(&all, at % size));
                assert!((f64::from(minor[lane]) / expected - 1.0).abs() < 1e-5);
            }
        }
    }

    #[test]
    fn estimates_come_within_a_few_percent_on_a_large_matrix() {
        let size = MAX_EXACT;
        let matrix = random_matrices(size, &mut Rng::new(2));
        let [mut exact, mut estimates] = [0; 2].map(|_| vec![[1.0; LANES]; size * size]);
        dispatch!(Level::new(), simd => Subsets::new(size).minors(simd, size, &matrix, &mut exact));
        for _ in 0..20 {
            let guesses = estimates.clone();
            dispatch!(Level::new(), simd => estimate_minors(simd, size, (&matrix, &guesses), &mut estimates));
        }
        for (exact, estimates) in exact.chunks(size).zip(estimates.chunks(size)) {
            let ratio = |at: usize| estimates[at][0] / exact[at][0];
            assert!((1..size).all(|at| (ratio(at) / ratio(0) - 1.0).abs() < 0.03));
        }
    }
}
