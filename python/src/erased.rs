//! Trials and states without their shape's type, which a Python class cannot have.

use std::any::Any;

use sudoku_bench::budget::Cancel;
use sudoku_bench::rng::Rng;
use sudoku_bench::search::operators::{Crossover, Move};
use sudoku_bench::search::{Form, Group, Observation, Shape, State, Stop, Swap, SwapError, Trial};
use sudoku_bench::solvers::LocalSearch;

type NewState = Result<Box<dyn AnyState>, Stop>;

/// Declares a trait together with its only implementation, so that each method is written once.
macro_rules! erase {
    ($(#[$doc:meta])* $name:ident for $type:ident { $(fn $method:ident $arguments:tt $(-> $result:ty)? $body:block)* }) => {
        $(#[$doc])*
        pub trait $name: Any + Send {
            $(fn $method $arguments $(-> $result)?;)*
        }

        impl<S: Shape> $name for $type<S> {
            $(fn $method $arguments $(-> $result)? $body)*
        }
    };
}

erase! {
    /// A [`Trial`] of any shape. The states that it is given must be its own.
    AnyTrial for Trial {
        fn digits(&self) -> u8 { self.shape().digits() as u8 }
        fn form(&self) -> Form { self.form() }
        fn rng(&mut self) -> &mut Rng { self.rng() }
        fn groups(&mut self) -> Vec<Group> { self.groups() }
        fn evaluations(&self) -> u64 { self.evaluations() }
        fn remaining(&self) -> Option<u64> { self.remaining() }
        fn best_fitness(&self) -> u32 { self.best_fitness() }
        fn next_iteration(&mut self) { self.next_iteration() }
        fn next_restart(&mut self) { self.next_restart() }
        fn observe(&mut self, observation: Observation) { self.observe(|| observation) }
        fn record(&mut self, name: &str, value: f64) { self.record(name, value) }
        fn check_clock(&self) -> Result<(), Stop> { self.check_clock() }
        fn charge(&mut self, evaluations: u64) -> Result<(), Stop> { self.charge(evaluations) }
        fn mark_self_counted(&mut self) { self.mark_self_counted() }

        fn random_state(&mut self) -> NewState { boxed(self.random_state()) }
        fn state_of(&mut self, cells: &[u8]) -> NewState {
            boxed(self.state_of(self.shape().copy(cells)))
        }
        fn cross(&mut self, mother: &dyn AnyState, father: &dyn AnyState, by: Crossover) -> NewState {
            boxed(self.cross(typed(mother), typed(father), by))
        }
        fn mutate(&mut self, state: &dyn AnyState, change: Move, times: usize) -> NewState {
            boxed(self.mutate(typed(state), change, times))
        }
        fn improve(&mut self, state: &dyn AnyState, by: &LocalSearch, evaluations: u64, cancel: &Cancel) -> NewState {
            boxed(self.until(cancel, |trial| trial.improve(typed(state), by, evaluations)))
        }
        fn conflicts(&self, state: &dyn AnyState) -> Vec<usize> { self.conflicts(typed(state)) }
        fn faults(&self, state: &dyn AnyState) -> Vec<u32> { self.faults(typed(state)) }

        fn propose(&mut self) -> Result<Option<Swap>, Stop> {
            // Where the form has one grid, `random_state` scores it and ends the search.
            if self.can_swap() { Ok(Some(self.propose().0)) } else { self.random_state().map(|_| None) }
        }
        fn swap(&mut self, cells: [usize; 2]) -> Result<Swap, SwapError> {
            self.swap(cells[0], cells[1])
        }
        fn swaps_of(&mut self, pairs: &[[usize; 2]]) -> Result<Vec<Swap>, SwapError> {
            let mut swaps = Vec::with_capacity(pairs.len());
            for &[first, second] in pairs {
                swaps.push(self.swap(first, second)?);
            }
            Ok(swaps)
        }
        fn swaps_around(&mut self, cells: &[usize]) -> Vec<Swap> { self.swaps_around(cells) }

        fn evaluate_swap(&mut self, state: &dyn AnyState, swap: Swap) -> Result<i32, Stop> {
            self.evaluate_swap(typed(state), swap)
        }
        fn evaluate_swaps(&mut self, state: &dyn AnyState, swaps: &[Swap]) -> Result<Vec<i32>, Stop> {
            self.evaluate_swaps(typed(state), swaps)
        }
        fn evaluate_each(&mut self, grids: &[u8], scores: &mut [u32]) -> Result<(), Stop> {
            self.evaluate_each(grids, scores)
        }
    }
}

erase! {
    /// A [`State`] of any shape.
    AnyState for State {
        fn cells(&self) -> &[u8] { self.cells() }
        fn fitness(&self) -> u32 { self.fitness() }
        fn apply(&mut self, swap: Swap) { self.apply(swap) }
        fn copy(&self) -> Box<dyn AnyState> { Box::new(self.clone()) }
    }
}

fn boxed<S: Shape>(state: Result<State<S>, Stop>) -> NewState {
    Ok(Box::new(state?))
}

fn typed<S: Shape>(state: &dyn AnyState) -> &State<S> {
    let state = (state as &dyn Any).downcast_ref();
    state.expect("a trial's states have its shape")
}
