//! `generate`: seeded puzzles.

use std::io::{self, Write};
use std::num::NonZeroUsize;

use anyhow::{Context, ensure};
use rayon::prelude::*;

use super::Status;
use super::input::kinds;
use crate::exact::generate::Series;
use crate::formats::{Layout, puzzle_record};
use crate::puzzle::{Kind, Puzzle};

/// The most puzzles made before any of them is printed.
const MAX_BATCH: u64 = 256;

/// Make random puzzles from a seed
///
/// Each puzzle is part of a random full grid, so it has a solution. The same arguments give the
/// same puzzles, and a larger --count only adds to them.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sudoku-bench generate --givens 28 --unique --count 10",
mut_arg("kind", |kind| kind.value_parser(kinds())))]
pub(super) struct Args {
    #[command(flatten)]
    series: Series,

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

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    let series = args.series;
    let has_clues = series.givens.is_some() || series.percent.is_some();
    ensure!(
        has_clues || series.kind != Kind::Sudoku,
        "give --givens or --percent"
    );
    let is_spaced = args.format == Layout::Grid && args.count > 1;
    let gap = if is_spaced { "\n" } else { "" };
    let text = |puzzle: Puzzle| anyhow::Ok(puzzle_record(&puzzle, args.format)? + gap);
    // A format that cannot hold such a puzzle is refused before any search.
    text(series.blank()?)?;
    let make = |index| text(series.puzzle(args.seed, index)?);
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
            pool.install(|| (made..made + size).into_par_iter().map(make).collect());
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
