//! The report of a results folder.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sudoku_bench::report::{self, Choices, Report};
use sudoku_bench::results::Cost;

use crate::errors::exception;
use crate::waiting::Waiter;

pub fn cost(rank_by: Option<&str>) -> PyResult<Option<Cost>> {
    match rank_by {
        None => Ok(None),
        Some("evaluations") => Ok(Some(Cost::Evaluations)),
        Some("seconds") => Ok(Some(Cost::Seconds)),
        Some(other) => Err(PyValueError::new_err(format!(
            "rank_by must be \"evaluations\" or \"seconds\", not {other:?}"
        ))),
    }
}

/// Writes the report, and returns the path of its page, its findings and its warnings.
#[pyfunction]
pub fn write_report(
    py: Python<'_>,
    folder: PathBuf,
    rank_by: Option<&str>,
    threads: Option<NonZeroUsize>,
) -> PyResult<(PathBuf, String, Vec<String>)> {
    let mut choices = Choices::default();
    choices.cost = cost(rank_by)?;
    Waiter::new(threads).complete(py, move || {
        let report = Report::write(folder, &choices).map_err(exception)?;
        Ok((
            report.page().to_owned(),
            report.to_string(),
            report.warnings().to_vec(),
        ))
    })
}

/// The text of `summary.csv`, for which nothing is written.
#[pyfunction]
pub fn summary(py: Python<'_>, folder: PathBuf) -> PyResult<Vec<u8>> {
    Waiter::new(None).compute(py, || {
        report::summary_csv(folder)
            .map(String::into_bytes)
            .map_err(exception)
    })
}
