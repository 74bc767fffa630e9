//! What runs a trial: a stochastic search, an exact method, a program or a file of answers.

use std::any::Any;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::budget::{Budget, Cancel, Meter};
use crate::formats::NamedPuzzle;
use crate::puzzle::Puzzle;
use crate::search::{Logging, Outcome, Stop};

/// A solver with its parameters set and its type erased. It gives its reasons for a refusal in
/// words that follow its name.
pub(crate) trait Engine: Send + Sync {
    /// Runs a trial. Its `cpu_seconds` are only those spent outside this thread.
    fn run(&self, puzzle: &Puzzle, start: Start<'_>) -> Outcome;

    /// Whether it takes puzzles of this kind.
    fn takes(&self, _puzzle: &Puzzle) -> bool {
        true
    }

    /// Why it cannot have a puzzle of a kind that it takes.
    fn check_size(&self, _puzzle: &Puzzle) -> Result<(), String> {
        Ok(())
    }

    /// Why nothing in this budget could stop it.
    fn check_budget(&self, budget: Budget) -> Result<(), &'static str> {
        if !self.counts_evaluations() && budget.seconds.is_none() {
            return Err("cannot count evaluations; add seconds to [budget]");
        }
        Ok(())
    }

    /// Whether it searches exhaustively.
    fn is_complete(&self) -> bool {
        false
    }

    /// Whether a limit on evaluations can stop it.
    fn counts_evaluations(&self) -> bool {
        true
    }

    /// Reads its answers to these puzzles, if it is a file of answers. An answer to another
    /// puzzle is a mistake, unless these are only a sample.
    fn read_answers(&self, _puzzles: &[NamedPuzzle], _is_sample: bool) -> Result<(), String> {
        Ok(())
    }

    /// What a user would type to start a trial, if it is a program.
    fn command_line(&self, _budget: Budget) -> Option<String> {
        None
    }

    /// The files that decide its rows, each under the name by which the experiment knows it.
    fn files(&self) -> Vec<(String, PathBuf)> {
        Vec::new()
    }
}

/// A trial to be run, apart from its solver and its puzzle.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Task<'a> {
    pub seed: u64,
    pub budget: Budget,
    pub logging: Logging,
    /// Whether it has been run before. A slower machine must then not run out of time.
    pub is_rerun: bool,
    /// The evaluations after which its time was up that first time.
    pub cutoff: Option<u64>,
    /// Whether it should run in another process than it did then, if it can.
    #[serde(skip)]
    pub is_elsewhere: bool,
    /// Its puzzle's name and its replicate, in an experiment.
    #[serde(skip)]
    pub trial: (&'a str, u32),
    #[serde(skip)]
    pub cancel: Option<&'a Cancel>,
}

impl Task<'_> {
    pub fn new(seed: u64, budget: Budget, logging: Logging) -> Self {
        Self {
            seed,
            budget,
            logging,
            ..Self::default()
        }
    }

    /// The same, for a trial that has been run before and ended so.
    pub fn again(mut self, stop: Stop, evaluations: u64) -> Self {
        self.is_rerun = true;
        self.cutoff = (stop == Stop::Seconds).then_some(evaluations);
        self
    }

    /// The CPU time that it may use. A limit too distant to represent is no limit.
    pub(super) fn time_limit(&self) -> Option<Duration> {
        let mut seconds = self.budget.seconds?.max(0.0);
        if self.is_rerun {
            seconds = 10.0 * seconds + 1.0;
        }
        Duration::try_from_secs_f64(seconds).ok()
    }
}

/// A task whose time has begun to count.
pub(crate) struct Start<'a> {
    pub task: Task<'a>,
    /// It enforces the budget.
    pub meter: Meter,
    pub started: Instant,
}

pub(super) fn describe(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or(panic.downcast_ref::<&str>().copied());
    format!("it panicked: {}", text.unwrap_or("no message"))
}
