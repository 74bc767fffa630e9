//! `merge`: joins the shards of an experiment.

use std::path::PathBuf;

use super::Status;
use super::results::report;
use crate::report::Choices;
use crate::results::merge;

/// Join the shards of an experiment, or runs of different settings, then write the report
///
/// Runs can be joined if they have the same puzzles, seed, budget and log options.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sudoku-bench merge shards/1 shards/2 --out results/big")]
pub(super) struct Args {
    /// The folder of every shard, in any order, or of each run
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,

    /// The folder for the whole
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// Discard other results that the folder holds; your own files in it are kept
    #[arg(long)]
    fresh: bool,

    /// Store the trials but write no report
    #[arg(long)]
    no_report: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    merge(&args.shards, &args.out, args.fresh)?;
    if !args.no_report {
        report::write(&args.out, &Choices::default())?;
    }
    Ok(Status::Done)
}
