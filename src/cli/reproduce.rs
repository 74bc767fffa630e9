//! `reproduce`: runs one of the published studies that are compiled in.

use std::ffi::OsString;

use super::input::NotationArgs;
use super::run::RunningArgs;
use super::{Status, print};
use crate::experiment::Reproduction;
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
        let line = |study: &Reproduction| {
            let title = study.specification().title.unwrap_or_default();
            format!("{:22}{title}\n", study.name())
        };
        print(Reproduction::ALL.iter().map(line).collect::<String>())?;
        return Ok(Status::Done);
    }
    let puzzles = (args.puzzles)
        .map(|puzzles| (vec![Input::from_argument(puzzles)], args.notation.options()));
    let specification = args.study.with(args.seed, args.trials, puzzles);
    args.running.execute(&specification, registry, None, false)
}
