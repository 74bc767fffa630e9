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

use fearless_simd::{Level, Simd, dispatch};
use particle::{Block, LANES, Layout, Particle};

use crate::puzzle::{BoxShape, Puzzle};
use crate::search::operators::population;
use crate::search::{Parameters, SAMPLING, Shape, Solver, Stop, Trial, VectorForm};

/// Slower than this is at rest. A settled swarm's velocities would otherwise decay into subnormal
/// numbers, with which arithmetic is slow.
const LEAST_SPEED: f32 = 1e-20;
/// Each dimension takes a random word, and their number is rounded up to a multiple of this.
const WORDS_DRAWN_TOGETHER: usize = 16;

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
        let (level, shape) = (Level::new(), trial.shape());
        let layouts: Vec<_> = form.cells().chunks(LANES).map(Layout::of).collect();
        loop {
            trial.observe_population(swarm.iter().map(|particle| particle.member(shape)), None);
            // Compiled for each set of vector instructions, of which the best is chosen here.
            dispatch!(level, simd => self.sweep(simd, &mut swarm, &layouts, trial))?;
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
    /// Moves and scores each particle.
    ///
    /// To score a grid that has just been written makes the processor wait. So particles stay
    /// unscored until a move needs the best of one, or the budget ends among them.
    #[inline(always)]
    fn sweep<S: Shape>(
        &self,
        simd: impl Simd,
        swarm: &mut [Particle],
        layouts: &[Layout],
        trial: &mut Trial<S>,
    ) -> Result<(), Stop> {
        let (largest, mut scored) = (trial.shape().digits() as f32, 0);
        let moves = trial
            .remaining()
            .map_or(usize::MAX, |left| (left as usize).saturating_add(1));
        for own in 0..swarm.len().min(moves) {
            let rng = trial.rng();
            let (rival, lender) = (rng.other_than(own, swarm.len()), rng.below(swarm.len()));
            if (scored..own).contains(&rival) {
                particle::score(&mut swarm[scored..own], trial)?;
                scored = own;
            }
            for (block, layout) in layouts.iter().enumerate() {
                let blocks = [own, rival, lender].map(|index| &swarm[index].blocks[block]);
                let velocity = self.velocity(blocks, trial.rng().peek(LANES));
                trial
                    .rng()
                    .skip(layout.dimensions.next_multiple_of(WORDS_DRAWN_TOGETHER));
                let Particle { blocks, cells, .. } = &mut swarm[own];
                layout.write(simd, blocks[block].advance(velocity, largest), cells);
            }
        }
        particle::score(&mut swarm[scored..], trial)
    }

    /// The velocity rule. A word holds the three random factors of a dimension, as ten bits each.
    #[inline(always)]
    fn velocity(&self, [own, rival, lender]: [&Block; 3], words: &[u32]) -> [f32; LANES] {
        let mut velocity = [0.0; LANES];
        for (lane, &word) in words[..LANES].iter().enumerate() {
            // A weight times the factor (bits + 0.5) / 1024, with the exact scalings on the weight.
            let random = |weight: f32, shift: u32| {
                let odd = word << 1 & 2046 << shift | 1 << shift;
                weight / (2048u32 << shift) as f32 * odd as i32 as f32
            };
            let x = own.position[lane];
            let v = self.inertia * own.velocity[lane]
                + random(self.attraction, 0) * (own.best[lane] - x)
                + random(self.inertia * self.repulsion, 10) * (rival.best[lane] - x)
                + random(self.inertia * self.borrowing, 20) * lender.velocity[lane];
            velocity[lane] = if v.abs() < LEAST_SPEED { 0.0 } else { v };
        }
        velocity
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_velocity_rule_matches_a_worked_example() {
        let swarm = VectorSwarm::configure(&mut Parameters::new(Vec::new()));
        let block = |position, velocity, best| Block {
            position: [position; LANES],
            velocity: [velocity; LANES],
            best: [best; LANES],
        };
        let (own, other) = (block(3.0, 1.0, 7.0), block(5.0, -2.0, 9.0));
        // The random factors are about 1/2, 1/4 and 1.
        let words = [512 | 256 << 10 | 1023 << 20; LANES];
        let velocity = swarm.velocity([&own, &other, &other], &words);
        assert!((velocity[0] - (0.1 + 4.0 - 0.3 - 0.4)).abs() < 0.01);
    }
}
