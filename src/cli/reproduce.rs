//! `reproduce`: the paper's comparison, which is an ordinary experiment compiled in.

use std::ffi::OsString;
use std::path::Path;

use super::Status;
use super::input::NotationArgs;
use super::run::RunningArgs;
use crate::experiment::{Experiment, Overrides};
use crate::formats::Input;
use crate::solvers::Registry;

const EXPERIMENT: &str = include_str!("../../experiments/reproduce.toml");
const PUZZLES: &str = include_str!("../../experiments/puzzles/easy-34.txt");

/// Repeat Perez and Marwala's comparison, and test each of its claims
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sudoku-bench reproduce\n  \
    sudoku-bench reproduce --puzzles mine.txt --trials 100 --out results/mine")]
pub(super) struct Args {
    /// A file, folder or typed puzzle, or - for standard input [default: ten easy stand-ins]
    #[arg(long, value_name = "INPUT")]
    puzzles: Option<OsString>,

    #[command(flatten)]
    notation: NotationArgs,

    /// Trials of each solver on each puzzle [default: 20, as in the paper]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    trials: Option<u32>,

    /// The master seed [default: 1]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    #[command(flatten)]
    running: RunningArgs,
}

pub(super) fn run(args: Args, registry: &Registry) -> anyhow::Result<Status> {
    args.running.start_threads()?;
    let stand_ins = || Input::Text {
        name: "easy-34.txt".to_owned(),
        text: PUZZLES.to_owned(),
    };
    let input = args.puzzles.map_or_else(stand_ins, Input::from_argument);
    let overrides = Overrides {
        seed: args.seed,
        trials: args.trials,
        puzzles: Some((vec![input], args.notation.options())),
    };
    let experiment =
        Experiment::parse(EXPERIMENT, Path::new("reproduce.toml"), overrides, registry)?;
    args.running.execute(&experiment, "reproduce", None)
}
