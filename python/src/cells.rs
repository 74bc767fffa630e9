//! Grids from NumPy arrays and lists, checked and narrowed to bytes at about the cost of scoring them.

use fearless_simd::{Level, dispatch};
use numpy::prelude::*;
use numpy::{PyArray1, PyArrayDyn, PyReadonlyArrayDyn};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use sudoku_bench::puzzle::Puzzle;

/// The cells narrowed at a time, few enough to stay in the nearest cache until they are scored.
const BLOCK: usize = 2048;

/// Cells as an array of NumPy's usual integers, in which arithmetic does not wrap.
pub fn array<'py>(py: Python<'py>, cells: &[u8]) -> Bound<'py, PyArray1<i64>> {
    PyArray1::from_iter(py, cells.iter().map(|&digit| digit.into()))
}

/// The digits that each cell of a puzzle may hold, for as many grids as make a block.
pub struct Allowed {
    width: usize,
    height: usize,
    least: Vec<u8>,
    /// How far above `least` a digit may be.
    spread: Vec<u8>,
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
        (of(cells).map(Self::Wide))
            .or_else(|| of(cells).map(Self::Bytes))
            .or_else(|| of(cells).map(Self::Narrow))
            .or_else(|| of(cells).map(Self::Real))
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

/// A number in a cell.
trait Number: numpy::Element + Copy + std::fmt::Display {
    /// What is not 0 unless the number is a byte.
    type Excess: Default + PartialEq + std::ops::BitOrAssign;

    fn split(self) -> (u8, Self::Excess);
}

macro_rules! whole_numbers {
    ($($whole:ty),*) => {$(
        impl Number for $whole {
            type Excess = Self;

            #[inline(always)]
            fn split(self) -> (u8, Self) {
                (self as u8, self & !0xFF)
            }
        }
    )*};
}
whole_numbers!(u8, i32, i64);

impl Number for f64 {
    type Excess = u64;

    /// Adding 2⁵² rounds a number into the low bits, which vectorises where a cast does not.
    #[inline(always)]
    fn split(self) -> (u8, u64) {
        const SHIFT: f64 = (1u64 << 52) as f64;
        let shifted = self + SHIFT;
        let bits = shifted.to_bits() ^ SHIFT.to_bits();
        (
            bits as u8,
            bits & !0xFF | u64::from(shifted - SHIFT != self),
        )
    }
}

impl Allowed {
    /// A given cell holds its given, and any other a digit or 0.
    pub fn by(puzzle: &Puzzle, digits: u8) -> Self {
        let givens = puzzle.givens();
        let least = givens.cells().repeat((BLOCK / givens.cells().len()).max(1));
        Self {
            width: givens.width(),
            height: givens.height(),
            spread: least
                .iter()
                .map(|&given| if given == 0 { digits } else { 0 })
                .collect(),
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
        let (level, mut bytes) = (Level::new(), vec![0; self.least.len().min(numbers.len())]);
        for (index, block) in numbers.chunks(self.least.len()).enumerate() {
            let bytes = &mut bytes[..block.len()];
            if !dispatch!(level, _ => self.narrow(block, bytes)) {
                return Err(self.explain(block, index * self.least.len()));
            }
            visit(bytes)?;
        }
        Ok(())
    }

    /// Whether every number is allowed. It has no branch, so that it vectorises.
    #[inline(always)]
    fn narrow<T: Number>(&self, numbers: &[T], bytes: &mut [u8]) -> bool {
        let (mut excess, mut beyond) = (T::Excess::default(), 0);
        for (byte, number) in bytes.iter_mut().zip(numbers) {
            let (low, rest) = number.split();
            *byte = low;
            excess |= rest;
        }
        for ((byte, least), spread) in bytes.iter().zip(&self.least).zip(&self.spread) {
            beyond |= byte.wrapping_sub(*least).saturating_sub(*spread);
        }
        excess == T::Excess::default() && beyond == 0
    }

    #[cold]
    fn explain<T: Number>(&self, block: &[T], start: usize) -> PyErr {
        let is_bad = |&place: &usize| {
            let (byte, excess) = block[place].split();
            excess != T::Excess::default()
                || byte.wrapping_sub(self.least[place]) > self.spread[place]
        };
        let (place, size) = (
            (0..block.len()).find(is_bad).unwrap_or(0),
            self.width * self.height,
        );
        let rule = match self.least[place] {
            0 => format!(
                "it must be a whole number from 1 to {}, or 0 for a blank",
                self.spread[place]
            ),
            given => format!("it must keep its given {given}"),
        };
        let (cell, grid) = (place % size, (start + place) / size);
        PyValueError::new_err(format!(
            "cell {cell} of grid {grid} holds {}, but {rule}",
            block[place]
        ))
    }
}
