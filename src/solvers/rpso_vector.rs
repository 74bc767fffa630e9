//! The paper's repulsive particle swarm, on the vector form.

use fearless_simd::{Level, dispatch};

use super::population::{self, Individual};
use crate::puzzle::BoxShape;
use crate::search::{Parameters, SAMPLING, Shape, Solver, Stop, Trial, VectorForm};

/// Dimensions are kept in blocks of this many, which the compiler turns into vector code.
const LANES: usize = 16;
type Block<T = f32> = [T; LANES];

pub(super) struct VectorSwarm {
    population: usize,
    inertia: f32,
    attraction: f32,
    repulsion: f32,
    borrowing: f32,
}

struct Particle<S: Shape> {
    position: Vec<Block>,
    velocity: Vec<Block>,
    best: Vec<Block>,
    best_fitness: u32,
    /// The position as a grid.
    current: Individual<S>,
}

/// Where a particle is about to go.
struct Step {
    position: Vec<Block>,
    velocity: Vec<Block>,
    digits: Vec<Block<u8>>,
    /// A word for each dimension, which holds its three random factors as ten bits each.
    random: Vec<Block<u32>>,
}

impl Solver for VectorSwarm {
    const NAME: &str = "rpso-vector";
    const ABOUT: &str = "The paper's repulsive particle swarm on the vector form";
    const FAMILY: &str = SAMPLING;

    fn configure(parameters: &mut Parameters) -> Self {
        let population = population::size(parameters, 50, 2);
        let mut weight =
            |name, default, help| parameters.real(name, default, -100.0..=100.0, help) as f32;
        Self {
            population,
            inertia: weight(
                "inertia",
                0.1,
                "w: the share of velocity kept, and the scale of the last two terms",
            ),
            attraction: weight("attraction", 2.0, "c1: the pull of the particle's own best"),
            repulsion: weight(
                "repulsion",
                -2.0,
                "c2: the pull of a random other particle's best; below 0 it pushes",
            ),
            borrowing: weight(
                "borrowing",
                2.0,
                "c3: the weight of a random particle's velocity",
            ),
        }
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let form = VectorForm::new(trial.sudoku());
        let mut swarm = (0..self.population)
            .map(|_| Particle::random(&form, trial))
            .collect::<Result<Vec<_>, _>>()?;
        let (level, side) = (Level::new(), trial.shape().boxes().side() as f32);
        let mut step = Step::new(swarm[0].position.len());
        loop {
            population::observe(trial, swarm.iter().map(|particle| &particle.current), None);
            for index in 0..swarm.len() {
                let rng = trial.rng();
                let rival = rng.other_than(index, swarm.len());
                let lender = rng.below(swarm.len());
                rng.fill(step.random.as_flattened_mut());
                dispatch!(level, _ => self.fly(&swarm[index], &swarm[rival].best, &swarm[lender].velocity, side, &mut step));
                swarm[index].take(&mut step, &form, trial)?;
            }
            trial.next_iteration();
        }
    }

    fn memory(&self, shape: BoxShape) -> u64 {
        population::memory(self.population, 14, shape)
    }
}

impl VectorSwarm {
    /// The velocity rule. Lanes never mix, so every instruction set gives the same bits.
    #[inline(always)]
    fn fly<S: Shape>(
        &self,
        particle: &Particle<S>,
        rival_best: &[Block],
        lent: &[Block],
        side: f32,
        step: &mut Step,
    ) {
        // Adding this rounds to the nearest whole number and leaves it in the lowest bits.
        const ROUNDER: f32 = (3 << 22) as f32;
        let clamp = |value: f32, low: f32, high: f32| {
            let value = if value < low { low } else { value };
            if value > high { high } else { value }
        };
        for (block, random) in step.random.iter().enumerate() {
            let (x, v, own_best) = (
                particle.position[block],
                particle.velocity[block],
                particle.best[block],
            );
            let (rival_best, lent, random) = (rival_best[block], lent[block], *random);
            let (mut position, mut velocity, mut digits) = ([0.0; LANES], [0.0; LANES], [0; LANES]);
            for lane in 0..LANES {
                let r = |shift: u32| ((random[lane] >> shift & 1023) as i32 as f32 + 0.5) / 1024.0;
                let pull = self.inertia * v[lane]
                    + self.attraction * r(0) * (own_best[lane] - x[lane])
                    + self.inertia * self.repulsion * r(10) * (rival_best[lane] - x[lane])
                    + self.inertia * self.borrowing * r(20) * lent[lane];
                // A settled swarm's velocities would decay into subnormal numbers, which are slow.
                let pull = if pull.abs() < 1e-20 { 0.0 } else { pull };
                velocity[lane] = clamp(pull, 1.0 - side, side - 1.0);
                let rounded = clamp(x[lane] + velocity[lane], 1.0, side) + ROUNDER;
                position[lane] = rounded - ROUNDER;
                digits[lane] = rounded.to_bits() as u8;
            }
            (
                step.position[block],
                step.velocity[block],
                step.digits[block],
            ) = (position, velocity, digits);
        }
    }
}

impl Step {
    fn new(blocks: usize) -> Self {
        let zeros = vec![[0.0; LANES]; blocks];
        Self {
            position: zeros.clone(),
            velocity: zeros,
            digits: vec![[0; LANES]; blocks],
            random: vec![[0; LANES]; blocks],
        }
    }
}

impl<S: Shape> Particle<S> {
    fn random(form: &VectorForm, trial: &mut Trial<S>) -> Result<Self, Stop> {
        let mut cells = trial.givens();
        form.fill(cells.as_mut(), trial.rng());
        let fitness = trial.evaluate(cells.as_ref())?;
        let velocity = vec![[0.0; LANES]; form.cells().len().div_ceil(LANES)];
        let mut position = velocity.clone();
        for (value, &cell) in position.as_flattened_mut().iter_mut().zip(form.cells()) {
            *value = cells.as_ref()[cell].into();
        }
        Ok(Self {
            best: position.clone(),
            position,
            velocity,
            best_fitness: fitness,
            current: Individual { cells, fitness },
        })
    }

    #[inline]
    fn take(
        &mut self,
        step: &mut Step,
        form: &VectorForm,
        trial: &mut Trial<S>,
    ) -> Result<(), Stop> {
        std::mem::swap(&mut self.position, &mut step.position);
        std::mem::swap(&mut self.velocity, &mut step.velocity);
        let cells = self.current.cells.as_mut();
        for (&cell, &digit) in form.cells().iter().zip(step.digits.as_flattened()) {
            cells[cell] = digit;
        }
        self.current.fitness = trial.evaluate(cells)?;
        if self.current.fitness < self.best_fitness {
            self.best_fitness = self.current.fitness;
            self.best.copy_from_slice(&self.position);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Nine;

    #[test]
    fn the_velocity_rule_matches_a_worked_example() {
        let swarm = VectorSwarm::configure(&mut Parameters::new(Vec::new()));
        let all = |value: f32| vec![[value; LANES]];
        let current = Individual::<Nine> {
            cells: [0; 81],
            fitness: 0,
        };
        let particle = Particle {
            position: all(3.0),
            velocity: all(1.0),
            best: all(7.0),
            best_fitness: 0,
            current,
        };
        let mut step = Step::new(1);
        // Lane 0 has r = (1/2, 1/4, 1), lane 1 has r = (1, 0, 0), each to within 1/2048.
        step.random[0][..2].copy_from_slice(&[512 | 256 << 10 | 1023 << 20, 1023]);
        swarm.fly(&particle, &all(9.0), &all(-2.0), 9.0, &mut step);
        assert!((step.velocity[0][0] - (0.1 + 4.0 - 0.3 - 0.4)).abs() < 0.01);
        assert_eq!((step.position[0][0], step.digits[0][0]), (6.0, 6));
        assert_eq!((step.velocity[0][1], step.digits[0][1]), (8.0, 9));
    }
}
