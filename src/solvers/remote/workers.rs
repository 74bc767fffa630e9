//! The bench's side: a pool of workers, and the engine that sends them trials.

use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};
use std::time::{Duration, Instant};

use super::messages::{Request, StoredPuzzle};
use super::process::Process;
use crate::budget::{Budget, Cancel};
use crate::puzzle::Puzzle;
use crate::search::{Outcome, Stop};
use crate::solvers::engine::{Engine, Start, bare_outcome};
use crate::solvers::registry::Registry;

/// A worker keeps the time limit itself. One that is this much later is killed.
const PATIENCE: Duration = Duration::from_secs(5);

/// Worker processes, started as trials need them. They end when this is dropped, or when the
/// process is killed. One that crashes gives its trial an error, and is replaced.
pub struct Workers(Arc<Pool>);

struct Pool {
    command: Box<dyn Fn() -> Command + Send + Sync>,
    greeting: Vec<u8>,
    cancel: Cancel,
    idle: Mutex<Vec<Process>>,
    failure: OnceLock<String>,
}

impl Workers {
    /// Each worker is started by `command`, and first gets `greeting` on its standard input.
    ///
    /// `cancel` must be that of the run. It is also requested if a worker cannot start, since
    /// that is no fault of a trial and should not be stored as one.
    pub fn new(
        command: impl Fn() -> Command + Send + Sync + 'static,
        greeting: Vec<u8>,
        cancel: &Cancel,
    ) -> Self {
        Self(Arc::new(Pool {
            command: Box::new(command),
            greeting,
            cancel: cancel.clone(),
            idle: Mutex::default(),
            failure: OnceLock::new(),
        }))
    }

    /// The registry, with the trials of the named solvers sent to these workers.
    pub fn serving(&self, registry: Registry, names: &[&str]) -> Registry {
        let named = registry
            .methods()
            .iter()
            .filter(|method| names.contains(&method.name()));
        let remote = named.map(|method| {
            let (pool, solver) = (Arc::downgrade(&self.0), method.name());
            method.wrapped(move |local, parameters| {
                let parameters = parameters
                    .iter()
                    .map(|each| (each.name.to_owned(), each.value.clone()))
                    .collect();
                Arc::new(Remote {
                    pool: pool.clone(),
                    solver,
                    parameters,
                    local,
                })
            })
        });
        let remote: Vec<_> = remote.collect();
        registry.with_all(remote)
    }

    /// Why a worker could not start, with what it printed.
    pub fn failure(&self) -> Option<&str> {
        self.0.failure.get().map(String::as_str)
    }
}

impl Pool {
    fn idle(&self) -> MutexGuard<'_, Vec<Process>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn worker(&self) -> Option<Process> {
        let mut idle = std::iter::from_fn(|| self.idle().pop());
        if let Some(process) = idle.find_map(|mut process| process.is_fit().then_some(process)) {
            return Some(process);
        }
        let started = Process::start((self.command)(), &self.greeting, &self.cancel);
        if let Err(reason) = &started
            && !self.cancel.is_requested()
        {
            self.failure
                .get_or_init(|| format!("a solver could not be loaded: {reason}"));
            self.cancel.request();
        }
        started.ok()
    }
}

/// A solver's engine, moved to the workers.
struct Remote {
    pool: Weak<Pool>,
    solver: &'static str,
    parameters: Vec<(String, String)>,
    /// It answers all that needs no trial.
    local: Arc<dyn Engine>,
}

impl Engine for Remote {
    fn run(&self, puzzle: &Puzzle, start: Start) -> Outcome {
        let failed =
            |fault: &str| bare_outcome(puzzle, None, Stop::Error, 1, Some(fault.to_owned()));
        let Some((mut worker, pool)) = self
            .pool
            .upgrade()
            .and_then(|pool| Some((pool.worker()?, pool)))
        else {
            return failed("it has no worker");
        };
        let request = Request {
            solver: self.solver.to_owned(),
            parameters: self.parameters.clone(),
            puzzle: StoredPuzzle::of(puzzle),
            seed: start.seed,
            budget: start.budget,
            logging: start.logging,
        };
        // The time counts from here, so that no trial pays for starting a worker.
        let sent = Instant::now();
        let allowed = start
            .budget
            .seconds
            .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let deadline =
            allowed.and_then(|allowed| sent.checked_add(allowed.saturating_add(PATIENCE)));
        let outcome = match worker.run(&request, deadline, &pool.cancel) {
            Ok(reply) => (reply.and_then(|outcome| outcome.read(puzzle.givens().width())))
                .unwrap_or_else(|| failed("its worker gave no grid")),
            Err(lost) => {
                let stop = if lost.ending.is_some() {
                    Stop::Error
                } else {
                    Stop::Seconds
                };
                Outcome {
                    seconds: sent.elapsed().as_secs_f64(),
                    cpu_seconds: lost.cpu.as_secs_f64(),
                    ..bare_outcome(puzzle, None, stop, 1, lost.ending)
                }
            }
        };
        if worker.is_fit() {
            pool.idle().push(worker);
        }
        outcome
    }

    fn runs_elsewhere(&self) -> bool {
        true
    }

    fn takes(&self, puzzle: &Puzzle) -> bool {
        self.local.takes(puzzle)
    }

    fn check_size(&self, puzzle: &Puzzle) -> Result<(), String> {
        self.local.check_size(puzzle)
    }

    fn check_budget(&self, budget: Budget) -> Result<(), String> {
        self.local.check_budget(budget)
    }

    fn is_complete(&self) -> bool {
        self.local.is_complete()
    }

    fn counts_evaluations(&self) -> bool {
        self.local.counts_evaluations()
    }
}
