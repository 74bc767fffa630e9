//! A grid in a form that is scored incrementally.

use super::shape::Shape;
use super::swaps::Swap;
use super::tally::Tally;

/// A grid in the trial's [`Form`](crate::search::Form), with the counts that score a [`Swap`] in
/// a few instructions. Get one from [`Trial::random_state`](crate::search::Trial::random_state).
pub struct State<S: Shape> {
    cells: S::Cells,
    tally: S::Tally,
    fitness: u32,
}

impl<S: Shape> State<S> {
    /// `fitness` must be the score of `cells`, and `tally` must have counted nothing.
    pub(super) fn new(mut tally: S::Tally, cells: S::Cells, fitness: u32) -> Self {
        tally.count(cells.as_ref());
        Self {
            cells,
            tally,
            fitness,
        }
    }

    /// The grid in reading order.
    #[inline(always)]
    pub fn cells(&self) -> &[u8] {
        self.cells.as_ref()
    }

    /// The fitness of the grid as it now stands.
    #[inline(always)]
    pub fn fitness(&self) -> u32 {
        self.fitness
    }

    /// Makes the swap.
    ///
    /// The trial does not see this: it costs no evaluation, and the new grid is not logged even if
    /// it is a solution. So score the swap with
    /// [`Trial::evaluate_swap`](crate::search::Trial::evaluate_swap) first. A solver that applies
    /// a swap only to read [`State::fitness`] does work that its count of evaluations leaves out,
    /// and must not claim the [`SAMPLING`](crate::search::SAMPLING) family.
    #[inline(always)]
    pub fn apply(&mut self, swap: Swap) {
        self.fitness = self.fitness.wrapping_add_signed(self.change(swap));
        self.tally.exchange(self.cells.as_ref(), swap.cells());
        swap.apply_to(self.cells.as_mut());
    }

    /// What the swap would add to the fitness.
    #[inline(always)]
    pub(super) fn change(&self, swap: Swap) -> i32 {
        self.tally.change(self.cells(), swap.cells())
    }
}

// By hand, because the derived `clone_from` would allocate.
impl<S: Shape> Clone for State<S> {
    fn clone(&self) -> Self {
        Self {
            cells: self.cells.clone(),
            tally: self.tally.clone(),
            fitness: self.fitness,
        }
    }

    /// `source` must be of the same trial.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.cells.clone_from(&source.cells);
        self.tally.copy_from(&source.tally);
        self.fitness = source.fitness;
    }
}
