//! `count`: the number of solutions of each puzzle.

use std::num::{NonZeroU64, NonZeroUsize};
use std::ops::ControlFlow;

use super::Status;
use super::answer::Answer;
use super::input::InputArgs;
use super::limits::LimitArgs;
use super::stream::answer_all;
use crate::budget::{Exhausted, Meter};
use crate::exact;
use crate::formats::Layout;
use crate::puzzle::Puzzle;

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

    /// Print each solution on a line before the count; this works on one thread
    #[arg(long)]
    list: bool,

    #[command(flatten)]
    limits: LimitArgs,

    /// Puzzles to work on at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    let limit = args.limit.get();
    // A listing is printed as it is found, which takes the puzzles one at a time.
    let threads = args.list.then_some(NonZeroUsize::MIN).or(args.threads);
    answer_all(&args.input, threads, &|puzzle, answer| {
        let counted = if args.list {
            list(puzzle, limit, &mut Meter::new(args.limits.budget()), answer)
        } else {
            let count = |meter: &mut Meter| exact::count(puzzle, limit, meter);
            args.limits.search(puzzle, count)
        };
        match counted {
            Ok(count) if count < limit => answer.count(count),
            Ok(count) => answer.line(format_args!("{count}+")),
            Err(exhausted) => answer.unsolved(args.limits.explain(exhausted)),
        }
    })
}

/// Prints up to `limit` solutions and counts them.
fn list(
    puzzle: &Puzzle,
    limit: u64,
    meter: &mut Meter,
    answer: &mut Answer,
) -> Result<u64, Exhausted> {
    let mut listed = 0;
    exact::for_each_solution(puzzle, meter, |grid| {
        answer.grid(grid, Some(Layout::Line));
        listed += 1;
        // The stream meets a failed write again, and reports it.
        if answer.spill().is_err() || listed == limit {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    })?;
    Ok(listed)
}
