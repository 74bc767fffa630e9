//! Running a solver's trials in worker processes, for a language that cannot use two cores in one.
//!
//! A worker is a program that registers the same solvers and calls [`serve`]. It runs one trial
//! after another with the library's own counting and timing, so its rows are those that the solver
//! would give in this process. The bench checks each grid again when it comes back.

mod messages;
mod serving;

use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use messages::{Job, Reply, send};
pub use serving::serve;

use super::configured::Configured;
use super::engine::Task;
use super::outcomes::{abort, unseen};
use super::process::{Ending, MAX_ATTEMPTS, Process};
use crate::budget::{Cancel, Timer};
use crate::puzzle::Puzzle;
use crate::search::{Counted, Outcome, Stop};

/// A worker keeps the time limit itself. One that is this much later is killed.
const PATIENCE: Duration = Duration::from_secs(5);

/// Worker processes, started as trials need them. They end when the last copy of this is dropped,
/// or when the process is killed. One that crashes gives its trial an error, and is replaced.
#[derive(Clone)]
pub struct Workers {
    pool: Arc<Pool>,
    only_check: bool,
}

struct Pool {
    command: Box<dyn Fn() -> Command + Send + Sync>,
    greeting: Vec<u8>,
    idle: Mutex<Vec<Process>>,
}

impl Workers {
    /// Each worker is started by `command`, and first gets `greeting` on its standard input.
    pub fn new(command: impl Fn() -> Command + Send + Sync + 'static, greeting: Vec<u8>) -> Self {
        let pool = Pool {
            command: Box::new(command),
            greeting,
            idle: Mutex::default(),
        };
        Self {
            pool: Arc::new(pool),
            only_check: false,
        }
    }

    /// The same workers, for a solver whose trials run in this process. They only check that
    /// another process gives the same rows.
    #[must_use]
    pub fn only_to_check(mut self) -> Self {
        self.only_check = true;
        self
    }

    /// The outcome of a trial, unless that is to run in this process.
    pub(super) fn take(&self, solver: &Configured, puzzle: &Puzzle, task: Task) -> Option<Outcome> {
        let run = || self.run(solver, puzzle, task);
        if !self.only_check {
            return Some(run().unwrap_or_else(|reason| abort(puzzle, task, reason)));
        }
        // Some functions run here because they cannot run in a worker.
        let outcome = task.is_elsewhere.then(run)?.ok();
        outcome.filter(|outcome| outcome.stop != Stop::Error)
    }

    /// The error says why no worker can start, which is no fault of the trial.
    fn run(&self, solver: &Configured, puzzle: &Puzzle, task: Task) -> Result<Outcome, String> {
        let job = Job::new(solver, puzzle, task);
        let mut attempt = 0;
        loop {
            attempt += 1;
            let idle = self.idle().pop();
            let mut worker = idle.map_or_else(|| self.start(task.cancel), Ok)?;
            // The time counts from here, so that no trial pays for starting a worker.
            let sent = Instant::now();
            let timer = |limit: Duration| Timer::new(limit.saturating_add(PATIENCE), sent);
            worker.timer = task.time_limit().map(timer);
            // A failed write means that it has ended, which the wait explains.
            let _ = worker.input.as_mut().map(|input| send(input, &job));
            match next_reply(&mut worker, task.cancel, &mut String::new()) {
                Ok(reply) => {
                    self.idle().extend(reply.is_fit.then_some(worker));
                    let outcome = reply.outcome.and_then(|outcome| outcome.read(puzzle));
                    return outcome.ok_or_else(|| "a worker gave no grid".to_owned());
                }
                Err(ending) if ending.is_accident() && attempt < MAX_ATTEMPTS => {}
                Err(ending) => return Ok(lost(puzzle, task, ending, &worker, sent)),
            }
        }
    }

    fn start(&self, cancel: Option<&Cancel>) -> Result<Process, String> {
        let mut reason = String::new();
        // A signal that comes while an interpreter starts can look like any other failure.
        for _ in 0..MAX_ATTEMPTS {
            let mut command = (self.pool.command)();
            let mut worker = Process::start(command.stdin(Stdio::piped()), usize::MAX)
                .map_err(|error| format!("a worker cannot be started: {error}"))?;
            let _ = (worker.input.as_mut()).map(|input| input.write_all(&self.pool.greeting));
            let mut printed = String::new();
            match next_reply(&mut worker, cancel, &mut printed) {
                Ok(_) => return Ok(worker),
                Err(Ending::Exited(status)) => reason = format!("{status}\n{}", printed.trim()),
                Err(_) => break,
            }
        }
        Err(format!(
            "a solver could not be loaded: its worker ended with {reason}\nOn one thread it runs in this process, and needs no worker."
        ))
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Process>> {
        (self.pool.idle.lock()).unwrap_or_else(PoisonError::into_inner)
    }
}

/// Waits for a reply, and keeps what else the worker prints.
fn next_reply(
    worker: &mut Process,
    cancel: Option<&Cancel>,
    printed: &mut String,
) -> Result<Reply, Ending> {
    loop {
        let line = worker.next_line(cancel)?;
        match serde_json::from_slice::<Reply>(line) {
            Ok(reply) => {
                worker.uncharged = reply.cpu;
                return Ok(reply);
            }
            Err(_) => *printed += &String::from_utf8_lossy(line),
        }
    }
}

/// The trial of a worker that gave no reply. Its count went with it, so it pays the whole budget.
fn lost(puzzle: &Puzzle, task: Task, ending: Ending, worker: &Process, sent: Instant) -> Outcome {
    let (stop, fault) = match ending {
        Ending::Exited(status) => (Stop::Error, Some(format!("its worker ended with {status}"))),
        _ => (Stop::Seconds, None),
    };
    let budget = task.budget.evaluations;
    Outcome {
        stop,
        fault,
        counted: budget.map_or(Counted::None, |_| Counted::Bench),
        evaluations: budget.unwrap_or(1),
        seconds: sent.elapsed().as_secs_f64(),
        cpu_seconds: worker.cpu.saturating_sub(worker.uncharged).as_secs_f64(),
        ..unseen(puzzle)
    }
}
