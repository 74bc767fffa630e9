//! A results folder, its tables and its report.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use sudoku_bench::results;

use crate::errors::exception;
use crate::waiting::Waiter;

/// An opened results folder.
#[pyclass(frozen)]
pub struct Results(pub Arc<results::Results>);

#[pymethods]
impl Results {
    #[new]
    fn open(py: Python<'_>, folder: PathBuf) -> PyResult<Self> {
        Waiter::new(None).compute(py, || {
            Ok(Self(
                results::Results::open(folder).map_err(exception)?.into(),
            ))
        })
    }

    #[getter]
    fn labels(&self) -> Vec<&str> {
        self.0.labels().collect()
    }

    #[getter]
    fn puzzle_names(&self) -> Vec<&str> {
        self.0.puzzle_names().collect()
    }

    #[getter]
    fn stored(&self) -> usize {
        self.0.trials().len()
    }

    #[getter]
    fn planned(&self) -> u64 {
        self.0.planned()
    }

    /// A stored CSV file, without what an interrupted run left in it.
    fn table(&self, py: Python<'_>, name: String) -> PyResult<Vec<u8>> {
        let (results, mut csv) = (self.0.clone(), Vec::new());
        Waiter::new(None).compute(py, move || {
            results
                .write_table(&name, &mut csv)
                .map(|()| csv)
                .map_err(exception)
        })
    }
}

#[pyfunction]
pub fn merge(py: Python<'_>, shards: Vec<PathBuf>, out: PathBuf, fresh: bool) -> PyResult<()> {
    Waiter::new(None).complete(py, move || {
        results::merge(&shards, &out, fresh).map_err(exception)
    })
}
