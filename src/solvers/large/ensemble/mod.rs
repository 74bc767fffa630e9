//! Sixteen replicas of belief propagation that harden and melt by turns: the method for the hard band.
//!
//! ```text
//! for each round, twice as long as the last:
//!     give every candidate of every replica a random claim
//!     repeat for the round's length, in all replicas at once:
//!         set the reinforcement higher if the cells are in much doubt, and lower if in little
//!         for each digit:
//!             bias its candidates by their odds, the more so the surer their cell is
//!             raise those that could swap cells with another digit
//!             update the messages of its bands, of its stacks and to its cells
//!         every few sweeps, score the grid of the best replica
//! ```

mod layers;
mod lines;
mod regime;
mod replicas;
mod swaps;
#[cfg(test)]
mod tests;

use fearless_simd::Level;

use super::candidates::{Candidates, fill_singles, is_latin};
use crate::search::{MAX_COUNT, Observation, Parameters, Shape, Solver, Stop, Trial};
use regime::Regime;
use replicas::replicas;

/// A solution nearly always lasts this long, so looking more often would only cost time.
const SWEEPS_PER_EVALUATION: u64 = 16;

pub(super) struct Ensemble {
    /// `None` leaves them to the puzzle.
    regimes: Option<&'static [Regime<f32>]>,
    round_length: u64,
}

impl Solver for Ensemble {
    const NAME: &str = "ensemble";
    const ABOUT: &str = "Sixteen replicas of belief propagation, for the hardest densities";
    const CONTROL: Option<&str> = Some("reinforcement");
    const REVISION: u32 = 3;

    fn configure(parameters: &mut Parameters) -> Self {
        Self {
            regimes: parameters.tuned_options().choice::<Option<&[_]>>(
                "regime",
                &[
                    ("auto", None),
                    ("roaming", Some(&[Regime::ROAMING])),
                    ("homing", Some(&[Regime::HOMING])),
                    ("latin", Some(&[Regime::LATIN])),
                ],
                "Roaming suits many solutions, homing few, latin Latin squares; auto mixes them",
            ),
            round_length: parameters.tuned(50.0..=10_000.0).whole(
                "round_length",
                1000,
                1..=MAX_COUNT,
                "Sweeps in the first round; each round is twice as long as the last",
            ) as u64,
        }
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let candidates = Candidates::new(&fill_singles(trial)?);
        self.run(trial, &candidates, |_, _| Ok(()))
    }
}

impl Ensemble {
    /// Searches until the trial stops it. After each round, `between` gets that round's length.
    pub fn run<S: Shape>(
        &self,
        trial: &mut Trial<S>,
        candidates: &Candidates,
        mut between: impl FnMut(&mut Trial<S>, u64) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let regimes = self.regimes.unwrap_or(match is_latin(candidates.shape) {
            true => &[Regime::LATIN, Regime::ROAMING],
            false => &[Regime::ROAMING, Regime::HOMING],
        });
        let mut replicas = replicas(Level::new(), candidates, regimes);
        let (mut cells, mut length) = (candidates.cells.clone(), self.round_length);
        loop {
            replicas.reset(trial.rng(), length);
            for _ in 0..length.div_ceil(SWEEPS_PER_EVALUATION) {
                for _ in 0..SWEEPS_PER_EVALUATION {
                    // The trial spaces its readings of the clock by quicker work that came before.
                    trial.check_clock()?;
                    replicas.sweep();
                    trial.next_iteration();
                }
                replicas.read(&mut cells);
                let fitness = trial.evaluate(&cells)?;
                trial.observe_grid(&cells, || {
                    Observation::new(fitness).with_control(replicas.level())
                });
            }
            between(trial, length)?;
            trial.next_restart();
            length = length.saturating_mul(2);
        }
    }
}
