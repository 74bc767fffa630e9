//! A Python function as a search.
//!
//! The thread that runs the trial lends it to the waiting thread, which calls the function. So
//! debuggers and Ctrl-C work as in any Python code, and the lender is free to watch the clock.

use std::any::Any;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;
use sudoku_bench::puzzle::Puzzle;
use sudoku_bench::search::{self, Shape, Stop};
use sudoku_bench::solvers::Search;

use crate::loan::Loan;
use crate::trial::Trial;
use crate::waiting::{Caller, POLL, locked};

/// How long a function may go on after its trial has stopped, to tidy up.
const GRACE: Duration = Duration::from_secs(1);

/// The value of a keyword.
#[derive(Clone, IntoPyObject)]
pub enum Value {
    Flag(bool),
    Whole(i64),
    Real(f64),
    Text(String),
}

/// A function with its keywords set.
pub struct Function {
    /// Takes the trial and the keywords, and returns what went wrong, if anything. The registry
    /// keeps its solvers for ever, and should not keep the function alive.
    pub attempt: Weak<Py<PyAny>>,
    pub keywords: Vec<(&'static str, Option<Value>)>,
    pub caller: Caller,
    /// In a worker, which can be replaced: set once it has given up on an overdue function.
    pub is_stuck: Option<Arc<AtomicBool>>,
}

impl Search for Function {
    fn search<S: Shape>(&self, trial: &mut search::Trial<S>) -> Result<(), Stop> {
        let (puzzle, seed, digits) = (trial.puzzle().clone(), trial.seed(), trial.shape().digits());
        let started = ProcessTime::now();
        let (stop, fault) = trial.lend(|trial| {
            let loan = Arc::new(Mutex::new(Loan {
                trial: Some(Box::new(trial)),
                stop: None,
                is_overdue: false,
            }));
            let fault = self.call(Trial::new(loan.clone(), puzzle, seed, digits as u8), &loan);
            let mut loan = locked(&loan);
            let trial = loan
                .trial
                .take()
                .and_then(|trial| (trial as Box<dyn Any>).downcast().ok());
            (
                *trial.expect("only the lender takes a trial back"),
                (loan.stop, fault),
            )
        });
        trial.charge_cpu(started.elapsed());
        match (fault, stop) {
            (Some(fault), _) => Err(trial.fail(fault)),
            (None, Some(stop)) => Err(stop),
            (None, None) => trial.check_clock(),
        }
    }

    fn takes(&self, _: &Puzzle) -> bool {
        true
    }
}

impl Function {
    /// Has the function called, waits for it, and returns what went wrong.
    fn call(&self, trial: Trial, loan: &Mutex<Loan>) -> Option<String> {
        let (attempt, keywords) = (self.attempt.clone(), self.keywords.clone());
        let (answer, answered) = channel();
        self.caller.send(move |py| {
            let Some(attempt) = attempt.upgrade() else {
                return Ok(());
            };
            let fault = attempt.call1(py, (trial, keywords.into_py_dict(py)?))?;
            let _ = answer.send(fault.extract(py)?);
            Ok(())
        });
        let mut stopped_at = None;
        loop {
            match answered.recv_timeout(POLL) {
                Ok(fault) => return fault,
                Err(RecvTimeoutError::Disconnected) => {
                    // The run must be cancelled before this trial ends, or it would be stored.
                    self.caller.cancel.request();
                    return Some("it was interrupted".to_owned());
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            let mut loan = locked(loan);
            loan.stop = loan
                .stop
                .or_else(|| loan.trial.as_ref()?.check_clock().err());
            loan.is_overdue = loan.stop.is_some()
                && stopped_at.get_or_insert_with(Instant::now).elapsed() > GRACE;
            if loan.is_overdue
                && let Some(is_stuck) = &self.is_stuck
            {
                is_stuck.store(true, Ordering::Relaxed);
                return None;
            }
        }
    }
}
