//! One figure, one table, and the replay of one trial.

use std::collections::HashMap;
use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sudoku_bench::report::{self, Plot, TableRequest};

use crate::errors::exception;
use crate::report::cost;
use crate::results::Results;
use crate::solvers::Solvers;
use crate::waiting::Waiter;

/// The arguments of `Results.plot`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct PlotArguments {
    figure: String,
    solvers: Vec<String>,
    puzzles: Vec<String>,
    group: Option<String>,
    rename: HashMap<String, String>,
    rank_by: Option<String>,
    width: String,
    title: bool,
}

/// Writes a figure, and returns its caption and its warnings.
#[pyfunction]
pub fn plot(
    py: Python<'_>,
    folder: PathBuf,
    request: PlotArguments,
    out: PathBuf,
) -> PyResult<(String, Vec<String>)> {
    let mut plot = Plot::new(request.figure);
    (plot.solvers, plot.puzzles, plot.renamed) = (request.solvers, request.puzzles, request.rename);
    (plot.rank_by, plot.has_title) = (cost(request.rank_by.as_deref())?, request.title);
    plot.group = request.group;
    plot.width = request
        .width
        .parse()
        .map_err(|advice| PyValueError::new_err(format!("for width, {advice}")))?;
    let plotted =
        Waiter::new(None).complete(py, move || plot.write(folder, out).map_err(exception))?;
    Ok((plotted.caption, plotted.warnings))
}

/// The arguments of `Results.table`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct TableArguments {
    name: String,
    columns: Vec<String>,
    solvers: Vec<String>,
    group: Option<String>,
    rank_by: Option<String>,
}

/// Writes a table, and returns its warnings.
#[pyfunction]
pub fn table(
    py: Python<'_>,
    folder: PathBuf,
    request: TableArguments,
    out: PathBuf,
) -> PyResult<Vec<String>> {
    let mut table = TableRequest::new(request.name);
    (table.columns, table.solvers) = (request.columns, request.solvers);
    (table.group, table.rank_by) = (request.group, cost(request.rank_by.as_deref())?);
    Waiter::new(None).complete(py, move || table.write(folder, out).map_err(exception))
}

/// `trial` is a setting's label, a puzzle's name and a replicate.
#[pyfunction]
pub fn replay(
    py: Python<'_>,
    results: &Results,
    solvers: &Solvers,
    trial: (String, String, u32),
    out: PathBuf,
) -> PyResult<()> {
    let (results, (solver, puzzle, replicate), mut waiter) =
        (results.0.clone(), trial, Waiter::new(None));
    let registry = solvers.registry(&waiter.caller());
    waiter.compute(py, move || {
        report::replay(&results, &registry, &solver, &puzzle, replicate, out).map_err(exception)
    })
}
