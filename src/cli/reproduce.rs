//! `reproduce`: runs one of the published studies that are compiled in.

use std::ffi::OsString;
use std::path::Path;

use super::input::NotationArgs;
use super::run::RunningArgs;
use super::{Status, print};
use crate::experiment::{Experiment, Overrides, Reproduction};
use crate::formats::Input;
use crate::solvers::Registry;

/// Repeat a published study, and test its figures and claims
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sudoku-bench reproduce\n  \
    sudoku-bench reproduce lewis-2007\n  \
    sudoku-bench reproduce --puzzles mine.txt --trials 100 --out results/mine")]
pub(super) struct Args {
    /// One of the studies that --list shows
    #[arg(default_value = Reproduction::DEFAULT.name(), value_parser = Reproduction::named)]
    study: Reproduction,

    /// List the studies
    #[arg(long, exclusive = true)]
    list: bool,

    /// A file, folder or typed puzzle, or - for standard input [default: the study's]
    #[arg(long, value_name = "INPUT")]
    puzzles: Option<OsString>,

    #[command(flatten)]
    notation: NotationArgs,

    /// Trials of each solver on each puzzle [default: the study's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    trials: Option<u32>,

    /// The master seed [default: the study's]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    #[command(flatten)]
    running: RunningArgs,
}

pub(super) fn run(args: Args, registry: &Registry) -> anyhow::Result<Status> {
    if args.list {
        let line = |study: &Reproduction| format!("{:22}{}\n", study.name(), study.title());
        print(Reproduction::ALL.iter().map(line).collect::<String>())?;
        return Ok(Status::Done);
    }
    args.running.start_threads()?;
    let study = args.study;
    let input = args.puzzles.map(Input::from_argument).or(study.puzzles());
    let overrides = Overrides {
        seed: args.seed,
        trials: args.trials,
        puzzles: input.map(|input| (vec![input], args.notation.options())),
    };
    let is_default = study.name() == Reproduction::DEFAULT.name();
    let name = if is_default {
        "reproduce"
    } else {
        study.name()
    };
    let file = format!("{name}.toml");
    let experiment = Experiment::parse(study.toml(), Path::new(&file), overrides, registry)?;
    args.running.execute(&experiment, name, None)
}
