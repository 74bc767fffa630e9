//! The belief space: what the population has learnt, and how that shapes its children.

use crate::search::operators::Truncation;
use crate::search::operators::population::{self, Individual, Progress};
use crate::search::{Shape, Swap, Trial};

/// One in this many of the population is of the elite.
const ELITE_SHARE: usize = 5;

/// Knowledge that outlives the individuals.
///
/// Normative and domain knowledge (which cells may change, and to which digits) is the set of
/// swaps that the trial proposes, so no child is ever out of bounds. Spatial knowledge is the
/// boxes, at whose boundaries parents are crossed.
pub(super) struct BeliefSpace<S: Shape> {
    shape: S,
    /// Situational and temporal knowledge: the best fitness, and how long it has stood.
    progress: Progress,
    swap_rate: f64,
    swaps: usize,
    /// How many of the elite hold each digit in each cell, if that is being learnt.
    frequencies: Option<Vec<u32>>,
    elite: Truncation,
}

impl<S: Shape> BeliefSpace<S> {
    pub fn new(shape: S, swap_rate: f64, learns: bool) -> Self {
        Self {
            shape,
            progress: Progress::NONE,
            swap_rate,
            swaps: 0,
            frequencies: learns.then(|| vec![0; shape.cells() * shape.digits()]),
            elite: Truncation::default(),
        }
    }

    pub fn stale_generations(&self) -> usize {
        self.progress.stale_generations
    }

    /// The swaps in a mutation: many while the population is poor, few once it is good.
    pub fn swaps(&self) -> usize {
        self.swaps
    }

    /// The acceptance function: takes in a generation's experience.
    pub fn accept(&mut self, population: &[Individual<S>]) {
        let fitnesses = population::fitnesses(population);
        self.progress.record(fitnesses.clone());
        self.swaps = (f64::from(self.progress.best) * self.swap_rate).ceil() as usize;

        if let Some(frequencies) = &mut self.frequencies {
            frequencies.fill(0);
            let places = population.len().div_ceil(ELITE_SHARE);
            for &member in self.elite.best(fitnesses, places) {
                for (cell, &digit) in population[member].cells.as_ref().iter().enumerate() {
                    frequencies[slot(self.shape, cell, digit)] += 1;
                }
            }
        }
    }

    /// The influence function: mutates a child. With frequencies to go by, each swap is the
    /// more appealing of two.
    #[inline(always)]
    pub fn influence(&self, child: &mut [u8], trial: &mut Trial<S>) {
        let Some(frequencies) = &self.frequencies else {
            return trial.apply_random_swaps(child, self.swaps);
        };
        for _ in 0..self.swaps {
            let (swap, rival) = (trial.propose().0, trial.propose().0);
            let appeal = |swap| self.appeal(swap, child, frequencies);
            let is_beaten = appeal(rival) > appeal(swap);
            (if is_beaten { rival } else { swap }).apply_to(child);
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
    cell * shape.digits() + usize::from(digit) - 1
}
