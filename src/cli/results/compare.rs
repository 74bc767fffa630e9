//! `compare`: did a change help?

use std::path::PathBuf;

use super::screen;
use crate::cli::console::{Status, print, warn};
use crate::report::FolderComparison;
use crate::results::{Cost, Results};

/// Say what differs between two results folders, and whether the change helped
///
/// Settings are matched by label and puzzles by content. Trials that share a seed are paired.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sudoku-bench compare results/before results/after")]
pub(in crate::cli) struct Args {
    /// The results from before the change
    #[arg(value_name = "OLD")]
    old: PathBuf,

    /// The results from after it
    #[arg(value_name = "NEW")]
    new: PathBuf,

    /// The cost on which to give verdicts [default: the experiments']
    #[arg(long, value_name = "COST")]
    rank_by: Option<Cost>,

    /// Print only the table, as CSV
    #[arg(long)]
    csv: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    let (old, new) = (Results::open(&args.old)?, Results::open(&args.new)?);
    let comparison = FolderComparison::new([&old, &new], args.rank_by)?;
    match args.csv {
        true => print(comparison.table.csv())?,
        false => print(comparison.text(screen()))?,
    }
    warn(&comparison.warnings);
    Ok(Status::Done)
}
