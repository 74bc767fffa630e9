//! Grids from NumPy arrays and lists, checked and narrowed to bytes.

use std::fmt::Display;
use std::iter::zip;

use numpy::prelude::*;
use numpy::{Element, PyArray1, PyArrayDyn, PyUntypedArray};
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

/// The array, if it holds this type and can be read where it lies.
fn in_place<'a, 'py, T: Element>(
    cells: &'a Bound<'py, PyAny>,
) -> Option<&'a Bound<'py, PyArrayDyn<T>>> {
    let array = cells.cast::<PyArrayDyn<T>>().ok()?;
    (array.is_c_contiguous() && array.is_aligned()).then_some(array)
}

/// What the cells of a puzzle may hold: its givens, and elsewhere a digit or 0.
pub struct Allowed {
    givens: Grid,
    digits: u8,
}

/// One or more grids, end to end.
pub struct Grids {
    pub bytes: Vec<u8>,
    /// How many there are, unless the array is a single grid.
    pub count: Option<usize>,
}

impl Allowed {
    pub fn by(puzzle: &Puzzle, digits: u8) -> Self {
        let givens = puzzle.givens().clone();
        Self { givens, digits }
    }

    /// Takes one grid, flat or in rows, or an array of such grids.
    pub fn grids(&self, cells: &Bound<PyAny>) -> PyResult<Grids> {
        let py = cells.py();
        // Whatever is not a byte becomes one that no cell allows.
        let whole = |number: i64| u8::try_from(number).unwrap_or(u8::MAX);
        let real = |number: f64| Some(number as u8).filter(|&byte| f64::from(byte) == number);
        if let Some(array) = in_place(cells) {
            return self.checked(array, whole);
        } else if let Some(array) = in_place(cells) {
            return self.checked(array, |byte: u8| byte);
        }
        let numpy = py.import(intern!(py, "numpy"))?;
        let array = numpy.call_method1(intern!(py, "asarray"), (cells,))?;
        let converted = |dtype| array.call_method1(intern!(py, "astype"), (dtype, "C"));
        match array.cast::<PyUntypedArray>()?.dtype().kind() {
            b'i' | b'u' => self.checked(converted("int64")?.cast()?, whole),
            b'f' | b'O' if !cells.is_none() => self
                .checked(converted("float64")?.cast()?, |number| {
                    real(number).unwrap_or(u8::MAX)
                }),
            _ => Err(PyTypeError::new_err(
                "a grid must be an array or list of numbers",
            )),
        }
    }

    /// The number of grids in an array of this shape, unless it is a single grid.
    fn count(&self, shape: &[usize]) -> PyResult<Option<usize>> {
        let (width, height) = (self.givens.width(), self.givens.height());
        let size = width * height;
        let is_grid = |shape: &[usize]| shape == [size] || shape == [height, width];
        match shape {
            [count, rest @ ..] if is_grid(rest) => Ok(Some(*count)),
            _ if is_grid(shape) => Ok(None),
            [0] => Ok(Some(0)),
            _ => Err(PyValueError::new_err(format!(
                "a grid of this puzzle has {size} cells, so an array must have the shape [{size}] or [N, {size}], not {shape:?}"
            ))),
        }
    }

    fn checked<T: Element + Copy + Display>(
        &self,
        array: &Bound<PyArrayDyn<T>>,
        narrow: impl Fn(T) -> u8,
    ) -> PyResult<Grids> {
        let (count, array) = (self.count(array.shape())?, array.try_readonly()?);
        let numbers = array.as_slice()?;
        let bytes: Vec<u8> = numbers.iter().map(|&number| narrow(number)).collect();
        let (givens, digits) = (self.givens.cells(), self.digits);
        let is_bad = |(&byte, &given): (&u8, &u8)| (byte > digits) | (given != 0) & (byte != given);
        // A fold takes no branch, so it is far quicker than looking for the first fault.
        let has_fault = |grid: &[u8]| zip(grid, givens).fold(false, |any, cell| any | is_bad(cell));
        let Some(grid) = bytes.chunks(givens.len()).position(has_fault) else {
            return Ok(Grids { bytes, count });
        };
        let start = grid * givens.len();
        let cell = zip(&bytes[start..], givens).position(is_bad).unwrap_or(0);
        let rule = match givens[cell] {
            0 => format!("it must be a whole number from 1 to {digits}, or 0 for a blank"),
            given => format!("it must keep its given {given}"),
        };
        let number = numbers[start + cell];
        Err(PyValueError::new_err(format!(
            "cell {cell} of grid {grid} holds {number}, but {rule}"
        )))
    }
}
