//! `model`: a puzzle's 0/1 model as a file, or what its LP relaxation decides.

use std::io::{self, BufWriter};

use anyhow::bail;

use super::Status;
use super::console::warn;
use super::input::InputArgs;
use super::limits::LimitArgs;
use crate::formats;
use crate::model::{self, Format};

/// Write a puzzle's 0/1 model, or see what its LP relaxation decides
///
/// The variable x_R_C_D is 1 when row R, column C holds D.
#[derive(clap::Args)]
#[command(
    group(clap::ArgGroup::new("task").required(true)),
    after_help = "Examples:\n  sudoku-bench model puzzle.txt --format dimacs > puzzle.cnf\n  \
                  sudoku-bench model puzzles.txt --relax"
)]
pub(super) struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// Write the model of one puzzle for an outside solver
    #[arg(long, group = "task", conflicts_with = "LimitArgs")]
    format: Option<Format>,

    /// Say whether the LP relaxation pins each solution, and show the cells that it leaves open
    #[arg(long, group = "task")]
    relax: bool,

    #[command(flatten)]
    limits: LimitArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    let format = match args.format {
        Some(format) => format,
        #[cfg(feature = "ilp")]
        None => return super::relax::run(&args.input, &args.limits),
        #[cfg(not(feature = "ilp"))]
        None => bail!("--relax needs a build with the feature `ilp`"),
    };
    let (puzzles, notes) = formats::load_with_notes(&args.input.inputs(), &args.input.options())?;
    warn(&notes);
    let [only] = &puzzles[..] else {
        let found = puzzles.len();
        bail!("a model file holds one puzzle, but the input has {found}; give them one at a time");
    };
    model::export(&only.puzzle, format, BufWriter::new(io::stdout().lock()))?;
    Ok(Status::Done)
}
