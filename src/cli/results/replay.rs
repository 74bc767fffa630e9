//! `replay`: a page that plays one trial.

use std::path::PathBuf;

use crate::cli::{Status, note, while_showing};
use crate::report::replay;
use crate::results::Results;
use crate::solvers::Registry;

/// Run a stored trial again, check it against its row, and write a page that plays it
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  sudoku-bench replay results/reproduce --solver cga --puzzle easy-34.txt:1 --out cga.html"
)]
pub(in crate::cli) struct Args {
    /// The results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// The setting's label, as in trials.csv
    #[arg(long, value_name = "LABEL")]
    solver: String,

    /// The puzzle's name, as in trials.csv
    #[arg(long, value_name = "NAME")]
    puzzle: String,

    /// Which of that setting's trials on that puzzle
    #[arg(long, value_name = "N", default_value_t = 1)]
    replicate: u32,

    /// The page to write
    #[arg(long, value_name = "FILE.html")]
    out: PathBuf,

    /// Load the function that the folder names for this setting; read its experiment.toml first
    #[arg(long)]
    run_code: bool,
}

pub(super) fn run(args: Args, registry: &Registry) -> anyhow::Result<Status> {
    let results = Results::open(&args.folder)?;
    let setting = results.labels().position(|label| label == args.solver);
    let loaded = setting
        .filter(|_| args.run_code)
        .map(|setting| results.solver(setting, registry, true));
    let loaded = loaded.transpose().map_err(anyhow::Error::msg)?;
    let registry = &registry
        .clone()
        .with_all(loaded.map(|solver| solver.method().clone()));
    while_showing("Running the trial again", || {
        replay(
            &results,
            registry,
            &args.solver,
            &args.puzzle,
            args.replicate,
            &args.out,
        )
    })?;
    note(format_args!(
        "The trial matches its stored row. Open {} to play it.",
        args.out.display()
    ));
    Ok(Status::Done)
}
