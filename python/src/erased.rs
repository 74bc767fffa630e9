//! Trials and states without their shape's type, which a Python class cannot have.

use std::any::Any;

use sudoku_bench::puzzle::Puzzle;
use sudoku_bench::rng::Rng;
use sudoku_bench::search::{Group, Observation, Shape, State, Stop, Swap, Trial};

/// Each method is that of [`Trial`] with the same name.
pub trait AnyTrial: Any + Send {
    fn puzzle(&self) -> &Puzzle;
    fn rng(&mut self) -> &mut Rng;
    fn groups(&mut self) -> Vec<Group>;
    fn evaluations(&self) -> u64;
    fn best_fitness(&self) -> u32;
    fn next_iteration(&mut self);
    fn next_restart(&mut self);
    fn observe(&mut self, observation: Observation);
    fn check_clock(&self) -> Result<(), Stop>;
    fn random_state(&mut self) -> Result<Box<dyn AnyState>, Stop>;
    fn state_of(&mut self, cells: &[u8]) -> Result<Box<dyn AnyState>, Stop>;
    /// With no swap to make, the search is finished.
    fn propose(&mut self) -> Result<Swap, Stop>;
    /// `state` must be one of this trial's.
    fn evaluate_swap(&mut self, state: &dyn AnyState, swap: Swap) -> Result<i32, Stop>;
    fn evaluate_each(&mut self, grids: &[u8], scores: &mut [u32]) -> Result<(), Stop>;
}

/// A [`State`] of any shape.
pub trait AnyState: Any + Send {
    fn cells(&self) -> &[u8];
    fn fitness(&self) -> u32;
    fn apply(&mut self, swap: Swap);
    fn copy(&self) -> Box<dyn AnyState>;
}

impl<S: Shape> AnyTrial for Trial<S> {
    fn puzzle(&self) -> &Puzzle {
        self.puzzle()
    }

    fn rng(&mut self) -> &mut Rng {
        self.rng()
    }

    fn groups(&mut self) -> Vec<Group> {
        self.groups()
    }

    fn evaluations(&self) -> u64 {
        self.evaluations()
    }

    fn best_fitness(&self) -> u32 {
        self.best_fitness()
    }

    fn next_iteration(&mut self) {
        self.next_iteration();
    }

    fn next_restart(&mut self) {
        self.next_restart();
    }

    fn observe(&mut self, observation: Observation) {
        self.observe(|| observation);
    }

    fn check_clock(&self) -> Result<(), Stop> {
        self.check_clock()
    }

    fn random_state(&mut self) -> Result<Box<dyn AnyState>, Stop> {
        Ok(Box::new(self.random_state()?))
    }

    fn state_of(&mut self, cells: &[u8]) -> Result<Box<dyn AnyState>, Stop> {
        Ok(Box::new(self.state_of(self.shape().copy(cells))?))
    }

    fn propose(&mut self) -> Result<Swap, Stop> {
        if self.can_swap() {
            Ok(self.propose().0)
        } else {
            Err(Stop::Finished)
        }
    }

    fn evaluate_swap(&mut self, state: &dyn AnyState, swap: Swap) -> Result<i32, Stop> {
        let state = (state as &dyn Any).downcast_ref();
        self.evaluate_swap(state.expect("a trial's states have its shape"), swap)
    }

    fn evaluate_each(&mut self, grids: &[u8], scores: &mut [u32]) -> Result<(), Stop> {
        self.evaluate_each(grids, scores)
    }
}

impl<S: Shape> AnyState for State<S> {
    fn cells(&self) -> &[u8] {
        self.cells()
    }

    fn fitness(&self) -> u32 {
        self.fitness()
    }

    fn apply(&mut self, swap: Swap) {
        self.apply(swap);
    }

    fn copy(&self) -> Box<dyn AnyState> {
        Box::new(self.clone())
    }
}
