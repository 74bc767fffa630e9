//! Guiding fitnesses: what a search minimises, when that is not the fitness on record.

use std::sync::LazyLock;

use super::encoding::Encoding;
use super::population::{self, Individual};
use crate::puzzle::{Lines, MAX_SIDE, Puzzle};
use crate::search::{Parameters, Scoring, Shape, Stop, Trial};

/// What is summed over the units.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum GuidingFitness {
    /// The missing digits, as in the fitness on record.
    RepeatMiss,
    /// The pairs of cells with the same digit.
    Pairs,
    /// The distance of the sum from the right one: 45 in a 9×9.
    Sum,
    /// The same for the product.
    Product,
    /// Both of those.
    SumProduct,
}

pub(super) const FITNESSES: [(&str, GuidingFitness); 5] = [
    ("repeat-miss", GuidingFitness::RepeatMiss),
    ("pairs", GuidingFitness::Pairs),
    ("sum", GuidingFitness::Sum),
    ("product", GuidingFitness::Product),
    ("sum-product", GuidingFitness::SumProduct),
];

impl GuidingFitness {
    /// Declares `fitness`.
    pub fn configure(parameters: &mut Parameters) -> Self {
        let help = "What guides the search; the fitness on record is always repeat-miss";
        parameters.choice("fitness", &FITNESSES, help)
    }

    /// A Takuzu has no unit that holds each digit once, so a measure would have nothing to score.
    pub fn takes(self, puzzle: &Puzzle) -> bool {
        self == Self::RepeatMiss || puzzle.structure().lines == Lines::EachOnce
    }
}

fn clashing_pairs(unit: &[usize], grid: &[u8]) -> u32 {
    let (mut counts, mut pairs) = ([0u8; MAX_SIDE + 1], 0);
    for &cell in unit {
        let earlier = &mut counts[usize::from(grid[cell])];
        pairs += u32::from(*earlier);
        *earlier += 1;
    }
    pairs
}

#[inline(always)]
fn wrong_sum(unit: &[usize], grid: &[u8]) -> u32 {
    let mut sum = 0;
    for &cell in unit {
        sum += usize::from(grid[cell]);
    }
    sum.abs_diff(unit.len() * (unit.len() + 1) / 2) as u32
}

/// The logarithm of the product's ratio to the right one, since products soon overflow. It is
/// multiplied by the side, to weigh about as much as the sum, and rounded up.
fn wrong_product(unit: &[usize], grid: &[u8]) -> u32 {
    let logarithms = &*LOGARITHMS;
    let logarithm = |&cell: &usize| logarithms[usize::from(grid[cell])];
    let held: u64 = unit.iter().map(logarithm).sum();
    let right: u64 = logarithms[1..=unit.len()].iter().sum();
    (held.abs_diff(right) * unit.len() as u64).div_ceil(LOGARITHM_OF_E) as u32
}

/// Logarithms are whole numbers in this unit, the finest at which side 100 cannot overflow.
const LOGARITHM_OF_E: u64 = 1 << 48;

/// Each digit's is the sum of its prime factors', so that equal products give equal sums exactly.
static LOGARITHMS: LazyLock<[u64; MAX_SIDE + 1]> = LazyLock::new(|| {
    let mut logarithms = [0; MAX_SIDE + 1];
    for digit in 2..=MAX_SIDE {
        logarithms[digit] = match (2..digit).find(|&factor| digit.is_multiple_of(factor)) {
            Some(factor) => logarithms[factor] + logarithms[digit / factor],
            None => (libm::log(digit as f64) * LOGARITHM_OF_E as f64) as u64,
        };
    }
    logarithms
});

/// A guiding fitness, applied to one puzzle.
pub struct Guide {
    fitness: GuidingFitness,
    /// The cells of the units, end to end.
    units: Vec<usize>,
    scoring: Scoring,
}

impl Guide {
    /// The guide for the trial's puzzle.
    pub fn new<S: Shape>(fitness: GuidingFitness, trial: &Trial<S>) -> Self {
        Self {
            fitness,
            units: trial.puzzle().structure().units().concat(),
            scoring: Scoring::new(trial.puzzle()),
        }
    }

    /// Puts a full grid on the trial's record, and gives its guiding fitness. One evaluation.
    #[inline(always)]
    pub fn evaluate<S: Shape>(&self, grid: &[u8], trial: &mut Trial<S>) -> Result<u32, Stop> {
        let on_record = trial.evaluate(grid)?;
        if self.fitness == GuidingFitness::RepeatMiss {
            return Ok(on_record);
        }
        let mut total = self.scoring.broken_rules(grid);
        for unit in self.units.chunks_exact(trial.shape().digits()) {
            total += match self.fitness {
                GuidingFitness::Pairs => clashing_pairs(unit, grid),
                GuidingFitness::Sum => wrong_sum(unit, grid),
                GuidingFitness::Product => wrong_product(unit, grid),
                _ => wrong_sum(unit, grid) + wrong_product(unit, grid),
            };
        }
        Ok(total)
    }

    /// A random, scored individual. If it is the only one that there is, the trial is finished.
    pub fn random_individual<S: Shape>(
        &self,
        encoding: &Encoding,
        trial: &mut Trial<S>,
    ) -> Result<Individual<S>, Stop> {
        let mut cells = trial.givens();
        encoding.fill(cells.as_mut(), trial.rng());
        let fitness = self.evaluate(cells.as_ref(), trial)?;
        if encoding.movable.is_empty() {
            return Err(Stop::Finished);
        }
        Ok(Individual { cells, fitness })
    }

    /// Offers the trial a sample of a guided population. It shows the fitness on record, with the
    /// best guiding fitness as the control.
    pub fn observe<S: Shape>(&self, population: &[Individual<S>], trial: &mut Trial<S>) {
        if !trial.is_look_due() {
            return;
        }
        let grids = population.iter().map(|member| member.cells.as_ref());
        let best = population::fitnesses(population).min().map(f64::from);
        trial.observe_population(grids.map(|grid| (grid, self.scoring.fitness(grid))), best);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_measure_scores_a_unit_as_defined() {
        let measures = |grid: &[u8]| {
            let unit = Vec::from_iter(0..grid.len());
            [clashing_pairs, wrong_sum, wrong_product].map(|measure| measure(&unit, grid))
        };
        assert_eq!(measures(&[9, 8, 7, 6, 5, 4, 3, 2, 1]), [0, 0, 0]);
        // The product is twice 9!, and 9 ln 2 is 6.2.
        assert_eq!(measures(&[2, 2, 3, 4, 5, 6, 7, 8, 9]), [1, 1, 7]);
        // A wrong unit with the right sum and the right product.
        assert_eq!(measures(&[1, 2, 4, 4, 4, 5, 7, 9, 9]), [4, 0, 0]);
        // 100 (100 ln 100 − ln 100!) is 9677.8.
        assert_eq!(measures(&[100; 100]), [4950, 4950, 9678]);
    }
}
