//! What the population methods share: individuals, their parameters and their samples.

use fearless_simd::{Level, dispatch};

use crate::puzzle::BoxShape;
use crate::search::{MAX_COUNT, Parameters, Shape, Stop, Trial};

/// Declares `population`, which has the same meaning and limit everywhere.
pub fn size(parameters: &mut Parameters, default: usize, least: usize) -> usize {
    let help = "Individuals in the population";
    parameters.whole("population", default, least..=1_000_000, help)
}

/// The bytes that `count` things take when each has `per_cell` bytes for each cell.
pub fn memory(count: usize, per_cell: usize, shape: BoxShape) -> u64 {
    count as u64 * (per_cell * shape.cells() + 128) as u64
}

/// A grid and its fitness.
#[derive(Clone)]
pub struct Individual<S: Shape> {
    /// The grid in reading order.
    pub cells: S::Cells,
    /// What the search minimises.
    pub fitness: u32,
}

impl<S: Shape> Individual<S> {
    /// The givens, as room for a grid still to be made.
    pub fn unscored(trial: &Trial<S>) -> Self {
        Self {
            cells: trial.givens(),
            fitness: u32::MAX,
        }
    }

    /// A random, scored individual in the trial's form.
    pub fn random(trial: &mut Trial<S>) -> Result<Self, Stop> {
        let (cells, fitness) = trial.random_grid()?;
        Ok(Self { cells, fitness })
    }

    /// Takes the other's value, without allocating.
    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        self.cells.clone_from(&other.cells);
        self.fitness = other.fitness;
    }

    /// Takes the grid if its fitness is lower, and says whether it was.
    #[inline]
    pub fn keep_better(&mut self, cells: &[u8], fitness: u32) -> bool {
        let is_better = fitness < self.fitness;
        if is_better {
            self.cells.as_mut().copy_from_slice(cells);
            self.fitness = fitness;
        }
        is_better
    }
}

/// Scores each individual. One evaluation each.
#[inline]
pub fn evaluate<S: Shape>(
    population: &mut [Individual<S>],
    trial: &mut Trial<S>,
) -> Result<(), Stop> {
    // With the vector instructions chosen here, scoring needs no call for each grid.
    dispatch!(Level::new(), _ => {
        for member in population {
            member.fitness = trial.evaluate(member.cells.as_ref())?;
        }
        Ok(())
    })
}

/// Offers the trial a sample of a population, with the method's control parameter if it has one.
pub fn observe<'a, S: Shape>(
    trial: &mut Trial<S>,
    members: impl IntoIterator<Item = &'a Individual<S>>,
    control: Option<f64>,
) {
    let members = members
        .into_iter()
        .map(|member| (member.cells.as_ref(), member.fitness));
    trial.observe_population(members, control);
}

/// The best fitness since the last fresh start, and how long it has stood.
#[derive(Clone, Copy)]
pub struct Progress {
    /// The best fitness.
    pub best: u32,
    /// The generations since it was first reached.
    pub stale_generations: usize,
}

impl Progress {
    /// Before the first generation.
    pub const NONE: Self = Self {
        best: u32::MAX,
        stale_generations: 0,
    };

    /// Takes in the fitnesses of one more generation.
    #[inline]
    pub fn record(&mut self, fitnesses: impl Iterator<Item = u32>) {
        let best = fitnesses.fold(self.best, u32::min);
        self.stale_generations += 1;
        if best < self.best {
            (self.best, self.stale_generations) = (best, 0);
        }
    }
}

/// Declares `max_iterations`: papers limit a run in their own unit, and a budget cannot.
pub fn max_iterations(parameters: &mut Parameters, default: usize) -> usize {
    let help = "Iterations after which it stops; 0 leaves that to the budget";
    match parameters.whole("max_iterations", default, 0..=MAX_COUNT, help) {
        0 => usize::MAX,
        limit => limit,
    }
}

/// The fitness of each individual.
#[inline]
pub fn fitnesses<S: Shape>(population: &[Individual<S>]) -> impl Iterator<Item = u32> + Clone {
    population.iter().map(|member| member.fitness)
}

/// The weight of a fitness on a roulette wheel.
pub fn quality(fitness: u32) -> f64 {
    1.0 / (1.0 + f64::from(fitness))
}

/// The index of the highest fitness; the last of them in a tie.
#[inline]
pub fn worst<S: Shape>(population: &[Individual<S>]) -> usize {
    let highest = fitnesses(population).fold(0, u32::max);
    let is_worst = |member: &Individual<S>| member.fitness == highest;
    (population.iter().rposition(is_worst)).expect("no population is empty")
}
