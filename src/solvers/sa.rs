//! Simulated annealing after Lewis (2007): the control that the paper's methods should beat.

use super::{ChainLength, MAX_COUNT};
use crate::search::{Metropolis, Parameters, SAMPLING, Shape, Solver, Stop, Trial};

pub(super) struct Annealing {
    temperature: f64,
    cooling: f64,
    patience: usize,
    chain_length: ChainLength,
}

impl Solver for Annealing {
    const NAME: &str = "sa";
    const ABOUT: &str = "Simulated annealing by single swaps, with geometric cooling and reheating";
    const FAMILY: &str = SAMPLING;

    fn configure(parameters: &mut Parameters) -> Self {
        Self {
            temperature: parameters.real(
                "temperature",
                0.42,
                0.0..=1000.0,
                "Temperature at the start and after reheating",
            ),
            cooling: parameters.real(
                "cooling",
                0.99,
                0.0..=1.0,
                "Factor on the temperature after each chain; 1 holds it fixed",
            ),
            patience: parameters.whole(
                "patience",
                20,
                1..=MAX_COUNT,
                "Chains without improvement before reheating",
            ),
            chain_length: ChainLength::configure(parameters),
        }
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let length = self.chain_length.given(trial.free_cells());
        let mut state = trial.random_state()?;
        loop {
            let (mut temperature, mut best, mut stale_chains) = (self.temperature, u32::MAX, 0);
            while stale_chains < self.patience {
                let lowest = trial.walk(
                    &mut state,
                    &Metropolis::at(temperature),
                    length,
                    Some(temperature),
                )?;
                stale_chains = if lowest < best { 0 } else { stale_chains + 1 };
                best = best.min(lowest);
                temperature *= self.cooling;
            }
        }
    }
}
