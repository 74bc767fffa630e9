//! `table`: one table, for print.

use std::path::PathBuf;

use super::screen;
use crate::cli::console::{Status, print, warn};
use crate::report::TableRequest;
use crate::results::Cost;

/// Write one table of the report, with chosen columns and rows
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  sudoku-bench table results/reproduce ranking --column typical_seconds --solver sa --solver cga --out ranking.tex"
)]
pub(in crate::cli) struct Args {
    /// The results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// The table's name in the report, such as ranking
    name: String,

    /// Show this column of its CSV file, after those that name a row; repeatable
    #[arg(long = "column", value_name = "NAME")]
    columns: Vec<String>,

    /// Show only the rows of this setting, or this sweep; repeatable
    #[arg(long = "solver", value_name = "LABEL")]
    solvers: Vec<String>,

    /// Use only the puzzles of this group of the experiment's group_by
    #[arg(long, value_name = "NAME")]
    group: Option<String>,

    /// The cost by which to rank [default: the experiment's]
    #[arg(long, value_name = "COST")]
    rank_by: Option<Cost>,

    /// The file to write, ending in .tex, .md or .csv [default: print the table]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    let request = TableRequest {
        name: args.name,
        columns: args.columns,
        solvers: args.solvers,
        group: args.group,
        rank_by: args.rank_by,
    };
    let warnings = match args.out {
        Some(out) => request.write(args.folder, out)?,
        None => {
            let (table, warnings) = request.table(&args.folder)?;
            print(table.terminal(usize::MAX, screen()))?;
            warnings
        }
    };
    warn(&warnings);
    Ok(Status::Done)
}
