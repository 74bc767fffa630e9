//! `claims`: one table of several studies.

use std::path::PathBuf;

use super::screen;
use crate::cli::console::{Status, print, warn};
use crate::report::overview;

/// Print one table of the claims in some results folders, with their verdicts
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  sudoku-bench claims results/reproduce results/lewis-2007 --format markdown"
)]
pub(in crate::cli) struct Args {
    /// The results folders
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,

    /// The form of the table
    #[arg(long, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Markdown,
    Csv,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    let (table, warnings) = overview(&args.folders)?;
    match args.format {
        Format::Text => print(table.terminal(usize::MAX, screen()))?,
        Format::Markdown => print(table.markdown())?,
        Format::Csv => print(table.csv())?,
    }
    warn(&warnings);
    Ok(Status::Done)
}
