//! A solver with its parameters set, and the bench's side of a trial: timing and checking.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::clocks::Clocks;
use super::engine::{Engine, Start, describe};
use super::method::{Built, Method, Origin, Runner};
use super::outcomes::{bare_outcome, check_outcome, close_trace, fitness_of_givens};
use super::program::hash_of;
use crate::budget::{Budget, Cancel, Meter};
use crate::formats::NamedPuzzle;
use crate::puzzle::Puzzle;
use crate::search::{Counted, Frame, Logging, Outcome, Parameter, ParameterError, Recording, Stop};

/// How long a function may go without scoring, under a budget that does not limit time.
const STALL: Duration = Duration::from_secs(10);

/// A method with every parameter set, ready to run trials on any thread.
#[derive(Clone)]
pub struct Configured {
    method: Method,
    parameters: Vec<Parameter>,
    propagate: bool,
    runner: Runner,
    /// What to suggest for a puzzle that this one cannot take.
    others: Arc<[Method]>,
}

/// Why a solver cannot be run on a puzzle or under a budget.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unfit(String);

/// A trial to be run, apart from its solver and its puzzle.
#[derive(Clone, Copy, Serialize, Deserialize)]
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
    pub trial: Option<(&'a str, u32)>,
    #[serde(skip)]
    pub cancel: Option<&'a Cancel>,
}

impl Task<'_> {
    pub fn new(seed: u64, budget: Budget, logging: Logging) -> Self {
        Self {
            seed,
            budget,
            logging,
            is_rerun: false,
            cutoff: None,
            is_elsewhere: false,
            trial: None,
            cancel: None,
        }
    }

    /// The same, for a trial that has been run before and ended so.
    pub fn again(self, stop: Stop, evaluations: u64) -> Self {
        Self {
            is_rerun: true,
            cutoff: (stop == Stop::Seconds).then_some(evaluations),
            ..self
        }
    }

    /// The CPU time that it may use. A limit too distant to represent is no limit.
    pub(super) fn time_limit(&self) -> Option<Duration> {
        let seconds = self.budget.seconds?.max(0.0);
        let seconds = if self.is_rerun {
            10.0 * seconds + 1.0
        } else {
            seconds
        };
        Duration::try_from_secs_f64(seconds).ok()
    }
}

impl Configured {
    pub(super) fn new(
        method: Method,
        settings: &[(&str, &str)],
        others: Arc<[Method]>,
    ) -> Result<Self, ParameterError> {
        let Built {
            runner,
            propagate,
            parameters,
        } = method.build(settings)?;
        Ok(Self {
            method,
            parameters,
            propagate,
            runner,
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
        self.runner.engine().is_some_and(Engine::is_complete)
    }

    /// Whether a limit on evaluations can stop it.
    pub fn counts_evaluations(&self) -> bool {
        self.runner.engine().is_some_and(Engine::counts_evaluations)
    }

    /// Whether it takes this kind of puzzle, and would fit in memory.
    pub fn check(&self, puzzle: &Puzzle) -> Result<(), Unfit> {
        let fits = match &self.runner {
            Runner::Engine(engine) if !engine.takes(puzzle) => Err(self.refusal(puzzle)),
            // Singles may make the model small enough.
            Runner::Engine(engine) if self.propagate && engine.is_complete() => Ok(()),
            Runner::Engine(engine) => engine.check_size(puzzle),
            Runner::Program(program) => program.check(puzzle),
            Runner::Answers(_) => Ok(()),
        };
        fits.map_err(|reason| self.unfit(&reason))
    }

    fn unfit(&self, reason: &str) -> Unfit {
        Unfit(format!("{} {reason}", self.method.name()))
    }

    /// Names the parameter that keeps it from a puzzle, or else the methods that take that.
    fn refusal(&self, puzzle: &Puzzle) -> String {
        let kind = puzzle.kind();
        let hinders = |own: &&Parameter| !self.method.takes(puzzle, &[(own.name, &own.value)]);
        let hindrance = self.parameters.iter().find(hinders);
        if let Some(Parameter {
            name,
            value,
            default,
            ..
        }) = hindrance.filter(|_| self.method.takes(puzzle, &[]))
        {
            return format!(
                "cannot solve {kind} puzzles with {name} = {value}; it can with {name} = {default}"
            );
        }
        let able = self.others.iter().filter(|other| other.takes(puzzle, &[]));
        let able: Vec<_> = able.map(Method::name).collect();
        format!(
            "cannot solve {kind} puzzles; these can: {}",
            able.join(", ")
        )
    }

    /// Whether something in this budget can stop it.
    pub(crate) fn check_budget(&self, budget: Budget) -> Result<(), Unfit> {
        let fits = match &self.runner {
            Runner::Engine(engine) if !engine.counts_evaluations() && budget.seconds.is_none() => {
                Err("cannot count evaluations; add seconds to [budget]")
            }
            Runner::Program(program) => program.check_budget(budget),
            _ => Ok(()),
        };
        fits.map_err(|reason| self.unfit(reason))
    }

    /// Reads its answers to these puzzles, if it is a file of answers.
    pub(crate) fn read_answers(
        &self,
        puzzles: &[NamedPuzzle],
        is_sample: bool,
    ) -> Result<(), String> {
        match &self.runner {
            Runner::Answers(answers) => answers.load(puzzles, is_sample),
            _ => Ok(()),
        }
    }

    /// What starts a trial, if it is an outside program.
    pub(crate) fn command_line(&self, budget: Budget) -> Option<String> {
        match &self.runner {
            Runner::Program(program) => Some(program.command_line(budget)),
            _ => None,
        }
    }

    /// A hash of its source, or of each file that it names. A sweep names the same files many
    /// times, so `known` keeps them.
    pub(crate) fn hashes(
        &self,
        known: &mut HashMap<PathBuf, Option<String>>,
    ) -> BTreeMap<String, String> {
        let files = match &self.runner {
            Runner::Engine(_) => Vec::new(),
            Runner::Program(program) => program.files(),
            Runner::Answers(answers) => vec![("answers".to_owned(), answers.path.clone())],
        };
        let hashed = files.into_iter().filter_map(|(name, path)| {
            let hash = known
                .entry(path)
                .or_insert_with_key(|path| hash_of(path).ok());
            Some((name, hash.clone()?))
        });
        let source = self.method.description.fingerprint.clone();
        hashed
            .chain(source.map(|hash| ("source".to_owned(), hash)))
            .collect()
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
        self.perform(
            puzzle,
            Task {
                cancel,
                ..Task::new(seed, budget, logging)
            },
        )
    }

    pub(crate) fn perform(&self, puzzle: &Puzzle, task: Task<'_>) -> Outcome {
        let mut outcome = match self.in_a_worker(puzzle, task) {
            Some(outcome) => outcome,
            None => self.timed(puzzle, task),
        };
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
        task.logging = Logging {
            recording: Some(Recording {
                evaluations,
                frames,
            }),
            traces: true,
            ..Logging::NONE
        };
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

    fn in_a_worker(&self, puzzle: &Puzzle, task: Task<'_>) -> Option<Outcome> {
        let workers = self.method.workers.as_ref()?;
        if workers.only_check {
            // Some functions run here because they cannot run in a worker.
            let outcome = task.is_elsewhere.then(|| workers.run(self, puzzle, task))?;
            return outcome.ok().filter(|outcome| outcome.stop != Stop::Error);
        }
        Some(
            workers
                .run(self, puzzle, task)
                .unwrap_or_else(|reason| abort(puzzle, task, reason)),
        )
    }

    fn timed(&self, puzzle: &Puzzle, task: Task<'_>) -> Outcome {
        let description = &self.method.description;
        let clocks = Clocks::start(description.has_process);
        let is_watched = description.origin == Origin::Function && task.budget.seconds.is_none();
        let meter = Meter::new(Budget {
            seconds: None,
            ..task.budget
        });
        let meter = match task.time_limit().or(is_watched.then_some(STALL)) {
            Some(limit) => meter.timed(limit, is_watched, clocks.cpu, clocks.started),
            None => meter,
        };
        let meter = meter.watching(task.cancel, task.cutoff, clocks.started);
        let mut outcome = self.search(puzzle, task, meter, clocks.started);
        if self.runner.engine().is_some() {
            let (seconds, cpu_seconds) = clocks.stop();
            outcome.seconds += seconds;
            outcome.cpu_seconds += cpu_seconds;
        }
        if is_watched && outcome.stop == Stop::Seconds && task.cutoff.is_none() {
            outcome.stop = Stop::Error;
            outcome.fault = Some(format!(
                "it scored nothing for {STALL:?}; if that is its way, add seconds to [budget]"
            ));
        }
        outcome
    }

    fn search(&self, puzzle: &Puzzle, task: Task<'_>, meter: Meter, started: Instant) -> Outcome {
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
        let engine = match &self.runner {
            Runner::Engine(engine) => engine,
            Runner::Answers(answers) => return answers.run(puzzle, task),
            Runner::Program(program) => {
                let failed = |error| {
                    abort(
                        puzzle,
                        task,
                        format!("{} could not be started: {error}", self.method.name()),
                    )
                };
                return program.run(&reduced, task).unwrap_or_else(failed);
            }
        };
        let start = Start {
            seed: task.seed,
            meter,
            logging: task.logging,
            started,
        };
        let mut outcome = catch_unwind(AssertUnwindSafe(|| engine.run(&reduced, start)))
            .unwrap_or_else(|panic| unsolved(Stop::Error, Some(describe(&*panic))));
        // An exact search that gives up has found nothing, not even the singles.
        if outcome.stop != Stop::Solved && engine.is_complete() {
            (outcome.grid, outcome.best_fitness) =
                (puzzle.givens().clone(), fitness_of_givens(puzzle));
        }
        if !engine.counts_evaluations() {
            outcome.counted = Counted::None;
        }
        outcome
    }
}

/// Ends the run for a reason that is no fault of the solver, so that no row blames it.
fn abort(puzzle: &Puzzle, task: Task<'_>, reason: String) -> Outcome {
    task.cancel.inspect(|cancel| cancel.abort(&reason));
    bare_outcome(puzzle, None, Stop::Error, 1, Some(reason))
}
