//! Reading the arguments of a trial's methods.

use std::ops::RangeInclusive;

use numpy::prelude::*;
use numpy::{PyArray1, PyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat};

use crate::state::Swap;

/// A solver's parameters, with each value as `--set` would take it.
#[derive(PartialEq)]
pub struct Settings(Vec<(String, String)>);

impl Settings {
    pub fn of(keywords: Option<&Bound<PyDict>>) -> PyResult<Self> {
        let pair = |(name, value): (Bound<PyAny>, Bound<PyAny>)| {
            let text = match () {
                () if value.is_none() => "auto".to_owned(),
                () if let Ok(flag) = value.cast::<PyBool>() => flag.is_true().to_string(),
                () if let Ok(real) = value.cast::<PyFloat>() => real.value().to_string(),
                () => value.str()?.extract()?,
            };
            Ok((name.extract()?, text))
        };
        keywords
            .into_iter()
            .flatten()
            .map(pair)
            .collect::<PyResult<_>>()
            .map(Self)
    }

    pub fn pairs(&self) -> Vec<(&str, &str)> {
        self.0
            .iter()
            .map(|(name, text)| (name.as_str(), text.as_str()))
            .collect()
    }
}

pub fn count_of(name: &str, count: i64, range: RangeInclusive<i64>) -> PyResult<u64> {
    match range.into_inner() {
        (least, _) if count < least => Err(format!("{name} must be {least} or more, not {count}")),
        (_, most) if count > most => Err(format!("{name} must be at most {most}, not {count}")),
        _ => Ok(count as u64),
    }
    .map_err(PyValueError::new_err)
}

#[inline]
pub fn cell_of(number: i64) -> PyResult<usize> {
    usize::try_from(number).map_err(|_| {
        PyValueError::new_err(format!(
            "cells are numbered from 0, so there is no cell {number}"
        ))
    })
}

/// Any collection of cells of a grid with `size` of them.
pub fn cells_of(cells: &Bound<PyAny>, size: usize) -> PyResult<Vec<usize>> {
    let cell = |number| count_of("a cell", number, 0..=size as i64 - 1).map(|cell| cell as usize);
    match cells.cast::<PyArray1<i64>>() {
        Ok(array) => array
            .try_readonly()?
            .as_array()
            .iter()
            .copied()
            .map(cell)
            .collect(),
        Err(_) => cells
            .try_iter()?
            .map(|item| cell(item?.extract()?))
            .collect(),
    }
}

/// The cells of swaps that come as an array of pairs, or as any collection of pairs or `Swap`s.
pub fn pairs_of(swaps: &Bound<PyAny>) -> PyResult<Vec<[usize; 2]>> {
    let pair = |&[first, second]: &[i64; 2]| Ok([cell_of(first)?, cell_of(second)?]);
    if let Ok(array) = swaps.cast::<PyArray2<i64>>()
        && array.shape()[1] == 2
        && array.is_c_contiguous()
        && let Ok(cells) = array.try_readonly()?.as_slice()
    {
        let mut pairs = vec![[0; 2]; cells.len() / 2];
        for (place, cells) in pairs.iter_mut().zip(cells.as_chunks().0) {
            *place = pair(cells)?;
        }
        return Ok(pairs);
    }
    let of_item = |item: Bound<PyAny>| match item.cast::<Swap>() {
        Ok(swap) => Ok(swap.get().cells),
        Err(_) => pair(&item.extract()?),
    };
    swaps.try_iter()?.map(|item| of_item(item?)).collect()
}
