//! The paper's hybrid: a small genetic algorithm, finished by a walk of single swaps.

use super::population::{self, Truncation};
use super::{ChainLength, MAX_COUNT};
use crate::puzzle::BoxShape;
use crate::search::{
    Metropolis, Observation, Parameters, SAMPLING, Shape, Solver, State, Stop, Swap, Trial,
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
        let hybrid = Self {
            population: population::size(parameters, 10, 1),
            threshold: parameters.whole(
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
            chains: parameters.whole(
                "chains",
                1,
                0..=MAX_COUNT,
                "How many of the best individuals walk; 0 turns the walk off",
            ),
            chain_length: ChainLength::configure(parameters),
            temperature: parameters.real(
                "temperature",
                0.0,
                0.0..=1000.0,
                "Temperature of the walk; 0 accepts only what is no worse",
            ),
            restart: parameters.whole(
                "restart",
                200,
                1..=MAX_COUNT,
                "Generations without improvement before it starts afresh",
            ),
        };
        parameters.tune("population", 1.0..=100.0);
        parameters.tune("threshold", 0.0..=10.0);
        parameters.tune("chains", 0.0..=5.0);
        parameters.tune("temperature", 0.0..=1.0);
        parameters.tune("restart", 20.0..=2000.0);
        hybrid
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let length = self.chain_length.given(trial.free_cells());
        let mut breeder = Breeder::new(self.population);
        loop {
            let mut population = (0..self.population)
                .map(|_| trial.random_state())
                .collect::<Result<Vec<_>, _>>()?;
            if self.evolve(&mut population, &mut breeder, trial)? {
                population.sort_by_key(State::fitness);
                for state in population.iter_mut().take(self.chains) {
                    trial.walk(state, &Metropolis::at(self.temperature), length, None)?;
                }
            }
        }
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
        breeder: &mut Breeder,
        trial: &mut Trial<S>,
    ) -> Result<bool, Stop> {
        let (mut best, mut stale) = (u32::MAX, 0);
        loop {
            let fittest = population.iter().map(State::fitness).fold(best, u32::min);
            stale = if fittest < best { 0 } else { stale + 1 };
            best = fittest;
            if self.chains > 0 && best as usize <= self.threshold {
                if stale >= self.patience {
                    return Ok(true);
                }
            } else if stale >= self.restart {
                return Ok(false);
            }
            let (members, free_cells) = (
                population
                    .iter()
                    .map(|state| (state.cells(), state.fitness())),
                trial.free_cells(),
            );
            trial.observe(|| Observation::of_population(members, free_cells));
            breeder.generation(population, trial)?;
            trial.next_iteration();
        }
    }
}

/// A child is only its parent and a swap until it has survived, so most are never copied.
struct Child {
    /// The parent's place in the population.
    parent: usize,
    swap: Swap,
    fitness: u32,
    survives: bool,
    parent_survives: bool,
}

/// Makes each generation from the last, without allocating.
struct Breeder {
    /// Places in the population, youngest first. In a tie the oldest dies: otherwise it would
    /// anchor the population, which could not drift along a plateau.
    by_age: Vec<usize>,
    children: Vec<Child>,
    truncation: Truncation,
}

impl Breeder {
    fn new(population: usize) -> Self {
        Self {
            by_age: (0..population).collect(),
            children: Vec::new(),
            truncation: Truncation::default(),
        }
    }

    /// Each individual makes a child by one swap, and the better half of them all survive.
    fn generation<S: Shape>(
        &mut self,
        population: &mut [State<S>],
        trial: &mut Trial<S>,
    ) -> Result<(), Stop> {
        self.children.clear();
        for &parent in &self.by_age {
            let (state, swap) = (&population[parent], trial.propose().0);
            let fitness = state
                .fitness()
                .wrapping_add_signed(trial.evaluate_swap(state, swap)?);
            self.children.push(Child {
                parent,
                swap,
                fitness,
                survives: false,
                parent_survives: false,
            });
        }
        let fitnesses = self
            .children
            .iter()
            .map(|child| child.fitness)
            .chain(population.iter().map(State::fitness));
        self.truncation.rank(fitnesses, population.len());
        for child in &mut self.children {
            child.survives = self.truncation.admits(child.fitness);
        }
        for child in &mut self.children {
            child.parent_survives = self.truncation.admits(population[child.parent].fitness());
        }

        let mut vacancies = self
            .children
            .iter()
            .filter(|child| !child.survives && !child.parent_survives);
        self.by_age.clear();
        for child in self.children.iter().filter(|child| child.survives) {
            let mut place = child.parent;
            if child.parent_survives {
                place = vacancies.next().expect("as many die as are born").parent;
                let [parent, copy] = population
                    .get_disjoint_mut([child.parent, place])
                    .expect("a vacancy is another place");
                copy.clone_from(parent);
            }
            population[place].apply(child.swap);
            self.by_age.push(place);
        }
        self.by_age.extend(
            self.children
                .iter()
                .filter(|child| child.parent_survives)
                .map(|child| child.parent),
        );
        Ok(())
    }
}
