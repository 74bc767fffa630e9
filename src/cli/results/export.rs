//! `export`: results for other tools.

use std::path::PathBuf;

use crate::cli::{Status, note};
use crate::report::{counted, export_ioh};
use crate::results::Results;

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
    let results = Results::open(&args.folder)?;
    let exported = match args.format {
        Format::Ioh => export_ioh(&results, &args.out)?,
    };
    note(format_args!(
        "Exported {} to {}",
        counted(exported, "trial"),
        args.out.display()
    ));
    if let left_out @ 1.. = results.trials().len() - exported {
        let trials = counted(left_out, "trial");
        note(format_args!(
            "warning: it leaves out {trials} with no count of evaluations"
        ));
    }
    Ok(Status::Done)
}
