//! The paper's genetic algorithm on the vector form, which it reports as never solving.
//!
//! ```text
//! make a population with a random digit in each free cell
//! each generation:
//!     for each child: pick two parents by tournament, cross them at a cell, and redraw a few cells
//!     the children replace their parents
//! ```

use super::genetic::{
    BATCH, Encoding, Replacement, Representation, Tournament, crossover, replacement,
};
use super::population::{self, Individual};
use crate::puzzle::{BoxShape, Puzzle};
use crate::rng::Rng;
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
        let cga = Self {
            population: population::size(parameters, 50, 1),
            tournament: Tournament::configure(parameters),
            mutations: parameters.whole("mutations", 3, 0..=10_000, "Cells redrawn in each child"),
            replacement: parameters.choice(
                "replacement",
                &replacements,
                "Whether children replace all their parents, or each the worst individual",
            ),
            candidates: parameters.choice(
                "domain",
                &[("all", false), ("candidates", true)],
                "Whether a cell draws from all digits, or those that the givens allow",
            ),
        };
        parameters.tune("population", 2.0..=500.0);
        parameters.tune("mutations", 1.0..=6.0);
        parameters.tune_options("replacement");
        parameters.tune_options("domain");
        cga
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let vector = Encoding::new(Representation::Vector, self.candidates, trial);
        let mut parents = vec![Individual::unscored(trial); self.population];
        for batch in parents.chunks_mut(BATCH) {
            for parent in &mut *batch {
                vector.fill(parent.cells.as_mut(), trial.rng());
            }
            population::evaluate(batch, trial)?;
        }
        let mut children = parents.clone();
        let is_steady = self.replacement == Replacement::SteadyState;
        loop {
            population::observe(trial, &parents, None);
            for batch in children.chunks_mut(if is_steady { 1 } else { BATCH }) {
                for child in &mut *batch {
                    self.breed(child.cells.as_mut(), &parents, &vector, trial.rng());
                }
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
    #[inline(always)]
    fn breed<S: Shape>(
        &self,
        child: &mut [u8],
        parents: &[Individual<S>],
        vector: &Encoding,
        rng: &mut Rng,
    ) {
        let couple = self.tournament.couple(parents, rng);
        crossover::cut_at(rng.below(vector.groups.len()), vector, couple, child);
        for _ in 0..self.mutations {
            vector.deal(&vector.groups[rng.below(vector.groups.len())], child, rng);
        }
    }
}
