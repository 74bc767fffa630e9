//! Weighted tabu search after AllDiff-LS (Han et al., 2026): the baseline on large grids.

mod board;
mod choice;
mod walk;

pub(super) use walk::Walk;

use super::candidates::Candidates;
use crate::puzzle::BoxShape;
use crate::rng::Rng;
use crate::search::{Observation, Parameters, Shape, Solver, Stop, Trial};
use crate::solvers::MAX_COUNT;

pub(super) struct Tabu {
    population: usize,
    round_length: u64,
    round_growth: u64,
    weighting: f64,
}

/// One of the equally good grids from which rounds start.
struct Member {
    cells: Vec<u8>,
    round_length: u64,
}

impl Solver for Tabu {
    const NAME: &str = "tabu";
    const ABOUT: &str = "Weighted tabu search over candidates, restarted from its best grids";

    fn configure(parameters: &mut Parameters) -> Self {
        Self {
            population: parameters.whole(
                "population",
                50,
                1..=100_000,
                "The most equally good grids kept to start rounds from",
            ),
            round_length: parameters.whole(
                "round_length",
                100_000,
                1..=MAX_COUNT,
                "Steps in a round from a new grid",
            ) as u64,
            round_growth: parameters.whole(
                "round_growth",
                400_000,
                0..=MAX_COUNT,
                "Steps added to a grid's rounds each time one finds nothing new",
            ) as u64,
            weighting: parameters.real(
                "weighting",
                0.2,
                0.0..=1.0,
                "Chance that each clash of a newly kept grid gains weight",
            ),
        }
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let candidates = Candidates::after_singles(trial)?;
        let mut walk = Walk::new(&candidates);
        let member = |cells: &[u8]| Member {
            cells: cells.to_vec(),
            round_length: self.round_length,
        };
        let mut pool = vec![member(&random_grid(&candidates, trial.rng()))];
        trial.evaluate(&pool[0].cells)?;
        let mut fewest = u32::MAX;
        loop {
            let chosen = trial.rng().below(pool.len());
            let start = &pool[chosen];
            let pairs = walk.round(trial, &start.cells, start.round_length, |trial, fitness| {
                trial.next_iteration();
                trial.observe(|| Observation::new(fitness));
            })?;
            if pairs < fewest {
                fewest = pairs;
                pool = vec![member(walk.best())];
                walk.board.reset_weights();
            } else if pool.iter().any(|known| known.cells == walk.best()) {
                pool[chosen].round_length += self.round_growth;
            } else {
                let newcomer = member(walk.best());
                walk.board.load(&newcomer.cells);
                walk.board.add_weight(|| trial.rng().chance(self.weighting));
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

/// The grid with a random candidate in each open cell.
fn random_grid(candidates: &Candidates, rng: &mut Rng) -> Vec<u8> {
    let mut cells = candidates.cells.clone();
    for &cell in &candidates.open {
        let options = &candidates.all[candidates.of_cell(cell)];
        cells[cell] = options[rng.below(options.len())].digit;
    }
    cells
}
