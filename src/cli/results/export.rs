//! `export`: results for other tools.

use std::path::PathBuf;

use crate::cli::console::{Status, note, warn};
use crate::report::{counted, export_ioh};

/// Write results in another tool's format
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sudoku-bench export results/reproduce --format ioh --out ioh")]
pub(in crate::cli) struct Args {
    /// The results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// The format to write
    #[arg(long)]
    format: Format,

    /// A new or empty folder to write in
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// IOHprofiler's files, for IOHanalyzer and iohinspector
    Ioh,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    let (exported, left_out) = match args.format {
        Format::Ioh => export_ioh(&args.folder, &args.out)?,
    };
    let (exported, out) = (counted(exported, "trial"), args.out.display());
    note(format_args!("Exported {exported} to {out}"));
    if left_out > 0 {
        let trials = counted(left_out, "trial");
        warn(&[format!(
            "it leaves out {trials} with no count of evaluations"
        )]);
    }
    Ok(Status::Done)
}
