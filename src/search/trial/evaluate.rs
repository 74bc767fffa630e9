//! Scoring grids and swaps, each for one evaluation.

use super::Trial;
use crate::search::fitness::{fitness, fitness_of_each};
use crate::search::outcome::Stop;
use crate::search::shape::Shape;
use crate::search::state::State;
use crate::search::swaps::Swap;

impl<S: Shape> Trial<S> {
    /// Scores a whole grid, which may have blanks but must keep the givens. One evaluation.
    #[inline]
    pub fn evaluate(&mut self, cells: &[u8]) -> Result<u32, Stop> {
        self.meter.tick()?;
        let fitness = self.score(cells);
        if fitness < self.notice_below {
            self.notice_grid(cells, fitness)?;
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
        let is_classic = self.variant.is_none();
        if is_classic {
            fitness_of_each(self.shape.boxes(), grids, scores);
        }
        for (grid, score) in grids.chunks_exact(cells).zip(scores) {
            self.meter.tick()?;
            if !is_classic {
                *score = self.score(grid);
            }
            if *score < self.notice_below {
                self.notice_grid(grid, *score)?;
            }
        }
        Ok(())
    }

    /// Counts one evaluation of a grid whose fitness the solver keeps up to date itself.
    /// A grid claimed to be the best so far is recounted, so the log never rests on the claim.
    #[inline]
    pub(crate) fn evaluate_known(&mut self, claimed: u32, cells: &[u8]) -> Result<(), Stop> {
        self.meter.tick()?;
        if claimed < self.notice_below {
            let fitness = self.score(cells);
            if claimed < self.best_fitness {
                debug_assert_eq!(claimed, fitness);
                return self.notice_grid(cells, fitness);
            }
            self.record_scored(cells, fitness, true);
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
            self.notice_swap(state, swap.cells(), fitness)?;
        }
        Ok(change)
    }

    /// The fitness of a grid, neither counted nor logged.
    #[inline(always)]
    pub(super) fn score(&self, cells: &[u8]) -> u32 {
        match &self.variant {
            Some(scoring) if !S::NINE => scoring.fitness(cells),
            _ => fitness(self.shape.boxes(), cells),
        }
    }

    #[cold]
    fn notice_grid(&mut self, cells: &[u8], fitness: u32) -> Result<(), Stop> {
        if fitness < self.best_fitness {
            self.best.as_mut().copy_from_slice(cells);
            self.improved(fitness)?;
        }
        self.record_scored(cells, fitness, false);
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn notice_swap(
        &mut self,
        state: &State<S>,
        [first, second]: [usize; 2],
        fitness: u32,
    ) -> Result<(), Stop> {
        if fitness < self.best_fitness {
            self.best.as_mut().copy_from_slice(state.cells());
            self.best.as_mut().swap(first, second);
            self.improved(fitness)?;
        }
        self.record_scored(state.cells(), state.fitness(), true);
        Ok(())
    }
}
