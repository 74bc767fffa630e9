//! Selection: which individuals become parents.

use std::hint::select_unpredictable;

use super::population::{self, Individual};
use super::truncation::Truncation;
use crate::rng::{MAX_WORDS, Rng, scale};
use crate::search::{Parameters, Shape};

/// Gives each fitness a weight on a roulette wheel, knowing the size of the elite.
type Weigh = fn(&[u32], usize) -> Vec<f64>;

/// A way of choosing parents.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Selection {
    /// The fittest of a few.
    Tournament(Tournament),
    /// A roulette wheel, with the function that weighs the population's fitnesses.
    Wheel(Weigh),
    /// A wheel that makes no sense without an elite.
    EliteWheel(Weigh),
}

impl Selection {
    /// Declares `selection` and `tournament`.
    pub fn configure(parameters: &mut Parameters) -> Self {
        let selections = [
            (
                "tournament",
                Self::Tournament(Tournament::configure(parameters)),
            ),
            ("roulette", Self::Wheel(by_quality)),
            ("rank", Self::Wheel(by_rank)),
            ("random", Self::Tournament(Tournament(1))),
            ("elite", Self::EliteWheel(only_the_elite)),
        ];
        parameters
            .tuned_options()
            .choice("selection", &selections, "How parents are chosen")
    }
}

fn by_quality(fitnesses: &[u32], _: usize) -> Vec<f64> {
    let quality = |&fitness: &u32| 1.0 / (1.0 + f64::from(fitness));
    fitnesses.iter().map(quality).collect()
}

/// The worst has weight 1, the next 2, and so on. Equals share their weights.
fn by_rank(fitnesses: &[u32], _: usize) -> Vec<f64> {
    let mut sorted = fitnesses.to_vec();
    sorted.sort_unstable();
    let rank = |fitness: &u32| {
        let better = sorted.partition_point(|other| other < fitness);
        let no_worse = sorted.partition_point(|other| other <= fitness);
        sorted.len() as f64 - (better + no_worse - 1) as f64 / 2.0
    };
    fitnesses.iter().map(rank).collect()
}

fn only_the_elite(fitnesses: &[u32], elite: usize) -> Vec<f64> {
    let mut weights = vec![0.0; fitnesses.len()];
    for &index in Truncation::default().best(fitnesses.iter().copied(), elite) {
        weights[index] = 1.0;
    }
    weights
}

/// A selection that is ready to pick from one population.
#[non_exhaustive]
pub enum Selector<'a, S: Shape> {
    /// It needs no preparation.
    Tournament(&'a [Individual<S>], Tournament),
    /// With the running total of the weights.
    Wheel(&'a [Individual<S>], Vec<f64>),
}

impl<'a, S: Shape> Selector<'a, S> {
    /// Prepares the selection. Only `elite` selection looks at the size of the elite.
    pub fn new(selection: Selection, population: &'a [Individual<S>], elite: usize) -> Self {
        match selection {
            Selection::Tournament(tournament) => Self::Tournament(population, tournament),
            Selection::Wheel(weigh) | Selection::EliteWheel(weigh) => {
                let fitnesses: Vec<_> = population::fitnesses(population).collect();
                let mut totals = weigh(&fitnesses, elite);
                for index in 1..totals.len() {
                    totals[index] += totals[index - 1];
                }
                Self::Wheel(population, totals)
            }
        }
    }

    /// One parent.
    #[inline(always)]
    pub fn pick(&self, rng: &mut Rng) -> &'a Individual<S> {
        match self {
            Self::Tournament(population, tournament) => tournament.pick(population, rng),
            Self::Wheel(population, totals) => {
                let point = rng.unit() * totals[totals.len() - 1];
                &population[totals.partition_point(|&total| total <= point)]
            }
        }
    }
}

/// Picks the fittest of a few individuals drawn with replacement. Ties go to the first drawn.
#[derive(Clone, Copy)]
pub struct Tournament(usize);

impl Tournament {
    /// Declares `tournament`.
    pub fn configure(parameters: &mut Parameters) -> Self {
        let help = "Individuals that compete to be a parent";
        Self(
            parameters
                .tuned(1.0..=10.0)
                .whole("tournament", 3, 1..=1000, help),
        )
    }

    /// The grids of a mother and a father.
    #[inline(always)]
    pub fn couple<'a, S: Shape>(
        self,
        population: &'a [Individual<S>],
        rng: &mut Rng,
    ) -> [&'a [u8]; 2] {
        [
            self.pick(population, rng).cells.as_ref(),
            self.pick(population, rng).cells.as_ref(),
        ]
    }

    #[inline(always)]
    fn pick<'a, S: Shape>(
        self,
        population: &'a [Individual<S>],
        rng: &mut Rng,
    ) -> &'a Individual<S> {
        let (mut leader, mut left) = ((&population[0], u32::MAX), self.0);
        while left > 0 {
            let words = rng.words(left.min(MAX_WORDS));
            leader = challenge(leader, population, words);
            left -= words.len();
        }
        leader.0
    }

    /// The random words that a couple takes.
    pub(crate) fn words(self) -> usize {
        2 * self.0
    }

    /// As [`Tournament::couple`], from words that have been drawn already.
    #[inline(always)]
    pub(crate) fn couple_from<'a, S: Shape>(
        self,
        population: &'a [Individual<S>],
        words: &[u32],
    ) -> [&'a [u8]; 2] {
        let winner = |words| {
            challenge((&population[0], u32::MAX), population, words)
                .0
                .cells
                .as_ref()
        };
        let (first, second) = words.split_at(self.0);
        [winner(first), winner(second)]
    }
}

/// The leader and its fitness, after each word has drawn a rival.
#[inline(always)]
fn challenge<'a, S: Shape>(
    (mut leader, mut best): (&'a Individual<S>, u32),
    population: &'a [Individual<S>],
    words: &[u32],
) -> (&'a Individual<S>, u32) {
    for &word in words {
        let rival = &population[scale(word, population.len())];
        leader = select_unpredictable(rival.fitness < best, rival, leader);
        best = best.min(rival.fitness);
    }
    (leader, best)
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
            picks[usize::from(selector.pick(&mut rng).cells[0])] += 1.0;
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
        assert_picks(
            Selection::Wheel(by_quality),
            fitnesses,
            [2.0, 4.0, 1.0, 2.0],
        );
        assert_picks(Selection::Wheel(by_rank), fitnesses, [2.5, 4.0, 1.0, 2.5]);
        assert_picks(
            Selection::EliteWheel(only_the_elite),
            fitnesses,
            [1.0, 1.0, 0.0, 0.0],
        );
    }
}
