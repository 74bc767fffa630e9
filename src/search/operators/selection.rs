//! Selection: which individuals become parents.

use std::hint::select_unpredictable;

use itertools::Itertools;

use super::population::{self, Individual};
use super::truncation::Truncation;
use crate::rng::{MAX_WORDS, Rng, scale};
use crate::search::{Parameters, Shape};

/// A way of choosing parents.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Selection {
    /// The fittest of a few.
    Tournament(Tournament),
    /// In proportion to 1 / (1 + fitness).
    Roulette,
    /// In proportion to the rank, counted from the worst.
    Rank,
    /// At random among the best.
    Elite,
}

impl Selection {
    /// Declares `selection` and `tournament`.
    pub fn configure(parameters: &mut Parameters) -> Self {
        let tournament = Tournament::configure(parameters);
        let selections = [
            ("tournament", Self::Tournament(tournament)),
            ("roulette", Self::Roulette),
            ("rank", Self::Rank),
            ("random", Self::Tournament(Tournament(1))),
            ("elite", Self::Elite),
        ];
        parameters
            .tuned_options()
            .choice("selection", &selections, "How parents are chosen")
    }
}

/// The worst has weight 1, the next 2, and so on. Equals share their weights.
fn ranks(fitnesses: impl Iterator<Item = u32> + Clone) -> Vec<f64> {
    let sorted: Vec<_> = fitnesses.clone().sorted_unstable().collect();
    let rank = |fitness| {
        let better = sorted.partition_point(|&other| other < fitness);
        let no_worse = sorted.partition_point(|&other| other <= fitness);
        sorted.len() as f64 - (better + no_worse - 1) as f64 / 2.0
    };
    fitnesses.map(rank).collect()
}

/// A selection that is ready to pick from one population.
pub struct Selector<'a, S: Shape> {
    selection: Selection,
    population: &'a [Individual<S>],
    /// The running total of the weights. A tournament has none.
    totals: Vec<f64>,
}

impl<'a, S: Shape> Selector<'a, S> {
    /// Prepares the selection. Only `elite` selection looks at the size of the elite.
    pub fn new(selection: Selection, population: &'a [Individual<S>], elite: usize) -> Self {
        let fitnesses = population::fitnesses(population);
        let mut totals = match selection {
            Selection::Tournament(_) => Vec::new(),
            Selection::Roulette => fitnesses.map(population::quality).collect(),
            Selection::Rank => ranks(fitnesses),
            Selection::Elite => {
                let mut weights = vec![0.0; population.len()];
                for &index in Truncation::default().best(fitnesses, elite) {
                    weights[index] = 1.0;
                }
                weights
            }
        };
        for index in 1..totals.len() {
            totals[index] += totals[index - 1];
        }
        Self {
            selection,
            population,
            totals,
        }
    }

    /// The grid of one parent.
    #[inline(always)]
    pub fn pick(&self, rng: &mut Rng) -> &'a [u8] {
        if let Selection::Tournament(tournament) = self.selection {
            return tournament.pick(self.population, rng);
        }
        let point = rng.unit() * self.totals[self.totals.len() - 1];
        let picked = self.totals.partition_point(|&total| total <= point);
        self.population[picked].cells.as_ref()
    }
}

/// Picks the fittest of a few individuals drawn with replacement. Ties go to the first drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Tournament(pub(crate) usize);

impl Tournament {
    /// Declares `tournament`.
    pub fn configure(parameters: &mut Parameters) -> Self {
        let help = "Individuals that compete to be a parent";
        let parameters = parameters.tuned(1.0..=10.0);
        Self(parameters.whole("tournament", 3, 1..=1000, help))
    }

    /// The grid of one parent.
    #[inline(always)]
    pub fn pick<'a, S: Shape>(self, population: &'a [Individual<S>], rng: &mut Rng) -> &'a [u8] {
        if self.0 <= MAX_WORDS {
            return Self::winners(population, [rng.words(self.0)])[0];
        }
        let mut words = vec![0; self.0];
        rng.fill(&mut words);
        Self::winners(population, [&words])[0]
    }

    /// The same for tournaments side by side, among the rivals that their random words stand for.
    #[inline(always)]
    pub(crate) fn winners<'a, S: Shape, const N: usize>(
        population: &'a [Individual<S>],
        words: [&[u32]; N],
    ) -> [&'a [u8]; N] {
        let mut leaders = [(&population[0], u32::MAX); N];
        for round in 0..words[0].len() {
            for ((leader, best), words) in leaders.iter_mut().zip(words) {
                let rival = &population[scale(words[round], population.len())];
                *leader = select_unpredictable(rival.fitness < *best, rival, leader);
                *best = rival.fitness.min(*best);
            }
        }
        leaders.map(|(leader, _)| leader.cells.as_ref())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Nine;

    /// Checks how often each is picked from four individuals, against weights in any unit.
    fn assert_picks(selection: Selection, fitnesses: [u32; 4], weights: [f64; 4]) {
        const PICKS: f64 = 40_000.0;
        let population = [0, 1, 2, 3].map(|index| Individual::<Nine> {
            cells: [index; 81],
            fitness: fitnesses[usize::from(index)],
        });
        let (selector, mut rng) = (Selector::new(selection, &population, 2), Rng::new(1));
        let mut picks = [0.0; 4];
        for _ in 0..PICKS as usize {
            picks[usize::from(selector.pick(&mut rng)[0])] += 1.0;
        }
        for (count, weight) in picks.into_iter().zip(weights) {
            let expected = PICKS * weight / weights.iter().sum::<f64>();
            assert!(
                (count - expected).abs() <= 4.0 * expected.sqrt(),
                "{picks:?}"
            );
        }
    }

    #[test]
    fn a_tournament_of_three_favours_the_fit_however_large_the_fitness() {
        // The k-th worst of four wins k³ − (k − 1)³ of 64 tournaments.
        for fitnesses in [[7, 5, 9, 6], [65_537, 65_535, 1 << 30, 65_536]] {
            let weights = [7.0, 37.0, 1.0, 19.0];
            assert_picks(Selection::Tournament(Tournament(3)), fitnesses, weights);
        }
    }

    #[test]
    fn each_wheel_picks_in_proportion_to_its_weights() {
        let fitnesses = [3, 1, 7, 3];
        assert_picks(Selection::Roulette, fitnesses, [2.0, 4.0, 1.0, 2.0]);
        assert_picks(Selection::Rank, fitnesses, [2.5, 4.0, 1.0, 2.5]);
        assert_picks(Selection::Elite, fitnesses, [1.0, 1.0, 0.0, 0.0]);
    }
}
