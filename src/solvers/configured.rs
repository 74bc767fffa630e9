//! A solver with its parameters set, and the bench's side of a trial: timing and checking.

use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::clocks::Clocks;
use super::engine::{Engine, Outside, Start, bare_outcome, describe, fitness_of_givens};
use super::method::{Built, Method};
use crate::budget::{Budget, Cancel, Meter};
use crate::puzzle::Puzzle;
use crate::search::{
    Frame, Logging, Outcome, Parameter, ParameterError, Recording, Stop, TracePoint,
};

/// A method with every parameter set, ready to run trials on any thread.
#[derive(Clone)]
pub struct Configured {
    method: Method,
    parameters: Vec<Parameter>,
    propagate: bool,
    engine: Arc<dyn Engine>,
    /// What to suggest for a puzzle that this one cannot take.
    others: Arc<[Method]>,
}

/// Why a solver cannot be run on a puzzle or under a budget.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unfit(String);

impl Configured {
    pub(super) fn new(
        method: Method,
        settings: &[(&str, &str)],
        others: Arc<[Method]>,
    ) -> Result<Self, ParameterError> {
        let Built {
            engine,
            propagate,
            parameters,
        } = method.build(settings)?;
        Ok(Self {
            method,
            parameters,
            propagate,
            engine,
            others,
        })
    }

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
        let name = self.method.name();
        if !self.engine.takes(puzzle) {
            let kind = puzzle.kind();
            if let Some(Parameter {
                name: key,
                value,
                default,
                ..
            }) = self.hindrance(puzzle)
            {
                return Err(Unfit(format!(
                    "{name} cannot solve {kind} puzzles with {key} = {value}; it can with {key} = {default}"
                )));
            }
            let able = self.others.iter().filter(|other| other.takes(puzzle));
            let able: Vec<_> = able.map(Method::name).collect();
            return Err(Unfit(format!(
                "{name} cannot solve {kind} puzzles; these can: {}",
                able.join(", ")
            )));
        }
        // Singles may make the model small enough.
        if self.propagate && self.is_complete() {
            return Ok(());
        }
        let fits = self.engine.check_size(puzzle);
        fits.map_err(|reason| Unfit(format!("{name} {reason}")))
    }

    /// The parameter whose value keeps it from a puzzle that its defaults would take.
    fn hindrance(&self, puzzle: &Puzzle) -> Option<&Parameter> {
        let hinders = |parameter: &&Parameter| {
            let alone = self.method.build(&[(parameter.name, &parameter.value)]);
            alone.is_ok_and(|built| !built.engine.takes(puzzle))
        };
        self.method
            .takes(puzzle)
            .then(|| self.parameters.iter().find(hinders))?
    }

    /// Whether something in this budget can stop it.
    pub(crate) fn check_budget(&self, budget: Budget) -> Result<(), Unfit> {
        let fits = self.engine.check_budget(budget);
        fits.map_err(|reason| Unfit(format!("{} {reason}", self.method.name())))
    }

    pub(crate) fn outside(&self) -> Option<&Outside> {
        self.engine.outside()
    }

    pub(crate) fn command_line(&self, budget: Budget) -> Option<String> {
        self.engine.command_line(budget)
    }

    /// Runs one trial. A solver that panics, claims a false solution or fails
    /// [`Configured::check`] gives [`Stop::Error`].
    pub fn run(&self, puzzle: &Puzzle, seed: u64, budget: Budget, logging: Logging) -> Outcome {
        self.run_until(None, puzzle, seed, budget, logging)
    }

    /// The same, but its time is up once `cancel` is requested.
    pub(crate) fn run_until(
        &self,
        cancel: Option<&Cancel>,
        puzzle: &Puzzle,
        seed: u64,
        budget: Budget,
        logging: Logging,
    ) -> Outcome {
        let mut clocks = Clocks::start();
        let (started, mut meter) = (clocks.started, Meter::new(budget));
        if let Some(cancel) = cancel {
            meter = meter.watching(cancel, started);
        }
        let start = Start {
            seed,
            budget,
            meter,
            logging,
            started,
        };
        let mut outcome = self.search(puzzle, start, &mut clocks);
        let (seconds, cpu_seconds) = clocks.stop();
        outcome.seconds += seconds;
        outcome.cpu_seconds += cpu_seconds;

        if !self.counts_evaluations() {
            outcome.counted = match outcome.evaluations {
                ..=1 => crate::search::Counted::None,
                _ => crate::search::Counted::Solver,
            };
        }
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

    /// Runs a trial again for a replay, given the evaluations that it took. The outcome has from
    /// one to `frames` frames, and the last is its grid.
    pub(crate) fn record(
        &self,
        puzzle: &Puzzle,
        seed: u64,
        evaluations: u64,
        frames: usize,
    ) -> Outcome {
        let logging = Logging {
            recording: Some(Recording {
                evaluations,
                frames,
            }),
            ..Logging::NONE
        };
        let budget = Budget::UNLIMITED.with_evaluations(evaluations);
        let mut outcome = self.run(puzzle, seed, budget, logging);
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

    fn search(&self, puzzle: &Puzzle, start: Start, clocks: &mut Clocks) -> Outcome {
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
        if self.engine.runs_elsewhere() {
            clocks.stop();
        }
        let outcome = catch_unwind(AssertUnwindSafe(|| self.engine.run(&reduced, start)))
            .unwrap_or_else(|panic| unsolved(Stop::Error, Some(describe(&*panic))));
        match outcome.stop {
            // An exact search that gives up has found nothing, not even the singles.
            stop if stop != Stop::Solved && self.is_complete() => Outcome {
                cpu_seconds: outcome.cpu_seconds,
                ..bare_outcome(puzzle, None, stop, outcome.evaluations, outcome.fault)
            },
            _ => outcome,
        }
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
