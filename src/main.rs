//! The `sudoku-bench` command.

fn main() -> std::process::ExitCode {
    sudoku_bench::cli::main()
}
