//! Tabu search among the swaps that move a clashing cell.
//!
//! ```text
//! start from a random grid
//! repeat:
//!     list the swaps that move a clashing cell, and that were not made in the last `tenure` steps
//!     score them in random order, until one lowers the fitness or `sample` have been scored
//!     make the best of those, even if it is worse
//! ```

use std::collections::VecDeque;

use crate::puzzle::Puzzle;
use crate::search::{
    MAX_COUNT, Observation, Parameters, SAMPLING, Shape, Solver, State, Stop, Swap, Trial,
};

pub(super) struct SwapTabu {
    tenure: usize,
    sample: usize,
}

impl Solver for SwapTabu {
    const NAME: &str = "swap-tabu";
    const ABOUT: &str = "Tabu search among the swaps that move a clashing cell";
    const FAMILY: &str = SAMPLING;

    fn configure(parameters: &mut Parameters) -> Self {
        Self {
            tenure: parameters.tuned(0.0..=30.0).whole(
                "tenure",
                5,
                0..=1000,
                "Steps for which a swap may not be made again",
            ),
            sample: parameters.tuned(5.0..=1000.0).whole(
                "sample",
                100,
                1..=MAX_COUNT,
                "The most swaps that are scored in a step",
            ),
        }
    }

    fn takes(&self, _: &Puzzle) -> bool {
        true
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let (mut state, mut recent) = (trial.random_state()?, VecDeque::new());
        loop {
            trial.observe_grid(state.cells(), || Observation::new(state.fitness()));
            let mut swaps = trial.swaps_around(&trial.conflicts(&state));
            swaps.retain(|swap| {
                let [first, second] = swap.cells().map(|cell| state.cells()[cell]);
                first != second && !recent.contains(swap)
            });
            if swaps.is_empty() {
                swaps.push(trial.propose().0);
            }
            let swap = self.choose(&mut swaps, &state, trial)?;
            state.apply(swap);
            recent.push_front(swap);
            recent.truncate(self.tenure);
            trial.next_iteration();
        }
    }
}

impl SwapTabu {
    fn choose<S: Shape>(
        &self,
        swaps: &mut Vec<Swap>,
        state: &State<S>,
        trial: &mut Trial<S>,
    ) -> Result<Swap, Stop> {
        let (mut best, mut least) = (swaps[0], i32::MAX);
        for _ in 0..self.sample.min(swaps.len()) {
            let swap = swaps.swap_remove(trial.rng().below(swaps.len()));
            let change = trial.evaluate_swap(state, swap)?;
            if change < least {
                (best, least) = (swap, change);
            }
            if change < 0 {
                break;
            }
        }
        Ok(best)
    }
}
