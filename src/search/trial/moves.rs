//! Grids in the trial's form, and random swaps that keep them in it.

use super::{Inner, Trial};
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
        if let Some(Inner { start, .. }) = &self.inner {
            return Ok((self.shape.copy(start.cells()), start.fitness()));
        }
        self.prepare_form();
        let mut cells = self.givens();
        for group in &self.groups {
            group.fill(cells.as_mut(), &mut self.rng);
        }
        let fitness = self.evaluate(cells.as_ref())?;
        if self.swaps.is_empty() && !self.is_endless {
            Err(Stop::Finished)
        } else {
            Ok((cells, fitness))
        }
    }

    /// A [`Trial::random_grid`] that is ready for incremental scoring. One evaluation.
    pub fn random_state(&mut self) -> Result<State<S>, Stop> {
        if let Some(inner) = &self.inner {
            return Ok(inner.start.clone());
        }
        let (cells, fitness) = self.random_grid()?;
        Ok(self.state_unchecked(cells, fitness))
    }

    /// A grid of the solver's own making, such as a crossover's, made ready for incremental
    /// scoring. One evaluation.
    ///
    /// # Panics
    ///
    /// If the grid has lost a given, or some group does not hold its digits.
    pub fn state_of(&mut self, cells: S::Cells) -> Result<State<S>, Stop> {
        self.assert_in_form(cells.as_ref());
        let fitness = self.evaluate(cells.as_ref())?;
        Ok(self.state_unchecked(cells, fitness))
    }

    /// As [`Trial::state_of`] for a grid that the trial has scored already, and at no cost.
    ///
    /// # Panics
    ///
    /// Also if the grid has another fitness.
    pub fn state_scored(&mut self, cells: S::Cells, fitness: u32) -> State<S> {
        self.assert_in_form(cells.as_ref());
        let score = self.score(cells.as_ref(), self.grading);
        assert_eq!(score, fitness, "the grid has another fitness");
        self.state_unchecked(cells, fitness)
    }

    pub(super) fn assert_in_form(&mut self, cells: &[u8]) {
        self.prepare_form();
        let mut pairs = self.puzzle.givens().cells().iter().zip(cells);
        assert!(
            pairs.all(|(&given, &digit)| given == 0 || given == digit)
                && self.groups.iter().all(|group| group.is_kept_by(cells)),
            "a state must keep the givens, and each box or other group its digits"
        );
    }

    /// A state from a grid that is known to be in the form, and to have this fitness.
    pub(crate) fn state_unchecked(&mut self, cells: S::Cells, fitness: u32) -> State<S> {
        let blank = self
            .blank_tally
            .get_or_insert_with(|| Tally::new(&self.puzzle, self.form, self.grading));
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

    /// Applies the next `count` proposals to a bare grid, without scoring it. It panics where
    /// [`Trial::propose`] does.
    #[inline(always)]
    pub fn apply_random_swaps(&mut self, cells: &mut [u8], count: usize) {
        self.swaps.apply_random::<S>(cells, count, &mut self.rng);
    }

    /// Sets how swaps are drawn.
    pub(crate) fn draw_swaps(&mut self, draw: Draw) {
        if std::mem::replace(&mut self.draw, draw) != draw {
            self.swaps = Swaps::new(&self.groups, draw);
        }
    }

    #[inline]
    pub(super) fn prepare_form(&mut self) {
        if self.groups.is_empty() {
            self.list_groups();
        }
    }

    #[cold]
    fn list_groups(&mut self) {
        self.groups = self.form.groups(&self.puzzle);
        self.group_of = vec![None; self.shape.cells()];
        for (index, group) in (0..).zip(&self.groups) {
            (group.cells.iter()).for_each(|&cell| self.group_of[cell] = Some(index));
        }
        self.swaps = Swaps::new(&self.groups, self.draw);
    }
}
