//! The compiled half of the Python package: a thin front on the `sudoku-bench` library.
//!
//! Work runs on background threads. The thread that called from Python waits for it, and
//! meanwhile handles Ctrl-C and calls the Python functions that are solvers.

mod arguments;
mod cells;
mod erased;
mod errors;
mod experiments;
mod figures;
mod function;
mod loan;
mod puzzles;
mod report;
mod results;
mod single;
mod solvers;
mod state;
mod trial;
mod waiting;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::experiments::{Specification, command_line, run, studies, tune, verify};
    #[pymodule_export]
    use crate::figures::{plot, replay, table};
    #[pymodule_export]
    use crate::loan::Stop;
    #[pymodule_export]
    use crate::puzzles::{Grid, Puzzle, count, generate, read, solve};
    #[pymodule_export]
    use crate::report::{summary, write_report};
    #[pymodule_export]
    use crate::results::{Results, merge};
    #[pymodule_export]
    use crate::single::{model, trial};
    #[pymodule_export]
    use crate::solvers::{Solvers, serve};
    #[pymodule_export]
    use crate::state::{State, Swap};
    #[pymodule_export]
    use crate::trial::{Problem, Trial};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
