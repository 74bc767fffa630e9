//! The command line: the only code that prints or exits.

mod answer;
mod count;
mod generate;
mod input;
mod limits;
mod model;
mod queens;
mod stream;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A research bench for stochastic Sudoku solvers.
#[derive(Parser)]
#[command(name = "sudoku-bench", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Count(count::Args),
    Generate(generate::Args),
    Model(model::Args),
    Queens(queens::Args),
}

/// How a command ended, as the shell sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Done = 0,
    /// Some puzzle ran out of budget.
    Unsolved = 1,
    /// Bad input or usage, or a failed write.
    Failed = 2,
}

/// Runs the command named by the process's arguments.
pub fn main() -> ExitCode {
    let status = match dispatch(Cli::parse_from(input::arguments()).command) {
        Ok(status) => status,
        Err(error) if is_closed_pipe(&error) => Status::Done,
        Err(error) => {
            note(format_args!("error: {error:#}"));
            Status::Failed
        }
    };
    ExitCode::from(status as u8)
}

fn dispatch(command: Command) -> anyhow::Result<Status> {
    match command {
        Command::Count(args) => count::run(args),
        Command::Generate(args) => generate::run(args),
        Command::Model(args) => model::run(args),
        Command::Queens(args) => queens::run(args),
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<std::io::Error>());
    causes.any(|cause| cause.kind() == std::io::ErrorKind::BrokenPipe)
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic when that is closed.
fn note(message: impl std::fmt::Display) {
    use std::io::Write;
    let _ = writeln!(std::io::stderr(), "{message}");
}
