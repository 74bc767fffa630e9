//! What the population methods share: individuals, selection and survival.

use crate::puzzle::BoxShape;
use crate::rng::Rng;
use crate::search::{Parameters, Shape, Stop, Trial};

/// Declares `population`, which has the same meaning and limit everywhere.
pub(super) fn size(parameters: &mut Parameters, default: usize, least: usize) -> usize {
    parameters.whole(
        "population",
        default,
        least..=1_000_000,
        "Individuals in the population",
    )
}

/// The bytes that `count` things take when each has `per_cell` bytes for each cell.
pub(super) fn memory(count: usize, per_cell: usize, shape: BoxShape) -> u64 {
    count as u64 * (per_cell * shape.cells() + 128) as u64
}

/// A grid and its fitness.
#[derive(Clone)]
pub(super) struct Individual<S: Shape> {
    pub cells: S::Cells,
    pub fitness: u32,
}

impl<S: Shape> Individual<S> {
    /// A random, scored individual in the box form.
    pub fn random(trial: &mut Trial<S>) -> Result<Self, Stop> {
        trial
            .random_grid()
            .map(|(cells, fitness)| Self { cells, fitness })
    }

    /// Takes the other's value, without allocating.
    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        self.cells.clone_from(&other.cells);
        self.fitness = other.fitness;
    }
}

/// Offers the trial a sample of a population, with the method's control parameter if it has one.
pub(super) fn observe<'a, S: Shape>(
    trial: &mut Trial<S>,
    members: impl IntoIterator<Item = &'a Individual<S>>,
    control: Option<f64>,
) {
    let members = members
        .into_iter()
        .map(|member| (member.cells.as_ref(), member.fitness));
    trial.observe_population(members, control);
}

/// Picks the fittest of a few individuals drawn with replacement.
#[derive(Clone, Copy)]
pub(super) struct Tournament(usize);

impl Tournament {
    pub fn configure(parameters: &mut Parameters) -> Self {
        let help = "Individuals that compete to be a parent";
        let size = parameters.whole("tournament", 3, 1..=1000, help);
        parameters.tune("tournament", 1.0..=10.0);
        Self(size)
    }

    #[inline]
    pub fn pick<'a, S: Shape>(
        self,
        population: &'a [Individual<S>],
        rng: &mut Rng,
    ) -> &'a Individual<S> {
        // The least of packed keys is found without a branch. Ties go to the first drawn.
        let key = |draw: usize| {
            let index = rng.below(population.len());
            u64::from(population[index].fitness) << 48 | (draw as u64) << 32 | index as u64
        };
        let winner = (0..self.0).map(key).fold(u64::MAX, u64::min);
        &population[winner as u32 as usize]
    }
}

/// Truncation selection in linear time: finds the fitness at which the survivors end.
#[derive(Default)]
pub(super) struct Truncation {
    histogram: Vec<u32>,
    cutoff: u32,
    places_at_cutoff: u32,
}

impl Truncation {
    /// Prepares to admit the `places` best of these.
    #[inline]
    pub fn rank(&mut self, fitnesses: impl Iterator<Item = u32> + Clone, places: usize) {
        let (best, worst) = fitnesses
            .clone()
            .fold((u32::MAX, 0), |(best, worst), fitness| {
                (best.min(fitness), worst.max(fitness))
            });
        self.histogram.clear();
        self.histogram.resize((worst - best) as usize + 1, 0);
        fitnesses.for_each(|fitness| self.histogram[(fitness - best) as usize] += 1);
        (self.cutoff, self.places_at_cutoff) = (best, places as u32);
        for &count in &self.histogram {
            if count >= self.places_at_cutoff {
                break;
            }
            self.places_at_cutoff -= count;
            self.cutoff += 1;
        }
    }

    /// Whether one of those ranked survives. Among equals, those asked about first do.
    #[inline]
    pub fn admits(&mut self, fitness: u32) -> bool {
        let takes_a_last_place = (fitness == self.cutoff) & (self.places_at_cutoff > 0);
        self.places_at_cutoff -= u32::from(takes_a_last_place);
        (fitness < self.cutoff) | takes_a_last_place
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Nine;

    #[test]
    fn truncation_keeps_what_a_stable_sort_would() {
        let (mut rng, mut truncation) = (Rng::new(1), Truncation::default());
        for _ in 0..500 {
            let fitnesses: Vec<u32> = (0..=rng.below(20))
                .map(|_| 3 + rng.below(6) as u32)
                .collect();
            let places = 1 + rng.below(fitnesses.len());
            let mut expected: Vec<_> = (0..fitnesses.len()).collect();
            expected.sort_by_key(|&index| fitnesses[index]);
            expected.truncate(places);
            expected.sort_unstable();
            truncation.rank(fitnesses.iter().copied(), places);
            assert!(
                (0..fitnesses.len())
                    .filter(|&index| truncation.admits(fitnesses[index]))
                    .eq(expected)
            );
        }
    }

    #[test]
    fn a_tournament_of_three_favours_the_fit_as_theory_says() {
        let population = [7, 5, 9, 6].map(|fitness| Individual::<Nine> {
            cells: [0; 81],
            fitness,
        });
        let mut rng = Rng::new(1);
        let winners: Vec<_> = (0..64_000)
            .map(|_| Tournament(3).pick(&population, &mut rng).fitness)
            .collect();
        // The k-th worst of four wins (k³ − (k − 1)³) of 64 tournaments.
        for (fitness, expected) in [(9, 1000.0), (7, 7000.0), (6, 19_000.0), (5, 37_000.0_f64)] {
            let wins = winners.iter().filter(|&&winner| winner == fitness).count() as f64;
            assert!(
                (wins - expected).abs() < 4.0 * expected.sqrt(),
                "{fitness}: {wins}"
            );
        }
    }
}
