//! Waiting for work without the interpreter's lock, so that Ctrl-C and other threads get through.

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use sudoku_bench::budget::Cancel;
use sudoku_bench::experiment::RunOptions;

use crate::errors::exception;

/// How soon Ctrl-C is noticed, and how often progress is shown.
pub const POLL: Duration = Duration::from_millis(50);

/// No Python code runs under these locks, so they cannot deadlock with the interpreter's.
pub fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Something that only the waiting thread can do. It is dropped undone after an interruption.
type Callback = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

/// The calling thread's side of some background work.
pub struct Waiter {
    sender: Sender<Callback>,
    callbacks: Receiver<Callback>,
    /// The work's threads, and the means to stop it.
    pub options: RunOptions,
}

/// The work's side: the way to the calling thread.
#[derive(Clone)]
pub struct Caller {
    callbacks: Sender<Callback>,
    pub cancel: Cancel,
}

impl Caller {
    pub fn send(&self, callback: impl FnOnce(Python<'_>) -> PyResult<()> + Send + 'static) {
        let _ = self.callbacks.send(Box::new(callback));
    }
}

impl Waiter {
    pub fn new(threads: Option<NonZeroUsize>) -> Self {
        let ((sender, callbacks), mut options) = (channel(), RunOptions::default());
        options.threads = threads;
        Self {
            sender,
            callbacks,
            options,
        }
    }

    pub fn caller(&self) -> Caller {
        Caller {
            callbacks: self.sender.clone(),
            cancel: self.options.cancel.clone(),
        }
    }

    /// Waits for work that does no harm if an interruption leaves it to end unseen.
    pub fn compute<T: Send + 'static>(
        &mut self,
        py: Python<'_>,
        work: impl FnOnce() -> PyResult<T> + Send + 'static,
    ) -> PyResult<T> {
        self.wait(py, false, work)
    }

    /// Waits for work that writes files. An interruption cancels it, and is raised once it has ended.
    pub fn complete<T: Send + 'static>(
        &mut self,
        py: Python<'_>,
        work: impl FnOnce() -> PyResult<T> + Send + 'static,
    ) -> PyResult<T> {
        self.wait(py, true, work)
    }

    /// Does `work` on a pool of its own, since rayon's global pool would not survive a `fork`.
    fn wait<T: Send + 'static>(
        &mut self,
        py: Python<'_>,
        must_end: bool,
        work: impl FnOnce() -> PyResult<T> + Send + 'static,
    ) -> PyResult<T> {
        let ((finish, finished), caller) = (channel(), self.caller());
        self.options.pool().map_err(exception)?.spawn(move || {
            let _ = finish.send(catch_unwind(AssertUnwindSafe(work)));
            // This wakes the waiter.
            caller.send(|_| Ok(()));
        });
        let mut interruption = None;
        let done = loop {
            let callbacks = &mut self.callbacks;
            let callback = py.detach(move || callbacks.recv_timeout(POLL).ok());
            if interruption.is_none()
                && let Err(error) = py
                    .check_signals()
                    .and_then(|()| callback.map_or(Ok(()), |callback| callback(py)))
            {
                self.options.cancel.request();
                if !must_end {
                    return Err(error);
                }
                interruption = Some(error);
            }
            if let Ok(done) = finished.try_recv() {
                break done;
            }
        };
        interruption.map_or(Ok(()), Err)?;
        self.callbacks
            .try_iter()
            .try_for_each(|callback| callback(py))?;
        done.unwrap_or_else(|_| {
            Err(PyRuntimeError::new_err(
                "sudoku-bench failed; its message is on standard error",
            ))
        })
    }
}
