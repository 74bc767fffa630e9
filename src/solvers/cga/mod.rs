//! The paper's cultural genetic algorithm, on the box form.
//!
//! M. Perez and T. Marwala, *Stochastic Optimization Approaches for Solving Sudoku*,
//! arXiv:0805.0697 (2008).
//!
//! ```text
//! make a random population, and a belief space that knows its best fitness
//! each generation:
//!     for each child: pick two parents by tournament, and cross them at a box boundary
//!         the belief space mutates it, by more swaps the worse the best fitness is
//!     the best of parents and children survive, and the belief space learns from them
//! start afresh when the best fitness has stood for too long
//! ```

mod belief;

use belief::BeliefSpace;

use crate::puzzle::{BoxShape, Puzzle};
use crate::search::operators::population::{self, Individual};
use crate::search::operators::{
    BATCH, Encoding, Replacement, Representation, Tournament, Truncation, crossover, replacement,
};
use crate::search::{MAX_COUNT, Parameters, SAMPLING, Shape, Solver, Stop, Trial};

pub(super) struct Cultural {
    population: usize,
    tournament: Tournament,
    swap_rate: f64,
    restart: usize,
    replacement: Replacement,
    learns: bool,
}

impl Solver for Cultural {
    const NAME: &str = "cga";
    const ABOUT: &str = "The paper's cultural genetic algorithm on the box form";
    const FAMILY: &str = SAMPLING;
    const CONTROL: Option<&str> = Some("swaps");

    fn configure(parameters: &mut Parameters) -> Self {
        let replacements = [
            ("truncation", Replacement::Truncation),
            ("generational", Replacement::Generational),
        ];
        Self {
            population: population::size(parameters.tuned(2.0..=500.0), 100, 1),
            tournament: Tournament::configure(parameters),
            swap_rate: parameters.tuned(0.01..=1.0).real(
                "swap_rate",
                0.5,
                0.0..=10.0,
                "Swaps in a mutation for each point of the best fitness, rounded up",
            ),
            restart: parameters.tuned(5.0..=1000.0).whole(
                "restart",
                500,
                1..=MAX_COUNT,
                "Generations without improvement before it starts afresh",
            ),
            replacement: parameters.tuned_options().choice(
                "replacement",
                &replacements,
                "Whether the best of parents and children survive, or just the children",
            ),
            learns: parameters.tuned_options().choice(
                "belief",
                &[("basic", false), ("learned", true)],
                "Whether swaps also lean towards the digits that the elite hold",
            ),
        }
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let boxes = Encoding::new(Representation::Box, false, trial);
        let mut truncation = Truncation::default();
        loop {
            let mut parents = (0..self.population)
                .map(|_| Individual::random(trial))
                .collect::<Result<Vec<_>, _>>()?;
            let mut children = parents.clone();
            let mut beliefs = BeliefSpace::new(trial.shape(), self.swap_rate, self.learns);
            beliefs.accept(&parents);
            while beliefs.stale_generations() < self.restart {
                population::observe(trial, &parents, Some(beliefs.swaps() as f64));
                for batch in children.chunks_mut(BATCH) {
                    for child in batch.iter_mut().map(|child| child.cells.as_mut()) {
                        let mother = self.tournament.pick(&parents, trial.rng());
                        let father = self.tournament.pick(&parents, trial.rng());
                        crossover::one_point(&boxes, [mother, father], child, trial.rng());
                        beliefs.influence(child, trial);
                    }
                    population::evaluate(batch, trial)?;
                }
                if self.replacement == Replacement::Truncation {
                    replacement::truncate(&mut parents, &mut children, &mut truncation);
                } else {
                    std::mem::swap(&mut parents, &mut children);
                }
                beliefs.accept(&parents);
                trial.next_iteration();
            }
            trial.next_restart();
        }
    }

    fn takes(&self, _: &Puzzle) -> bool {
        true
    }

    fn memory(&self, shape: BoxShape) -> u64 {
        population::memory(self.population, 2, shape)
    }
}
