//! The paper's repulsive particle swarm, on the vector form.
//!
//! M. Perez and T. Marwala, *Stochastic Optimization Approaches for Solving Sudoku*,
//! arXiv:0805.0697 (2008).
//!
//! ```text
//! start each particle at rest, at a random position x
//! repeat, for each particle in turn:
//!     pick a random rival, and a random lender
//!     in each dimension, with each r drawn afresh from 0 to 1:
//!         v = inertia · v + attraction · r · (own best − x)
//!           + inertia · repulsion · r · (rival's best − x) + inertia · borrowing · r · lender's v
//!         x = x + v, rounded and kept among the digits
//!     if x is better than its best, it becomes the best
//! ```

mod particle;

use fearless_simd::{Level, dispatch};
use particle::{Dimension, Particle, Step};

use crate::puzzle::{BoxShape, Puzzle};
use crate::search::operators::population;
use crate::search::{Parameters, SAMPLING, Shape, Solver, Stop, Trial, VectorForm};

pub(super) struct VectorSwarm {
    population: usize,
    inertia: f32,
    attraction: f32,
    repulsion: f32,
    borrowing: f32,
}

impl Solver for VectorSwarm {
    const NAME: &str = "rpso-vector";
    const ABOUT: &str = "The paper's repulsive particle swarm on the vector form";
    const FAMILY: &str = SAMPLING;

    fn configure(parameters: &mut Parameters) -> Self {
        let population = population::size(parameters.tuned(2.0..=200.0), 50, 2);
        let mut weight = |name, default, tuned, help| {
            parameters
                .tuned(tuned)
                .real(name, default, -100.0..=100.0, help) as f32
        };
        Self {
            population,
            inertia: weight(
                "inertia",
                0.1,
                0.0..=1.0,
                "w: the share of velocity kept, and the scale of the last two terms",
            ),
            attraction: weight(
                "attraction",
                2.0,
                0.0..=4.0,
                "c1: the pull of the particle's own best",
            ),
            repulsion: weight(
                "repulsion",
                -2.0,
                -4.0..=0.0,
                "c2: the pull of a random other particle's best; below 0 it pushes",
            ),
            borrowing: weight(
                "borrowing",
                2.0,
                0.0..=4.0,
                "c3: the weight of a random particle's velocity",
            ),
        }
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let form = VectorForm::of(trial.puzzle());
        let mut swarm = (0..self.population)
            .map(|_| Particle::random(&form, trial))
            .collect::<Result<Vec<_>, _>>()?;
        let (level, mut step) = (
            Level::new(),
            Step::new(form.cells().len(), trial.shape().digits()),
        );
        loop {
            trial.observe_population(swarm.iter().map(Particle::member), None);
            for index in 0..swarm.len() {
                let rng = trial.rng();
                let rival = &swarm[rng.other_than(index, swarm.len())];
                let lender = &swarm[rng.below(swarm.len())];
                step.draw(rng);
                // Compiled for each set of vector instructions, of which the best is chosen here.
                dispatch!(level, _ => step.plan(&swarm[index], rival, lender, |at| self.velocity(at)));
                swarm[index].take(&mut step, &form, trial)?;
            }
            trial.next_iteration();
        }
    }

    fn takes(&self, _: &Puzzle) -> bool {
        true
    }

    fn memory(&self, shape: BoxShape) -> u64 {
        population::memory(self.population, 14, shape)
    }
}

impl VectorSwarm {
    /// The velocity rule.
    #[inline(always)]
    fn velocity(&self, at: Dimension) -> f32 {
        self.inertia * at.velocity
            + self.attraction * at.random[0] * (at.own_best - at.position)
            + self.inertia * self.repulsion * at.random[1] * (at.rival_best - at.position)
            + self.inertia * self.borrowing * at.random[2] * at.lent_velocity
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_velocity_rule_matches_a_worked_example() {
        let swarm = VectorSwarm::configure(&mut Parameters::new(Vec::new()));
        let at = Dimension {
            position: 3.0,
            velocity: 1.0,
            own_best: 7.0,
            rival_best: 9.0,
            lent_velocity: -2.0,
            random: [0.5, 0.25, 1.0],
        };
        assert!((swarm.velocity(at) - (0.1 + 4.0 - 0.3 - 0.4)).abs() < 1e-5);
    }
}
