//! One trial in memory, and one puzzle's model.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::time::Instant;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use sudoku_bench::budget::{Budget, Cancel};
use sudoku_bench::harness::Registry;
use sudoku_bench::model::{Format, export};
use sudoku_bench::search::Logging;

use crate::arguments::Settings;
use crate::errors::exception;
use crate::puzzles::Puzzle;
use crate::solvers::Solvers;
use crate::waiting::{POLL, Waiter};

/// The fields of `Outcome` in `_problem.py`, from `stop` on.
type Row = (
    String,
    u32,
    u64,
    u64,
    f64,
    f64,
    String,
    String,
    Option<String>,
    BTreeMap<String, f64>,
);

/// Runs the solver `name`, which is one of `functions` if those are given.
#[pyfunction]
pub fn trial(
    py: Python<'_>,
    puzzle: &Puzzle,
    name: &str,
    parameters: &Bound<PyDict>,
    functions: Option<&Bound<Solvers>>,
    seed: u64,
    limits: (Option<u64>, Option<f64>),
) -> PyResult<Row> {
    static BUILT_IN: LazyLock<Registry> = LazyLock::new(Registry::standard);
    let (settings, mut budget) = (Settings::of(Some(parameters))?, Budget::UNLIMITED);
    (budget.evaluations, budget.seconds) = limits;
    let puzzle = &puzzle.0.puzzle;
    let configure = |registry: &Registry| {
        let solver = registry
            .configure(name, &settings.pairs())
            .map_err(exception)?;
        solver.check(puzzle).map(|()| solver).map_err(exception)
    };
    let outcome = if let Some(functions) = functions {
        let mut waiter = Waiter::new(Some(NonZeroUsize::MIN));
        let (caller, puzzle) = (waiter.caller(), puzzle.clone());
        let solver = configure(&functions.get().registry(&caller))?;
        waiter.complete(py, move || {
            Ok(solver.run_until(Some(&caller.cancel), &puzzle, seed, budget, Logging::NONE))
        })?
    } else {
        let solver = configure(&BUILT_IN)?;
        interruptible(py, |cancel| {
            solver.run_until(Some(cancel), puzzle, seed, budget, Logging::NONE)
        })?
    };
    Ok((
        outcome.stop.to_string(),
        outcome.best_fitness,
        outcome.evaluations,
        outcome.iterations,
        outcome.seconds,
        outcome.cpu_seconds,
        puzzle.grid_text(&outcome.grid),
        outcome.counted.to_string(),
        outcome.fault,
        outcome.metrics,
    ))
}

/// Works on this thread without the interpreter's lock, until Ctrl-C cancels the work. Waking
/// another thread would take longer than many searches do.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&Cancel) -> T + Send,
) -> PyResult<T> {
    py.detach(|| polled(work))
}

/// Does work that is cancelled when a signal's handler raises, and then raises the same.
pub fn polled<T>(work: impl FnOnce(&Cancel) -> T) -> PyResult<T> {
    let done = work(&Cancel::polling(is_interrupted));
    INTERRUPTION.take().map_or(Ok(done), Err)
}

thread_local! {
    static LAST_LOOK: Cell<Instant> = Cell::new(Instant::now());
    static INTERRUPTION: RefCell<Option<PyErr>> = const { RefCell::new(None) };
}

/// Runs Python's signal handlers now and then, and keeps what one raises.
fn is_interrupted() -> bool {
    if LAST_LOOK.get().elapsed() < POLL {
        return false;
    }
    LAST_LOOK.set(Instant::now());
    let raised = Python::attach(|py| py.check_signals()).err();
    raised.map(|error| INTERRUPTION.set(Some(error))).is_some()
}

#[pyfunction]
pub fn model(py: Python<'_>, puzzle: &Puzzle, format: &str) -> PyResult<String> {
    let format = match format {
        "bqm" => Format::Bqm,
        "lp" => Format::Lp,
        "mps" => Format::Mps,
        "dimacs" => Format::Dimacs,
        _ => {
            return Err(PyValueError::new_err(format!(
                "format must be bqm, lp, mps or dimacs, not {format:?}"
            )));
        }
    };
    let puzzle = puzzle.0.puzzle.clone();
    Waiter::new(Some(NonZeroUsize::MIN)).compute(py, move || {
        let mut text = Vec::new();
        export(&puzzle, format, &mut text)
            .map_err(|refusal| PyValueError::new_err(refusal.to_string()))?;
        Ok(String::from_utf8(text)?)
    })
}
