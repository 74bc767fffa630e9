//! Puzzles and grids, and reading, solving, counting and generating them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pyo3::exceptions::{PyFileNotFoundError, PyTimeoutError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyList;
use rayon::prelude::*;
use sudoku_bench::budget::{Budget, Exhausted, Meter};
use sudoku_bench::exact::generate::Series;
use sudoku_bench::formats::{self, Input, NamedPuzzle, ReadOptions};
use sudoku_bench::{exact, puzzle};

use crate::cells::array;
use crate::errors::{exception, parsed};
use crate::single::interruptible;
use crate::waiting::Waiter;

/// A puzzle of any kind. Its `str` is the one-line form.
#[pyclass(frozen, module = "sudoku_bench")]
pub struct Puzzle(pub NamedPuzzle);

/// The cells of a puzzle or solution in reading order, with 0 for a blank. Its `str` is the one-line form.
#[pyclass(frozen, eq, hash, sequence, module = "sudoku_bench")]
#[derive(PartialEq, Hash)]
pub struct Grid {
    grid: puzzle::Grid,
    line: String,
}

/// The arguments `box`, `alphabet` and `kind`.
type Notation = (Option<String>, Option<String>, Option<String>);

fn read_options((boxes, alphabet, kind): &Notation) -> PyResult<ReadOptions> {
    let mut options = ReadOptions::default();
    options.box_shape = parsed(boxes.as_deref())?;
    options.alphabet = parsed(alphabet.as_deref())?;
    options.kind = parsed(kind.as_deref())?;
    Ok(options)
}

impl Puzzle {
    pub fn unnamed(puzzle: puzzle::Puzzle) -> Self {
        Self(NamedPuzzle::new("puzzle", puzzle))
    }

    fn grid(&self, grid: puzzle::Grid) -> Grid {
        Grid {
            line: self.0.puzzle.grid_line(&grid),
            grid,
        }
    }
}

#[pymethods]
impl Puzzle {
    /// The one puzzle in a text, in any form that the bench reads.
    #[new]
    #[pyo3(signature = (text, name = None, r#box = None, alphabet = None, kind = None, attributes = None))]
    fn new(
        text: String,
        name: Option<String>,
        r#box: Option<String>,
        alphabet: Option<String>,
        kind: Option<String>,
        attributes: Option<BTreeMap<String, String>>,
    ) -> PyResult<Self> {
        let input = Input::Text {
            name: "puzzle".to_owned(),
            text,
        };
        let read =
            formats::load(&[input], &read_options(&(r#box, alphabet, kind))?).map_err(exception)?;
        let [mut named] = read.try_into().map_err(|read: Vec<_>| {
            PyValueError::new_err(format!(
                "this text holds {} puzzles, not one; `read` takes several",
                read.len()
            ))
        })?;
        named.name = name.unwrap_or(named.name);
        named.attributes.extend(attributes.unwrap_or_default());
        Ok(Self(named))
    }

    /// Its name in results.
    #[getter]
    fn name(&self) -> &str {
        &self.0.name
    }

    /// The other columns or keys of its record, such as a rating.
    #[getter]
    fn attributes(&self) -> BTreeMap<String, String> {
        self.0.attributes.iter().cloned().collect()
    }

    /// `sudoku`, or the name of a variant.
    #[getter]
    fn kind(&self) -> &str {
        self.0.puzzle.kind()
    }

    /// The shape of its boxes, such as `3x2`, if it has any.
    #[getter]
    fn r#box(&self) -> Option<String> {
        self.0.puzzle.box_shape().map(|shape| shape.to_string())
    }

    /// The grid as set.
    #[getter]
    fn givens(&self) -> Grid {
        self.grid(self.0.puzzle.givens().clone())
    }

    /// The largest digit. A grid holds a Takuzu's 0 and 1 as 1 and 2.
    #[getter]
    fn digits(&self) -> u8 {
        self.0.puzzle.structure().digits
    }

    /// The cells of each row, column, box, region and other group that holds each digit once.
    #[getter]
    fn units(&self) -> Vec<Vec<usize>> {
        self.0.puzzle.structure().units()
    }

    /// The clue and the cells of each flag, cage and other named rule, as `compose` takes them.
    #[getter]
    fn rules(&self) -> Vec<(String, Vec<usize>)> {
        let rules = self.0.puzzle.structure().rules.into_iter();
        (rules.map(|rule| (rule.to_string(), rule.cells().to_vec()))).collect()
    }

    /// The cells and the label of each cage.
    #[getter]
    fn cages(&self) -> Vec<(Vec<usize>, String)> {
        (self.0.puzzle.structure().cages())
            .map(|cage| (cage.cells().to_vec(), cage.to_string()))
            .collect()
    }

    /// For each cell, the digits that no given excludes. A given cell has none.
    #[getter]
    fn candidates(&self) -> Vec<Vec<u32>> {
        let digits = |set: u128| {
            (1..=u128::BITS)
                .filter(|digit| set >> (digit - 1) & 1 == 1)
                .collect()
        };
        self.0.puzzle.candidates().into_iter().map(digits).collect()
    }

    /// Whether these cells make a full grid that keeps the givens and obeys every rule.
    fn is_solved_by(&self, cells: &Bound<PyAny>) -> PyResult<bool> {
        let flat = cells
            .py()
            .import("numpy")?
            .call_method1("ravel", (cells,))?;
        let cells: Vec<u8> = flat.call_method0("tolist")?.extract()?;
        let givens = self.0.puzzle.givens();
        let grid = puzzle::Grid::new(givens.width(), &cells).map_err(exception)?;
        Ok(self.0.puzzle.is_solved_by(&grid))
    }

    fn __str__(&self) -> String {
        self.0.puzzle.line()
    }

    fn __repr__(&self) -> String {
        format!("Puzzle({:?}, name={:?})", self.__str__(), self.name())
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.0.puzzle == other.0.puzzle
    }

    fn __hash__(&self) -> u64 {
        use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
        BuildHasherDefault::<DefaultHasher>::new().hash_one(self.0.puzzle.givens())
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, pyo3::types::PyTuple>> {
        let boxes = self.0.puzzle.as_sudoku().and(self.r#box());
        (
            self.__str__(),
            self.name(),
            boxes,
            py.None(),
            py.None(),
            self.attributes(),
        )
            .into_pyobject(py)
    }
}

#[pymethods]
impl Grid {
    /// For `pickle`. A grid comes from `solve` or from a puzzle's `givens`.
    #[new]
    fn new(width: usize, cells: Vec<u8>, line: String) -> PyResult<Self> {
        Ok(Self {
            grid: puzzle::Grid::new(width, &cells).map_err(exception)?,
            line,
        })
    }

    /// The cells in a row.
    #[getter]
    fn width(&self) -> usize {
        self.grid.width()
    }

    /// The number of rows.
    #[getter]
    fn height(&self) -> usize {
        self.grid.height()
    }

    /// Every cell, in reading order.
    #[getter]
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, self.grid.cells())
    }

    /// The rows, from the top.
    #[getter]
    fn rows<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyList>>> {
        self.grid.rows().map(|row| PyList::new(py, row)).collect()
    }

    fn __len__(&self) -> usize {
        self.grid.cells().len()
    }

    fn __getitem__<'py>(&self, index: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        self.cells(index.py())?.as_any().get_item(index)
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, pyo3::types::PyIterator>> {
        self.cells(py)?.try_iter()
    }

    /// NumPy converts the type itself, and the array is always new.
    #[pyo3(signature = (*_arguments, **_keywords))]
    fn __array__<'py>(
        &self,
        _arguments: &Bound<'py, PyAny>,
        _keywords: Option<&Bound<PyAny>>,
    ) -> Bound<'py, PyAny> {
        array(_arguments.py(), self.grid.cells()).into_any()
    }

    fn __str__(&self) -> &str {
        &self.line
    }

    fn __repr__(&self) -> String {
        format!("<Grid {}>", self.line)
    }

    fn __getnewargs__(&self) -> (usize, &[u8], &str) {
        (self.width(), self.grid.cells(), &self.line)
    }
}

/// A file or folder, or else the text of some puzzles, as the command line tells them apart.
pub fn input_of(source: PathBuf) -> PyResult<Input> {
    match Input::from_argument(&source) {
        Input::Path(path) if !path.exists() => Err(PyFileNotFoundError::new_err(format!(
            "there is no file {}",
            path.display()
        ))),
        input => Ok(input),
    }
}

#[pyfunction]
pub fn read(
    py: Python<'_>,
    sources: Vec<PathBuf>,
    notation: Notation,
) -> PyResult<(Vec<Puzzle>, Vec<String>)> {
    let inputs: PyResult<Vec<_>> = sources.into_iter().map(input_of).collect();
    let (inputs, options) = (inputs?, read_options(&notation)?);
    let (read, notes) = Waiter::new(None).compute(py, move || {
        formats::load_with_notes(&inputs, &options).map_err(exception)
    })?;
    Ok((read.into_iter().map(Puzzle).collect(), notes))
}

/// Runs an exact search that Ctrl-C or a time limit can end.
fn search<T: Send>(
    py: Python<'_>,
    seconds: Option<f64>,
    search: impl FnOnce(&mut Meter) -> Result<T, Exhausted> + Send,
) -> PyResult<T> {
    if seconds.is_some_and(|seconds| seconds.is_nan() || seconds <= 0.0) {
        return Err(PyValueError::new_err("seconds must be above 0"));
    }
    let mut budget = Budget::UNLIMITED;
    budget.seconds = seconds;
    let found = interruptible(py, |cancel| search(&mut Meter::new(budget).until(cancel)))?;
    found.map_err(|limit| PyTimeoutError::new_err(limit.to_string()))
}

#[pyfunction]
pub fn solve(py: Python<'_>, puzzle: &Puzzle, seconds: Option<f64>) -> PyResult<Option<Grid>> {
    let found = search(py, seconds, |meter| {
        exact::smallest(&puzzle.0.puzzle, meter)
    })?;
    Ok(found.map(|grid| puzzle.grid(grid)))
}

#[pyfunction]
pub fn count(py: Python<'_>, puzzle: &Puzzle, limit: u64, seconds: Option<f64>) -> PyResult<u64> {
    let puzzle = &puzzle.0.puzzle;
    search(py, seconds, |meter| exact::count(puzzle, limit, meter))
}

/// The keywords of `generate`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Request {
    kind: String,
    size: Option<usize>,
    boxes: Option<String>,
    givens: Option<usize>,
    percent: Option<f64>,
    unique: bool,
    singles: bool,
}

#[pyfunction]
pub fn generate(py: Python<'_>, request: Request, seed: u64, count: u64) -> PyResult<Vec<Puzzle>> {
    let mut series = Series::new(request.kind.parse().map_err(exception)?);
    (series.size, series.box_shape) = (request.size, parsed(request.boxes.as_deref())?);
    (series.unique, series.singles) = (request.unique, request.singles);
    (series.givens, series.percent) = (request.givens, request.percent);
    let mut waiter = Waiter::new(None);
    let cancel = waiter.options.cancel.clone();
    waiter.compute(py, move || {
        let make = |index| {
            if cancel.is_requested() {
                return Err(PyValueError::new_err("cancelled"));
            }
            let puzzle = series.puzzle(seed, index).map_err(exception)?;
            let name = format!("{}-{seed}-{}", series.kind, index + 1);
            Ok(Puzzle(NamedPuzzle::new(name, puzzle)))
        };
        (0..count).into_par_iter().map(make).collect()
    })
}
