//! Running a trial so that its time does not depend on what ran before it.

use crate::budget::{Budget, Cancel};
use crate::model;
use crate::puzzle::Puzzle;
use crate::search::{Logging, Outcome};
use crate::solvers::Configured;

/// Runs the trials of one thread.
pub(super) struct Stopwatch<'a> {
    budget: Budget,
    logging: Logging,
    cancel: &'a Cancel,
}

impl<'a> Stopwatch<'a> {
    pub fn new(budget: Budget, logging: Logging, cancel: &'a Cancel) -> Self {
        Self {
            budget,
            logging,
            cancel,
        }
    }

    /// The outcome, unless the run was cancelled and may have cut it short.
    pub fn run(&mut self, solver: &Configured, puzzle: &Puzzle, seed: u64) -> Option<Outcome> {
        model::wait_for_stragglers();
        let outcome = solver.run_until(Some(self.cancel), puzzle, seed, self.budget, self.logging);
        (!self.cancel.is_requested()).then_some(outcome)
    }
}
