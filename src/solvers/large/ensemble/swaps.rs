//! The correction for the shortest loops that are left in the model.
//!
//! Two cells that share a box and a line are *mates*. If both can take two digits, those digits can
//! swap them without disturbing the box or the line. Belief propagation does not see that each digit
//! then frees the cell that the other needs, so it underrates all four candidates. What it misses of
//! one's odds is in proportion to the product of the odds of the other three.

use fearless_simd::{f32x16, prelude::*};

use crate::solvers::large::candidates::{Candidates, is_latin};

/// A longer line of a box has so many mates that they would take most of a sweep.
const LONGEST_LINE: usize = 10;

/// Every two mates, with the digits that they share.
pub(super) struct Swaps {
    /// At index `n`, the mates that share `n` digits, each as `n` pairs of sites. Loops of one
    /// length are quicker than a mixture.
    by_shared: Vec<Vec<[u32; 2]>>,
}

impl Swaps {
    /// `sites` has the site of each candidate.
    pub fn new(candidates: &Candidates, sites: &[u32]) -> Self {
        let (shape, side) = (candidates.shape, candidates.shape.side());
        let digit_of = |candidate: usize| usize::from(candidates.all[candidate].digit - 1);
        // The steps from a place in a line of the grid to the later cells of its box.
        let steps = |place: usize, length: usize| match length <= LONGEST_LINE && !is_latin(shape) {
            true => 1..length - place % length,
            false => 0..0,
        };
        let (mut by_shared, mut shared) = (vec![Vec::new(); side + 1], Vec::new());
        for &cell in &candidates.open {
            let mut own = vec![None; side];
            for candidate in candidates.of_cell(cell) {
                own[digit_of(candidate)] = Some(sites[candidate]);
            }
            let right = steps(cell % side, shape.columns()).map(|step| cell + step);
            let below = steps(cell / side, shape.rows()).map(|step| cell + step * side);
            for mate in right.chain(below) {
                let pair = |candidate| Some([own[digit_of(candidate)]?, sites[candidate]]);
                shared.extend(candidates.of_cell(mate).filter_map(pair));
                by_shared[shared.len()].append(&mut shared);
            }
        }
        Self { by_shared }
    }

    /// Gives each site the weight of the swaps that it takes part in.
    #[inline(always)]
    pub fn weigh<S: Simd>(&self, simd: S, odds: &[f32x16<S>], weights: &mut [f32x16<S>]) {
        let weights = &mut weights[..odds.len()];
        weights.fill(f32x16::splat(simd, 0.0));
        for (shared, pairs) in self.by_shared.iter().enumerate().skip(2) {
            for mates in pairs.chunks_exact(shared) {
                let mut all = f32x16::splat(simd, 0.0);
                for &[first, second] in mates {
                    all += odds[first as usize] * odds[second as usize];
                }
                for &[first, second] in mates {
                    let (first, second) = (first as usize, second as usize);
                    let others = all - odds[first] * odds[second];
                    weights[first] += others * odds[second];
                    weights[second] += others * odds[first];
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::super::layers::Layers;
    use super::*;
    use crate::rng::Rng;
    use crate::search::testing::pattern_puzzle;

    fn weighed<S: Simd>(simd: S, swaps: &Swaps, odds: &[f32]) -> Vec<f32> {
        let odds: Vec<_> = odds.iter().map(|&odds| f32x16::splat(simd, odds)).collect();
        let mut weights = odds.clone();
        swaps.weigh(simd, &odds, &mut weights);
        weights.iter().map(|weight| weight[0]).collect()
    }

    #[test]
    fn a_weight_is_the_sum_over_every_swap() {
        for shape in ["3x3", "2x5", "4x3"] {
            let sudoku = pattern_puzzle(shape.parse().unwrap(), 30, 1);
            let (shape, masks, mut rng) = (sudoku.shape(), sudoku.candidates(), Rng::new(1));
            // Small whole numbers add up exactly in any order.
            let odds_of: Vec<Vec<f32>> = (0..shape.side())
                .map(|digit| {
                    let draw = |mask: &u128| (mask >> digit & 1) as f32 * (1 + rng.below(5)) as f32;
                    masks.iter().map(draw).collect()
                })
                .collect();
            let mut expected = Vec::new();
            for (digit, own) in odds_of.iter().enumerate() {
                for cell in (0..shape.cells()).filter(|&cell| own[cell] > 0.0) {
                    let shares_two_units = |mate: &usize| {
                        let units = shape.units_of(cell).into_iter().zip(shape.units_of(*mate));
                        units.filter(|(a, b)| a == b).count() == 2
                    };
                    let mut sum = 0.0;
                    for mate in (0..shape.cells()).filter(shares_two_units) {
                        for other in (0..shape.side()).filter(|&other| other != digit) {
                            sum += own[mate] * odds_of[other][cell] * odds_of[other][mate];
                        }
                    }
                    expected.push(sum);
                }
            }
            let odds: Vec<_> = odds_of
                .concat()
                .into_iter()
                .filter(|&odds| odds > 0.0)
                .collect();
            let candidates = Candidates::new(&sudoku);
            let swaps = Swaps::new(&candidates, &Layers::new(&candidates).site_of);
            let found = dispatch!(Level::new(), simd => weighed(simd, &swaps, &odds));
            assert_eq!(found, expected, "{shape}");
            assert!(expected.iter().any(|&weight| weight > 0.0));
        }
    }
}
