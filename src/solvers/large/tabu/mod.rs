//! Weighted tabu search after AllDiff-LS (Han et al., 2026): the baseline on large grids.
//!
//! ```text
//! pool = one grid of random candidates
//! repeat:
//!     from a random grid of the pool, take a round of steps:
//!         move the worst clashing cell to its cheapest digit that is not tabu, unless that is worse
//!         when cells keep getting stuck, take the best move of all clashing cells for 100 steps
//!     if the round's best grid beats the pool, it replaces the pool and the weights are reset
//!     else if it is new, it joins the pool and each of its clashes may gain weight
//!     else later rounds from that start are longer
//! ```

mod choice;
mod clashes;
mod steps;

pub(super) use steps::Stepper;

use super::candidates::{Candidates, fill_singles};
use crate::puzzle::BoxShape;
use crate::search::{MAX_COUNT, Observation, Parameters, Shape, Solver, Stop, Trial};

pub(super) struct Tabu {
    population: usize,
    round_length: u64,
    round_growth: u64,
    weighting: f64,
}

/// One of the equally good grids from which rounds start.
struct Start {
    cells: Vec<u8>,
    round_length: u64,
}

impl Solver for Tabu {
    const NAME: &str = "tabu";
    const ABOUT: &str = "Weighted tabu search over candidates, restarted from its best grids";

    fn configure(parameters: &mut Parameters) -> Self {
        Self {
            population: parameters.tuned(1.0..=200.0).whole(
                "population",
                50,
                1..=100_000,
                "The most equally good grids kept to start rounds from",
            ),
            round_length: parameters.tuned(100.0..=1e6).whole(
                "round_length",
                100_000,
                1..=MAX_COUNT,
                "Steps in a round from a new grid",
            ) as u64,
            round_growth: parameters.tuned(0.0..=1e6).whole(
                "round_growth",
                400_000,
                0..=MAX_COUNT,
                "Steps added to a grid's rounds each time one finds nothing new",
            ) as u64,
            weighting: parameters.tuned(0.0..=1.0).real(
                "weighting",
                0.2,
                0.0..=1.0,
                "Chance that each clash of a newly kept grid gains weight",
            ),
        }
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let candidates = Candidates::new(&fill_singles(trial)?);
        let mut stepper = Stepper::new(&candidates);
        let start_at = |cells: &[u8]| Start {
            cells: cells.to_vec(),
            round_length: self.round_length,
        };
        let mut pool = vec![start_at(&candidates.random_grid(trial.rng()))];
        trial.evaluate(&pool[0].cells)?;
        let mut fewest = u32::MAX;
        loop {
            let chosen = trial.rng().below(pool.len());
            let start = &pool[chosen];
            let pairs =
                stepper.round(trial, &start.cells, start.round_length, |trial, fitness| {
                    trial.next_iteration();
                    trial.observe(|| Observation::new(fitness));
                })?;
            trial.next_restart();
            if pairs < fewest {
                fewest = pairs;
                pool = vec![start_at(stepper.best())];
                stepper.clashes.reset_weights();
            } else if pool.iter().any(|known| known.cells == stepper.best()) {
                pool[chosen].round_length += self.round_growth;
            } else {
                let newcomer = start_at(stepper.best());
                stepper.clashes.load(&newcomer.cells);
                stepper
                    .clashes
                    .add_weight(|| trial.rng().chance(self.weighting));
                if pool.len() == self.population {
                    pool.remove(0);
                }
                pool.push(newcomer);
            }
        }
    }

    fn memory(&self, shape: BoxShape) -> u64 {
        self.population as u64 * shape.cells() as u64
    }
}
