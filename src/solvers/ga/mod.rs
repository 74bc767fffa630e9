//! A genetic algorithm whose every part is chosen by a parameter.
//!
//! ```text
//! make a random population
//! each generation:
//!     select parents, and cross them to make children
//!     mutate the children, and score them
//!     perhaps improve each by a local search, as the first population was
//!     replace some of the population by children
//! start afresh when the best fitness has stood for too long
//! ```

#[cfg(test)]
mod tests;

use super::local::LocalSearch;
use crate::puzzle::{BoxShape, Puzzle};
use crate::rng::Rng;
use crate::search::operators::population::{self, Individual, Progress};
use crate::search::operators::{
    BATCH, Crossover, Encoding, Guide, GuidingFitness, Mutation, Replacement, Representation,
    Selection, Selector, Truncation, crossover, replacement,
};
use crate::search::{Form, MAX_COUNT, Parameters, SAMPLING, Shape, Solver, Stop, Trial};

pub(super) struct Genetic {
    representation: Representation,
    candidates: bool,
    fitness: GuidingFitness,
    population: usize,
    selection: Selection,
    crossover: Crossover,
    crossover_rate: f64,
    mutation: Mutation,
    mutants: usize,
    replacement: Replacement,
    elite: usize,
    restart: usize,
    stops_when_stale: bool,
    max_generations: usize,
    local_search: Option<LocalSearch>,
    local_evaluations: usize,
}

impl Solver for Genetic {
    const NAME: &str = "ga";
    const ABOUT: &str = "A genetic algorithm whose every part is chosen by a parameter";
    const FAMILY: &str = SAMPLING;
    const CONTROL: Option<&str> = Some("best guiding fitness");

    fn configure(parameters: &mut Parameters) -> Self {
        let representation = Representation::configure(parameters.tuned_options());
        let ga = Self {
            representation,
            candidates: parameters.tuned_options().flag(
                "candidates",
                false,
                "Whether a cell may hold only the digits that the givens allow",
            ),
            fitness: GuidingFitness::configure(parameters),
            population: population::size(parameters.tuned(2.0..=500.0), 100, 1),
            selection: Selection::configure(parameters),
            crossover: Crossover::configure(parameters.tuned_options(), representation),
            crossover_rate: parameters.tuned(0.0..=1.0).real(
                "crossover_rate",
                1.0,
                0.0..=1.0,
                "The probability that parents are crossed, and not copied",
            ),
            mutation: Mutation::configure(parameters, representation),
            mutants: parameters.whole(
                "mutants",
                1,
                1..=1000,
                "Mutants made of each child, of which the best is kept",
            ),
            replacement: parameters.tuned_options().choice(
                "replacement",
                &[
                    ("truncation", Replacement::Truncation),
                    ("generational", Replacement::Generational),
                    ("steady-state", Replacement::SteadyState),
                ],
                "Who survives: the best of all, the children and the elite, or all but the worst",
            ),
            elite: parameters.whole(
                "elite",
                1,
                0..=1_000_000,
                "The best individuals, for generational replacement and elite selection",
            ),
            restart: match parameters.tuned(5.0..=1000.0).whole(
                "restart",
                100,
                0..=MAX_COUNT,
                "Generations without improvement after which it is stale; 0 is never",
            ) {
                0 => usize::MAX,
                generations => generations,
            },
            stops_when_stale: parameters.choice(
                "when_stale",
                &[("restart", false), ("stop", true)],
                "Whether it then starts afresh, or stops",
            ),
            max_generations: population::max_iterations(parameters, 0),
            local_search: LocalSearch::configure(parameters),
            local_evaluations: parameters.whole(
                "local_evaluations",
                500,
                1..=MAX_COUNT,
                "Evaluations that the local search has for each individual",
            ),
        };
        if let Some(reason) = ga.fault_of_local_search() {
            parameters.refuse("local_search", reason);
        }
        if let Some(reason) = ga.fault_of_elite() {
            parameters.refuse("elite", reason);
        }
        ga
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let mut breeder = Breeder::new(self, trial);
        let mut generations_left = self.max_generations;
        loop {
            let mut population = breeder.first_generation(trial)?;
            let mut progress = Progress::NONE;
            loop {
                progress.record(population::fitnesses(&population));
                breeder.guide.observe(&population, trial);
                // A solution ends the trial, so here the guide has called a wrong grid perfect.
                if progress.best == 0 || generations_left == 0 {
                    return Ok(());
                }
                if progress.stale_generations >= self.restart {
                    break;
                }
                breeder.next_generation(&mut population, progress.best, trial)?;
                generations_left -= 1;
                trial.next_iteration();
            }
            if self.stops_when_stale {
                return Ok(());
            }
            trial.next_restart();
        }
    }

    fn takes(&self, puzzle: &Puzzle) -> bool {
        self.crossover.check(puzzle, Form::Natural).is_ok() && self.fitness.takes(puzzle)
    }

    fn form(&self) -> Form {
        self.representation.form()
    }

    fn memory(&self, shape: BoxShape) -> u64 {
        population::memory(self.population, 3, shape)
    }
}

impl Genetic {
    /// Why a local search makes no sense beside the other parameters, if it does not.
    fn fault_of_local_search(&self) -> Option<&'static str> {
        self.local_search.as_ref()?;
        if self.representation == Representation::Vector {
            Some(
                "local_search swaps within groups, and representation = vector has none; use box or row",
            )
        } else if self.candidates {
            Some("local_search does not keep to the candidates, as candidates = true asks")
        } else if self.fitness != GuidingFitness::RepeatMiss {
            Some("local_search follows fitness = repeat-miss, and no other")
        } else {
            None
        }
    }

    /// Why the elite makes no sense beside the other parameters, if it does not.
    fn fault_of_elite(&self) -> Option<String> {
        let (elite, population) = (self.elite, self.population);
        if self.replacement == Replacement::Generational && elite >= population {
            return Some(format!(
                "replacement = generational with elite = {elite} leaves no place for a child \
                 in population = {population}; lower elite"
            ));
        }
        let needs_elite = self.selection == Selection::Elite;
        (needs_elite && !(1..=population).contains(&elite)).then(|| {
            format!(
                "selection = elite needs an elite from 1 to population = {population}, not {elite}"
            )
        })
    }
}

/// The parts of a setting, applied to one puzzle.
struct Breeder<'a, S: Shape> {
    ga: &'a Genetic,
    encoding: Encoding,
    guide: Guide,
    /// Room for a generation of children.
    children: Vec<Individual<S>>,
    truncation: Truncation,
}

impl<'a, S: Shape> Breeder<'a, S> {
    fn new(ga: &'a Genetic, trial: &mut Trial<S>) -> Self {
        Self {
            ga,
            encoding: Encoding::new(ga.representation, ga.candidates, trial),
            guide: Guide::new(ga.fitness, trial),
            children: vec![Individual::unscored(trial); ga.population],
            truncation: Truncation::default(),
        }
    }

    fn first_generation(&self, trial: &mut Trial<S>) -> Result<Vec<Individual<S>>, Stop> {
        let mut population = (0..self.ga.population)
            .map(|_| self.guide.random_individual(&self.encoding, trial))
            .collect::<Result<Vec<_>, _>>()?;
        self.improve(&mut population, trial)?;
        Ok(population)
    }

    fn next_generation(
        &mut self,
        population: &mut Vec<Individual<S>>,
        best: u32,
        trial: &mut Trial<S>,
    ) -> Result<(), Stop> {
        let (size, elite) = (population.len(), self.ga.elite);
        let moves = self.ga.mutation.moves(best);
        let mut children = std::mem::take(&mut self.children);
        match self.ga.replacement {
            Replacement::Truncation => {
                self.breed(population, &mut children, moves, trial)?;
                replacement::truncate(population, &mut children, &mut self.truncation);
            }
            Replacement::Generational => {
                self.breed(population, &mut children[..size - elite], moves, trial)?;
                replacement::generational(population, &mut children, elite, &mut self.truncation);
            }
            Replacement::SteadyState => {
                for siblings in children.chunks_mut(self.ga.crossover.children.len()) {
                    self.breed(population, siblings, moves, trial)?;
                    for child in siblings {
                        if let Some(place) = replacement::steady_state(population, child) {
                            // The youngest goes first, where it is the last to lose a tie.
                            population[..=place].rotate_right(1);
                        }
                    }
                }
            }
        }
        self.children = children;
        Ok(())
    }

    /// Fills `children` with scored offspring of `parents`.
    fn breed(
        &self,
        parents: &[Individual<S>],
        children: &mut [Individual<S>],
        moves: usize,
        trial: &mut Trial<S>,
    ) -> Result<(), Stop> {
        let selector = Selector::new(self.ga.selection, parents, self.ga.elite);
        for batch in children.chunks_mut(BATCH) {
            self.cross(&selector, batch, trial.rng());
            let unmutated = (self.ga.mutants > 1).then(|| batch.to_vec());
            self.mutate(batch, moves, trial)?;
            for mut mutants in std::iter::repeat_n(unmutated, self.ga.mutants - 1).flatten() {
                self.mutate(&mut mutants, moves, trial)?;
                for (child, mutant) in batch.iter_mut().zip(&mutants) {
                    child.keep_better(mutant.cells.as_ref(), mutant.fitness);
                }
            }
            self.improve(batch, trial)?;
        }
        Ok(())
    }

    /// Replaces each scored individual by the best that the local search finds from it.
    fn improve(&self, individuals: &mut [Individual<S>], trial: &mut Trial<S>) -> Result<(), Stop> {
        let Some(search) = &self.ga.local_search else {
            return Ok(());
        };
        for individual in individuals {
            let state = trial.state_unchecked(individual.cells.clone(), individual.fitness);
            let improved = trial.improve(&state, search, self.ga.local_evaluations as u64)?;
            individual.keep_better(improved.cells(), improved.fitness());
        }
        Ok(())
    }

    /// Selects parents for the children, and crosses or copies them.
    fn cross(&self, selector: &Selector<S>, children: &mut [Individual<S>], rng: &mut Rng) {
        let crosses = self.ga.crossover.children;
        for siblings in children.chunks_mut(crosses.len()) {
            let mut parents = [selector.pick(rng), selector.pick(rng)];
            let is_crossed = rng.happens(self.ga.crossover_rate);
            for (child, &cross) in siblings.iter_mut().zip(crosses) {
                let cross = if is_crossed { cross } else { crossover::none };
                cross(&self.encoding, parents, child.cells.as_mut(), rng);
                parents.reverse();
            }
        }
    }

    /// Mutates the children, and then scores them.
    fn mutate(
        &self,
        children: &mut [Individual<S>],
        moves: usize,
        trial: &mut Trial<S>,
    ) -> Result<(), Stop> {
        for child in &mut *children {
            (self.ga.mutation).apply(moves, &self.encoding, child.cells.as_mut(), trial);
        }
        for child in children {
            child.fitness = self.guide.evaluate(child.cells.as_ref(), trial)?;
        }
        Ok(())
    }
}
