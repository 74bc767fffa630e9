//! The minors of matrices that are too large to solve exactly.

use fearless_simd::{f32x8, prelude::*};

use super::lanes::{Lanes, load};

/// Fills `minors`, up to a factor for each row, by one step of tempered belief propagation from
/// `guesses`. Repeated, it comes close on the large matrices that long boxes make.
#[inline(always)]
pub(super) fn estimate_minors<S: Simd>(
    simd: S,
    size: usize,
    (matrix, guesses): (&[Lanes], &[Lanes]),
    minors: &mut [Lanes],
) {
    /// Plain belief propagation, at 1, would be too sure of itself.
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
    use crate::solvers::large::permanent::{ANY_SIZE, MAX_EXACT, Subsets};

    #[test]
    fn estimates_come_within_a_few_percent_on_a_large_matrix() {
        let (size, mut rng) = (MAX_EXACT, Rng::new(2));
        let matrix: Vec<f32> = (0..size * size).map(|_| 0.1 + rng.unit() as f32).collect();
        let mut exact = matrix.clone();
        Subsets::new(size, 1.0).minors::<ANY_SIZE, _>(
            size,
            &matrix,
            &mut exact,
            0.0,
            |&entry: &f32| entry,
        );
        let matrix: Vec<Lanes> = matrix.iter().map(|&entry| [entry; _]).collect();
        let mut estimates = vec![[1.0; _]; size * size];
        for _ in 0..20 {
            let guesses = estimates.clone();
            dispatch!(Level::new(), simd => estimate_minors(simd, size, (&matrix, &guesses), &mut estimates));
        }
        for (exact, estimates) in exact.chunks(size).zip(estimates.chunks(size)) {
            let ratio = |at: usize| estimates[at][0] / exact[at];
            assert!((1..size).all(|at| (ratio(at) / ratio(0) - 1.0).abs() < 0.03));
        }
    }
}
