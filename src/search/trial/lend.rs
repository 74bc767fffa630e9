//! Lending a trial to a solver in another language.

use super::Trial;
use crate::budget::Meter;
use crate::search::outcome::Logging;
use crate::search::shape::Shape;

impl<S: Shape> Trial<S> {
    /// Hands the trial to code that must own it for a while, such as an object of another
    /// language. `borrower` gives it back, together with its own result.
    pub fn lend<T>(&mut self, borrower: impl FnOnce(Self) -> (Self, T)) -> T {
        let (puzzle, meter) = (self.puzzle.clone(), Meter::unlimited());
        let stand_in = Self::new(
            self.shape,
            puzzle,
            self.seed,
            meter,
            Logging::NONE,
            self.started,
        );
        let (returned, result) = borrower(std::mem::replace(self, stand_in));
        *self = returned;
        result
    }
}
