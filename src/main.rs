//! The `sudoku-bench` command.

use sudoku_bench::{cli, solvers::Registry};

fn main() -> std::process::ExitCode {
    cli::main(&Registry::standard())
}
