//! The list of commands, and the way in.

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use super::console::{Status, note};
use super::{
    completions, count, generate, input, interrupt, irace, merge, model, queens, reproduce,
    results, run, solve, solvers, tune, verify,
};
use crate::experiment::RunError;
use crate::solvers::Registry;

/// A research bench for stochastic Sudoku solvers.
#[derive(Parser)]
#[command(
    name = "sudoku-bench",
    version,
    after_help = "Examples:\n  sudoku-bench reproduce\n  sudoku-bench solve puzzles.txt\n  sudoku-bench run experiments/temperature.toml"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Reproduce(reproduce::Args),
    Run(run::Args),
    Tune(tune::Args),
    Merge(merge::Args),
    Verify(verify::Args),
    #[command(flatten)]
    Results(results::Command),
    Solve(solve::Args),
    Count(count::Args),
    Generate(generate::Args),
    Solvers(solvers::Args),
    Model(model::Args),
    Queens(queens::Args),
    Irace(irace::Args),
    Completions(completions::Args),
}

/// Runs the command named by the process's arguments, with these solvers to choose from.
///
/// It takes over the process: it handles Ctrl-C, sizes rayon's global pool and may exit.
///
/// ```no_run
/// use sudoku_bench::{cli, solvers::Registry};
///
/// fn main() -> std::process::ExitCode {
///     cli::main(&Registry::standard())
/// }
/// ```
pub fn main(registry: &Registry) -> ExitCode {
    ExitCode::from(main_with(std::env::args_os(), registry))
}

/// As [`main`], with these arguments, of which the first is the program's name. It returns the
/// exit status.
pub fn main_with(arguments: impl IntoIterator<Item = OsString>, registry: &Registry) -> u8 {
    let command = Cli::parse_from(input::guarded(arguments)).command;
    interrupt::handle();
    let status = match dispatch(command, registry) {
        Ok(status) => status,
        Err(error) if is_closed_pipe(&error) => Status::Done,
        Err(error) if matches!(error.downcast_ref(), Some(RunError::Cancelled)) => {
            Status::Interrupted
        }
        Err(error) => {
            note(format_args!("error: {error:#}"));
            Status::Failed
        }
    };
    status as u8
}

fn dispatch(command: Command, registry: &Registry) -> anyhow::Result<Status> {
    match command {
        Command::Reproduce(args) => reproduce::run(args, registry),
        Command::Run(args) => run::run(args, registry),
        Command::Tune(args) => tune::run(args, registry),
        Command::Verify(args) => verify::run(args, registry),
        Command::Merge(args) => merge::run(args),
        Command::Results(command) => results::run(command, registry),
        Command::Solve(args) => solve::run(args, registry),
        Command::Solvers(args) => solvers::run(args, registry),
        Command::Irace(args) => irace::run(args, registry),
        Command::Completions(args) => completions::run(args, Cli::command(), registry),
        Command::Count(args) => count::run(args),
        Command::Generate(args) => generate::run(args),
        Command::Model(args) => model::run(args),
        Command::Queens(args) => queens::run(args),
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
