//! Running one search inside another.

use super::Trial;
use crate::search::operators::population::Individual;
use crate::search::outcome::Stop;
use crate::search::shape::Shape;
use crate::search::solver::Search;
use crate::search::state::State;

/// A search that [`Trial::improve`] is running.
pub(super) struct Inner<S: Shape> {
    /// What it gets in place of a random grid.
    pub start: State<S>,
    pub best: Individual<S>,
    /// Those of the outermost solver, in whose unit the trace is kept.
    pub iterations: u64,
}

impl<S: Shape> Trial<S> {
    /// Runs another search from `state` for at most `evaluations`, and gives the best state that
    /// it met, which may be the first. A [`LocalSearch`](crate::solvers::LocalSearch) is a
    /// built-in solver for this.
    ///
    /// The search works in this trial's form, and gets `state` wherever it asks for a random one.
    /// Its evaluations and improvements are this trial's. Its iterations and samples are not.
    ///
    /// # Panics
    ///
    /// If the search's best grid is not in this trial's form.
    pub fn improve(
        &mut self,
        state: &State<S>,
        search: &impl Search,
        evaluations: u64,
    ) -> Result<State<S>, Stop> {
        if state.fitness() == 0 || !self.can_swap() {
            return Ok(state.clone());
        }
        let inner = Inner {
            start: state.clone(),
            best: Individual {
                cells: self.shape.copy(state.cells()),
                fitness: state.fitness(),
            },
            iterations: self.own_iterations(),
        };
        let outer = self.inner.replace(inner);
        let (counts, draw) = ((self.iterations, self.restarts, self.next_look), self.draw);
        self.next_look = u64::MAX;
        self.watch_for_improvements();

        let ended = self.within(evaluations, |trial| search.search(trial));

        let inner = std::mem::replace(&mut self.inner, outer).expect("it was set above");
        (self.iterations, self.restarts, self.next_look) = counts;
        self.draw_swaps(draw);
        self.watch_for_improvements();
        if !(self.is_endless && ended == Err(Stop::Solved)) {
            ended?;
        }
        let Individual { cells, fitness } = inner.best;
        if fitness == state.fitness() {
            return Ok(inner.start);
        }
        self.keep_if_best(cells.as_ref(), fitness)?;
        self.assert_in_form(cells.as_ref());
        Ok(self.state_unchecked(cells, fitness))
    }

    /// Runs a search for at most `evaluations` more. Using those up does not end the trial.
    pub(in crate::search) fn within(
        &mut self,
        evaluations: u64,
        search: impl FnOnce(&mut Self) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let allowed = self.meter.allowed();
        let end = self.meter.used().saturating_add(evaluations);
        self.meter.allow(allowed.min(end));
        let ended = search(self);
        self.meter.allow(allowed);
        match ended {
            Err(Stop::Evaluations) if end <= allowed => Ok(()),
            ended => ended,
        }
    }

    /// The iterations of the trial's own solver.
    pub(super) fn own_iterations(&self) -> u64 {
        (self.inner.as_ref()).map_or(self.iterations, |inner| inner.iterations)
    }
}
