//! `report`: draws a folder's report again.

use std::path::{Path, PathBuf};

use super::screen::screen;
use crate::cli::{Status, note, print, while_showing};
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

    /// Plot convergence and failures on this puzzle; repeatable [default: convergence on ten, failures on all]
    #[arg(long = "puzzle", value_name = "NAME")]
    puzzles: Vec<String>,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    write(
        &args.folder,
        &Choices {
            cost: args.rank_by,
            puzzles: args.puzzles,
        },
    )?;
    Ok(Status::Done)
}

/// Writes the report and prints its findings.
pub(in crate::cli) fn write(folder: &Path, choices: &Choices) -> anyhow::Result<()> {
    let report = while_showing("Writing the report", || Report::write(folder, choices))?;
    print(report.text(screen()))?;
    for warning in report.warnings() {
        note(format_args!("warning: {warning}"));
    }
    note(format_args!(
        "\nThe full report is {}",
        report.page().display()
    ));
    Ok(())
}
