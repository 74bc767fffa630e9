//! `report`: draws a folder's report again.

use std::path::{Path, PathBuf};

use super::screen;
use crate::cli::console::{Status, note, print, warn, while_showing};
use crate::report::{Choices, Report};
use crate::results::Cost;

/// Write DIR/report/ again from the stored trials
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sudoku-bench report results/reproduce --rank-by seconds")]
pub(in crate::cli) struct Args {
    /// The results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// The cost by which to rank and test [default: the experiment's]
    #[arg(long, value_name = "COST")]
    rank_by: Option<Cost>,

    /// Add a convergence plot of this puzzle, and show only its failures; repeatable
    #[arg(long = "puzzle", value_name = "NAME")]
    puzzles: Vec<String>,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    let (cost, puzzles) = (args.rank_by, args.puzzles);
    write(&args.folder, &Choices { cost, puzzles })?;
    Ok(Status::Done)
}

/// Writes the report and prints its findings.
pub(in crate::cli) fn write(folder: &Path, choices: &Choices) -> anyhow::Result<()> {
    let report = while_showing("Writing the report", || Report::write(folder, choices))?;
    print(report.text(screen()))?;
    warn(report.warnings());
    let page = report.page().display();
    note(format_args!("\nThe full report is {page}"));
    Ok(())
}
