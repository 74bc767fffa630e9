//! The belief space: what the population has learnt, and how that shapes its children.

use crate::rng::Rng;
use crate::search::{Shape, Swap, Trial};
use crate::solvers::population::{Individual, Truncation};

/// One in this many of the population is of the elite.
const ELITE_SHARE: usize = 5;

/// Knowledge that outlives the individuals.
///
/// Normative and domain knowledge (which cells may change, and to which digits) is the set of
/// swaps that the trial proposes, so no child is ever out of bounds.
pub(super) struct BeliefSpace<S: Shape> {
    shape: S,
    /// Spatial knowledge: the box of each cell.
    box_of: S::Cells,
    /// Situational knowledge: the best fitness since the last fresh start.
    best: u32,
    /// Temporal knowledge: how long that has stood.
    stale_generations: usize,
    swap_rate: f64,
    swaps: usize,
    /// How many of the elite hold each digit in each cell, if that is being learnt.
    frequencies: Option<Vec<u32>>,
    elite: Truncation,
}

impl<S: Shape> BeliefSpace<S> {
    pub fn new(shape: S, swap_rate: f64, learns: bool) -> Self {
        let (boxes, side) = (shape.boxes(), shape.boxes().side());
        let box_of: Vec<_> = (0..boxes.cells())
            .map(|cell| boxes.box_at(cell / side, cell % side) as u8)
            .collect();
        Self {
            shape,
            box_of: shape.copy(&box_of),
            best: u32::MAX,
            stale_generations: 0,
            swap_rate,
            swaps: 0,
            frequencies: learns.then(|| vec![0; boxes.cells() * side]),
            elite: Truncation::default(),
        }
    }

    pub fn stale_generations(&self) -> usize {
        self.stale_generations
    }

    /// The swaps in a mutation: many while the population is poor, few once it is good.
    pub fn swaps(&self) -> usize {
        self.swaps
    }

    /// The acceptance function: takes in a generation's experience.
    pub fn accept(&mut self, population: &[Individual<S>]) {
        let fitnesses = population.iter().map(|member| member.fitness);
        let best = fitnesses.clone().fold(self.best, u32::min);
        self.stale_generations = if best < self.best {
            0
        } else {
            self.stale_generations + 1
        };
        self.best = best;
        self.swaps = (f64::from(best) * self.swap_rate).ceil() as usize;

        if let Some(frequencies) = &mut self.frequencies {
            frequencies.fill(0);
            self.elite
                .rank(fitnesses, population.len().div_ceil(ELITE_SHARE));
            for member in population
                .iter()
                .filter(|member| self.elite.admits(member.fitness))
            {
                for (cell, &digit) in member.cells.as_ref().iter().enumerate() {
                    frequencies[slot(self.shape, cell, digit)] += 1;
                }
            }
        }
    }

    /// One-point crossover at a box boundary: the first boxes are the mother's, the rest the father's.
    #[inline]
    pub fn cross(&self, mother: &S::Cells, father: &S::Cells, child: &mut S::Cells, rng: &mut Rng) {
        let point = 1 + rng.below(self.shape.boxes().side() - 1) as u8;
        let sources = mother
            .as_ref()
            .iter()
            .zip(father.as_ref())
            .zip(self.box_of.as_ref());
        for (cell, ((&mother, &father), &which_box)) in child.as_mut().iter_mut().zip(sources) {
            *cell = if which_box < point { mother } else { father };
        }
    }

    /// The influence function: mutates a child.
    #[inline]
    pub fn influence(&self, child: &mut S::Cells, trial: &mut Trial<S>) {
        for _ in 0..self.swaps {
            let mut swap = trial.propose().0;
            if let Some(frequencies) = &self.frequencies {
                let rival = trial.propose().0;
                if self.appeal(rival, child.as_ref(), frequencies)
                    > self.appeal(swap, child.as_ref(), frequencies)
                {
                    swap = rival;
                }
            }
            swap.apply_to(child.as_mut());
        }
    }

    /// How much more the elite would agree with a grid after the swap.
    fn appeal(&self, swap: Swap, cells: &[u8], frequencies: &[u32]) -> i64 {
        let [first, second] = swap.cells();
        let holders =
            |cell, digit_of: usize| i64::from(frequencies[slot(self.shape, cell, cells[digit_of])]);
        holders(first, second) + holders(second, first)
            - holders(first, first)
            - holders(second, second)
    }
}

fn slot(shape: impl Shape, cell: usize, digit: u8) -> usize {
    cell * shape.boxes().side() + usize::from(digit) - 1
}
