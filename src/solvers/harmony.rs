//! The harmony search of Geem (2007), on the vector form.
//!
//! Z. W. Geem, *Harmony search algorithm for solving Sudoku* (2007),
//! doi:10.1007/978-3-540-74819-9_46, which we know only at second hand. D. Weyland disputes its
//! results in *A critical analysis of the harmony search algorithm* (2015).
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

use std::hint::select_unpredictable;

use crate::puzzle::{BoxShape, Puzzle};
use crate::rng::{MAX_WORDS, split};
use crate::search::operators::population::{self, Individual};
use crate::search::operators::{Encoding, Guide, GuidingFitness, Representation};
use crate::search::{Parameters, SAMPLING, Shape, Solver, Stop, Trial, VectorForm};

pub(super) struct HarmonySearch {
    memory: usize,
    copy_rate: f64,
    adjust_rate: f64,
    max_iterations: usize,
}

impl Solver for HarmonySearch {
    const NAME: &str = "harmony";
    const ABOUT: &str = "Geem's harmony search on the vector form, guided by the sums of the units";
    const REVISION: u32 = 2;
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
        let form = VectorForm::of(trial.puzzle());
        let guide = Guide::new(GuidingFitness::Sum, trial);
        let mut memory = (0..self.memory)
            .map(|_| guide.random_individual(&encoding, trial))
            .collect::<Result<Vec<_>, _>>()?;
        let (mut new, digits) = (trial.givens(), trial.shape().digits() as u8);
        let mut worst = population::worst(&memory);
        for _ in 0..self.max_iterations {
            guide.observe(&memory, trial);
            for cells in form.cells().chunks(MAX_WORDS) {
                for (&cell, &word) in cells.iter().zip(trial.rng().words(cells.len())) {
                    new.as_mut()[cell] = self.improvise(cell, &memory, digits, word);
                }
            }
            let fitness = guide.evaluate(new.as_ref(), trial)?;
            if memory[worst].keep_better(new.as_ref(), fitness) {
                worst = population::worst(&memory);
            }
            trial.next_iteration();
        }
        Ok(())
    }

    fn takes(&self, puzzle: &Puzzle) -> bool {
        GuidingFitness::Sum.takes(puzzle)
    }

    fn memory(&self, shape: BoxShape) -> u64 {
        population::memory(self.memory, 1, shape)
    }
}

impl HarmonySearch {
    /// The new grid's digit in one cell. A move that would leave 1 to `digits` is not made.
    ///
    /// One random word makes every choice, since drawing would otherwise take most of the time.
    /// All outcomes are worked out, since a branch between them could not be predicted.
    #[inline(always)]
    fn improvise<S: Shape>(
        &self,
        cell: usize,
        memory: &[Individual<S>],
        digits: u8,
        word: u32,
    ) -> u8 {
        let (drawn, bits) = split(word, digits.into());
        let (member, bits) = split(bits, memory.len());
        let is_below =
            |probability: f64| u64::from(bits) < (probability * (1u64 << 32) as f64) as u64;
        let copied = memory[member].cells.as_ref()[cell];
        let each_way = self.copy_rate * self.adjust_rate / 2.0;
        let (down, up) = (is_below(each_way), !is_below(self.copy_rate - each_way));
        let moved = copied + u8::from(up) - u8::from(down);
        let moved = select_unpredictable((1..=digits).contains(&moved), moved, copied);
        select_unpredictable(is_below(self.copy_rate), moved, drawn as u8 + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;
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
            seen[usize::from(harmony.improvise(0, &memory, 9, rng.next_u32())) - 1] += 1.0;
        }
        // Each digit is drawn 2,000 times. Each grid is copied 11,000 times, and 1,100 go each way.
        let copied: [f64; 9] = [0.0, 0.0, 1100.0, 8800.0, 1100.0, 0.0, 0.0, 1100.0, 9900.0];
        for (count, expected) in seen.into_iter().zip(copied.map(|copies| copies + 2000.0)) {
            assert!((count - expected).abs() < 4.0 * expected.sqrt(), "{seen:?}");
        }
    }

    #[test]
    fn a_memory_of_any_size_leaves_the_drawn_digits_uniform() {
        for size in [1, 3, 9, 1000] {
            let harmony = HarmonySearch {
                memory: size,
                copy_rate: 0.7,
                adjust_rate: 0.0,
                max_iterations: 1,
            };
            let member = Individual::<Nine> {
                cells: [9; 81],
                fitness: 0,
            };
            let (memory, mut rng, mut seen) = (vec![member; size], Rng::new(1), [0.0f64; 9]);
            for _ in 0..30_000 {
                seen[usize::from(harmony.improvise(0, &memory, 9, rng.next_u32())) - 1] += 1.0;
            }
            let is_near = |count: &f64| (count - 1000.0).abs() < 4.0 * 1000f64.sqrt();
            assert!(seen[..8].iter().all(is_near), "{size}: {seen:?}");
        }
    }
}
