//! The library's errors as Python's exceptions.

use std::error::Error;
use std::io;

use pyo3::PyErr;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use sudoku_bench::experiment::RunError;
use sudoku_bench::report::ReportError;
use sudoku_bench::results::StoreError;

/// An `OSError` if a file is at fault, and otherwise a `ValueError`.
pub fn exception(error: impl Error + 'static) -> PyErr {
    let causes = || std::iter::successors(Some(&error as &dyn Error), |&cause| cause.source());
    let message = causes()
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join(": ");
    match causes().find_map(io_kind) {
        Some(kind) => io::Error::new(kind, message).into(),
        None if matches!(
            (&error as &dyn Error).downcast_ref(),
            Some(RunError::Aborted(_))
        ) =>
        {
            PyRuntimeError::new_err(message)
        }
        None => PyValueError::new_err(message),
    }
}

fn io_kind(error: &(dyn Error + 'static)) -> Option<io::ErrorKind> {
    let store = match (error.downcast_ref(), error.downcast_ref()) {
        (_, Some(ReportError::Write(_, cause))) => return Some(cause.kind()),
        (Some(RunError::Write(cause)), _) => return Some(cause.kind()),
        (Some(RunError::Store(store)), _) | (_, Some(ReportError::Store(store))) => Some(store),
        _ => error.downcast_ref(),
    };
    match store {
        Some(StoreError::Write { cause, .. }) => Some(cause.kind()),
        Some(StoreError::NotResults(_)) => Some(io::ErrorKind::NotFound),
        Some(StoreError::Foreign(_)) => Some(io::ErrorKind::AlreadyExists),
        Some(StoreError::Locked(_) | StoreError::Marked(_)) => Some(io::ErrorKind::ResourceBusy),
        _ => error.downcast_ref().map(io::Error::kind),
    }
}

/// Reads an argument that may be absent, such as `box="3x2"`.
pub fn parsed<T>(text: Option<&str>) -> Result<Option<T>, PyErr>
where
    T: std::str::FromStr<Err: Error + 'static>,
{
    text.map(str::parse).transpose().map_err(exception)
}
