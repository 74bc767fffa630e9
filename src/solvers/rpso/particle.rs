//! A particle that keeps track of its strays: the cells in which it differs from its best grid.
//! There are only a few, and looking through the whole grid for them would take most of a move.
//! Its fitness is kept up to date swap by swap.

use super::velocity::Velocity;
use crate::search::{Group, Shape, State, Stop, Swap, Trial};

/// The free cells, group by group. A cell's place in this list is its rank.
pub struct FreeCells {
    /// For each rank, its cell and the first rank of its group.
    ranked: Vec<(usize, usize)>,
    rank_of: Vec<usize>,
}

impl FreeCells {
    pub fn new(groups: &[Group], cells: usize) -> Self {
        let (mut ranked, mut rank_of) = (Vec::new(), vec![0; cells]);
        for group in groups {
            let first = ranked.len();
            for &cell in &group.cells {
                rank_of[cell] = ranked.len();
                ranked.push((cell, first));
            }
        }
        Self { ranked, rank_of }
    }
}

pub struct Particle<'a, S: Shape> {
    free: &'a FreeCells,
    state: State<S>,
    best: S::Cells,
    best_fitness: u32,
    /// A bit for each rank.
    strays: Vec<u64>,
}

impl<'a, S: Shape> Particle<'a, S> {
    pub fn random(free: &'a FreeCells, trial: &mut Trial<S>) -> Result<Self, Stop> {
        let state = trial.random_state()?;
        Ok(Self {
            free,
            best: trial.shape().copy(state.cells()),
            best_fitness: state.fitness(),
            state,
            strays: vec![0; free.ranked.len() / 64 + 1],
        })
    }

    #[inline(always)]
    pub fn cells(&self) -> &[u8] {
        self.state.cells()
    }

    #[inline(always)]
    pub fn best(&self) -> &[u8] {
        self.best.as_ref()
    }

    pub fn member(&self) -> (&[u8], u32) {
        (self.cells(), self.state.fitness())
    }

    /// Makes a swap, and adds it to the velocity.
    #[inline(always)]
    pub fn swap(&mut self, swap: Swap, velocity: &mut Velocity) {
        let [first, second] = swap.cells();
        let (one, other) = (self.cells()[first], self.cells()[second]);
        for (cell, digit) in [(first, other), (second, one)] {
            let (rank, is_stray) = (self.free.rank_of[cell], digit != self.best()[cell]);
            let word = &mut self.strays[rank / 64];
            *word = *word & !(1 << (rank % 64)) | u64::from(is_stray) << (rank % 64);
        }
        self.state.apply(swap);
        velocity.push(swap);
    }

    /// The rank of the first stray at or after `from`.
    #[inline(always)]
    pub fn next_stray(&self, from: usize) -> Option<usize> {
        let mut word = from / 64;
        let mut bits = self.strays[word] & u64::MAX << (from % 64);
        while bits == 0 {
            word += 1;
            bits = *self.strays.get(word)?;
        }
        Some(64 * word + bits.trailing_zeros() as usize)
    }

    /// The swap that brings a stray its digit of the best grid, from another stray of its group.
    #[inline(always)]
    pub fn swap_that_restores(&self, stray: usize) -> Swap {
        let (cell, mut from) = self.free.ranked[stray];
        loop {
            let rank = self.next_stray(from).expect("a group keeps its digits");
            let holder = self.free.ranked[rank].0;
            if self.cells()[holder] == self.best()[cell] {
                return Swap::of([cell, holder]);
            }
            from = rank + 1;
        }
    }

    /// Evaluates the grid, and makes it the best if it is no worse.
    #[inline(always)]
    pub fn score(&mut self, trial: &mut Trial<S>) -> Result<(), Stop> {
        trial.evaluate_known(self.state.fitness(), self.state.cells())?;
        if self.state.fitness() <= self.best_fitness {
            self.best.as_mut().copy_from_slice(self.state.cells());
            self.best_fitness = self.state.fitness();
            self.strays.fill(0);
        }
        Ok(())
    }
}
