//! The paper's genetic algorithm on the vector form, which it reports as never solving.
//!
//! M. Perez and T. Marwala, *Stochastic Optimization Approaches for Solving Sudoku*,
//! arXiv:0805.0697 (2008).
//!
//! ```text
//! make a population with a random digit in each free cell
//! each generation:
//!     for each child: pick two parents by tournament, cross them at a cell, and redraw a few cells
//!     the children replace their parents
//! ```

use crate::puzzle::{BoxShape, Puzzle};
use crate::rng::scale;
use crate::search::operators::population::{self, Individual};
use crate::search::operators::{
    BATCH, Encoding, Replacement, Representation, Tournament, crossover, replacement,
};
use crate::search::{Parameters, SAMPLING, Shape, Solver, Stop, Trial};

pub(super) struct VectorGenetic {
    population: usize,
    tournament: Tournament,
    mutations: usize,
    replacement: Replacement,
    /// The influence function: whether a cell draws only from the digits that the givens allow.
    candidates: bool,
}

impl Solver for VectorGenetic {
    const NAME: &str = "cga-vector";
    const ABOUT: &str = "The paper's cultural genetic algorithm on the vector form";
    const FAMILY: &str = SAMPLING;

    fn configure(parameters: &mut Parameters) -> Self {
        let replacements = [
            ("generational", Replacement::Generational),
            ("steady-state", Replacement::SteadyState),
        ];
        Self {
            population: population::size(parameters.tuned(2.0..=500.0), 50, 1),
            tournament: Tournament::configure(parameters),
            mutations: parameters.tuned(1.0..=6.0).whole(
                "mutations",
                3,
                0..=10_000,
                "Cells redrawn in each child",
            ),
            replacement: parameters.tuned_options().choice(
                "replacement",
                &replacements,
                "Whether children replace all their parents, or each the worst individual",
            ),
            candidates: parameters.tuned_options().choice(
                "domain",
                &[("all", false), ("candidates", true)],
                "Whether a cell draws from all digits, or those that the givens allow",
            ),
        }
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let vector = Encoding::new(Representation::Vector, self.candidates, trial);
        let dimensions: Vec<_> = (vector.groups.iter())
            .map(|group| (group.cells[0], &group.digits[..]))
            .collect();
        let mut parents = vec![Individual::unscored(trial); self.population];
        for batch in parents.chunks_mut(BATCH) {
            for parent in &mut *batch {
                vector.fill(parent.cells.as_mut(), trial.rng());
            }
            population::evaluate(batch, trial)?;
        }
        let mut children = parents.clone();
        let is_steady = self.replacement == Replacement::SteadyState;
        // Every child takes as many random words, so a batch's can be drawn at once.
        let words_each = 2 * self.tournament.0 + 1 + 2 * self.mutations;
        let mut words = vec![0; BATCH * words_each];
        loop {
            population::observe(trial, &parents, None);
            for batch in children.chunks_mut(if is_steady { 1 } else { BATCH }) {
                trial.rng().fill(&mut words[..batch.len() * words_each]);
                let words = words.chunks_exact(words_each);
                self.breed(&parents, &vector, &dimensions, batch, words);
                population::evaluate(batch, trial)?;
                if is_steady {
                    replacement::steady_state(&mut parents, &batch[0]);
                }
            }
            if !is_steady {
                std::mem::swap(&mut parents, &mut children);
            }
            trial.next_iteration();
        }
    }

    fn takes(&self, _: &Puzzle) -> bool {
        true
    }

    fn memory(&self, shape: BoxShape) -> u64 {
        population::memory(self.population, 2, shape)
    }
}

impl VectorGenetic {
    /// A child's first words pick its parents, and the next places the cut. Each further pair
    /// picks a cell and its new digit.
    // In a function of its own, the compiler knows that the children do not overlap their parents.
    #[inline(never)]
    fn breed<'a, S: Shape>(
        &self,
        parents: &[Individual<S>],
        vector: &Encoding,
        dimensions: &[(usize, &[u8])],
        children: &mut [Individual<S>],
        words: impl Iterator<Item = &'a [u32]>,
    ) {
        for (child, words) in children.iter_mut().zip(words) {
            let (for_mother, words) = words.split_at(self.tournament.0);
            let (for_father, words) = words.split_at(self.tournament.0);
            let couple = Tournament::winners(parents, [for_mother, for_father]);
            let child = child.cells.as_mut();
            crossover::cut_at(scale(words[0], dimensions.len()), vector, couple, child);
            for &[cell, digit] in words[1..].as_chunks().0 {
                let (cell, digits) = dimensions[scale(cell, dimensions.len())];
                child[cell] = digits[scale(digit, digits.len())];
            }
        }
    }
}
