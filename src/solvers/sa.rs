//! Simulated annealing after Lewis (2007): the control that the paper's methods should beat.
//!
//! R. Lewis, *Metaheuristics can solve Sudoku puzzles* (2007), doi:10.1007/s10732-007-9012-8.
//!
//! ```text
//! start from a random grid
//! repeat:
//!     restore the first temperature
//!     until `patience` chains in a row bring no improvement:
//!         walk a chain of random swaps, each accepted by the Metropolis rule
//!         temperature *= cooling
//! ```
//!
//! Lewis's own method is `draw = "cell"`, `reheat = "fresh"` and some `probes`.

use crate::puzzle::Puzzle;
use crate::search::{
    ChainLength, Draw, Form, MAX_COUNT, Metropolis, Parameters, SAMPLING, Shape, Solver, State,
    Stop, Trial,
};

pub(super) struct Annealing {
    temperature: f64,
    cooling: f64,
    patience: usize,
    chain_length: ChainLength,
    form: Form,
    draw: Draw,
    probes: usize,
    reheats_afresh: bool,
}

impl Solver for Annealing {
    const NAME: &str = "sa";
    const ABOUT: &str = "Simulated annealing by single swaps, with geometric cooling and reheating";
    const FAMILY: &str = SAMPLING;
    const CONTROL: Option<&str> = Some("temperature");

    fn configure(parameters: &mut Parameters) -> Self {
        Self {
            temperature: parameters.tuned(0.1..=1.5).real(
                "temperature",
                0.42,
                0.0..=1000.0,
                "Temperature at the start and after reheating",
            ),
            cooling: parameters.tuned(0.8..=1.0).real(
                "cooling",
                0.99,
                0.0..=1.0,
                "Factor on the temperature after each chain; 1 holds it fixed",
            ),
            patience: parameters.tuned(1.0..=100.0).whole(
                "patience",
                20,
                1..=MAX_COUNT,
                "Chains without improvement before reheating",
            ),
            chain_length: ChainLength::configure(parameters.tuned(100.0..=20_000.0)),
            form: parameters.choice(
                "representation",
                &Form::NAMED,
                "The groups within which cells are swapped; without boxes, box means regions or rows",
            ),
            draw: parameters.choice(
                "draw",
                &[("group", Draw::ByGroup), ("cell", Draw::ByCell)],
                "Whether a swap begins with a random group, or with a random free cell of the grid",
            ),
            probes: parameters.whole(
                "probes",
                0,
                0..=MAX_COUNT,
                "Unless 0, the standard deviation of the fitness over this many random swaps replaces temperature",
            ),
            reheats_afresh: parameters.choice(
                "reheat",
                &[("keep", false), ("fresh", true)],
                "Whether reheating keeps the grid, or starts from a new random one",
            ),
        }
    }

    fn takes(&self, _: &Puzzle) -> bool {
        true
    }

    fn form(&self) -> Form {
        self.form
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        trial.draw_swaps(self.draw);
        let length = self.chain_length.given(trial.free_cells());
        let mut state = trial.random_state()?;
        let first_temperature = match self.probes {
            0 => self.temperature,
            probes => deviation(trial, &mut state, probes)?,
        };
        loop {
            let (mut temperature, mut best, mut stale_chains) = (first_temperature, u32::MAX, 0);
            while stale_chains < self.patience {
                let rule = Metropolis::at(temperature);
                let lowest = trial.walk(&mut state, &rule, length, Some(temperature))?;
                stale_chains = if lowest < best { 0 } else { stale_chains + 1 };
                best = best.min(lowest);
                temperature *= self.cooling;
            }
            trial.next_restart();
            if self.reheats_afresh {
                state = trial.random_state()?;
            }
        }
    }
}

/// Makes `moves` random swaps, and gives the standard deviation of the fitnesses that it met.
fn deviation<S: Shape>(
    trial: &mut Trial<S>,
    state: &mut State<S>,
    moves: usize,
) -> Result<f64, Stop> {
    let (mut sum, mut squares) = (0u128, 0u128);
    for made in 0..=moves {
        sum += u128::from(state.fitness());
        squares += u128::from(state.fitness()).pow(2);
        if made < moves {
            let (swap, _) = trial.propose();
            trial.evaluate_swap(state, swap)?;
            state.apply(swap);
            trial.next_iteration();
        }
    }
    let count = moves as u128 + 1;
    Ok(((count * squares - sum * sum) as f64).sqrt() / count as f64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Nine;
    use crate::search::testing::{pattern_puzzle, recount, unlimited_trial};

    #[test]
    fn probes_measure_the_standard_deviation_along_a_random_walk() {
        let puzzle = pattern_puzzle(Nine.boxes(), 30, 1).into();
        let (mut trial, mut twin) = (
            unlimited_trial(Nine, &puzzle, 1),
            unlimited_trial(Nine, &puzzle, 1),
        );
        let mut state = trial.random_state().unwrap();
        let (mut cells, first) = twin.random_grid().unwrap();
        let mut met = vec![f64::from(first)];
        for _ in 0..49 {
            twin.propose().0.apply_to(&mut cells);
            met.push(recount(Nine.boxes(), &cells).into());
        }
        let mean = met.iter().sum::<f64>() / 50.0;
        let variance = met
            .iter()
            .map(|fitness| (fitness - mean).powi(2))
            .sum::<f64>()
            / 50.0;
        assert!((deviation(&mut trial, &mut state, 49).unwrap() - variance.sqrt()).abs() < 1e-9);
        assert_eq!(trial.evaluations(), 50);
    }
}
