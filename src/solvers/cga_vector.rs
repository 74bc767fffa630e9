//! The paper's genetic algorithm on the vector form, which it reports as never solving.

use super::population::{self, Individual, Tournament};
use crate::puzzle::{BoxShape, Sudoku};
use crate::search::{Parameters, SAMPLING, Shape, Solver, Stop, Trial, VectorForm};

pub(super) struct VectorGenetic {
    population: usize,
    tournament: Tournament,
    mutations: usize,
    replacement: Replacement,
    domain: Domain,
}

/// The influence function: it gives the digits from which a mutation draws.
type Domain = fn(&Sudoku) -> VectorForm;

#[derive(Clone, Copy)]
enum Replacement {
    /// The children replace their parents, with no elite.
    Generational,
    /// Each child at once replaces the worst individual, unless it is worse still.
    SteadyState,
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
        let domains: [(_, Domain); 2] = [
            ("all", VectorForm::new),
            ("candidates", VectorForm::within_candidates),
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
            domain: parameters.choice(
                "domain",
                &domains,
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
        let form = (self.domain)(trial.sudoku());
        let mut parents = Vec::new();
        for _ in 0..self.population {
            let mut cells = trial.givens();
            form.fill(cells.as_mut(), trial.rng());
            parents.push(Individual {
                fitness: trial.evaluate(cells.as_ref())?,
                cells,
            });
        }
        let mut children = parents.clone();
        loop {
            population::observe(trial, &parents, None);
            for child in &mut children {
                self.breed(child, &parents, &form, trial)?;
                if let Replacement::SteadyState = self.replacement
                    && let Some(worst) = parents.iter_mut().max_by_key(|parent| parent.fitness)
                    && child.fitness <= worst.fitness
                {
                    worst.copy_from(child);
                }
            }
            if let Replacement::Generational = self.replacement {
                std::mem::swap(&mut parents, &mut children);
            }
            trial.next_iteration();
        }
    }

    fn memory(&self, shape: BoxShape) -> u64 {
        population::memory(self.population, 2, shape)
    }
}

impl VectorGenetic {
    #[inline]
    fn breed<S: Shape>(
        &self,
        child: &mut Individual<S>,
        parents: &[Individual<S>],
        form: &VectorForm,
        trial: &mut Trial<S>,
    ) -> Result<(), Stop> {
        let (rng, dimensions) = (trial.rng(), form.cells().len());
        let mother = self.tournament.pick(parents, rng).cells.as_ref();
        let father = self.tournament.pick(parents, rng).cells.as_ref();
        // The parents share the givens, so cutting the grid at a free cell cuts the vector.
        let point = form.cells()[rng.below(dimensions)] as u16;
        let cells = child.cells.as_mut();
        for (index, (cell, (&mother, &father))) in
            cells.iter_mut().zip(mother.iter().zip(father)).enumerate()
        {
            *cell = if (index as u16) < point {
                mother
            } else {
                father
            };
        }
        for _ in 0..self.mutations {
            form.redraw(rng.below(dimensions), cells, rng);
        }
        child.fitness = trial.evaluate(cells)?;
        Ok(())
    }
}
