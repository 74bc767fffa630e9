//! The command line: the only code that prints or exits.

mod answer;
mod completions;
mod count;
mod generate;
mod input;
mod interrupt;
mod irace;
mod limits;
mod merge;
mod model;
mod queens;
#[cfg(feature = "ilp")]
mod relax;
mod reproduce;
mod results;
mod run;
mod solve;
mod solver_args;
mod solvers;
mod stream;
mod tune;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Context;
use clap::{Parser, Subcommand};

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

/// How a command ended, as the shell sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Done = 0,
    /// Some puzzle ran out of budget.
    Unsolved = 1,
    /// Bad input or usage, or a failed write.
    Failed = 2,
    Interrupted = interrupt::STATUS as isize,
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
        Command::Merge(args) => merge::run(args),
        Command::Results(command) => results::run(command, registry),
        Command::Solve(args) => solve::run(args, registry),
        Command::Solvers(args) => solvers::run(args, registry),
        Command::Irace(args) => irace::run(args, registry),
        Command::Completions(args) => completions::run(args, registry),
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

/// A spinner with this message, if there is a terminal to show it. Dropping it clears it.
fn spinner(message: &'static str) -> indicatif::ProgressBar {
    let spinner = indicatif::ProgressBar::new_spinner().with_message(message);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(std::time::Duration::from_millis(100));
    }
    spinner.with_finish(indicatif::ProgressFinish::AndClear)
}

/// Does slow work under a spinner.
fn while_showing<T>(message: &'static str, work: impl FnOnce() -> T) -> T {
    let _spinner = spinner(message);
    work()
}

/// Writes to standard output. Unlike `print!`, it does not panic when that is closed or full.
fn print(text: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout
        .write_all(text.as_ref())
        .and_then(|()| stdout.flush())
        .context("cannot write to standard output")
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic when that is closed.
fn note(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{message}");
}
