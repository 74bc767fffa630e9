//! What a Python solver works with.

use std::sync::{Arc, Mutex, OnceLock};

use numpy::prelude::*;
use numpy::{PyArray1, PyArray2};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use sudoku_bench::search::operators::{Crossover, Move};
use sudoku_bench::solvers::LocalSearch;
use sudoku_bench::{puzzle, search};

use crate::arguments::{Settings, cells_of, count_of, pairs_of};
use crate::cells::{Allowed, array};
use crate::erased::{AnyState, AnyTrial};
use crate::errors::exception;
use crate::loan::{Handle, Loan};
use crate::puzzles::Puzzle;
use crate::single::polled;
use crate::state::{State, Swap};
use crate::waiting::locked;

/// The columns that name a trial, beside which its measures are shown.
const KEY_COLUMNS: [&str; 3] = ["solver", "puzzle", "replicate"];

/// Room for every swap of a 9×9. Making an object costs as much as the rest of a proposal.
const KEPT_SWAPS: usize = 8192;

/// The puzzle, the random generator, the budget and the log of one run of a solver.
#[pyclass(frozen, subclass, module = "sudoku_bench")]
pub struct Trial {
    handle: Handle,
    puzzle: puzzle::Puzzle,
    /// The seed in this trial's row, which has 64 bits.
    #[pyo3(get)]
    seed: u64,
    allowed: Allowed,
    swaps: OnceLock<Box<[OnceLock<Py<Swap>>; KEPT_SWAPS]>>,
    /// What `improve` ran last. Setting a solver up costs as much as a thousand of its moves.
    local_search: Mutex<Option<(String, Settings, LocalSearch)>>,
}

/// A trial with no budget, which never stops.
#[pyclass(frozen, subclass, extends = Trial, module = "sudoku_bench._native")]
pub struct Problem;

#[pymethods]
impl Problem {
    #[new]
    fn new(puzzle: &Puzzle, seed: u64, form: &str) -> PyResult<PyClassInitializer<Self>> {
        let (puzzle, form) = (puzzle.0.puzzle.clone(), form.parse().map_err(exception)?);
        let problem = search::Problem::new(puzzle.clone(), form).map_err(exception)?;
        let trial: Box<dyn AnyTrial> = match problem.classic_trial(seed) {
            Some(trial) => Box::new(trial),
            None => Box::new(problem.trial(seed)),
        };
        let digits = trial.digits();
        let loan = Loan {
            trial: Some(trial),
            stop: None,
            is_overdue: false,
        };
        let trial = Trial::new(Arc::new(Mutex::new(loan)), puzzle, seed, digits);
        Ok(PyClassInitializer::from(trial).add_subclass(Self))
    }
}

impl Trial {
    pub fn new(loan: Arc<Mutex<Loan>>, puzzle: puzzle::Puzzle, seed: u64, digits: u8) -> Self {
        Self {
            handle: Handle::new(loan),
            seed,
            allowed: Allowed::by(&puzzle, digits),
            puzzle,
            swaps: OnceLock::new(),
            local_search: Mutex::default(),
        }
    }

    /// Takes a step of the search that makes a state.
    fn new_state(
        &self,
        make: impl FnOnce(&mut dyn AnyTrial) -> Result<Box<dyn AnyState>, search::Stop>,
    ) -> PyResult<State> {
        Ok(State::new(&self.handle, self.handle.step(make)?))
    }
}

#[pymethods]
impl Trial {
    /// The puzzle, with its singles filled in if `propagate` is set.
    #[getter]
    fn puzzle(&self) -> Puzzle {
        self.handle.mark_self_counted();
        Puzzle::unnamed(self.puzzle.clone())
    }

    /// A new flat array of the puzzle's cells in reading order, with 0 for a blank.
    #[getter]
    fn givens<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        self.handle.mark_self_counted();
        array(py, self.puzzle.givens().cells())
    }

    /// The number of cells in the grid.
    #[getter]
    fn size(&self) -> usize {
        self.puzzle.givens().cells().len()
    }

    /// The seed cut to 31 bits, for libraries that take no more.
    #[getter]
    fn seed31(&self) -> u64 {
        self.seed % (1 << 31)
    }

    /// For each group, its free cells and the digits that its givens leave for them.
    #[getter]
    fn groups(&self) -> PyResult<Vec<(Vec<usize>, Vec<usize>)>> {
        let pair = |group: search::Group| {
            (
                group.cells,
                group.digits.into_iter().map(usize::from).collect(),
            )
        };
        self.handle.mark_self_counted();
        Ok(self
            .handle
            .with(|trial| trial.groups())?
            .into_iter()
            .map(pair)
            .collect())
    }

    /// The evaluations made so far.
    #[getter]
    fn evaluations(&self) -> PyResult<u64> {
        self.handle.with(|trial| trial.evaluations())
    }

    /// The evaluations left, or `None` if they are not limited.
    #[getter]
    fn remaining(&self) -> PyResult<Option<u64>> {
        self.handle.with(|trial| trial.remaining())
    }

    /// The best fitness so far, or `None` before the first evaluation.
    #[getter]
    fn best_fitness(&self) -> PyResult<Option<u32>> {
        self.handle
            .with(|trial| Some(trial.best_fitness()).filter(|&best| best < u32::MAX))
    }

    #[getter]
    fn _is_overdue(&self) -> bool {
        locked(&self.handle.loan).is_overdue
    }

    /// A random number from 0 up to 1, from the trial's generator.
    fn random(&self) -> PyResult<f64> {
        self.handle.with(|trial| trial.rng().unit())
    }

    /// A random whole number from 0 up to `bound`, from the trial's generator.
    fn below(&self, bound: i64) -> PyResult<usize> {
        if !(1..=u32::MAX.into()).contains(&bound) {
            return Err(PyValueError::new_err(format!(
                "the bound must be from 1 to {}",
                u32::MAX
            )));
        }
        self.handle.with(|trial| trial.rng().below(bound as usize))
    }

    /// A random grid whose groups hold their digits. One evaluation.
    fn random_state(&self) -> PyResult<State> {
        self.new_state(|trial| trial.random_state())
    }

    /// The state of a grid of your own, whose groups must hold their digits. One evaluation.
    fn state_of(&self, cells: &Bound<PyAny>) -> PyResult<State> {
        self.handle.mark_self_counted();
        let grids = self.allowed.grids(cells)?;
        let grid = grids.bytes;
        let groups = self.handle.with(|trial| trial.groups())?;
        if grids.count.is_some() || !groups.iter().all(|group| group.is_kept_by(&grid)) {
            return Err(PyValueError::new_err(
                "a state is one grid in which each of trial.groups holds its digits",
            ));
        }
        self.new_state(|trial| trial.state_of(&grid))
    }

    /// A random swap in a random group.
    fn propose(&self, py: Python<'_>) -> PyResult<Py<Swap>> {
        let swap = self.handle.step(|trial| trial.propose())?;
        let swap = swap.ok_or_else(|| PyValueError::new_err("this puzzle has no swap to make"))?;
        let room = || Box::new([const { OnceLock::new() }; KEPT_SWAPS]);
        let slot = &self.swaps.get_or_init(room)[slot_of(swap) % KEPT_SWAPS];
        let (cells, proposed) = (swap.cells(), Some((self.handle.id, swap)));
        match slot.get() {
            Some(kept) if kept.get().cells == cells => Ok(kept.clone_ref(py)),
            _ => Py::new(py, Swap { cells, proposed })
                .inspect(|made| drop(slot.set(made.clone_ref(py)))),
        }
    }

    /// An array with a row of two cells for each swap that moves any of `cells`, or for every swap.
    #[pyo3(signature = (cells = None))]
    fn swaps<'py>(
        &self,
        py: Python<'py>,
        cells: Option<&Bound<PyAny>>,
    ) -> PyResult<Bound<'py, PyArray2<i64>>> {
        let cells = cells.map_or_else(
            || Ok((0..self.size()).collect()),
            |cells| cells_of(cells, self.size()),
        )?;
        let swaps = self.handle.with(|trial| trial.swaps_around(&cells))?;
        let cells = swaps
            .iter()
            .flat_map(|swap| swap.cells().map(|cell| cell as i64));
        PyArray1::from_iter(py, cells).reshape([swaps.len(), 2])
    }

    /// What the swap would add to the state's fitness, without making it. One evaluation.
    #[pyo3(signature = (state, swap, /))]
    fn evaluate_swap(&self, state: &Bound<State>, swap: &Bound<Swap>) -> PyResult<i32> {
        self.handle
            .own(state)?
            .evaluate(self.handle.checked(swap.get())?)
    }

    /// An array of what each swap would add to the state's fitness. One evaluation a swap.
    fn evaluate_swaps<'py>(
        &self,
        state: &Bound<State>,
        swaps: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let (py, state, pairs) = (swaps.py(), self.handle.own(state)?, pairs_of(swaps)?);
        let swaps = self
            .handle
            .with(|trial| trial.swaps_of(&pairs))?
            .map_err(exception)?;
        let changes = self.handle.step(|trial| {
            let mut current = locked(&state.current);
            let changes = trial.evaluate_swaps(&*current.state, &swaps)?;
            current.note_scored(&swaps);
            Ok(changes)
        })?;
        Ok(array(py, &changes))
    }

    /// The fitness of one grid, or an array with the fitness of each row. One evaluation a grid.
    fn evaluate<'py>(&self, cells: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        self.handle.mark_self_counted();
        let (py, grids) = (cells.py(), self.allowed.grids(cells)?);
        let mut scores = vec![0; grids.count.unwrap_or(1)];
        // Much time may have passed since the last batch, however quickly that was scored.
        self.check_clock()?;
        self.handle
            .step(|trial| trial.evaluate_each(&grids.bytes, &mut scores))?;
        match grids.count {
            Some(_) => Ok(array(py, &scores).into_any()),
            None => scores[0].into_bound_py_any(py),
        }
    }

    /// A child of two states, by one of the crossovers of `ga`. One evaluation.
    #[pyo3(signature = (mother, father, crossover = "uniform"))]
    fn cross(
        &self,
        mother: &Bound<State>,
        father: &Bound<State>,
        crossover: &str,
    ) -> PyResult<State> {
        let crossover: Crossover = crossover.parse().map_err(exception)?;
        let form = self.handle.with(|trial| trial.form())?;
        crossover.check(&self.puzzle, form).map_err(exception)?;
        // The parents may be one state, whose lock cannot be taken twice.
        let father = locked(&self.handle.own(father)?.current).state.copy();
        let mother = &self.handle.own(mother)?.current;
        self.new_state(|trial| trial.cross(&*locked(mother).state, &*father, crossover))
    }

    /// A copy of the state in which a move of `ga` has been made `times` times. One evaluation.
    #[pyo3(signature = (state, mutation = "swap", times = 1))]
    fn mutate(&self, state: &Bound<State>, mutation: &str, times: i64) -> PyResult<State> {
        let change: Move = mutation.parse().map_err(exception)?;
        let (state, times) = (
            &self.handle.own(state)?.current,
            count_of("times", times, 1..=1_000_000)?,
        );
        self.new_state(|trial| trial.mutate(&*locked(state).state, change, times as usize))
    }

    /// The best state that a built-in solver meets in at most `evaluations` from this one.
    #[pyo3(signature = (state, solver = "sa", evaluations = 1000, **parameters))]
    fn improve(
        &self,
        state: &Bound<State>,
        solver: &str,
        evaluations: i64,
        parameters: Option<&Bound<PyDict>>,
    ) -> PyResult<State> {
        let (state, settings) = (&self.handle.own(state)?.current, Settings::of(parameters)?);
        let evaluations = count_of("evaluations", evaluations, 0..=i64::MAX)?;
        let mut kept = locked(&self.local_search);
        let (.., search) = match &mut *kept {
            Some(last) if last.0 == solver && last.1 == settings => last,
            other => {
                let search = LocalSearch::new(solver, &settings.pairs()).map_err(exception)?;
                other.insert((solver.to_owned(), settings, search))
            }
        };
        let improved = self.handle.step(|trial| {
            let state = &*locked(state).state;
            // Ctrl-C ends this call, and leaves the trial free to go on.
            polled(|cancel| trial.improve(state, search, evaluations, cancel))
                .map_or_else(|raised| Ok(Err(raised)), |improved| improved.map(Ok))
        })??;
        Ok(State::new(&self.handle, improved))
    }

    /// Counts evaluations that were made elsewhere. Call it before handing in what they found.
    fn charge(&self, evaluations: i64) -> PyResult<()> {
        let evaluations = count_of("evaluations", evaluations, 0..=i64::MAX)?;
        self.handle.step(|trial| trial.charge(evaluations))
    }

    /// Stores measures of your own with the trial's row. The last value of each stands.
    #[pyo3(signature = (**measures))]
    fn record(&self, measures: Option<&Bound<PyDict>>) -> PyResult<()> {
        for (name, value) in measures.into_iter().flatten() {
            let (name, value): (&str, f64) = (name.extract()?, value.extract()?);
            if KEY_COLUMNS.contains(&name) {
                let message =
                    format!("{name} is a column of every row; give the measure another name");
                return Err(PyValueError::new_err(message));
            }
            self.handle.with(|trial| trial.record(name, value))?;
        }
        Ok(())
    }

    /// Counts one of the method's own iterations, such as a move or a generation.
    fn next_iteration(&self) -> PyResult<()> {
        self.handle.with(|trial| trial.next_iteration())
    }

    /// Counts a fresh start or a reheating, which a replay marks.
    fn next_restart(&self) -> PyResult<()> {
        self.handle.with(|trial| trial.next_restart())
    }

    /// Reports the solver's state, which is kept when the experiment's next sample is due.
    #[pyo3(signature = (fitness, *, diversity = None, control = None))]
    fn observe(&self, fitness: f64, diversity: Option<f64>, control: Option<f64>) -> PyResult<()> {
        let mut observation = search::Observation::new(fitness);
        (observation.diversity, observation.control) = (diversity, control);
        self.handle.with(|trial| trial.observe(observation))
    }

    /// Raises `Stop` if the time is up. Call it in long work that scores nothing.
    fn check_clock(&self) -> PyResult<()> {
        self.handle.step(|trial| trial.check_clock())
    }

    /// A copy is the trial itself, so that it has no budget of its own.
    fn __copy__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __deepcopy__(this: Py<Self>, _memo: &Bound<PyAny>) -> Py<Self> {
        this
    }
}

/// A number that differs for each swap of a 9×9, and for most others.
fn slot_of(swap: search::Swap) -> usize {
    let [first, second] = swap.cells();
    first * 97 + second
}
