//! A solver with its parameters set, and the bench's side of a trial: timing and checking.

use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::clocks::Clocks;
use super::engine::{Engine, Start, Task, describe};
use super::method::{Method, Origin};
use super::outcomes::{check_outcome, close_trace, failure, forget_grid};
use crate::budget::{Budget, Cancel, Meter};
use crate::puzzle::Puzzle;
use crate::search::{Counted, Frame, Logging, Outcome, Parameter, Recording, Stop};

/// How long a function may go without scoring, under a budget that does not limit time.
const STALL: Duration = Duration::from_secs(10);

/// A method with every parameter set, ready to run trials on any thread.
#[derive(Clone)]
pub struct Configured {
    pub(super) method: Method,
    pub(super) parameters: Vec<Parameter>,
    /// Whether singles are filled in first.
    pub(super) propagate: bool,
    pub(crate) engine: Arc<dyn Engine>,
    /// What to suggest for a puzzle that this one cannot take.
    pub(super) others: Arc<Vec<Method>>,
}

/// Why a solver cannot be run on a puzzle.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unfit(String);

impl Configured {
    /// The method behind it.
    pub fn method(&self) -> &Method {
        &self.method
    }

    /// Every parameter, with the value in use.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// Whether it searches exhaustively, so that an evaluation is a node and not a candidate.
    pub fn is_complete(&self) -> bool {
        self.engine.is_complete()
    }

    /// Whether a limit on evaluations can stop it.
    pub fn counts_evaluations(&self) -> bool {
        self.engine.counts_evaluations()
    }

    /// Whether it takes this kind of puzzle, and would fit in memory.
    pub fn check(&self, puzzle: &Puzzle) -> Result<(), Unfit> {
        let fits = if !self.engine.takes(puzzle) {
            Err(self.refusal(puzzle))
        } else if self.propagate && self.is_complete() {
            // Singles may make the model small enough.
            Ok(())
        } else {
            self.engine.check_size(puzzle)
        };
        fits.map_err(|reason| Unfit(format!("{} {reason}", self.method.name())))
    }

    /// Names the parameter that keeps it from a puzzle, or else the methods that take that.
    fn refusal(&self, puzzle: &Puzzle) -> String {
        let takes = |method: &Method, settings: &[(&str, &str)]| {
            let solver = method.configure(settings);
            solver.map(|solver| solver.engine.takes(puzzle))
        };
        let refused = format!("cannot solve {} puzzles", puzzle.kind());
        let hinders =
            |own: &&Parameter| takes(&self.method, &[(own.name, &own.value)]) == Ok(false);
        if takes(&self.method, &[]) == Ok(true)
            && let Some(own) = self.parameters.iter().find(hinders)
        {
            let (name, value, default) = (own.name, &own.value, &own.default);
            return format!("{refused} with {name} = {value}; it can with {name} = {default}");
        }
        let able = self
            .others
            .iter()
            .filter(|other| takes(other, &[]) == Ok(true));
        format!(
            "{refused}; these can: {}",
            able.map(Method::name).join(", ")
        )
    }

    /// Runs one trial. A solver that panics, claims a false solution or fails
    /// [`Configured::check`] gives [`Stop::Error`].
    pub fn run(&self, puzzle: &Puzzle, seed: u64, budget: Budget, logging: Logging) -> Outcome {
        self.perform(puzzle, Task::new(seed, budget, logging))
    }

    /// The same, but its time is up once `cancel` is requested.
    pub fn run_until(
        &self,
        cancel: Option<&Cancel>,
        puzzle: &Puzzle,
        seed: u64,
        budget: Budget,
        logging: Logging,
    ) -> Outcome {
        let task = Task::new(seed, budget, logging);
        self.perform(puzzle, Task { cancel, ..task })
    }

    pub(crate) fn perform(&self, puzzle: &Puzzle, task: Task<'_>) -> Outcome {
        let workers = self.method.workers.as_ref();
        let mut outcome = workers
            .and_then(|workers| workers.take(self, puzzle, task))
            .unwrap_or_else(|| self.timed(puzzle, task));
        check_outcome(puzzle, &mut outcome);
        if task.logging.traces {
            close_trace(puzzle, &mut outcome);
        }
        outcome
    }

    /// Searches for a solution, for a caller that wants no times. The CPU clock costs more to read
    /// than an easy puzzle does to solve.
    #[cfg(feature = "cli")]
    pub(crate) fn solve(&self, puzzle: &Puzzle, seed: u64, meter: Meter) -> Outcome {
        let task = Task::new(seed, Budget::UNLIMITED, Logging::NONE);
        let mut outcome = self.search(puzzle, task, meter, Instant::now());
        check_outcome(puzzle, &mut outcome);
        outcome
    }

    /// Runs a trial again for a replay, given the evaluations that it took. The outcome has from
    /// one to `frames` frames, and the last is its grid.
    #[cfg(feature = "report")]
    pub(crate) fn record(
        &self,
        puzzle: &Puzzle,
        mut task: Task<'_>,
        evaluations: u64,
        frames: usize,
    ) -> Outcome {
        task.logging = Logging::TRACES;
        task.logging.recording = Some(Recording {
            evaluations,
            frames,
        });
        let mut outcome = self.timed(puzzle, task);
        check_outcome(puzzle, &mut outcome);
        // An exact search makes no frames, and a faulty grid has been replaced since they were made.
        let restarts = outcome.frames.pop().map_or(0, |last| last.restarts);
        outcome.frames.push(Frame {
            grid: outcome.grid.cells().to_vec(),
            fitness: outcome.best_fitness,
            best_fitness: outcome.best_fitness,
            evaluations: outcome.evaluations,
            iterations: outcome.iterations,
            restarts,
            observation: None,
        });
        outcome
    }

    fn timed(&self, puzzle: &Puzzle, task: Task<'_>) -> Outcome {
        let (origin, mut untimed) = (self.method.origin(), task.budget);
        let is_watched = untimed.seconds.take().is_none() && origin == Origin::Function;
        let clocks = Clocks::start(self.method.description.has_process);
        let mut meter = Meter::new(untimed);
        if let Some(limit) = task.time_limit().or(is_watched.then_some(STALL)) {
            meter = meter.timed(limit, is_watched, clocks.cpu, clocks.started);
        }
        let meter = meter.watching(task.cancel, task.cutoff);
        let mut outcome = self.search(puzzle, task, meter, clocks.started);
        if origin.runs_here() {
            let (seconds, cpu_seconds) = clocks.stop();
            outcome.seconds += seconds;
            outcome.cpu_seconds += cpu_seconds;
        }
        if is_watched && outcome.stop == Stop::Seconds && task.cutoff.is_none() {
            let advice = "if that is its way, add seconds to [budget]";
            outcome.stop = Stop::Error;
            outcome.fault = Some(format!("it scored nothing for {STALL:?}; {advice}"));
        }
        outcome
    }

    fn search(&self, puzzle: &Puzzle, task: Task<'_>, meter: Meter, started: Instant) -> Outcome {
        if let Err(Unfit(reason)) = self.check(puzzle) {
            return failure(puzzle, Stop::Error, Some(reason));
        }
        let origin = self.method.origin();
        let reduced = match puzzle.as_sudoku() {
            Some(sudoku) if self.propagate && origin != Origin::Answers => {
                let Some(sudoku) = sudoku.with_singles() else {
                    return failure(puzzle, Stop::Infeasible, None);
                };
                Cow::Owned(sudoku.into())
            }
            _ => Cow::Borrowed(puzzle),
        };
        let start = Start {
            task,
            meter,
            started,
        };
        let mut outcome = catch_unwind(AssertUnwindSafe(|| self.engine.run(&reduced, start)))
            .unwrap_or_else(|panic| failure(puzzle, Stop::Error, Some(describe(&*panic))));
        // An exact search that gives up has found nothing, not even the singles.
        if outcome.stop != Stop::Solved && self.is_complete() {
            forget_grid(puzzle, &mut outcome);
        }
        if origin.runs_here() && !self.counts_evaluations() {
            outcome.counted = Counted::None;
        }
        outcome
    }
}
