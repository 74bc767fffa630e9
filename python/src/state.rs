//! A trial's states and swaps. Every grid that a state holds has been paid for.

use std::hash::{Hash, Hasher};
use std::sync::Mutex;

use numpy::PyArray1;
use pyo3::prelude::*;
use sudoku_bench::search;

use crate::arguments::cell_of;
use crate::cells::array;
use crate::erased::AnyState;
use crate::loan::Handle;
use crate::waiting::locked;

/// A state remembers at least this many of the swaps that were last scored in it.
const REMEMBERED: usize = 5000;

/// A full grid whose groups hold their digits, with the counts that score a swap quickly.
#[pyclass(frozen, module = "sudoku_bench")]
pub struct State {
    pub trial: Handle,
    pub current: Mutex<Current>,
}

/// A grid, and the swaps that have been scored in it.
pub struct Current {
    pub state: Box<dyn AnyState>,
    scored: Vec<search::Swap>,
    /// The swap that led here, unless it undid another, and those that had been scored before it.
    last: Option<search::Swap>,
    scored_before: Vec<search::Swap>,
}

/// An exchange of two cells. A state takes it if they are free cells of one group.
#[pyclass(frozen, eq, hash, module = "sudoku_bench")]
pub struct Swap {
    pub cells: [usize; 2],
    /// The trial that proposed it, which need not check it again.
    pub proposed: Option<(u64, search::Swap)>,
}

impl Current {
    #[inline]
    pub fn note_scored(&mut self, swaps: &[search::Swap]) {
        if self.scored.len() >= 2 * REMEMBERED {
            self.scored.drain(..self.scored.len() - REMEMBERED);
        }
        self.scored.extend_from_slice(swaps);
    }

    #[inline]
    fn is_known(&self, swap: search::Swap) -> bool {
        self.last == Some(swap) || self.scored.iter().rev().any(|&scored| scored == swap)
    }

    #[inline]
    fn apply(&mut self, swap: search::Swap) {
        self.state.apply(swap);
        std::mem::swap(&mut self.scored, &mut self.scored_before);
        if self.last.take() != Some(swap) {
            self.last = Some(swap);
            self.scored.clear();
        }
    }
}

impl State {
    pub fn new(trial: &Handle, state: Box<dyn AnyState>) -> Self {
        Self {
            trial: trial.clone(),
            current: Mutex::new(Current {
                state,
                scored: Vec::new(),
                last: None,
                scored_before: Vec::new(),
            }),
        }
    }

    /// Pays for a swap, and gives what it would add to the fitness.
    #[inline]
    pub fn evaluate(&self, swap: search::Swap) -> PyResult<i32> {
        self.trial.step(|trial| {
            let mut current = locked(&self.current);
            let change = trial.evaluate_swap(&*current.state, swap)?;
            current.note_scored(&[swap]);
            Ok(change)
        })
    }
}

#[pymethods]
impl State {
    /// The fitness of the grid as it now stands.
    #[getter]
    fn fitness(&self) -> u32 {
        locked(&self.current).state.fitness()
    }

    /// A new flat array of the grid's cells in reading order.
    #[getter]
    fn cells<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        self.trial.mark_self_counted();
        let cells = locked(&self.current).state.cells().to_vec();
        array(py, &cells)
    }

    /// The cells that repeat a digit in a unit or lie in a broken rule, givens too.
    #[getter]
    fn conflicts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let cells = (self.trial).with(|trial| trial.conflicts(&*locked(&self.current).state))?;
        Ok(PyArray1::from_iter(
            py,
            cells.into_iter().map(|cell| cell as i64),
        ))
    }

    /// What each rule adds to the fitness: first the rows, the columns and the boxes.
    #[getter]
    fn faults<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let faults = (self.trial).with(|trial| trial.faults(&*locked(&self.current).state))?;
        Ok(array(py, &faults))
    }

    /// Makes the swap. That is one evaluation, unless it has been scored here or undoes the last.
    #[pyo3(signature = (swap, /))]
    fn apply(&self, swap: &Bound<Swap>) -> PyResult<()> {
        let swap = self.trial.checked(swap.get())?;
        let mut current = locked(&self.current);
        if !current.is_known(swap) {
            (self.trial).step(|trial| trial.evaluate_swap(&*current.state, swap))?;
        }
        current.apply(swap);
        Ok(())
    }

    /// A state that changes apart from this one.
    fn copy(&self) -> Self {
        let current = locked(&self.current);
        Self {
            trial: self.trial.clone(),
            current: Mutex::new(Current {
                state: current.state.copy(),
                scored: current.scored.clone(),
                last: current.last,
                scored_before: current.scored_before.clone(),
            }),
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
    #[new]
    fn new(first: i64, second: i64) -> PyResult<Self> {
        Ok(Self {
            cells: [cell_of(first)?, cell_of(second)?],
            proposed: None,
        })
    }

    /// The two cells, as indices in reading order.
    #[getter]
    fn cells(&self) -> (usize, usize) {
        self.cells.into()
    }

    fn __getnewargs__(&self) -> (usize, usize) {
        self.cells()
    }

    fn __repr__(&self) -> String {
        format!("Swap{:?}", self.cells())
    }
}

impl Swap {
    fn sorted(&self) -> [usize; 2] {
        let [first, second] = self.cells;
        [first.min(second), first.max(second)]
    }
}

impl PartialEq for Swap {
    fn eq(&self, other: &Self) -> bool {
        self.sorted() == other.sorted()
    }
}

impl Hash for Swap {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.sorted().hash(hasher);
    }
}
