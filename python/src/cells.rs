//! Grids from NumPy arrays and lists, checked and narrowed to bytes at about the cost of scoring them.

use std::sync::Mutex;

use numpy::prelude::*;
use numpy::{PyArray1, PyArrayDyn, PyReadonlyArrayDyn, PyUntypedArray};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use sudoku_bench::puzzle::Puzzle;

use crate::narrow::{LANES, Number, narrow};
use crate::waiting::locked;

/// The cells narrowed at a time. They stay in the nearest cache until they are scored, and 9×9s are
/// scored fastest by multiples of 32.
const BLOCK: usize = 64 * 81;

/// An array of NumPy's usual integers, in which arithmetic does not wrap.
pub fn array<'py, T: Copy + Into<i64>>(
    py: Python<'py>,
    numbers: &[T],
) -> Bound<'py, PyArray1<i64>> {
    PyArray1::from_iter(py, numbers.iter().map(|&number| number.into()))
}

/// The digits that each cell of a puzzle may hold, for as many grids as make a block.
pub struct Allowed {
    width: usize,
    height: usize,
    least: Vec<u8>,
    most: Vec<u8>,
    /// The block in hand.
    bytes: Mutex<Vec<u8>>,
}

/// One or more grids in a C-ordered array.
pub struct Grids<'py> {
    numbers: Numbers<'py>,
    /// How many there are, unless the array is a single grid.
    pub count: Option<usize>,
}

enum Numbers<'py> {
    Bytes(PyReadonlyArrayDyn<'py, u8>),
    Narrow(PyReadonlyArrayDyn<'py, i32>),
    Wide(PyReadonlyArrayDyn<'py, i64>),
    Real(PyReadonlyArrayDyn<'py, f64>),
}

impl<'py> Numbers<'py> {
    /// The array itself, if it can be read where it lies.
    fn borrow(cells: &Bound<'py, PyAny>) -> Option<Self> {
        fn of<'py, T: numpy::Element>(
            cells: &Bound<'py, PyAny>,
        ) -> Option<PyReadonlyArrayDyn<'py, T>> {
            let array = cells.cast::<PyArrayDyn<T>>().ok()?.try_readonly().ok()?;
            (array.is_c_contiguous() && array.is_aligned()).then_some(array)
        }
        // Trying each type in turn would take as long as scoring twenty grids.
        let dtype = cells.cast::<PyUntypedArray>().ok()?.dtype();
        match (dtype.kind(), dtype.itemsize()) {
            (b'u', 1) => of(cells).map(Self::Bytes),
            (b'i', 4) => of(cells).map(Self::Narrow),
            (b'i', 8) => of(cells).map(Self::Wide),
            _ => of(cells).map(Self::Real),
        }
    }

    fn of(cells: &Bound<'py, PyAny>) -> PyResult<Self> {
        if let Some(numbers) = Self::borrow(cells) {
            return Ok(numbers);
        }
        let py = cells.py();
        let numpy = py.import(intern!(py, "numpy"))?;
        let array = numpy.call_method1(intern!(py, "asarray"), (cells,))?;
        let target = match array
            .getattr(intern!(py, "dtype"))?
            .getattr(intern!(py, "kind"))?
            .extract()?
        {
            'i' | 'u' => "int64",
            'f' | 'O' if !cells.is_none() => "float64",
            _ => {
                return Err(PyTypeError::new_err(
                    "a grid must be an array or list of numbers",
                ));
            }
        };
        let copy = array.call_method1(intern!(py, "astype"), (target, "C"))?;
        Self::borrow(&copy).ok_or_else(|| PyTypeError::new_err("this array cannot be read"))
    }

    fn shape(&self) -> &[usize] {
        match self {
            Self::Bytes(array) => array.shape(),
            Self::Narrow(array) => array.shape(),
            Self::Wide(array) => array.shape(),
            Self::Real(array) => array.shape(),
        }
    }
}

impl Allowed {
    /// A given cell holds its given, and any other a digit or 0.
    pub fn by(puzzle: &Puzzle, digits: u8) -> Self {
        let givens = puzzle.givens();
        let mut least = givens.cells().repeat((BLOCK / givens.cells().len()).max(1));
        least.extend([0; LANES]);
        let most = least
            .iter()
            .map(|&given| if given == 0 { digits } else { given });
        Self {
            width: givens.width(),
            height: givens.height(),
            most: most.collect(),
            bytes: Mutex::new(least.clone()),
            least,
        }
    }

    /// Takes one grid, flat or in rows, or an array of such grids.
    pub fn grids<'py>(&self, cells: &Bound<'py, PyAny>) -> PyResult<Grids<'py>> {
        let (numbers, size) = (Numbers::of(cells)?, self.width * self.height);
        let is_grid = |shape: &[usize]| shape == [size] || shape == [self.height, self.width];
        let count = match numbers.shape() {
            [count, rest @ ..] if is_grid(rest) => Some(*count),
            shape if is_grid(shape) => None,
            [0] => Some(0),
            shape => {
                return Err(PyValueError::new_err(format!(
                    "a grid of this puzzle has {size} cells, so an array must have the shape [{size}] or [N, {size}], not {shape:?}"
                )));
            }
        };
        Ok(Grids { numbers, count })
    }

    /// Shows `visit` the grids end to end, a block at a time, until one is not allowed.
    pub fn for_each_block(
        &self,
        grids: &Grids,
        visit: impl FnMut(&[u8]) -> PyResult<()>,
    ) -> PyResult<()> {
        match &grids.numbers {
            Numbers::Bytes(array) => self.blocks_of(array.as_slice()?, visit),
            Numbers::Narrow(array) => self.blocks_of(array.as_slice()?, visit),
            Numbers::Wide(array) => self.blocks_of(array.as_slice()?, visit),
            Numbers::Real(array) => self.blocks_of(array.as_slice()?, visit),
        }
    }

    fn blocks_of<T: Number>(
        &self,
        numbers: &[T],
        mut visit: impl FnMut(&[u8]) -> PyResult<()>,
    ) -> PyResult<()> {
        let (mut bytes, length) = (locked(&self.bytes), self.least.len() - LANES);
        for (index, block) in numbers.chunks(length).enumerate() {
            if !narrow(block, [&self.least, &self.most], &mut bytes) {
                return Err(self.explain(block, index * length));
            }
            visit(&bytes[..block.len()])?;
        }
        Ok(())
    }

    #[cold]
    fn explain<T: Number>(&self, block: &[T], start: usize) -> PyErr {
        let is_bad = |&place: &usize| {
            let bounds = [&self.least[place..], &self.most[place..]];
            !narrow(&block[place..=place], bounds, &mut [0; 1 + LANES])
        };
        let place = (0..block.len()).find(is_bad).unwrap_or(0);
        let rule = match self.least[place] {
            0 => format!(
                "it must be a whole number from 1 to {}, or 0 for a blank",
                self.most[place]
            ),
            given => format!("it must keep its given {given}"),
        };
        let size = self.width * self.height;
        let (cell, grid) = (place % size, (start + place) / size);
        PyValueError::new_err(format!(
            "cell {cell} of grid {grid} holds {}, but {rule}",
            block[place]
        ))
    }
}
