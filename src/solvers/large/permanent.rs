//! For each entry of a square matrix, the permanent of what is left without its row and column:
//! how well the other boxes of a band can be placed once one has chosen its line.
//!
//! The entries are vectors, so that a matrix in each lane is solved at once.

use std::ops::{Add, Mul};

/// The largest matrix done exactly, at a cost of `size · 2^size`. Square boxes never need more.
pub(super) const MAX_EXACT: usize = 10;
/// The largest size that may be fixed at compile time.
pub(super) const MAX_FIXED: usize = 5;
/// In place of a fixed size, for one that is known only at run time.
pub(super) const ANY_SIZE: usize = 0;
/// The entries of a row should sum to `ROW_SUM`, and none be below the share `LEAST_ENTRY` of it.
/// Then a product of nine neither overflows nor becomes subnormal, which some CPUs are slow at.
pub(super) const ROW_SUM: f32 = 4096.0;
pub(super) const LEAST_ENTRY: f32 = 1e-7;
/// The least share of a box's messages that an entry gets, so that it can always recover.
pub(super) const LEAST_MESSAGE: f32 = 1e-6;

/// Buffers for sums over the subsets of a matrix's columns.
pub(super) struct Subsets<T> {
    one: T,
    /// The weight of matching a subset to the first rows.
    heads: Vec<T>,
    /// The weight of matching the columns outside a subset to the last rows.
    tails: Vec<T>,
}

impl<T: Copy> Subsets<T> {
    pub fn new(largest: usize, one: T) -> Self {
        let table = vec![one; 1 << largest.min(MAX_EXACT)];
        Self {
            one,
            heads: table.clone(),
            tails: table,
        }
    }

    /// Fills `minors`. `load` turns a stored entry into one to reckon with. If `FIXED` repeats
    /// the size, every loop is unrolled and the sums stay in registers.
    #[inline(always)]
    pub fn minors<const FIXED: usize, V: Copy + Add<Output = V> + Mul<Output = V> + Into<T>>(
        &mut self,
        size: usize,
        matrix: &[T],
        minors: &mut [T],
        zero: V,
        load: impl Fn(&T) -> V,
    ) {
        let all = (1usize << size) - 1;
        let [heads, tails] = &mut [[self.one; 1 << MAX_FIXED]; 2];
        let (heads, tails) = match FIXED {
            ANY_SIZE => (&mut self.heads[..=all], &mut self.tails[..=all]),
            _ => (&mut heads[..], &mut tails[..]),
        };
        for_each_subset::<FIXED>(
            all,
            #[inline(always)]
            |subset| {
                let row = &matrix[(subset.count_ones() as usize - 1) * size..];
                let mut sum = zero;
                for column in bits(subset) {
                    sum = sum + load(&heads[subset ^ 1 << column]) * load(&row[column]);
                }
                heads[subset] = sum.into();
            },
        );
        minors.fill(zero.into());
        tails[all] = self.one;
        for_each_subset::<FIXED>(
            all,
            #[inline(always)]
            |rest| {
                let subset = all ^ rest;
                let row = subset.count_ones() as usize * size;
                let (head, mut sum) = (load(&heads[subset]), zero);
                for column in bits(rest) {
                    let tail = load(&tails[subset | 1 << column]);
                    sum = sum + tail * load(&matrix[row + column]);
                    minors[row + column] = (load(&minors[row + column]) + head * tail).into();
                }
                tails[subset] = sum.into();
            },
        );
        for column in 0..size {
            minors[column] = tails[1 << column];
        }
    }
}

/// Steps through `1..all`. The compiler would not unroll so long a loop by itself.
#[inline(always)]
fn for_each_subset<const FIXED: usize>(all: usize, mut step: impl FnMut(usize)) {
    macro_rules! unrolled {
        ($($subset:literal)*) => { $(if const { $subset + 1 < 1 << FIXED } { step($subset) })* };
    }
    unrolled!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30);
    if FIXED == ANY_SIZE {
        for subset in 1..all {
            step(subset);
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

#[cfg(test)]
mod tests {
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

    fn check<const FIXED: usize>(sizes: &[usize]) {
        let (mut subsets, mut rng) = (Subsets::new(6, 1.0), Rng::new(1));
        for &size in sizes {
            let matrix: Vec<f64> = (0..size * size).map(|_| 0.1 + rng.unit()).collect();
            let mut minors = matrix.clone();
            subsets.minors::<FIXED, _>(size, &matrix, &mut minors, 0.0, |&entry| entry);
            let all: Vec<_> = (0..size).collect();
            let entry = |row: usize, column: usize| matrix[row * size + column];
            for (at, minor) in minors.iter().enumerate() {
                let expected =
                    permanent(&entry, &without(&all, at / size), &without(&all, at % size));
                assert!((minor / expected - 1.0).abs() < 1e-12);
            }
        }
    }

    #[test]
    fn minors_equal_their_expansions() {
        check::<ANY_SIZE>(&[1, 6, 2, 5, 3, 4]);
        check::<2>(&[2]);
        check::<3>(&[3]);
        check::<4>(&[4]);
        check::<MAX_FIXED>(&[MAX_FIXED]);
    }
}
