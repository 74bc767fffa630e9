//! The paper's quantum simulated annealing: tunnelling strength sets the size of a move.
//!
//! M. Perez and T. Marwala, *Stochastic Optimization Approaches for Solving Sudoku*,
//! arXiv:0805.0697 (2008).
//!
//! ```text
//! start from a random grid
//! for each of the chains:
//!     repeat chain_length times:
//!         make round(strength) random swaps, at least one
//!         keep the result if the Metropolis rule accepts it
//!     strength *= cooling
//! stop, solved or not
//! ```

use crate::puzzle::Puzzle;
use crate::search::{
    ChainLength, Chance, MAX_COUNT, Metropolis, Observation, Parameters, SAMPLING, Shape, Solver,
    State, Stop, Trial,
};

pub(super) struct QuantumAnnealing {
    strength: f64,
    cooling: f64,
    chains: usize,
    chain_length: ChainLength,
    temperature: f64,
}

impl Solver for QuantumAnnealing {
    const NAME: &str = "qsa";
    const ABOUT: &str =
        "The paper's quantum simulated annealing: many swaps a move at first, one at last";
    const FAMILY: &str = SAMPLING;
    const CONTROL: Option<&str> = Some("swaps");

    fn configure(parameters: &mut Parameters) -> Self {
        Self {
            strength: parameters.tuned(1.0..=200.0).real(
                "strength",
                100.0,
                0.0..=100_000.0,
                "Swaps in a proposal of the first chain",
            ),
            cooling: parameters.tuned(0.3..=1.0).real(
                "cooling",
                0.8,
                0.0..=1.0,
                "Factor on the strength after each chain",
            ),
            chains: parameters.tuned(10.0..=1000.0).whole(
                "chains",
                20,
                1..=MAX_COUNT,
                "Chains in the schedule, after which it stops",
            ),
            chain_length: ChainLength::configure(parameters.tuned(100.0..=20_000.0)),
            temperature: parameters.tuned(0.0..=1.0).real(
                "temperature",
                0.0,
                0.0..=1000.0,
                "Metropolis temperature; 0 accepts only what is no worse",
            ),
        }
    }

    fn takes(&self, _: &Puzzle) -> bool {
        true
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let length = self.chain_length.given(trial.free_cells());
        let mut state = trial.random_state()?;
        let (rule, mut strength) = (Metropolis::at(self.temperature), self.strength);
        for _ in 0..self.chains {
            if strength.round() <= 1.0 {
                trial.walk(&mut state, &rule, length, Some(strength))?;
            } else {
                state = tunnel(trial, &state, &rule, strength, length)?;
            }
            strength *= self.cooling;
        }
        Ok(())
    }
}

/// A chain whose proposals are several swaps each, and so are scored as whole grids.
fn tunnel<S: Shape>(
    trial: &mut Trial<S>,
    from: &State<S>,
    rule: &Metropolis,
    strength: f64,
    length: usize,
) -> Result<State<S>, Stop> {
    let (mut cells, mut fitness) = (trial.shape().copy(from.cells()), from.fitness());
    let (mut neighbour, swaps) = (cells.clone(), strength.round() as usize);
    for _ in 0..length {
        trial.observe_grid(cells.as_ref(), || {
            Observation::new(fitness).with_control(strength)
        });
        neighbour.clone_from(&cells);
        trial.apply_random_swaps(neighbour.as_mut(), swaps);
        let proposed = trial.evaluate(neighbour.as_ref())?;
        if rule.accepts(proposed as i32 - fitness as i32, Chance::draw(trial.rng())) {
            cells.clone_from(&neighbour);
            fitness = proposed;
        }
        trial.next_iteration();
    }
    Ok(trial.state_scored(cells, fitness))
}
