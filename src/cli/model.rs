//! `model`: a puzzle's 0/1 model as a file, or what its LP relaxation decides.

use std::io::{self, BufWriter};
use std::num::NonZeroUsize;

use anyhow::bail;

use super::Status;
use super::answer::Answer;
use super::input::InputArgs;
use super::limits::LimitArgs;
use super::stream::answer_all;
use crate::budget::Meter;
use crate::formats::{self, Layout};
use crate::model::{self, Format, ModelError, Relaxation};
use crate::puzzle::Puzzle;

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
    format: Option<FileFormat>,

    /// Say whether the LP relaxation pins each solution, and show the cells that it leaves open
    #[arg(long, group = "task")]
    relax: bool,

    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FileFormat {
    /// CPLEX LP
    Lp,
    /// Free MPS
    Mps,
    /// DIMACS CNF
    Dimacs,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    let format = match args.format {
        Some(FileFormat::Lp) => Format::Lp,
        Some(FileFormat::Mps) => Format::Mps,
        Some(FileFormat::Dimacs) => Format::Dimacs,
        None => {
            return answer_all(&args.input, Some(NonZeroUsize::MIN), |record, answer| {
                relax(&record.puzzle, &args.limits, answer);
            });
        }
    };
    let puzzles = formats::load(&args.input.inputs(), &args.input.options())?;
    let [only] = &puzzles[..] else {
        let found = puzzles.len();
        bail!("a model file holds one puzzle, but the input has {found}; give them one at a time");
    };
    model::export(&only.puzzle, format, BufWriter::new(io::stdout().lock()))?;
    Ok(Status::Done)
}

fn relax(puzzle: &Puzzle, limits: &LimitArgs, answer: &mut Answer) {
    match model::relax(puzzle, &mut Meter::new(limits.budget())) {
        Ok(Relaxation::Decides(grid)) => {
            let cells = grid.cells().len();
            match cells - grid.filled() {
                0 => answer.line("pinned: the LP relaxation alone decides every cell"),
                open => answer.line(format_args!(
                    "not pinned: the LP relaxation leaves {open} of {cells} cells open"
                )),
            }
            let is_drawn = answer.is_alone_on_terminal;
            answer.grid(&grid, if is_drawn { Layout::Grid } else { Layout::Line });
        }
        Ok(Relaxation::Infeasible) => {
            answer.warn_of_clash();
            answer.line("none: the LP relaxation is infeasible, so there is no solution");
        }
        Ok(Relaxation::OnlyFractional) => {
            answer.line("none: there is no solution, though the LP relaxation is feasible");
        }
        Err(ModelError::Exhausted(limit)) => {
            answer.warn(limits.explain(limit));
            answer.unsolved();
        }
        Err(error) => answer.invalid(error),
    }
}
