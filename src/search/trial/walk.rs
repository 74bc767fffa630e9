//! The fast path: a whole Metropolis chain of swaps.

use fearless_simd::{Level, dispatch};

use super::Trial;
use crate::rng::MAX_WORDS;
use crate::search::metropolis::{Chance, Metropolis};
use crate::search::outcome::{Observation, Stop};
use crate::search::shape::Shape;
use crate::search::state::State;
use crate::search::swaps::{NO_PROPOSAL, Swap};

impl<S: Shape> Trial<S> {
    /// A Markov chain: `steps` proposals, each an evaluation and an iteration, accepted by the
    /// Metropolis rule. Returns the lowest fitness visited. Samples show `control`.
    ///
    /// It does just what a loop over [`Trial::propose`] and [`Trial::evaluate_swap`] would, but
    /// faster, since it does its accounts for many steps at once.
    pub fn walk(
        &mut self,
        state: &mut State<S>,
        rule: &Metropolis,
        steps: usize,
        control: Option<f64>,
    ) -> Result<u32, Stop> {
        let (mut lowest, mut left) = (state.fitness(), steps as u64);
        let mut room = [NO_PROPOSAL; MAX_WORDS];
        while left > 0 {
            self.observe_grid(state.cells(), || Observation {
                control,
                ..Observation::new(state.fitness())
            });
            let allowed = left
                .min(self.meter.credit()?)
                .min(self.next_look - self.meter.used());
            let room = &mut room[..allowed.min(MAX_WORDS as u64) as usize];
            let mut proposals = self.swaps.propose_many::<S>(&mut self.rng, room);
            left -= proposals.len() as u64;
            while !proposals.is_empty() {
                // Scoring counts bits, and the fast instruction for that is chosen at run time.
                let made = dispatch!(Level::new(), _ => descend(state, rule, proposals, lowest));
                proposals = &proposals[made..];
                self.meter.spend(made as u64);
                lowest = lowest.min(state.fitness());
                // An improvement is logged before its own iteration is complete.
                self.iterations += made as u64 - 1;
                if state.fitness() < self.notice_below {
                    self.keep_if_best(state.cells(), state.fitness())?;
                }
                self.next_iteration();
            }
        }
        Ok(lowest)
    }
}

/// Decides on proposals, stopping early at a fitness below `lowest`. Returns how many it took.
#[inline(always)]
fn descend<S: Shape>(
    state: &mut State<S>,
    rule: &Metropolis,
    proposals: &[(Swap, Chance)],
    lowest: u32,
) -> usize {
    let mut rest = proposals.iter();
    for &(swap, chance) in &mut rest {
        let change = state.change(swap);
        let is_accepted = if S::NINE {
            rule.accepts_small(change, chance)
        } else {
            rule.accepts(change, chance)
        };
        if is_accepted {
            std::hint::cold_path();
            state.apply(swap);
            if state.fitness() < lowest {
                break;
            }
        }
    }
    proposals.len() - rest.len()
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroU64;
    use std::time::Instant;

    use super::*;
    use crate::budget::{Budget, Meter};
    use crate::puzzle::Puzzle;
    use crate::search::testing::{pattern_puzzle, variants};
    use crate::search::{AnyShape, Logging, Nine};

    fn step_by_step<S: Shape>(
        trial: &mut Trial<S>,
        state: &mut State<S>,
        rule: &Metropolis,
    ) -> Result<u32, Stop> {
        let mut lowest = state.fitness();
        for _ in 0..777 {
            trial.observe(|| Observation::new(state.fitness()));
            let (swap, chance) = trial.propose();
            if rule.accepts(trial.evaluate_swap(state, swap)?, chance) {
                state.apply(swap);
            }
            lowest = lowest.min(state.fitness());
            trial.next_iteration();
        }
        Ok(lowest)
    }

    fn compare<S: Shape>(shape: S, puzzle: &Puzzle, seed: u64) {
        let record = |is_batched: bool| {
            let meter = Meter::new(Budget::UNLIMITED.with_evaluations(5000).with_seconds(1e6));
            let logging = Logging {
                sample_every: NonZeroU64::new(333),
                ..Logging::TRACES
            };
            let mut trial = Trial::new(shape, puzzle.clone(), seed, meter, logging, Instant::now());
            let (mut state, rule, mut lows) = (
                trial.random_state().unwrap(),
                Metropolis::at(0.4),
                Vec::new(),
            );
            let stop = loop {
                match if is_batched {
                    trial.walk(&mut state, &rule, 777, None)
                } else {
                    step_by_step(&mut trial, &mut state, &rule)
                } {
                    Ok(lowest) => lows.push(lowest),
                    Err(stop) => break stop,
                }
            };
            let mut outcome = trial.finish(stop);
            outcome
                .trace
                .iter_mut()
                .for_each(|point| point.seconds = 0.0);
            format!("{lows:?} {outcome:?}")
        };
        assert_eq!(record(true), record(false));
    }

    #[test]
    fn a_walk_is_the_plain_loop_made_faster() {
        for seed in 0..20 {
            compare(Nine, &pattern_puzzle(Nine.boxes(), 45, seed).into(), seed);
        }
        let larger = (0..10).map(|seed| pattern_puzzle("3x4".parse().unwrap(), 45, seed).into());
        for (seed, puzzle) in (0..).zip(larger.chain(variants())) {
            compare(AnyShape::of(&puzzle), &puzzle, seed);
        }
    }
}
