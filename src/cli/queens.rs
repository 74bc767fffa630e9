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
        if allowed.next().is_none() {
            return ControlFlow::Break(());
        }
        written = writeln!(out, "{}", grid.to_string().replace('/', ""));
        match written {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        }
    });
    written?;
    out.flush()?;

    note(format_args!(
        "{} placements of nine queens, {} with one queen in each box",
        census.placements, census.boxed_placements
    ));
    let (sets, digits) = (census.sets, args.digits);
    note(format_args!("{sets} sets of {digits} disjoint placements"));
    let (grids, distinct) = (census.grids, census.up_to_relabelling);
    note(if census.is_complete {
        format!(
            "{grids} grids, {distinct} up to relabelling, {} classes under the square's symmetries",
            census.classes
        )
    } else {
        format!("{grids}+ grids, {distinct}+ up to relabelling; raise --limit for more")
    });
    Ok(Status::Done)
}
