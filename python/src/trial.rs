//! What a Python solver works with: its trial, and that trial's states and swaps.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use numpy::PyArray1;
use pyo3::exceptions::{PyBaseException, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::{IntoPyObjectExt, create_exception};
use sudoku_bench::{puzzle, search};

use crate::cells::{Allowed, array};
use crate::erased::{AnyState, AnyTrial};
use crate::puzzles::Puzzle;
use crate::waiting::locked;

/// Room for every swap of a 9×9. Making an object costs as much as the rest of a proposal.
const KEPT_SWAPS: usize = 8192;

create_exception!(
    sudoku_bench,
    Stop,
    PyBaseException,
    "The trial is over: solved, or out of budget. `except Exception` does not catch it."
);

/// A trial while Python has it. The lender can take it back without the interpreter's lock.
pub struct Loan {
    pub trial: Option<Box<dyn AnyTrial>>,
    /// Why it may score no more.
    pub stop: Option<search::Stop>,
    /// Whether the function should have returned by now.
    pub is_overdue: bool,
}

/// The puzzle, the random generator, the budget and the log of one run of a solver.
#[pyclass(frozen, module = "sudoku_bench")]
pub struct Trial {
    /// It marks this trial's states and swaps, which mean nothing in another.
    id: u64,
    loan: Arc<Mutex<Loan>>,
    puzzle: puzzle::Puzzle,
    /// The seed in this trial's row, which has 64 bits.
    #[pyo3(get)]
    seed: u64,
    allowed: Allowed,
    swaps: OnceLock<Box<[OnceLock<Py<Swap>>; KEPT_SWAPS]>>,
}

/// A full grid whose boxes hold their digits, with the counts that score a swap quickly.
#[pyclass(frozen, module = "sudoku_bench")]
pub struct State {
    trial: u64,
    state: Mutex<Box<dyn AnyState>>,
}

/// An exchange of two free cells of one box.
#[pyclass(frozen, eq, hash, module = "sudoku_bench")]
#[derive(PartialEq)]
pub struct Swap {
    trial: u64,
    swap: search::Swap,
}

impl Trial {
    pub fn new(loan: Arc<Mutex<Loan>>, puzzle: puzzle::Puzzle, seed: u64, digits: u8) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        Self {
            id: MADE.fetch_add(1, Ordering::Relaxed),
            loan,
            seed,
            allowed: Allowed::by(&puzzle, digits),
            puzzle,
            swaps: OnceLock::new(),
        }
    }

    /// Does something that is allowed even after the stop.
    #[inline]
    fn with<T>(&self, act: impl FnOnce(&mut dyn AnyTrial) -> T) -> PyResult<T> {
        locked(&self.loan)
            .trial
            .as_deref_mut()
            .map(act)
            .ok_or_else(ended)
    }

    /// Takes a step of the search, unless it has been stopped.
    #[inline]
    fn step<T>(
        &self,
        act: impl FnOnce(&mut dyn AnyTrial) -> Result<T, search::Stop>,
    ) -> PyResult<T> {
        let Loan { trial, stop, .. } = &mut *locked(&self.loan);
        let trial = trial.as_deref_mut().ok_or_else(ended)?;
        let stepped = stop.map_or_else(|| act(trial), Err);
        stepped.map_err(|why| stopped(*stop.insert(why)))
    }

    fn state(&self, state: Box<dyn AnyState>) -> State {
        State {
            trial: self.id,
            state: Mutex::new(state),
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

#[pymethods]
impl Trial {
    /// The puzzle, with its singles filled in if `propagate` is set.
    #[getter]
    fn puzzle(&self) -> Puzzle {
        Puzzle::unnamed(self.puzzle.clone())
    }

    /// A new flat array of the puzzle's cells in reading order, with 0 for a blank.
    #[getter]
    fn givens<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        array(py, self.puzzle.givens().cells())
    }

    /// The seed cut to 31 bits, for libraries that take no more.
    #[getter]
    fn seed31(&self) -> u64 {
        self.seed % (1 << 31)
    }

    /// For each box, its free cells and the digits that its givens leave for them.
    #[getter]
    fn groups(&self) -> PyResult<Vec<(Vec<usize>, Vec<usize>)>> {
        let pair = |group: search::Group| {
            (
                group.cells,
                group.digits.into_iter().map(usize::from).collect(),
            )
        };
        Ok(self
            .with(|trial| trial.groups())?
            .into_iter()
            .map(pair)
            .collect())
    }

    /// The evaluations made so far.
    #[getter]
    fn evaluations(&self) -> PyResult<u64> {
        self.with(|trial| trial.evaluations())
    }

    /// The best fitness so far, or `None` before the first evaluation.
    #[getter]
    fn best_fitness(&self) -> PyResult<Option<u32>> {
        self.with(|trial| (trial.evaluations() > 0).then(|| trial.best_fitness()))
    }

    #[getter]
    fn _is_overdue(&self) -> bool {
        locked(&self.loan).is_overdue
    }

    /// A random number from 0 up to 1, from the trial's generator.
    fn random(&self) -> PyResult<f64> {
        self.with(|trial| trial.rng().unit())
    }

    /// A random whole number from 0 up to `bound`, from the trial's generator.
    fn below(&self, bound: i64) -> PyResult<usize> {
        if !(1..=u32::MAX.into()).contains(&bound) {
            return Err(PyValueError::new_err(format!(
                "the bound must be from 1 to {}",
                u32::MAX
            )));
        }
        self.with(|trial| trial.rng().below(bound as usize))
    }

    /// A random grid whose boxes hold their digits. One evaluation.
    fn random_state(&self) -> PyResult<State> {
        Ok(self.state(self.step(|trial| trial.random_state())?))
    }

    /// The state of a grid of your own, whose boxes must hold their digits. One evaluation.
    fn state_of(&self, cells: &Bound<PyAny>) -> PyResult<State> {
        let (grids, mut grid) = (self.allowed.grids(cells)?, Vec::new());
        self.allowed.for_each_block(&grids, |block| {
            grid.extend(block);
            Ok(())
        })?;
        let groups = self.with(|trial| trial.groups())?;
        if grids.count.is_some() || !groups.iter().all(|group| group.is_kept_by(&grid)) {
            return Err(PyValueError::new_err(
                "a state is one grid in which each of trial.groups holds its digits",
            ));
        }
        Ok(self.state(self.step(|trial| trial.state_of(&grid))?))
    }

    /// A random swap in a random box.
    fn propose(&self, py: Python<'_>) -> PyResult<Py<Swap>> {
        let swap = self.step(|trial| trial.propose())?;
        let room = || Box::new([const { OnceLock::new() }; KEPT_SWAPS]);
        let slot = &self.swaps.get_or_init(room)[slot_of(swap) % KEPT_SWAPS];
        match slot.get() {
            Some(kept) if kept.get().swap == swap => Ok(kept.clone_ref(py)),
            _ => Py::new(
                py,
                Swap {
                    trial: self.id,
                    swap,
                },
            )
            .inspect(|made| drop(slot.set(made.clone_ref(py)))),
        }
    }

    /// What the swap would add to the state's fitness, without making it. One evaluation.
    #[pyo3(signature = (state, swap, /))]
    fn evaluate_swap(&self, state: &Bound<State>, swap: &Bound<Swap>) -> PyResult<i32> {
        let (state, swap) = (state.get(), swap.get());
        if state.trial != self.id || swap.trial != self.id {
            return Err(foreign());
        }
        self.step(|trial| trial.evaluate_swap(&**locked(&state.state), swap.swap))
    }

    /// The fitness of one grid, or an array with the fitness of each row. One evaluation a grid.
    fn evaluate<'py>(&self, cells: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let (py, grids) = (cells.py(), self.allowed.grids(cells)?);
        let mut scores = vec![0; grids.count.unwrap_or(1)];
        let (size, mut done) = (self.puzzle.givens().cells().len(), 0);
        // Much time may have passed since the last batch, however quickly that was scored.
        self.check_clock()?;
        self.allowed.for_each_block(&grids, |block| {
            let scores = &mut scores[done..][..block.len() / size];
            done += scores.len();
            self.step(|trial| trial.evaluate_each(block, scores))
        })?;
        match grids.count {
            Some(_) => Ok(array(py, &scores).into_any()),
            None => scores[0].into_bound_py_any(py),
        }
    }

    /// Counts one of the method's own iterations, such as a move or a generation.
    fn next_iteration(&self) -> PyResult<()> {
        self.with(|trial| trial.next_iteration())
    }

    /// Counts a fresh start or a reheating, which a replay marks.
    fn next_restart(&self) -> PyResult<()> {
        self.with(|trial| trial.next_restart())
    }

    /// Reports the solver's state, which is kept when the experiment's next sample is due.
    #[pyo3(signature = (fitness, *, diversity = None, control = None))]
    fn observe(&self, fitness: f64, diversity: Option<f64>, control: Option<f64>) -> PyResult<()> {
        let mut observation = search::Observation::new(fitness);
        (observation.diversity, observation.control) = (diversity, control);
        self.with(|trial| trial.observe(observation))
    }

    /// Raises `Stop` if the time is up. Call it in long work that scores nothing.
    fn check_clock(&self) -> PyResult<()> {
        self.step(|trial| trial.check_clock())
    }
}

/// A number that differs for each swap of a 9×9, and for most others.
fn slot_of(swap: search::Swap) -> usize {
    let [first, second] = swap.cells();
    first * 97 + second
}

#[pymethods]
impl State {
    /// The fitness of the grid as it now stands.
    #[getter]
    fn fitness(&self) -> u32 {
        locked(&self.state).fitness()
    }

    /// A new flat array of the grid's cells in reading order.
    #[getter]
    fn cells<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        let cells = locked(&self.state).cells().to_vec();
        array(py, &cells)
    }

    /// Makes the swap. The trial does not see this, so score it first with `evaluate_swap`.
    #[pyo3(signature = (swap, /))]
    fn apply(&self, swap: &Bound<Swap>) -> PyResult<()> {
        if swap.get().trial != self.trial {
            return Err(foreign());
        }
        locked(&self.state).apply(swap.get().swap);
        Ok(())
    }

    /// A state that changes apart from this one.
    fn copy(&self) -> Self {
        Self {
            trial: self.trial,
            state: Mutex::new(locked(&self.state).copy()),
        }
    }

    fn __copy__(&self) -> Self {
        self.copy()
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.copy()
    }

    fn __repr__(&self) -> String {
        format!("<State of fitness {}>", self.fitness())
    }
}

#[pymethods]
impl Swap {
    /// The two cells, as indices in reading order.
    #[getter]
    fn cells(&self) -> (usize, usize) {
        self.swap.cells().into()
    }

    fn __repr__(&self) -> String {
        format!("<Swap of cells {:?}>", self.cells())
    }
}

impl std::hash::Hash for Swap {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.swap.cells().hash(hasher);
    }
}
