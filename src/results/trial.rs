//! A stored trial, as analysis holds it.

use serde::{Deserialize, Serialize};

use super::plan::TrialId;
use crate::search::{Counted, Outcome, Stop};

/// A row of `trials.csv`, without its text: a million of them must be cheap to hold.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TrialRecord {
    #[serde(skip)]
    pub(crate) id: TrialId,
    /// Why it ended. A success has been checked against the puzzle.
    pub stop: Stop,
    /// Whether it found the smallest solution, if that is known.
    pub is_smallest: Option<bool>,
    /// The fitness of its best grid.
    pub best_fitness: u32,
    /// Candidates scored, or nodes visited. It is 0 if there is no count.
    pub evaluations: u64,
    /// Who counted them.
    pub counted: Counted,
    /// Iterations completed, in the solver's own unit.
    pub iterations: u64,
    /// Its CPU time. An answer that came without one is charged as much as any trial.
    pub cpu_seconds: f64,
}

impl TrialRecord {
    /// A trial that has no place in an experiment.
    pub(crate) fn of(outcome: &Outcome) -> Self {
        Self {
            id: TrialId::default(),
            stop: outcome.stop,
            is_smallest: None,
            best_fitness: outcome.best_fitness,
            evaluations: outcome.evaluations,
            counted: outcome.counted,
            iterations: outcome.iterations,
            cpu_seconds: outcome.cpu_seconds,
        }
    }

    /// The place of its setting in the experiment, from 0.
    pub fn setting(&self) -> usize {
        self.id.setting as usize
    }

    /// The place of its puzzle in the experiment, from 0.
    pub fn puzzle(&self) -> usize {
        self.id.puzzle as usize
    }

    /// Its number among the trials of that setting on that puzzle, from 1.
    pub fn replicate(&self) -> u32 {
        self.id.replicate
    }

    /// Whether it found a solution.
    pub fn solved(&self) -> bool {
        self.stop == Stop::Solved
    }

    /// The same under another numbering of the puzzles.
    pub(crate) fn on_puzzle(mut self, puzzle: u32) -> Self {
        self.id.puzzle = puzzle;
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl TrialRecord {
        pub(crate) fn example(solved: bool, evaluations: u64) -> Self {
            Self {
                id: TrialId::FIRST,
                stop: if solved {
                    Stop::Solved
                } else {
                    Stop::Evaluations
                },
                is_smallest: None,
                best_fitness: if solved { 0 } else { 2 },
                evaluations,
                counted: Counted::Bench,
                iterations: evaluations,
                cpu_seconds: evaluations as f64 / 1000.0,
            }
        }
    }
}
