//! Scoring grids and swaps, each for one evaluation.

use super::Trial;
use crate::search::fitness::fitness;
use crate::search::outcome::Stop;
use crate::search::scoring::{Grading, Scoring};
use crate::search::shape::Shape;
use crate::search::state::State;
use crate::search::swaps::Swap;

impl<S: Shape> Trial<S> {
    /// Scores a whole grid, which may have blanks but must keep the givens. One evaluation.
    #[inline(always)]
    pub fn evaluate(&mut self, cells: &[u8]) -> Result<u32, Stop> {
        self.meter.tick()?;
        let fitness = self.score(cells, self.grading);
        if fitness < self.notice_below {
            self.keep_if_best(cells, fitness)?;
            self.record_scored(cells, fitness, false);
        }
        Ok(fitness)
    }

    /// Does what [`Trial::evaluate`] does for each of the grids that lie end to end in `grids`.
    ///
    /// # Panics
    ///
    /// Unless there is one grid for each place in `scores`.
    pub fn evaluate_each(&mut self, grids: &[u8], scores: &mut [u32]) -> Result<(), Stop> {
        let cells = self.shape.cells();
        assert_eq!(grids.len(), cells * scores.len(), "each score needs a grid");
        for (grid, score) in grids.chunks_exact(cells).zip(scores) {
            *score = self.evaluate(grid)?;
        }
        Ok(())
    }

    /// Counts one evaluation of a grid whose fitness the solver keeps up to date itself.
    /// A grid claimed to be the best so far is recounted, so the log never rests on the claim.
    #[inline]
    pub(crate) fn evaluate_known(&mut self, claimed: u32, cells: &[u8]) -> Result<(), Stop> {
        self.meter.tick()?;
        if claimed < self.notice_below {
            let fitness = self.score(cells, self.grading);
            debug_assert_eq!(claimed, fitness);
            let is_current = fitness >= self.best_fitness;
            self.keep_if_best(cells, fitness)?;
            self.record_scored(cells, fitness, is_current);
        }
        Ok(())
    }

    /// What the swap would add to the state's fitness, without making it. One evaluation.
    #[inline(always)]
    pub fn evaluate_swap(&mut self, state: &State<S>, swap: Swap) -> Result<i32, Stop> {
        self.meter.tick()?;
        let change = state.change(swap);
        let fitness = state.fitness().wrapping_add_signed(change);
        if fitness < self.notice_below {
            self.notice_swap(state, swap, fitness)?;
        }
        Ok(change)
    }

    /// What each of the swaps would add to the state's fitness. One evaluation each.
    pub fn evaluate_swaps(&mut self, state: &State<S>, swaps: &[Swap]) -> Result<Vec<i32>, Stop> {
        let mut changes = vec![0; swaps.len()];
        for (change, &swap) in changes.iter_mut().zip(swaps) {
            *change = self.evaluate_swap(state, swap)?;
        }
        Ok(changes)
    }

    /// The fitness of a grid, neither counted nor logged.
    #[inline(always)]
    pub(super) fn score(&self, cells: &[u8], grading: Grading) -> u32 {
        if S::NINE || self.puzzle.as_sudoku().is_some() {
            fitness(self.shape.boxes(), cells)
        } else {
            self.scoring().graded(cells, grading)
        }
    }

    pub(super) fn scoring(&self) -> &Scoring {
        self.scoring.get_or_init(|| Scoring::new(&self.puzzle))
    }

    #[cold]
    #[inline(never)]
    fn notice_swap(&mut self, state: &State<S>, swap: Swap, fitness: u32) -> Result<(), Stop> {
        let mut swapped = self.shape.copy(state.cells());
        swap.apply_to(swapped.as_mut());
        self.keep_if_best(swapped.as_ref(), fitness)?;
        self.record_scored(state.cells(), state.fitness(), true);
        Ok(())
    }
}
