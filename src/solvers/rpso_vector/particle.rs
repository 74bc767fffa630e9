//! Particles laid out so that the compiler can move many dimensions with one instruction.
//! Dimensions never mix, so every instruction set gives the same bits.

use crate::rng::Rng;
use crate::search::{Shape, Stop, Trial, VectorForm};

/// Dimensions are kept in blocks of this many, the most that one vector register holds.
const LANES: usize = 16;
type Block<T = f32> = [T; LANES];

/// Adding this to a small number rounds it to a whole one, and leaves that in the lowest bits.
const ROUNDER: f32 = (3 << 22) as f32;
/// Slower than this is at rest. A settled swarm's velocities would otherwise decay into subnormal
/// numbers, with which arithmetic is slow.
const LEAST_SPEED: f32 = 1e-20;

/// What the velocity rule sees of one dimension.
pub struct Dimension {
    pub position: f32,
    pub velocity: f32,
    pub own_best: f32,
    pub rival_best: f32,
    pub lent_velocity: f32,
    /// Three factors between 0 and 1, each with 1,024 levels.
    pub random: [f32; 3],
}

pub struct Particle<S: Shape> {
    position: Vec<Block>,
    velocity: Vec<Block>,
    best: Vec<Block>,
    best_fitness: u32,
    /// The position as a grid.
    cells: S::Cells,
    fitness: u32,
}

/// Where a particle is about to go.
pub struct Step {
    largest_digit: f32,
    position: Vec<Block>,
    velocity: Vec<Block>,
    digits: Vec<Block<u8>>,
    /// A word for each dimension, which holds its three random factors as ten bits each.
    random: Vec<Block<u32>>,
}

impl Step {
    pub fn new(dimensions: usize, largest_digit: usize) -> Self {
        let blocks = dimensions.div_ceil(LANES);
        Self {
            largest_digit: largest_digit as f32,
            position: vec![[0.0; LANES]; blocks],
            velocity: vec![[0.0; LANES]; blocks],
            digits: vec![[0; LANES]; blocks],
            random: vec![[0; LANES]; blocks],
        }
    }

    #[inline]
    pub fn draw(&mut self, rng: &mut Rng) {
        rng.fill(self.random.as_flattened_mut());
    }

    /// Applies `rule` in every dimension, and keeps the speed and the position within the digits.
    #[inline(always)]
    pub fn plan<S: Shape>(
        &mut self,
        particle: &Particle<S>,
        rival: &Particle<S>,
        lender: &Particle<S>,
        rule: impl Fn(Dimension) -> f32,
    ) {
        let largest = self.largest_digit;
        for (block, &random) in self.random.iter().enumerate() {
            let (x, v, own_best) = (
                particle.position[block],
                particle.velocity[block],
                particle.best[block],
            );
            let (rival_best, lent) = (rival.best[block], lender.velocity[block]);
            let (mut position, mut velocity, mut digits) = ([0.0; LANES], [0.0; LANES], [0; LANES]);
            for lane in 0..LANES {
                let factor =
                    |shift: u32| ((random[lane] >> shift & 1023) as i32 as f32 + 0.5) / 1024.0;
                let pull = rule(Dimension {
                    position: x[lane],
                    velocity: v[lane],
                    own_best: own_best[lane],
                    rival_best: rival_best[lane],
                    lent_velocity: lent[lane],
                    random: [factor(0), factor(10), factor(20)],
                });
                let pull = if pull.abs() < LEAST_SPEED { 0.0 } else { pull };
                velocity[lane] = clamp(pull, 1.0 - largest, largest - 1.0);
                let rounded = clamp(x[lane] + velocity[lane], 1.0, largest) + ROUNDER;
                position[lane] = rounded - ROUNDER;
                digits[lane] = rounded.to_bits() as u8;
            }
            self.position[block] = position;
            self.velocity[block] = velocity;
            self.digits[block] = digits;
        }
    }
}

/// Unlike `f32::clamp` it has no check that can panic, which would keep the loop from using vectors.
#[inline(always)]
fn clamp(value: f32, low: f32, high: f32) -> f32 {
    let value = if value < low { low } else { value };
    if value > high { high } else { value }
}

impl<S: Shape> Particle<S> {
    pub fn random(form: &VectorForm, trial: &mut Trial<S>) -> Result<Self, Stop> {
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
            cells,
            fitness,
        })
    }

    pub fn member(&self) -> (&[u8], u32) {
        (self.cells.as_ref(), self.fitness)
    }

    /// Makes the planned step and evaluates it.
    #[inline]
    pub fn take(
        &mut self,
        step: &mut Step,
        form: &VectorForm,
        trial: &mut Trial<S>,
    ) -> Result<(), Stop> {
        std::mem::swap(&mut self.position, &mut step.position);
        std::mem::swap(&mut self.velocity, &mut step.velocity);
        let cells = self.cells.as_mut();
        for (&cell, &digit) in form.cells().iter().zip(step.digits.as_flattened()) {
            cells[cell] = digit;
        }
        self.fitness = trial.evaluate(cells)?;
        if self.fitness < self.best_fitness {
            self.best_fitness = self.fitness;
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
    fn a_step_is_rounded_and_kept_among_the_digits() {
        let all = |value: f32| vec![[value; LANES]];
        let particle = Particle::<Nine> {
            position: all(3.0),
            velocity: all(0.0),
            best: all(3.0),
            best_fitness: 0,
            cells: [0; 81],
            fitness: 0,
        };
        let mut step = Step::new(LANES, 9);
        for (pull, velocity, digit) in [
            (3.4, 3.4, 6),
            (3.6, 3.6, 7),
            (20.0, 8.0, 9),
            (-20.0, -8.0, 1),
        ] {
            step.plan(&particle, &particle, &particle, |_| pull);
            assert_eq!(
                (step.velocity[0][0], step.position[0][0], step.digits[0][0]),
                (velocity, f32::from(digit), digit)
            );
        }
    }
}
