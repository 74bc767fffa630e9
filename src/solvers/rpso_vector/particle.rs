//! Particles laid out so that the compiler can move many dimensions with one instruction.
//! Dimensions never mix, so every instruction set gives the same bits.

use fearless_simd::{prelude::*, u8x64};

use crate::search::{Shape, Stop, Trial, VectorForm};

/// Dimensions are kept in blocks of this many, whose digits fill the widest vector register.
pub const LANES: usize = 64;

/// Adding this to a small number rounds it to a whole one, and leaves that in the lowest bits.
const ROUNDER: f32 = (3 << 22) as f32;

#[derive(Clone)]
#[repr(align(64))]
pub struct Block {
    pub position: [f32; LANES],
    pub velocity: [f32; LANES],
    pub best: [f32; LANES],
}

impl Block {
    /// Takes a velocity and moves by it, both within the digits. Gives the digits that it comes to.
    #[inline(always)]
    pub fn advance(&mut self, velocity: [f32; LANES], largest: f32) -> [u8; LANES] {
        let mut digits = [0; LANES];
        for lane in 0..LANES {
            self.velocity[lane] = clamp(velocity[lane], 1.0 - largest, largest - 1.0);
            let rounded = clamp(self.position[lane] + self.velocity[lane], 1.0, largest) + ROUNDER;
            self.position[lane] = rounded - ROUNDER;
            digits[lane] = rounded.to_bits() as u8;
        }
        digits
    }
}

/// Unlike `f32::clamp` it has no check that can panic, which would keep the loop from using vectors.
#[inline(always)]
fn clamp(value: f32, low: f32, high: f32) -> f32 {
    let value = if value < low { low } else { value };
    if value > high { high } else { value }
}

/// Where the dimensions of a block lie in a grid.
pub struct Layout {
    pub dimensions: usize,
    /// The first run of cells that has one of them.
    first_run: usize,
    /// For each cell from there on, its lane, or [`LANES`] if it has none.
    lanes: Vec<[u8; LANES]>,
}

impl Layout {
    pub fn of(cells: &[usize]) -> Self {
        let first_run = cells[0] / LANES;
        let mut lanes = vec![[LANES as u8; LANES]; cells[cells.len() - 1] / LANES + 1 - first_run];
        for (lane, &cell) in (0..).zip(cells) {
            lanes[cell / LANES - first_run][cell % LANES] = lane;
        }
        Self {
            dimensions: cells.len(),
            first_run,
            lanes,
        }
    }

    /// Puts the block's digits in their cells.
    #[inline(always)]
    pub fn write(&self, simd: impl Simd, digits: [u8; LANES], cells: &mut [[u8; LANES]]) {
        let digits = u8x64::from_slice(simd, &digits);
        for (lanes, run) in self.lanes.iter().zip(&mut cells[self.first_run..]) {
            let (lanes, old) = (u8x64::from_slice(simd, lanes), u8x64::from_slice(simd, run));
            let is_ours = lanes.simd_lt(LANES as u8);
            is_ours
                .select(digits.swizzle_dyn(lanes), old)
                .store_slice(run);
        }
    }
}

pub struct Particle {
    pub blocks: Vec<Block>,
    /// The position as a grid, in runs of cells. The last run is padded.
    pub cells: Vec<[u8; LANES]>,
    fitness: u32,
    best_fitness: u32,
}

impl Particle {
    pub fn random<S: Shape>(form: &VectorForm, trial: &mut Trial<S>) -> Result<Self, Stop> {
        let mut grid = trial.givens().as_ref().to_vec();
        form.fill(&mut grid, trial.rng());
        let fitness = trial.evaluate(&grid)?;
        let at_rest = |cells: &[usize]| {
            let position =
                std::array::from_fn(|lane| cells.get(lane).map_or(0.0, |&cell| grid[cell].into()));
            Block {
                position,
                velocity: [0.0; LANES],
                best: position,
            }
        };
        let blocks = form.cells().chunks(LANES).map(at_rest).collect();
        grid.resize(grid.len().next_multiple_of(LANES), 0);
        Ok(Self {
            blocks,
            cells: grid.as_chunks().0.to_vec(),
            fitness,
            best_fitness: fitness,
        })
    }

    #[inline(always)]
    pub fn member(&self, shape: impl Shape) -> (&[u8], u32) {
        (&self.cells.as_flattened()[..shape.cells()], self.fitness)
    }
}

/// Evaluates each position, and makes it the particle's best if it is better.
#[inline(always)]
pub fn score<S: Shape>(particles: &mut [Particle], trial: &mut Trial<S>) -> Result<(), Stop> {
    for particle in particles {
        particle.fitness = trial.evaluate(particle.member(trial.shape()).0)?;
        if particle.fitness < particle.best_fitness {
            particle.best_fitness = particle.fitness;
            (particle.blocks.iter_mut()).for_each(|block| block.best = block.position);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_is_rounded_and_kept_among_the_digits() {
        for (pull, velocity, digit) in [
            (3.4, 3.4, 6),
            (3.6, 3.6, 7),
            (20.0, 8.0, 9),
            (-20.0, -8.0, 1),
        ] {
            let mut block = Block {
                position: [3.0; LANES],
                velocity: [0.0; LANES],
                best: [3.0; LANES],
            };
            let digits = block.advance([pull; LANES], 9.0);
            assert_eq!(
                (block.velocity[0], block.position[0], digits[0]),
                (velocity, f32::from(digit), digit)
            );
        }
    }
}
