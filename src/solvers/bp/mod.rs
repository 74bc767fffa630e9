//! Tempered belief propagation with reinforcement, finished by tabu search.

mod beliefs;
mod layout;
mod passes;

use fearless_simd::Level;

use super::MAX_COUNT;
use super::candidates::Candidates;
use super::tabu::Walk;
use crate::search::{Observation, Parameters, Shape, Solver, Stop, Trial};
use beliefs::Beliefs;
use layout::{Layouts, Slot};
use passes::Settings;

pub(super) struct Propagation {
    tempering: f32,
    finish_steps: u64,
}

impl Solver for Propagation {
    const NAME: &str = "bp";
    const ABOUT: &str = "Tempered belief propagation with reinforcement, finished by tabu search";

    fn configure(parameters: &mut Parameters) -> Self {
        Self {
            tempering: parameters.real(
                "tempering",
                0.98,
                0.0..=0.999,
                "From Sinkhorn scaling at 0 to plain belief propagation at 1",
            ) as f32,
            finish_steps: parameters.whole(
                "finish_steps",
                100,
                0..=MAX_COUNT,
                "Steps of tabu search from each near-solution; 0 turns it off",
            ) as u64,
        }
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let candidates = Candidates::after_singles(trial)?;
        let layouts = Layouts::new(&candidates);
        if layouts.vectors() <= u16::ROOM {
            self.run::<S, u16>(trial, &candidates, &layouts)
        } else {
            self.run::<S, u32>(trial, &candidates, &layouts)
        }
    }
}

impl Propagation {
    fn run<S: Shape, I: Slot>(
        &self,
        trial: &mut Trial<S>,
        candidates: &Candidates,
        layouts: &Layouts,
    ) -> Result<(), Stop> {
        let mut beliefs = Beliefs::<I>::new(candidates, layouts, Level::new());
        let mut walk = Walk::new(candidates);
        let target = (0.3 * candidates.open.len() as f32).min(80.0);
        let mut length = 300u64;
        loop {
            beliefs.reset(trial.rng());
            let (mut level, mut best, mut grid) = (0f32, u32::MAX, candidates.cells.clone());
            for sweep in 0..length {
                let fitness = beliefs.sweep(Settings {
                    cell_tempering: self.tempering,
                    line_tempering: self.tempering * 0.97,
                    slack: 1e-4,
                    reinforcement: level + 0.25 * ((sweep % 16) as f32 / 16.0 - 0.5),
                    floor: 1.0,
                    inertia: 0.0,
                });
                trial.evaluate_known(fitness, beliefs.grid())?;
                trial.next_iteration();
                trial.observe(|| Observation {
                    control: Some(level.into()),
                    ..Observation::new(fitness)
                });
                let error = (fitness as f32 - target) / (fitness as f32 + target);
                level = (level + 0.001 * error).clamp(-0.5, 1.0);
                if fitness <= best {
                    best = fitness;
                    grid.copy_from_slice(beliefs.grid());
                }
                if sweep % 32 == 31 && std::mem::replace(&mut best, u32::MAX) <= 10 {
                    walk.round(trial, &grid, self.finish_steps, |_, _| {})?;
                }
            }
            length += length * 3 / 10;
        }
    }
}
