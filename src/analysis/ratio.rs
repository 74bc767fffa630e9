//! The ratio of two ERTs, with an interval that pairs the trials that share a puzzle or a seed.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::interval::{ALPHA, Interval, MIN_SAMPLE, odds_interval, t_quantile};
use crate::results::TrialRecord;

/// With this many puzzles, an interval can speak for other puzzles like them.
pub(crate) const MANY_PUZZLES: usize = 10;

/// What a ratio needs of a trial.
#[derive(Clone, Copy)]
pub(super) struct Attempt {
    /// Both sides must number their puzzles alike.
    pub puzzle: usize,
    pub replicate: u32,
    pub spent: f64,
    pub solved: bool,
}

impl Attempt {
    pub fn of(trial: &TrialRecord, spent: f64) -> Self {
        Self {
            puzzle: trial.puzzle(),
            replicate: trial.replicate(),
            spent,
            solved: trial.solved(),
        }
    }
}

/// What each of the two sides spent and solved.
#[derive(Clone, Copy, Debug, Default)]
struct Sums {
    spent: [f64; 2],
    solved: [f64; 2],
}

impl Sums {
    fn add(&mut self, side: usize, attempt: Attempt) {
        self.spent[side] += attempt.spent;
        self.solved[side] += f64::from(attempt.solved);
    }

    fn without(self, part: Self) -> Self {
        Self {
            spent: [0, 1].map(|side| self.spent[side] - part.spent[side]),
            solved: [0, 1].map(|side| self.solved[side] - part.solved[side]),
        }
    }

    fn ert(self, side: usize) -> f64 {
        if self.solved[side] == 0.0 {
            f64::INFINITY
        } else {
            self.spent[side] / self.solved[side]
        }
    }

    fn ratio(self) -> f64 {
        self.ert(0) / self.ert(1)
    }
}

/// What the interval of a ratio rests on.
#[derive(Clone, Copy, Debug)]
enum Basis {
    /// The standard error of its logarithm, found by leaving out each block of trials in turn.
    Jackknife {
        error: f64,
        blocks: usize,
    },
    /// The counts of successes alone, when a side has too few for that.
    Successes,
    TooLittle,
}

/// One ERT divided by another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ErtRatio {
    sums: Sums,
    basis: Basis,
}

/// How the first of two ERTs stands to the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Lower,
    Higher,
    Undecided,
}

impl ErtRatio {
    pub(super) fn new(sides: [Vec<Attempt>; 2]) -> Self {
        let puzzles = sides
            .iter()
            .flatten()
            .map(|each| each.puzzle)
            .sorted()
            .dedup()
            .collect_vec();
        let by_puzzle = puzzles.len() >= MANY_PUZZLES;
        let (mut sums, mut blocks) = (Sums::default(), BTreeMap::<_, Sums>::new());
        for (side, attempts) in sides.iter().enumerate() {
            for &attempt in attempts {
                let block = (attempt.puzzle, (!by_puzzle).then_some(attempt.replicate));
                blocks.entry(block).or_default().add(side, attempt);
                sums.add(side, attempt);
            }
        }
        let is_too_little = blocks.len() < MIN_SAMPLE
            || sides.iter().any(|attempts| attempts.len() < MIN_SAMPLE)
            || sums.spent.contains(&0.0)
            || sums.solved == [0.0; 2];
        let left_out = blocks.values().map(|&block| sums.without(block));
        let error = jackknife_error(&left_out.map(|rest| rest.ratio().ln()).collect::<Vec<_>>());
        let basis = if is_too_little {
            Basis::TooLittle
        } else if error.is_finite() && sums.solved.iter().all(|&n| n >= MIN_SAMPLE as f64) {
            let blocks = blocks.len();
            Basis::Jackknife { error, blocks }
        } else {
            Basis::Successes
        };
        Self { sums, basis }
    }

    pub fn erts(&self) -> [f64; 2] {
        [0, 1].map(|side| self.sums.ert(side))
    }

    /// `None` if neither side solved anything.
    pub fn value(&self) -> Option<f64> {
        Some(self.sums.ratio()).filter(|ratio| !ratio.is_nan())
    }

    pub fn interval(&self) -> Option<Interval> {
        self.interval_at(ALPHA)
    }

    fn interval_at(&self, alpha: f64) -> Option<Interval> {
        let Sums { spent, solved } = self.sums;
        match self.basis {
            Basis::Jackknife { error, blocks } => {
                let factor = (error * t_quantile(blocks as f64 - 1.0, alpha)).exp();
                Some(Interval {
                    low: self.sums.ratio() / factor,
                    high: self.sums.ratio() * factor,
                })
            }
            // The exact interval for the ratio of two Poisson rates.
            Basis::Successes => {
                let odds = Interval {
                    low: odds_interval(solved[1], solved[0] + 1.0, alpha).low,
                    high: odds_interval(solved[1] + 1.0, solved[0], alpha).high,
                };
                Some(odds.times(spent[0] / spent[1]))
            }
            Basis::TooLittle => None,
        }
    }

    /// Whether the ratio is shown to lie beyond `margin` or its inverse, as one of `tests` such
    /// questions. They share the 5% risk of a false answer, by Bonferroni's rule.
    pub fn direction(&self, tests: usize, margin: f64) -> Direction {
        match self.interval_at(ALPHA / tests as f64) {
            Some(interval) if interval.high < 1.0 / margin => Direction::Lower,
            Some(interval) if interval.low > margin => Direction::Higher,
            _ => Direction::Undecided,
        }
    }
}

fn jackknife_error(left_out: &[f64]) -> f64 {
    let count = left_out.len() as f64;
    let mean = left_out.iter().sum::<f64>() / count;
    let squares: f64 = left_out.iter().map(|value| (value - mean).powi(2)).sum();
    (squares * (count - 1.0) / count).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;

    /// Trials whose costs are exponential, cut off at a budget, on puzzles of unlike hardness.
    fn simulate(
        rng: &mut Rng,
        puzzles: usize,
        trials: u32,
        mean: f64,
        budget: f64,
    ) -> Vec<Attempt> {
        let cells = (0..puzzles).flat_map(|puzzle| (1..=trials).map(move |each| (puzzle, each)));
        let attempt = |(puzzle, replicate)| {
            let needed = -(1.0 - rng.unit()).ln() * mean * (1 + puzzle % 3) as f64;
            Attempt {
                puzzle,
                replicate,
                spent: needed.min(budget),
                solved: needed <= budget,
            }
        };
        cells.map(attempt).collect()
    }

    #[test]
    fn equal_solvers_seldom_differ_and_a_twofold_gap_shows() {
        let mut rng = Rng::new(1);
        let mut share_decided = |puzzles, trials, budget, factor: f64| {
            let decided = (0..400).filter(|_| {
                let sides =
                    [1.0, factor].map(|mean| simulate(&mut rng, puzzles, trials, mean, budget));
                ErtRatio::new(sides).direction(1, 1.0) != Direction::Undecided
            });
            decided.count() as f64 / 400.0
        };
        for (puzzles, trials, budget) in [(1, 5, 99.0), (1, 20, 0.2), (3, 30, 2.0), (10, 10, 99.0)]
        {
            let share = share_decided(puzzles, trials, budget, 1.0);
            assert!(
                share <= 0.075,
                "{puzzles} puzzles, {trials} trials: {share}"
            );
        }
        assert!(share_decided(10, 10, 99.0, 2.0) > 0.9);
    }

    #[test]
    fn a_side_that_solves_nothing_still_has_a_bound() {
        let side = |spent, solved| {
            let attempt = |replicate| Attempt {
                puzzle: 0,
                replicate,
                spent,
                solved,
            };
            (1..=10).map(attempt).collect()
        };
        let ratio = ErtRatio::new([side(100.0, false), side(10.0, true)]);
        let interval = ratio.interval().unwrap();
        // With p = 0.025^(1/10), the exact bound on 10 of 10, the low end is 10 p / (1 - p).
        assert!((interval.low - 22.415_2).abs() < 1e-3, "{interval:?}");
        assert_eq!(interval.high, f64::INFINITY);
        assert_eq!(ratio.direction(1, 1.0), Direction::Higher);

        let timeless = ErtRatio::new([side(0.0, true), side(1e-6, true)]);
        assert_eq!(timeless.direction(1, 1.0), Direction::Undecided);
        assert_eq!(
            ErtRatio::new([side(9.0, false), side(1.0, false)]).value(),
            None
        );
    }
}
