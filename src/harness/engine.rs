//! What runs a trial in this process: a stochastic search or an exact method.

use std::any::Any;
use std::time::Instant;

use crate::budget::Meter;
use crate::puzzle::Puzzle;
use crate::search::{Logging, Outcome};

/// A solver with its parameters set and its type erased.
pub(crate) trait Engine: Send + Sync {
    /// Whether it takes puzzles of this kind.
    fn takes(&self, puzzle: &Puzzle) -> bool;

    /// Why the puzzle is too large for it, in words that follow the solver's name.
    fn check_size(&self, _puzzle: &Puzzle) -> Result<(), String> {
        Ok(())
    }

    /// Runs a trial. Its `cpu_seconds` are only those spent outside this thread.
    fn run(&self, puzzle: &Puzzle, start: Start) -> Outcome;

    /// Whether it searches exhaustively.
    fn is_complete(&self) -> bool {
        false
    }

    /// Whether a limit on evaluations can stop it.
    fn counts_evaluations(&self) -> bool {
        true
    }
}

/// What a trial starts from, besides its puzzle.
pub(crate) struct Start {
    pub seed: u64,
    /// It enforces the budget.
    pub meter: Meter,
    pub logging: Logging,
    /// When the trial's time began to count.
    pub started: Instant,
}

pub(super) fn describe(panic: &(dyn Any + Send)) -> String {
    let text = panic
        .downcast_ref::<String>()
        .map(String::as_str)
        .or(panic.downcast_ref::<&str>().copied());
    format!("it panicked: {}", text.unwrap_or("no message"))
}
