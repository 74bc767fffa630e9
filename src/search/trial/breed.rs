//! The operators of the genetic algorithms, applied to states.

use super::Trial;
use crate::search::operators::{Crossover, Encoding, Move, Representation};
use crate::search::outcome::Stop;
use crate::search::shape::Shape;
use crate::search::state::State;

impl<S: Shape> Trial<S> {
    /// A child of two states. One evaluation. The trial fails if [`Crossover::check`] does.
    pub fn cross(
        &mut self,
        mother: &State<S>,
        father: &State<S>,
        crossover: Crossover,
    ) -> Result<State<S>, Stop> {
        if let Err(unfit) = crossover.check(&self.puzzle, self.form) {
            return Err(self.fail(unfit.to_string()));
        }
        let cross = crossover.children[self.rng.below(crossover.children.len())];
        let parents = [mother.cells(), father.cells()];
        self.child_of(mother, |encoding, child, trial| {
            cross(encoding, parents, child, trial.rng())
        })
    }

    /// A copy of the state in which the move has been made `times` times. One evaluation.
    pub fn mutate(
        &mut self,
        state: &State<S>,
        change: Move,
        times: usize,
    ) -> Result<State<S>, Stop> {
        let times = if self.can_swap() { times } else { 0 };
        self.child_of(state, |encoding, child, trial| {
            change.apply(times, encoding, child, trial)
        })
    }

    fn child_of(
        &mut self,
        parent: &State<S>,
        operate: impl FnOnce(&Encoding, &mut [u8], &mut Self),
    ) -> Result<State<S>, Stop> {
        let encoding = (self.encoding.take())
            .unwrap_or_else(|| Encoding::new(Representation::Box, false, self));
        let mut child = self.shape.copy(parent.cells());
        operate(&encoding, child.as_mut(), self);
        self.encoding = Some(encoding);
        let fitness = self.evaluate(child.as_ref())?;
        Ok(self.state_unchecked(child, fitness))
    }
}
