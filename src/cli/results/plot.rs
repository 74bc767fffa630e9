//! `plot`: one figure, for print.

use std::path::PathBuf;

use itertools::Itertools;

use crate::cli::console::{Status, print, warn};
use crate::report::{Plot, Width};
use crate::results::Cost;

/// Draw one figure of the report at a real width, and print its caption
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  sudoku-bench plot results/reproduce convergence --solver sa --solver cga --no-title --out convergence.pdf"
)]
pub(in crate::cli) struct Args {
    /// The results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// The figure's name in the report, such as ert or convergence
    figure: String,

    /// Show only this setting, or this sweep; repeatable, and scatter takes two
    #[arg(long = "solver", value_name = "LABEL")]
    solvers: Vec<String>,

    /// Use only this puzzle; repeatable
    #[arg(long = "puzzle", value_name = "NAME")]
    puzzles: Vec<String>,

    /// Use only the puzzles of this group of the experiment's group_by
    #[arg(long, value_name = "NAME")]
    group: Option<String>,

    /// Print NEW in place of a label or a puzzle's name; repeatable
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"])]
    rename: Vec<String>,

    /// The cost by which to rank [default: the experiment's]
    #[arg(long, value_name = "COST")]
    rank_by: Option<Cost>,

    /// Its width on paper, in mm, cm, in or pt
    #[arg(long, default_value = "85mm")]
    width: Width,

    /// Leave out the title
    #[arg(long)]
    no_title: bool,

    /// The file to write, ending in .pdf, .svg or .png
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    let plot = Plot {
        figure: args.figure,
        solvers: args.solvers,
        puzzles: args.puzzles,
        group: args.group,
        renamed: args.rename.into_iter().tuples().collect(),
        rank_by: args.rank_by,
        width: args.width,
        has_title: !args.no_title,
    };
    let plotted = plot.write(args.folder, args.out)?;
    warn(&plotted.warnings);
    print(super::screen().wrap(&plotted.caption))?;
    Ok(Status::Done)
}
