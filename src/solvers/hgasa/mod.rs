//! The paper's hybrid: a small genetic algorithm, finished by a walk of single swaps.
//!
//! M. Perez and T. Marwala, *Stochastic Optimization Approaches for Solving Sudoku*,
//! arXiv:0805.0697 (2008).
//!
//! ```text
//! make a random population
//! each generation, until the best fitness is down to the threshold:
//!     each individual has one child, by one swap
//!     the better half of parents and children survive, the younger winning ties
//! the best individual walks by swaps that are no worse
//! start afresh if the walk fails, or if the best fitness stands for too long before it
//! ```

mod offspring;

use offspring::Offspring;

use crate::puzzle::{BoxShape, Puzzle};
use crate::search::operators::population::{self, Progress};
use crate::search::{
    ChainLength, MAX_COUNT, Metropolis, Parameters, SAMPLING, Shape, Solver, State, Stop, Trial,
};

pub(super) struct Hybrid {
    population: usize,
    threshold: usize,
    patience: usize,
    chains: usize,
    chain_length: ChainLength,
    temperature: f64,
    restart: usize,
}

impl Solver for Hybrid {
    const NAME: &str = "hgasa";
    const ABOUT: &str =
        "The paper's hybrid: a genetic algorithm, then a walk from its best individual";
    const FAMILY: &str = SAMPLING;

    fn configure(parameters: &mut Parameters) -> Self {
        Self {
            population: population::size(parameters.tuned(1.0..=100.0), 10, 1),
            threshold: parameters.tuned(0.0..=10.0).whole(
                "threshold",
                2,
                0..=MAX_COUNT,
                "The fitness at or below which the walk may begin",
            ),
            patience: parameters.whole(
                "patience",
                0,
                0..=MAX_COUNT,
                "Generations without improvement that it waits there first",
            ),
            chains: parameters.tuned(0.0..=5.0).whole(
                "chains",
                1,
                0..=MAX_COUNT,
                "How many of the best individuals walk; 0 turns the walk off",
            ),
            chain_length: ChainLength::configure(parameters),
            temperature: parameters.tuned(0.0..=1.0).real(
                "temperature",
                0.0,
                0.0..=1000.0,
                "Temperature of the walk; 0 accepts only what is no worse",
            ),
            restart: parameters.tuned(20.0..=2000.0).whole(
                "restart",
                200,
                1..=MAX_COUNT,
                "Generations without improvement before it starts afresh",
            ),
        }
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let length = self.chain_length.given(trial.free_cells());
        let mut offspring = Offspring::new(self.population);
        loop {
            let mut population = (0..self.population)
                .map(|_| trial.random_state())
                .collect::<Result<Vec<_>, _>>()?;
            if self.evolve(&mut population, &mut offspring, trial)? {
                population.sort_by_key(State::fitness);
                for state in population.iter_mut().take(self.chains) {
                    trial.walk(state, &Metropolis::at(self.temperature), length, None)?;
                }
            }
            trial.next_restart();
        }
    }

    fn takes(&self, _: &Puzzle) -> bool {
        true
    }

    fn memory(&self, shape: BoxShape) -> u64 {
        population::memory(self.population, 8, shape)
    }
}

impl Hybrid {
    /// Runs generations until it is time to walk (true) or to start afresh (false).
    fn evolve<S: Shape>(
        &self,
        population: &mut [State<S>],
        offspring: &mut Offspring,
        trial: &mut Trial<S>,
    ) -> Result<bool, Stop> {
        let mut progress = Progress::NONE;
        loop {
            progress.record(population.iter().map(State::fitness));
            if self.chains > 0 && progress.best as usize <= self.threshold {
                if progress.stale_generations >= self.patience {
                    return Ok(true);
                }
            } else if progress.stale_generations >= self.restart {
                return Ok(false);
            }
            let members = population
                .iter()
                .map(|state| (state.cells(), state.fitness()));
            trial.observe_population(members, None);
            offspring.breed(population, trial)?;
            offspring.keep_better_half(population);
            trial.next_iteration();
        }
    }
}
