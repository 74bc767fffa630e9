//! A trial while Python has it.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use pyo3::create_exception;
use pyo3::exceptions::{PyBaseException, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use sudoku_bench::search;

use crate::erased::AnyTrial;
use crate::errors::exception;
use crate::state::{State, Swap};
use crate::waiting::locked;

create_exception!(
    sudoku_bench,
    Stop,
    PyBaseException,
    "The trial is over: solved, or out of budget. `except Exception` does not catch it."
);

/// The lender can take the trial back without the interpreter's lock.
pub struct Loan {
    pub trial: Option<Box<dyn AnyTrial>>,
    /// Why it may score no more.
    pub stop: Option<search::Stop>,
    /// Whether the function should have returned by now.
    pub is_overdue: bool,
}

/// The way to a loan, which a trial shares with its states.
#[derive(Clone)]
pub struct Handle {
    /// It marks this trial's states and swaps, which mean nothing in another.
    pub id: u64,
    pub loan: Arc<Mutex<Loan>>,
}

impl Handle {
    pub fn new(loan: Arc<Mutex<Loan>>) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        Self {
            id: MADE.fetch_add(1, Ordering::Relaxed),
            loan,
        }
    }

    /// Does something that is allowed even after the stop.
    #[inline]
    pub fn with<T>(&self, act: impl FnOnce(&mut dyn AnyTrial) -> T) -> PyResult<T> {
        locked(&self.loan)
            .trial
            .as_deref_mut()
            .map(act)
            .ok_or_else(ended)
    }

    /// Takes a step of the search, unless it has been stopped.
    #[inline]
    pub fn step<T>(
        &self,
        act: impl FnOnce(&mut dyn AnyTrial) -> Result<T, search::Stop>,
    ) -> PyResult<T> {
        let Loan { trial, stop, .. } = &mut *locked(&self.loan);
        let trial = trial.as_deref_mut().ok_or_else(ended)?;
        let stepped = stop.map_or_else(|| act(trial), Err);
        stepped.map_err(|why| stopped(*stop.insert(why)))
    }

    /// Notes that the function has seen enough to score grids for itself.
    pub fn mark_self_counted(&self) {
        // A trial that has ended has no count left to doubt.
        if let Some(trial) = &mut locked(&self.loan).trial {
            trial.mark_self_counted();
        }
    }

    /// The state, if it is one of this trial's.
    #[inline]
    pub fn own<'a>(&self, state: &'a Bound<State>) -> PyResult<&'a State> {
        Some(state.get())
            .filter(|state| state.trial.id == self.id)
            .ok_or_else(foreign)
    }

    /// The swap, if this trial's form has it.
    #[inline]
    pub fn checked(&self, swap: &Swap) -> PyResult<search::Swap> {
        match swap.proposed {
            Some((trial, swap)) if trial == self.id => Ok(swap),
            Some(_) => Err(foreign()),
            None => self
                .with(|trial| trial.swap(swap.cells))?
                .map_err(exception),
        }
    }
}

#[cold]
fn ended() -> PyErr {
    PyRuntimeError::new_err("this trial has ended")
}

#[cold]
fn stopped(why: search::Stop) -> PyErr {
    Stop::new_err(why.to_string())
}

#[cold]
fn foreign() -> PyErr {
    PyValueError::new_err(
        "a state or swap belongs to the trial that made it, and this is another trial",
    )
}
