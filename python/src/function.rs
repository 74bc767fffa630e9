//! A Python function as a search.
//!
//! The thread that runs the trial lends it to the waiting thread, which calls the function. So
//! debuggers and Ctrl-C work as in any Python code, and the lender is free to watch the clock.

use std::any::Any;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use pyo3::types::IntoPyDict;
use sudoku_bench::harness::hand_in;
use sudoku_bench::puzzle::Puzzle;
use sudoku_bench::search::{self, Form, Shape, Stop};
use sudoku_bench::solvers::Search;

use crate::loan::Loan;
use crate::trial::Trial;
use crate::waiting::{Caller, POLL, locked};

/// How long a function may go on after its trial has stopped, to tidy up.
const GRACE: Duration = Duration::from_secs(1);
const MAX_QUOTED: usize = 200;

/// The value of a keyword.
#[derive(Clone, IntoPyObject)]
pub enum Value {
    Flag(bool),
    Whole(i64),
    Real(f64),
    Text(String),
}

/// What went wrong, if anything, and the text of what the function returned, unless that was scored.
type Attempt = (Option<String>, Option<String>);

/// A function with its keywords set.
pub struct Function {
    /// Takes the trial and the keywords, and returns an [`Attempt`].
    pub attempt: Arc<Py<PyAny>>,
    pub form: Form,
    pub keywords: Vec<(&'static str, Option<Value>)>,
    pub caller: Caller,
    /// In a worker, which can be replaced: set once it has given up on an overdue function.
    pub is_stuck: Option<Arc<AtomicBool>>,
}

impl Search for Function {
    fn search<S: Shape>(&self, trial: &mut search::Trial<S>) -> Result<(), Stop> {
        let (puzzle, seed, digits) = (trial.puzzle().clone(), trial.seed(), trial.shape().digits());
        let (stop, (fault, returned)) = trial.lend(|trial| {
            let loan = Arc::new(Mutex::new(Loan {
                trial: Some(Box::new(trial)),
                stop: None,
                is_overdue: false,
            }));
            let attempt = self.call(Trial::new(loan.clone(), puzzle, seed, digits as u8), &loan);
            let mut loan = locked(&loan);
            let trial = loan
                .trial
                .take()
                .and_then(|trial| (trial as Box<dyn Any>).downcast().ok());
            (
                *trial.expect("only the lender takes a trial back"),
                (loan.stop, attempt),
            )
        });
        if let Some(fault) = fault {
            return Err(trial.fail(fault));
        }
        stop.map_or(Ok(()), Err)?;
        if let Some(text) = returned
            && !hand_in(trial, &text)?
            && trial.evaluations() == 0
        {
            let start: String = text.chars().take(MAX_QUOTED).collect();
            return Err(trial.fail(format!(
                "it scored nothing, and returned no grid of the puzzle's size: {start}"
            )));
        }
        trial.check_clock()
    }

    fn form(&self) -> Form {
        self.form
    }

    fn takes(&self, _: &Puzzle) -> bool {
        true
    }
}

impl Function {
    /// Has the function called, and waits for it.
    fn call(&self, trial: Trial, loan: &Mutex<Loan>) -> Attempt {
        let (attempt, keywords) = (self.attempt.clone(), self.keywords.clone());
        let (answer, answered) = channel();
        self.caller.send(move |py| {
            let ended = attempt.call1(py, (trial, keywords.into_py_dict(py)?))?;
            let _ = answer.send(ended.extract(py)?);
            Ok(())
        });
        let mut stopped_at = None;
        loop {
            match answered.recv_timeout(POLL) {
                Ok(ended) => return ended,
                Err(RecvTimeoutError::Disconnected) => {
                    // The run must be cancelled before this trial ends, or it would be stored.
                    self.caller.cancel.request();
                    return (Some("it was interrupted".to_owned()), None);
                }
                // Waiting at a breakpoint is not the function's sleep.
                Err(RecvTimeoutError::Timeout) if self.is_stuck.is_none() && is_debugged() => {
                    continue;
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
                return (None, None);
            }
        }
    }
}

fn is_debugged() -> bool {
    Python::attach(|py| {
        py.import("sudoku_bench._places")?
            .call_method0("is_debugged")?
            .extract()
    })
    .unwrap_or(false)
}
