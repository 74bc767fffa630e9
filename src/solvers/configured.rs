//! A solver with its parameters set, and the bench's side of a trial: timing and checking.

use std::any::Any;
use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Instant;

use cpu_time::ThreadTime;

use super::Method;
use super::complete::{self, Complete, GaveUp};
use crate::budget::{Budget, Meter};
use crate::model;
use crate::puzzle::{BoxShape, Grid, Puzzle, Sudoku};
use crate::search::{
    Logging, Nine, Outcome, Parameter, Shape, Solver, Stop, TracePoint, Trial, fitness,
};

/// The most memory that a solver's parameters may ask for in one trial.
const MAX_TRIAL_BYTES: u64 = 1 << 30;

/// A method with every parameter set, ready to run trials on any thread.
#[derive(Clone)]
pub struct Configured {
    pub(super) method: Method,
    pub(super) parameters: Vec<Parameter>,
    pub(super) propagate: bool,
    pub(super) engine: Engine,
}

#[derive(Clone)]
pub(super) enum Engine {
    Stochastic(Arc<dyn Stochastic>),
    Complete(&'static Complete),
}

/// Why a solver cannot be run on a puzzle or under a budget.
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
        matches!(self.engine, Engine::Complete(_))
    }

    /// Whether a limit on evaluations can stop it.
    pub fn counts_evaluations(&self) -> bool {
        !matches!(
            self.engine,
            Engine::Complete(Complete { counts: false, .. })
        )
    }

    /// Whether it takes this kind of puzzle, and would fit in memory.
    pub fn check(&self, puzzle: &Puzzle) -> Result<(), Unfit> {
        let name = self.method.name();
        match (&self.engine, puzzle.as_sudoku()) {
            (Engine::Stochastic(solver), Some(sudoku)) => {
                let (bytes, side) = (solver.memory(sudoku.shape()), sudoku.shape().side());
                if bytes <= MAX_TRIAL_BYTES {
                    return Ok(());
                }
                Err(Unfit(format!(
                    "{name} would need {} MiB for a trial at side {side}, and the limit is {} MiB; lower its population",
                    bytes >> 20,
                    MAX_TRIAL_BYTES >> 20
                )))
            }
            // Singles may make the model small enough.
            (Engine::Complete(_), Some(_)) if self.propagate => Ok(()),
            (Engine::Complete(method), Some(sudoku)) => {
                model::check_size(sudoku, method.max_variables)
                    .map_err(|error| Unfit(format!("{name} cannot run: {error}")))
            }
            (Engine::Complete(method), None) if method.takes_variants => Ok(()),
            _ => {
                let able = complete::METHODS
                    .iter()
                    .filter(|method| method.takes_variants);
                let able: Vec<_> = able.map(|method| method.name).collect();
                Err(Unfit(format!(
                    "{name} cannot solve {} puzzles; these can: {}",
                    puzzle.kind(),
                    able.join(", ")
                )))
            }
        }
    }

    /// Runs one trial. A solver that panics, claims a false solution or fails
    /// [`Configured::check`] gives [`Stop::Error`].
    pub fn run(&self, puzzle: &Puzzle, seed: u64, budget: Budget, logging: Logging) -> Outcome {
        let cpu_started = ThreadTime::now();
        let started = Instant::now();
        let mut outcome = self.search(
            puzzle,
            Start {
                seed,
                meter: Meter::new(budget),
                logging,
                started,
            },
        );
        outcome.seconds = started.elapsed().as_secs_f64();
        outcome.cpu_seconds += cpu_started.elapsed().as_secs_f64();

        if let Some(fault) = find_fault(puzzle, &outcome) {
            outcome.stop = Stop::Error;
            outcome.fault.get_or_insert_with(|| fault.to_owned());
            // Nothing that it reported can be trusted.
            outcome.grid = puzzle.givens().clone();
            outcome.best_fitness = fitness_of_givens(puzzle);
            outcome.trace.clear();
        }
        if logging.traces {
            close_trace(puzzle, &mut outcome);
        }
        outcome
    }

    fn search(&self, puzzle: &Puzzle, mut start: Start) -> Outcome {
        let unsolved = |stop, fault| bare_outcome(puzzle, None, stop, 1, fault);
        if let Err(unfit) = self.check(puzzle) {
            return unsolved(Stop::Error, Some(unfit.to_string()));
        }
        let reduced = match puzzle.as_sudoku() {
            Some(sudoku) if self.propagate => match sudoku.with_singles() {
                Some(sudoku) => Cow::Owned(sudoku.into()),
                None => return unsolved(Stop::Infeasible, None),
            },
            _ => Cow::Borrowed(puzzle),
        };
        match &self.engine {
            Engine::Stochastic(solver) => match reduced.as_sudoku() {
                Some(sudoku) if sudoku.clash().is_none() => solver.run(sudoku.clone(), start),
                _ => unsolved(Stop::Infeasible, None),
            },
            Engine::Complete(method) => {
                let decision = catch_unwind(AssertUnwindSafe(|| {
                    (method.decide)(&reduced, &mut start.meter)
                }));
                let (solution, stop, fault) = match decision {
                    Ok(Ok(Some(grid))) => (Some(grid), Stop::Solved, None),
                    Ok(Ok(None)) => (None, Stop::Infeasible, None),
                    Ok(Err(GaveUp::Exhausted(limit))) => (None, limit.into(), None),
                    Ok(Err(GaveUp::Fault(fault))) => (None, Stop::Error, Some(fault)),
                    Err(panic) => (None, Stop::Error, Some(describe(&*panic))),
                };
                Outcome {
                    cpu_seconds: start.meter.cpu_elsewhere.as_secs_f64(),
                    ..bare_outcome(puzzle, solution, stop, start.meter.used().max(1), fault)
                }
            }
        }
    }
}

/// What a trial starts from, besides its puzzle.
pub(super) struct Start {
    seed: u64,
    meter: Meter,
    logging: Logging,
    started: Instant,
}

/// A [`Solver`] with its type and the grid's shape erased.
pub(super) trait Stochastic: Send + Sync {
    fn run(&self, sudoku: Sudoku, start: Start) -> Outcome;
    fn memory(&self, shape: BoxShape) -> u64;
}

impl<T: Solver> Stochastic for T {
    fn run(&self, sudoku: Sudoku, start: Start) -> Outcome {
        match sudoku.shape() {
            BoxShape::CLASSIC => run_in(Nine, self, sudoku, start),
            shape => run_in(shape, self, sudoku, start),
        }
    }

    fn memory(&self, shape: BoxShape) -> u64 {
        Solver::memory(self, shape)
    }
}

fn run_in<S: Shape>(shape: S, solver: &impl Solver, sudoku: Sudoku, start: Start) -> Outcome {
    let mut trial = Trial::new(
        shape,
        sudoku,
        start.seed,
        start.meter,
        start.logging,
        start.started,
    );
    if trial.free_cells() == 0 {
        return trial.finish(Stop::Finished);
    }
    match catch_unwind(AssertUnwindSafe(|| solver.search(&mut trial))) {
        Ok(ended) => trial.finish(ended.err().unwrap_or(Stop::Finished)),
        Err(panic) => Outcome {
            fault: Some(describe(&*panic)),
            ..trial.finish(Stop::Error)
        },
    }
}

fn describe(panic: &(dyn Any + Send)) -> String {
    let text = panic
        .downcast_ref::<String>()
        .map(String::as_str)
        .or(panic.downcast_ref::<&str>().copied());
    format!("it panicked: {}", text.unwrap_or("no message"))
}

/// The outcome of a trial that has either a solution or nothing better than the givens.
fn bare_outcome(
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
        fault,
    }
}

/// A variant has no repeat/miss fitness, so its empty cells stand in.
fn fitness_of_givens(puzzle: &Puzzle) -> u32 {
    let givens = puzzle.givens();
    match puzzle.as_sudoku() {
        Some(sudoku) => fitness(sudoku.shape(), givens.cells()),
        None => (givens.cells().len() - givens.filled()).max(1) as u32,
    }
}

fn find_fault(puzzle: &Puzzle, outcome: &Outcome) -> Option<&'static str> {
    let grid = &outcome.grid;
    if outcome.stop == Stop::Solved {
        (!puzzle.is_solved_by(grid)).then_some("it claimed a false solution")
    } else if !grid.extends(puzzle.givens()) {
        Some("it changed a given")
    } else {
        grid.cells()
            .iter()
            .any(|&digit| usize::from(digit) > grid.width())
            .then_some("it used a digit out of range")
    }
}

/// Makes the trace run from the first evaluation to the trial's end.
fn close_trace(puzzle: &Puzzle, outcome: &mut Outcome) {
    let Outcome {
        evaluations,
        iterations,
        seconds,
        best_fitness,
        ..
    } = *outcome;
    if outcome.trace.is_empty() && evaluations > 1 {
        let best_fitness = fitness_of_givens(puzzle);
        outcome.trace.push(TracePoint {
            evaluations: 1,
            iterations: 0,
            seconds: 0.0,
            best_fitness,
        });
    }
    outcome.trace.pop_if(|last| last.evaluations == evaluations);
    outcome.trace.push(TracePoint {
        evaluations,
        iterations,
        seconds,
        best_fitness,
    });
}
