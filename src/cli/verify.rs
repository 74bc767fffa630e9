//! `verify`: checks a results folder by running its trials again.

use std::path::PathBuf;

use super::run::{ThreadArgs, with_bar};
use super::{Status, print};
use crate::experiment::{VerifyOptions, verify};
use crate::solvers::Registry;

/// Check a results folder's puzzles, settings, grids and traces, and run its trials again from their seeds
///
/// It says what it checked and what it could not, and changes nothing. If any row differs, it
/// lists those rows and exits with status 1.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sudoku-bench verify results/reproduce --all")]
pub(super) struct Args {
    /// The results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// Run every trial again, and not some of every setting
    #[arg(long)]
    all: bool,

    /// Also start the programs and functions that the folder names; read its experiment.toml first
    #[arg(long)]
    run_code: bool,

    #[command(flatten)]
    threads: ThreadArgs,
}

pub(super) fn run(args: Args, registry: &Registry) -> anyhow::Result<Status> {
    let options = args.threads.options()?;
    let depth = VerifyOptions {
        all: args.all,
        run_code: args.run_code,
    };
    let (preparing, farewell) = ("Reading the results", "Nothing was changed.");
    let verification = with_bar(&options.cancel, preparing, farewell, drop, |progress| {
        verify(&args.folder, registry, depth, &options, progress)
    })?;
    print(verification.to_string())?;
    Ok(match verification.differences.is_empty() {
        true => Status::Done,
        false => Status::Unsolved,
    })
}
