//! `count`: the number of solutions of each puzzle.

use std::num::{NonZeroU64, NonZeroUsize};

use super::Status;
use super::input::InputArgs;
use super::limits::LimitArgs;
use super::stream::answer_all;
use crate::exact;

/// Count the solutions of each puzzle
///
/// Prints a line for each puzzle: the count, N+ on reaching the limit, `unsolved` if the budget
/// ran out, or `invalid` for a record that cannot be read.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sudoku-bench count --limit 2 puzzles.txt")]
pub(super) struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// Stop at this many solutions; 2 checks for uniqueness
    #[arg(long, value_name = "N", default_value = "1000000")]
    limit: NonZeroU64,

    #[command(flatten)]
    limits: LimitArgs,

    /// Puzzles to work on at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    let limit = args.limit.get();
    answer_all(&args.input, args.threads, |record, answer| {
        let puzzle = &record.puzzle;
        match args
            .limits
            .search(puzzle, |meter| exact::count(puzzle, limit, meter))
        {
            Ok(count) => {
                if count == 0 {
                    answer.warn_of_clash();
                }
                answer.count(count, count >= limit);
            }
            Err(exhausted) => {
                answer.warn(args.limits.explain(exhausted));
                answer.unsolved();
            }
        }
    })
}
