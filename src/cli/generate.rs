//! `generate`: seeded puzzles.

use std::io::{self, Write};
use std::num::NonZeroUsize;

use anyhow::{Context, bail};
use rayon::prelude::*;

use super::Status;
use super::input::kinds;
use crate::exact::generate::{Clues, Series};
use crate::formats::{Layout, puzzle_record};
use crate::puzzle::{BoxShape, Kind, Puzzle};

/// The most puzzles made before any of them is printed.
const MAX_BATCH: u64 = 256;

/// Make random puzzles from a seed
///
/// Each puzzle is part of a random full grid, so it has a solution. The same arguments give the
/// same puzzles, and a larger --count only adds to them.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sudoku-bench generate --givens 28 --unique --count 10")]
pub(super) struct Args {
    /// The rules. A variant always has one solution, needs no --givens, and prints in the plain form
    #[arg(long, default_value = "sudoku", value_parser = kinds())]
    kind: Kind,

    /// The side of the grid [default: 9, as --box implies, or the variant's usual one]
    #[arg(long, value_name = "N")]
    size: Option<usize>,

    /// Rows and columns of a box, such as 3x2 [default: the squarest]
    #[arg(long = "box", value_name = "RxC")]
    box_shape: Option<BoxShape>,

    #[command(flatten)]
    clues: CluesArgs,

    /// Make puzzles that have only one solution
    #[arg(long)]
    unique: bool,

    /// Make puzzles that naked and hidden singles alone solve; implies --unique
    #[arg(long)]
    singles: bool,

    /// How many puzzles to make
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u64,

    /// Names the series of puzzles
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,

    /// How to print each puzzle
    #[arg(long, value_enum, default_value = "line")]
    format: Layout,

    /// Puzzles to work on at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

#[derive(clap::Args)]
#[group(multiple = false)]
struct CluesArgs {
    /// Give exactly this many cells
    #[arg(long, value_name = "N")]
    givens: Option<usize>,

    /// Give this percentage of the cells, rounded up
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    percent: Option<f64>,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    let mut series = Series::new(args.kind);
    (series.size, series.box_shape) = (args.size, args.box_shape);
    (series.unique, series.singles) = (args.unique, args.singles);
    let givens = args.clues.givens.map(Clues::Givens);
    series.clues = givens.or(args.clues.percent.map(Clues::Percent));
    if args.kind == Kind::Sudoku && series.clues.is_none() {
        bail!("give --givens or --percent");
    }
    if let (Some(shape), Some(size)) = (args.box_shape, args.size)
        && shape.side() != size
    {
        bail!(
            "boxes of {shape} make a side of {}, not {size}; leave out --size or --box",
            shape.side()
        );
    }
    // A format that cannot hold such a puzzle is refused before any search.
    args.text(&series.blank()?)?;
    print(&args, |index| args.text(&series.puzzle(args.seed, index)?))
}

/// Prints the text that `make` gives for each puzzle of the series.
fn print(
    args: &Args,
    make: impl Fn(u64) -> anyhow::Result<String> + Sync,
) -> anyhow::Result<Status> {
    let threads = args.threads.map_or(0, usize::from).min(MAX_BATCH as usize);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()?;

    // Batches start small, so that a request out of reach fails after one search.
    let (mut made, mut batch) = (0, pool.current_num_threads() as u64);
    let mut stdout = io::stdout().lock();
    while made < args.count {
        let size = batch.min(args.count - made);
        let texts: Vec<_> =
            pool.install(|| (made..made + size).into_par_iter().map(&make).collect());
        for text in texts {
            let text = match made {
                0 => text?,
                _ => text.with_context(|| format!("puzzle {}", made + 1))?,
            };
            stdout
                .write_all(text.as_bytes())
                .context("cannot write the puzzles")?;
            made += 1;
        }
        batch = MAX_BATCH.min(2 * batch);
    }
    Ok(Status::Done)
}

impl Args {
    fn text(&self, puzzle: &Puzzle) -> anyhow::Result<String> {
        let is_spaced = self.format == Layout::Grid && self.count > 1;
        Ok(puzzle_record(puzzle, self.format)? + if is_spaced { "\n" } else { "" })
    }
}
