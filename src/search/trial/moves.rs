//! Grids in the trial's form, and random swaps that keep them in it.

use super::Trial;
use crate::search::form::Group;
use crate::search::metropolis::Chance;
use crate::search::outcome::Stop;
use crate::search::shape::Shape;
use crate::search::state::State;
use crate::search::swaps::{Draw, Swap, Swaps};
use crate::search::tally::Tally;

impl<S: Shape> Trial<S> {
    /// The groups of the solver's [`Form`](crate::search::Form), those without a free cell too.
    pub fn groups(&mut self) -> Vec<Group> {
        self.prepare_form();
        self.groups.clone()
    }

    /// Whether the form has more than one grid, so that there is a swap to propose.
    pub fn can_swap(&mut self) -> bool {
        self.prepare_form();
        !self.swaps.is_empty()
    }

    /// A random grid in the solver's form, and its fitness. One evaluation. If it is the only
    /// such grid, the trial is finished.
    pub fn random_grid(&mut self) -> Result<(S::Cells, u32), Stop> {
        self.prepare_form();
        let mut cells = self.givens();
        for group in &self.groups {
            group.fill(cells.as_mut(), &mut self.rng);
        }
        let fitness = self.evaluate(cells.as_ref())?;
        if self.swaps.is_empty() {
            Err(Stop::Finished)
        } else {
            Ok((cells, fitness))
        }
    }

    /// A [`Trial::random_grid`] that is ready for incremental scoring. One evaluation.
    pub fn random_state(&mut self) -> Result<State<S>, Stop> {
        let (cells, fitness) = self.random_grid()?;
        Ok(self.state_scored(cells, fitness))
    }

    /// A grid of the solver's own making, such as a crossover's, made ready for incremental
    /// scoring. One evaluation.
    ///
    /// # Panics
    ///
    /// If the grid has lost a given, or some group does not hold its digits.
    pub fn state_of(&mut self, cells: S::Cells) -> Result<State<S>, Stop> {
        self.prepare_form();
        let mut pairs = self.puzzle.givens().cells().iter().zip(cells.as_ref());
        assert!(
            pairs.all(|(&given, &digit)| given == 0 || given == digit)
                && self
                    .groups
                    .iter()
                    .all(|group| group.is_kept_by(cells.as_ref())),
            "a state must keep the givens, and each box or other group its digits"
        );
        let fitness = self.evaluate(cells.as_ref())?;
        Ok(self.state_scored(cells, fitness))
    }

    /// A state from a grid in the form that has already been scored.
    pub(crate) fn state_scored(&mut self, cells: S::Cells, fitness: u32) -> State<S> {
        let blank = self
            .blank_tally
            .get_or_insert_with(|| Tally::new(&self.puzzle, self.form));
        State::new(blank.clone(), cells, fitness)
    }

    /// A random swap in a random group, and the random bits with which to decide on it. In a
    /// Takuzu the two cells may hold the same digit.
    ///
    /// # Panics
    ///
    /// Unless [`Trial::random_grid`] or [`Trial::random_state`] has given a grid to swap in, or
    /// [`Trial::can_swap`] has returned true.
    #[inline(always)]
    pub fn propose(&mut self) -> (Swap, Chance) {
        self.swaps.propose::<S>(&mut self.rng)
    }

    /// Applies the next `count` proposals to a bare grid, without scoring it.
    #[inline(always)]
    pub(crate) fn apply_random_swaps(&mut self, cells: &mut [u8], count: usize) {
        self.swaps.apply_random::<S>(cells, count, &mut self.rng);
    }

    /// Sets how swaps are drawn. Call it before asking for a grid.
    pub(crate) fn draw_swaps(&mut self, draw: Draw) {
        debug_assert!(self.groups.is_empty(), "the swaps have been listed");
        self.draw = draw;
    }

    #[inline]
    fn prepare_form(&mut self) {
        if self.groups.is_empty() {
            self.groups = self.form.groups(&self.puzzle);
            self.swaps = Swaps::new(&self.groups, self.draw);
        }
    }
}
