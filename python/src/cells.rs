//! Grids from NumPy arrays and lists, checked and narrowed to bytes.

use std::fmt::Display;

use numpy::prelude::*;
use numpy::{PyArray1, PyArrayDyn, PyReadonlyArrayDyn, PyUntypedArray};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use sudoku_bench::puzzle::{Grid, Puzzle};

/// An array of NumPy's usual integers, in which arithmetic does not wrap.
pub fn array<'py, T: Copy + Into<i64>>(
    py: Python<'py>,
    numbers: &[T],
) -> Bound<'py, PyArray1<i64>> {
    PyArray1::from_iter(py, numbers.iter().map(|&number| number.into()))
}

/// What the cells of a puzzle may hold: its givens, and elsewhere a digit or 0.
pub struct Allowed {
    givens: Grid,
    digits: u8,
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
    pub fn by(puzzle: &Puzzle, digits: u8) -> Self {
        let givens = puzzle.givens().clone();
        Self { givens, digits }
    }

    /// Takes one grid, flat or in rows, or an array of such grids.
    pub fn grids<'py>(&self, cells: &Bound<'py, PyAny>) -> PyResult<Grids<'py>> {
        let (numbers, size) = (Numbers::of(cells)?, self.givens.cells().len());
        let (width, height) = (self.givens.width(), self.givens.height());
        let is_grid = |shape: &[usize]| shape == [size] || shape == [height, width];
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

    /// The grids end to end, unless one is not allowed.
    pub fn bytes(&self, grids: &Grids) -> PyResult<Vec<u8>> {
        // Whatever is not a byte becomes one that no cell allows.
        let whole = |number: i64| u8::try_from(number).unwrap_or(u8::MAX);
        let real = |number: f64| {
            if f64::from(number as u8) == number {
                number as u8
            } else {
                u8::MAX
            }
        };
        match &grids.numbers {
            Numbers::Bytes(array) => self.checked(array.as_slice()?, |byte| byte),
            Numbers::Narrow(array) => self.checked(array.as_slice()?, |n| whole(n.into())),
            Numbers::Wide(array) => self.checked(array.as_slice()?, whole),
            Numbers::Real(array) => self.checked(array.as_slice()?, real),
        }
    }

    fn checked<T: Copy + Display>(
        &self,
        numbers: &[T],
        narrow: impl Fn(T) -> u8,
    ) -> PyResult<Vec<u8>> {
        let bytes: Vec<u8> = numbers.iter().map(|&number| narrow(number)).collect();
        let (givens, size) = (self.givens.cells(), self.givens.cells().len());
        let is_bad =
            |(&byte, &given): (&u8, &u8)| (byte > self.digits) | (given != 0) & (byte != given);
        // A fold takes no branch, so it is far quicker than looking for the first fault.
        let has_fault = |grid: &[u8]| {
            grid.iter()
                .zip(givens)
                .fold(false, |any, cell| any | is_bad(cell))
        };
        let Some(grid) = bytes.chunks(size).position(has_fault) else {
            return Ok(bytes);
        };
        let cell = bytes[grid * size..]
            .iter()
            .zip(givens)
            .position(is_bad)
            .unwrap_or_default();
        let rule = match givens[cell] {
            0 => format!(
                "it must be a whole number from 1 to {}, or 0 for a blank",
                self.digits
            ),
            given => format!("it must keep its given {given}"),
        };
        let number = numbers[grid * size + cell];
        Err(PyValueError::new_err(format!(
            "cell {cell} of grid {grid} holds {number}, but {rule}"
        )))
    }
}
