//! Tempered belief propagation with reinforcement, finished by tabu search.
//!
//! ```text
//! for each round, calm and restless in turn:
//!     give every candidate a small random bias
//!     repeat for the round's length:
//!         update the messages of the bands, of the stacks and of the cells
//!         bias each candidate by its odds, to the power of the reinforcement
//!         score the grid of each cell's likeliest candidate
//!         raise the reinforcement if that grid is worse than a target, and lower it if not
//!         now and then, give a near-solution a few steps of tabu search
//! ```

mod bands;
mod beliefs;
mod estimate;
mod favourites;
mod lanes;
mod schedule;
#[cfg(test)]
mod tests;

use fearless_simd::Level;

use super::candidates::{Candidates, fill_singles};
use super::tabu::Stepper;
use crate::search::{MAX_COUNT, Observation, Parameters, Shape, Solver, Stop, Trial};
use beliefs::Beliefs;
use schedule::{Regime, Thermostat};

/// Tabu search is offered the best grid of every so many sweeps, and takes it if its fitness is
/// at most `NEAR`. From further away, its few steps would not reach a solution.
const FINISH_EVERY: u64 = 32;
const NEAR: u32 = 10;

pub(super) struct BeliefPropagation {
    /// Rounds take these in turn.
    regimes: Vec<Regime>,
    round_length: usize,
    round_growth: usize,
    finish_steps: u64,
}

impl Solver for BeliefPropagation {
    const NAME: &str = "bp";
    const ABOUT: &str = "Tempered belief propagation with reinforcement, finished by tabu search";

    const CONTROL: Option<&str> = Some("reinforcement");

    fn configure(parameters: &mut Parameters) -> Self {
        let regimes = parameters.tuned_options().choice::<&[Regime]>(
            "regime",
            &[
                ("both", &[Regime::CALM, Regime::RESTLESS]),
                ("calm", &[Regime::CALM]),
                ("restless", &[Regime::RESTLESS]),
            ],
            "Calm rounds suit few solutions and restless ones many; both takes turns",
        );
        let tempering = parameters.tuned(0.85..=0.995).real_or_auto(
            "tempering",
            0.0..=0.999,
            "From Sinkhorn scaling at 0 to plain belief propagation at 1; auto is the regime's",
        );
        let damping = parameters.tuned(0.0..=0.7).real_or_auto(
            "damping",
            0.0..=0.99,
            "How much of a line's old message a sweep keeps; auto is the regime's",
        );
        let mut regimes = regimes.to_vec();
        for Regime { controls, .. } in &mut regimes {
            controls.tempering = tempering.map_or(controls.tempering, |value| value as f32);
            controls.damping = damping.map_or(controls.damping, |value| value as f32);
        }
        Self {
            regimes,
            round_length: parameters.tuned(20.0..=2000.0).whole(
                "round_length",
                200,
                1..=MAX_COUNT,
                "Sweeps in the first round once the beliefs take shape; a restless one adds one per open cell",
            ),
            round_growth: parameters.whole(
                "round_growth",
                100,
                0..=MAX_COUNT,
                "Sweeps by which each round is longer than the last",
            ),
            finish_steps: parameters.tuned(0.0..=1000.0).whole(
                "finish_steps",
                100,
                0..=MAX_COUNT,
                "Steps of tabu search from a near-solution; 0 turns it off",
            ) as u64,
        }
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let candidates = Candidates::new(&fill_singles(trial)?);
        self.run(trial, &candidates, u64::MAX)
    }
}

impl BeliefPropagation {
    /// Searches for at most this many sweeps.
    pub fn run<S: Shape>(
        &self,
        trial: &mut Trial<S>,
        candidates: &Candidates,
        mut sweeps: u64,
    ) -> Result<(), Stop> {
        let mut beliefs = Beliefs::new(candidates, Level::new());
        let mut finisher = Finisher::new(candidates, self.finish_steps);
        let mut length = self.round_length as u64;
        let choices = candidates.all.len() as f32 / candidates.open.len() as f32;
        for regime in self.regimes.iter().cycle() {
            let regime = regime.for_choices(choices);
            beliefs.reset(trial.rng(), regime.tilt);
            let mut thermostat = Thermostat::new(regime, candidates.open.len(), length);
            while let Some(controls) = thermostat.controls() {
                if sweeps == 0 {
                    return Ok(());
                }
                sweeps -= 1;
                // After many quick steps of tabu search, the trial would let as many slow sweeps
                // pass before it read the clock.
                trial.check_clock()?;
                let fitness = beliefs.sweep(&controls);
                trial.evaluate_known(fitness, beliefs.grid())?;
                trial.next_iteration();
                trial.observe_grid(beliefs.grid(), || Observation {
                    control: Some(thermostat.level().into()),
                    ..Observation::new(fitness)
                });
                thermostat.record(fitness);
                finisher.offer(trial, beliefs.grid(), fitness)?;
            }
            trial.next_restart();
            length += self.round_growth as u64;
        }
        Ok(())
    }
}

/// Hands near-solutions to tabu search.
struct Finisher<'a> {
    candidates: &'a Candidates,
    steps: u64,
    /// Made on first use, which easy puzzles never reach.
    stepper: Option<Stepper<'a>>,
    offers: u64,
    best: Vec<u8>,
    best_fitness: Option<u32>,
}

impl<'a> Finisher<'a> {
    fn new(candidates: &'a Candidates, steps: u64) -> Self {
        Self {
            candidates,
            steps,
            stepper: None,
            offers: 0,
            best: candidates.cells.clone(),
            best_fitness: None,
        }
    }

    fn offer<S: Shape>(
        &mut self,
        trial: &mut Trial<S>,
        grid: &[u8],
        fitness: u32,
    ) -> Result<(), Stop> {
        if self.steps > 0 && fitness <= self.best_fitness.unwrap_or(NEAR) {
            self.best.copy_from_slice(grid);
            self.best_fitness = Some(fitness);
        }
        self.offers += 1;
        if self.offers.is_multiple_of(FINISH_EVERY) && self.best_fitness.take().is_some() {
            let stepper = self
                .stepper
                .get_or_insert_with(|| Stepper::new(self.candidates));
            stepper.round(trial, &self.best, self.steps, |_, _| {})?;
        }
        Ok(())
    }
}
