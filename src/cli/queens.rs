//! `queens`: the grids in which several digits each solve nine queens.

use std::io::{self, BufWriter, Write};
use std::num::NonZeroU64;
use std::ops::ControlFlow;

use super::{Status, note};
use crate::exact::queens;

/// Find the Sudoku grids in which digits 1 to K each solve nine queens
///
/// Prints one grid a line for each way up to relabelling, with the queen digits first. The totals
/// go to standard error.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sudoku-bench queens --digits 7")]
pub(super) struct Args {
    /// How many digits must solve nine queens
    #[arg(long, value_name = "K", default_value_t = 7, value_parser = clap::value_parser!(u8).range(1..=9))]
    digits: u8,

    /// Stop after printing this many grids
    #[arg(long, value_name = "N", default_value = "10000")]
    limit: NonZeroU64,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    let mut out = BufWriter::new(io::stdout().lock());
    let (mut allowed, mut written) = (0..args.limit.get(), Ok(()));
    let census = queens::search(args.digits.into(), |grid| {
        if allowed.next().is_none() || written.is_err() {
            return ControlFlow::Break(());
        }
        written = writeln!(out, "{}", grid.text(1, ""));
        ControlFlow::Continue(())
    });
    written?;
    out.flush()?;

    let (all, boxed) = (census.placements, census.boxed_placements);
    let (sets, digits) = (census.sets, args.digits);
    let (grids, distinct, classes) = (census.grids, census.up_to_relabelling, census.classes);
    note(format_args!(
        "{all} placements of nine queens, {boxed} with one queen in each box"
    ));
    note(format_args!("{sets} sets of {digits} disjoint placements"));
    note(match census.is_complete {
        true => format!(
            "{grids} grids, {distinct} up to relabelling, {classes} classes under the square's symmetries"
        ),
        false => format!("{grids}+ grids, {distinct}+ up to relabelling; raise --limit for more"),
    });
    Ok(Status::Done)
}
