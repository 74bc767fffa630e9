//! The harmony search of Geem (2007), on the vector form.
//!
//! Z. W. Geem (2007), which we know only at second hand. D. Weyland disputes its results in
//! *A critical analysis of the harmony search algorithm* (2015).
//!
//! ```text
//! fill the memory with random grids
//! each iteration, make a new grid cell by cell:
//!     with probability hmcr, copy the cell from a random grid in the memory,
//!         and then with probability par move its digit up or down by 1
//!     otherwise draw a new digit
//! the new grid replaces the worst in the memory, if it is better
//! ```
//!
//! "Better" is by the distance of each unit's sum from 45, which is 0 on some wrong grids.

use crate::puzzle::{BoxShape, Puzzle};
use crate::rng::Rng;
use crate::search::operators::population::{self, Individual};
use crate::search::operators::{Encoding, Guide, GuidingFitness, Representation};
use crate::search::{Parameters, SAMPLING, Shape, Solver, Stop, Trial};

pub(super) struct HarmonySearch {
    memory: usize,
    copy_rate: f64,
    adjust_rate: f64,
    max_iterations: usize,
}

impl Solver for HarmonySearch {
    const NAME: &str = "harmony";
    const ABOUT: &str = "Geem's harmony search on the vector form, guided by the sums of the units";
    const FAMILY: &str = SAMPLING;
    const CONTROL: Option<&str> = Some("best guiding fitness");

    fn configure(parameters: &mut Parameters) -> Self {
        Self {
            memory: parameters.tuned(1.0..=200.0).whole(
                "memory",
                50,
                1..=1_000_000,
                "Grids in the memory",
            ),
            copy_rate: parameters.tuned(0.5..=1.0).real(
                "hmcr",
                0.7,
                0.0..=1.0,
                "The probability that a cell is copied from the memory",
            ),
            adjust_rate: parameters.tuned(0.0..=0.5).real(
                "par",
                0.1,
                0.0..=1.0,
                "The probability that a copied digit then moves by 1",
            ),
            max_iterations: population::max_iterations(parameters, 0),
        }
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let encoding = Encoding::new(Representation::Vector, false, trial);
        let guide = Guide::new(GuidingFitness::SUM, trial);
        let mut memory = (0..self.memory)
            .map(|_| guide.random_individual(&encoding, trial))
            .collect::<Result<Vec<_>, _>>()?;
        let (mut new, digits) = (Individual::unscored(trial), trial.shape().digits() as u8);
        for _ in 0..self.max_iterations {
            guide.observe(&memory, trial);
            for cell in encoding.groups.iter().map(|group| group.cells[0]) {
                new.cells.as_mut()[cell] = self.improvise(cell, &memory, digits, trial.rng());
            }
            new.fitness = guide.evaluate(new.cells.as_ref(), trial)?;
            population::replace_worst(&mut memory, &new);
            trial.next_iteration();
        }
        Ok(())
    }

    fn takes(&self, puzzle: &Puzzle) -> bool {
        GuidingFitness::SUM.takes(puzzle)
    }

    fn memory(&self, shape: BoxShape) -> u64 {
        population::memory(self.memory, 1, shape)
    }
}

impl HarmonySearch {
    /// The new grid's digit in one cell. A move that would leave 1 to `digits` is not made.
    fn improvise<S: Shape>(
        &self,
        cell: usize,
        memory: &[Individual<S>],
        digits: u8,
        rng: &mut Rng,
    ) -> u8 {
        if !rng.happens(self.copy_rate) {
            return 1 + rng.below(digits.into()) as u8;
        }
        let digit = memory[rng.below(memory.len())].cells.as_ref()[cell];
        if rng.happens(self.adjust_rate) {
            [digit - 1, digit + 1][rng.below(2)].clamp(1, digits)
        } else {
            digit
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Nine;

    #[test]
    fn digits_are_copied_moved_and_drawn_at_the_stated_rates() {
        let harmony = HarmonySearch {
            memory: 2,
            copy_rate: 0.55,
            adjust_rate: 0.2,
            max_iterations: 1,
        };
        let memory = [4, 9].map(|digit| Individual::<Nine> {
            cells: [digit; 81],
            fitness: 0,
        });
        let (mut rng, mut seen) = (Rng::new(1), [0.0; 9]);
        for _ in 0..40_000 {
            seen[usize::from(harmony.improvise(0, &memory, 9, &mut rng)) - 1] += 1.0;
        }
        // Each digit is drawn 2,000 times. Each grid is copied 11,000 times, and 1,100 go each way.
        let copied: [f64; 9] = [0.0, 0.0, 1100.0, 8800.0, 1100.0, 0.0, 0.0, 1100.0, 9900.0];
        for (count, expected) in seen.into_iter().zip(copied.map(|copies| copies + 2000.0)) {
            assert!((count - expected).abs() < 4.0 * expected.sqrt(), "{seen:?}");
        }
    }
}
