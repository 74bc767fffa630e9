//! `generate`: seeded puzzles.

use std::io::{self, Write};
use std::num::NonZeroUsize;

use anyhow::{Context, bail};
use clap::builder::PossibleValuesParser;
use rayon::prelude::*;

use super::Status;
use crate::exact::generate::{self, Clues, Request};
use crate::formats::{Layout, Notation, write_grid};
use crate::puzzle::variants::{KINDS, Kind};
use crate::puzzle::{BoxShape, Sudoku, Variant};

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
    kind: String,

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
    let Some(kind) = Kind::named(&args.kind) else {
        let request = args.request()?;
        // A format that cannot hold this shape is refused before any search.
        args.text(&Sudoku::empty(request.shape))?;
        return print(&args, |index| args.text(&request.puzzle(args.seed, index)?));
    };
    let blank = args.blank(kind)?;
    print(&args, |index| {
        let variant = generate::variant(&blank, args.clues.clues(), args.seed, index)?;
        let text = match args.format {
            Layout::Line => format!("{variant}\n"),
            _ => format!("{variant:#}\n{}", if args.count > 1 { "\n" } else { "" }),
        };
        Ok(text.into_bytes())
    })
}

fn kinds() -> PossibleValuesParser {
    PossibleValuesParser::new(
        ["sudoku"]
            .into_iter()
            .chain(KINDS.iter().map(|kind| kind.name)),
    )
}

/// Prints the text that `make` gives for each puzzle of the series.
fn print(
    args: &Args,
    make: impl Fn(u64) -> anyhow::Result<Vec<u8>> + Sync,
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
                .write_all(&text)
                .context("cannot write the puzzles")?;
            made += 1;
        }
        batch = MAX_BATCH.min(2 * batch);
    }
    Ok(Status::Done)
}

impl CluesArgs {
    fn clues(&self) -> Option<Clues> {
        let givens = self.givens.map(Clues::Givens);
        givens.or(self.percent.map(Clues::Percent))
    }
}

impl Args {
    fn shape(&self) -> anyhow::Result<BoxShape> {
        Ok(match (self.box_shape, self.size) {
            (Some(shape), Some(size)) if shape.side() != size => bail!(
                "boxes of {shape} make a side of {}, not {size}; leave out --size or --box",
                shape.side()
            ),
            (Some(shape), _) => shape,
            (None, size) => BoxShape::for_side(size.unwrap_or(9))?,
        })
    }

    /// The variant to be generated, before it has any clue.
    fn blank(&self, kind: &Kind) -> anyhow::Result<Variant> {
        if self.singles || self.format == Layout::Order {
            bail!("--singles and --format order are for classic puzzles; leave them out");
        }
        let (side, size) = match (self.box_shape, self.size.unwrap_or(kind.usual_side)) {
            (Some(shape), _) => (self.shape()?.side(), shape.to_string()),
            (None, side) => (side, side.to_string()),
        };
        let (name, largest) = (kind.name, kind.largest_generated);
        if self.box_shape.is_some()
            && kind
                .blank(&kind.usual_side.to_string())?
                .box_shape()
                .is_none()
        {
            bail!("a {name} has no boxes; give its side with --size");
        }
        if side > largest {
            bail!("a {name} can be generated up to side {largest}, not {side}");
        }
        Ok(kind.blank(&size)?)
    }

    fn request(&self) -> anyhow::Result<Request> {
        let clues = self.clues.clues().context("give --givens or --percent")?;
        let request = Request::new(self.shape()?, clues);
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
