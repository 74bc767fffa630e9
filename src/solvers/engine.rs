//! What runs a trial. Searches, exact methods and outside programs all look like this.

use std::any::Any;
use std::time::Instant;

use crate::budget::{Budget, Meter};
use crate::puzzle::{Grid, Puzzle};
use crate::search::{Logging, Outcome, Stop, fitness_of};

/// A solver with its parameters set and its type erased.
pub(crate) trait Engine: Send + Sync {
    /// Whether it takes puzzles of this kind.
    fn takes(&self, puzzle: &Puzzle) -> bool;

    /// Why the puzzle is too large for it, in words that follow the solver's name.
    fn check_size(&self, _puzzle: &Puzzle) -> Result<(), String> {
        Ok(())
    }

    /// Why it cannot keep to a budget, in words that follow the solver's name.
    fn check_budget(&self, budget: Budget) -> Result<(), String> {
        if self.counts_evaluations() || budget.seconds.is_some() {
            Ok(())
        } else {
            Err("cannot count evaluations; add seconds to [budget]".to_owned())
        }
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

    /// Whether the trial runs in another process. Its outcome then has the trial's times, and
    /// what this thread spends on waiting for it does not count.
    fn runs_elsewhere(&self) -> bool {
        false
    }

    /// How the experiment describes it, if it is an outside program.
    fn outside(&self) -> Option<&Outside> {
        None
    }

    /// What starts a trial, if it is an outside program.
    fn command_line(&self, _budget: Budget) -> Option<String> {
        None
    }
}

/// The keys that make a solver an outside program.
#[derive(Clone)]
pub(crate) struct Outside {
    pub command: Vec<String>,
    pub input: String,
}

/// What a trial starts from, besides its puzzle.
pub(crate) struct Start {
    pub seed: u64,
    pub budget: Budget,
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

/// The outcome of a trial that has either a solution or nothing better than the givens.
pub(super) fn bare_outcome(
    puzzle: &Puzzle,
    solution: Option<Grid>,
    stop: Stop,
    nodes: u64,
    fault: Option<String>,
) -> Outcome {
    Outcome {
        stop,
        best_fitness: if solution.is_some() {
            0
        } else {
            fitness_of_givens(puzzle)
        },
        grid: solution.unwrap_or_else(|| puzzle.givens().clone()),
        evaluations: nodes,
        iterations: nodes,
        seconds: 0.0,
        cpu_seconds: 0.0,
        trace: Vec::new(),
        samples: Vec::new(),
        counted: crate::search::Counted::Bench,
        metrics: Default::default(),
        fault,
        frames: Vec::new(),
    }
}

pub(super) fn fitness_of_givens(puzzle: &Puzzle) -> u32 {
    fitness_of(puzzle, puzzle.givens().cells())
}
