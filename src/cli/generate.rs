//! `generate`: seeded puzzles.

use std::io::{self, Write};
use std::num::NonZeroUsize;

use anyhow::{Context, bail};
use rayon::prelude::*;

use super::Status;
use crate::exact::generate::{Clues, Request};
use crate::formats::{Layout, Notation, write_grid};
use crate::puzzle::{BoxShape, Sudoku};

/// The most puzzles made before any of them is printed.
const MAX_BATCH: u64 = 256;

/// Make random puzzles from a seed
///
/// Each puzzle is part of a random full grid, so it has a solution. The same arguments give the
/// same puzzles, and a larger --count only adds to them.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sudoku-bench generate --givens 28 --unique --count 10")]
pub(super) struct Args {
    /// The side of the grid [default: 9, or as --box implies]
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
#[group(required = true, multiple = false)]
struct CluesArgs {
    /// Give exactly this many cells
    #[arg(long, value_name = "N")]
    givens: Option<usize>,

    /// Give this percentage of the cells, rounded up
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    percent: Option<f64>,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    let request = args.request()?;
    // A format that cannot hold this shape is refused before any search.
    args.text(&Sudoku::empty(request.shape))?;
    let threads = args.threads.map_or(0, usize::from).min(MAX_BATCH as usize);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()?;

    // Batches start small, so that a request out of reach fails after one search.
    let (mut made, mut batch) = (0, pool.current_num_threads() as u64);
    let mut stdout = io::stdout().lock();
    while made < args.count {
        let size = batch.min(args.count - made);
        let make = |index| args.text(&request.puzzle(args.seed, index)?);
        let texts: Vec<_> =
            pool.install(|| (made..made + size).into_par_iter().map(make).collect());
        for text in texts {
            let text = match made {
                0 => text?,
                _ => text.with_context(|| format!("puzzle {}", made + 1))?,
            };
            stdout
                .write_all(&text)
                .context("cannot write the puzzles")?;
            made += 1;
        }
        batch = MAX_BATCH.min(2 * batch);
    }
    Ok(Status::Done)
}

impl Args {
    fn request(&self) -> anyhow::Result<Request> {
        let shape = match (self.box_shape, self.size) {
            (Some(shape), Some(size)) if shape.side() != size => bail!(
                "boxes of {shape} make a side of {}, not {size}; leave out --size or --box",
                shape.side()
            ),
            (Some(shape), _) => shape,
            (None, size) => BoxShape::for_side(size.unwrap_or(9))?,
        };
        let clues = self.clues.givens.map(Clues::Givens);
        let clues = clues.or(self.clues.percent.map(Clues::Percent));
        let request = Request::new(shape, clues.context("give --givens or --percent")?);
        Ok(request.with_unique(self.unique).with_singles(self.singles))
    }

    fn text(&self, sudoku: &Sudoku) -> anyhow::Result<Vec<u8>> {
        let (mut text, boxes) = (Vec::new(), Some(sudoku.shape()));
        write_grid(
            &mut text,
            sudoku.givens(),
            boxes,
            &Notation::Numbers,
            self.format,
        )?;
        if self.format == Layout::Grid && self.count > 1 {
            text.push(b'\n');
        }
        Ok(text)
    }
}
