//! The worst case of the smallest completion, measured in uniqueness checks of hard puzzles.
//!
//! ```text
//! cargo bench --bench smallest -- HARD_PUZZLES [AWKWARD_GRIDS]...
//! ```
//!
//! It times the grids of any further files and three kinds of random sparse grids, solvable or not.
//! It fails if any costs more than 100 average checks of the first file's puzzles.

use std::hint::black_box;
use std::process::ExitCode;

use cpu_time::ThreadTime;
use sudoku_bench::budget::Meter;
use sudoku_bench::exact;
use sudoku_bench::formats::{Input, ReadOptions, load};
use sudoku_bench::puzzle::{BoxShape, Puzzle, Sudoku};
use sudoku_bench::rng::Rng;

const GRIDS: usize = 100_000;
const BOUND: f64 = 100.0;

/// Draws a cell and a digit.
type Scatter = fn(&mut Rng) -> (usize, usize);

/// Dead ends that singles cannot see are commonest where givens crowd or digits repeat.
const SCATTERS: [(&str, Scatter); 3] = [
    ("random, anywhere", |rng| (rng.below(81), rng.below(9))),
    ("random, five digits", |rng| (rng.below(81), rng.below(5))),
    ("random, one band and one stack", |rng| {
        let (long, short) = (rng.below(9), 3 + rng.below(3));
        let cell = [9 * long + short, 9 * short + long][rng.below(2)];
        (cell, rng.below(9))
    }),
];

fn main() -> anyhow::Result<ExitCode> {
    let files: Vec<String> = std::env::args()
        .skip(1)
        .filter(|file| !file.starts_with("--"))
        .collect();
    let Some((hard, awkward)) = files.split_first() else {
        println!("skipped: name a file of hard puzzles to measure against");
        return Ok(ExitCode::SUCCESS);
    };
    let hard = read(hard)?;
    let check = |puzzle| least_seconds(|| exact::count(puzzle, 2, &mut Meter::unlimited()));
    let unit = hard.iter().map(check).sum::<f64>() / hard.len() as f64;
    println!("An average check takes {:.1} µs.\n", unit * 1e6);

    println!("| Grids | Number | Unsolvable | Median, checks | Worst, checks | Worst grid |");
    println!("|---|--:|--:|--:|--:|---|");
    let mut worst = 0.0f64;
    for file in awkward {
        worst = worst.max(report(file, &read(file)?, unit));
    }
    let mut rng = Rng::new(1);
    for (name, scatter) in SCATTERS {
        let grids: Vec<_> = (0..GRIDS)
            .map(|index| sparse(4 + index % 22, scatter, &mut rng))
            .collect();
        worst = worst.max(report(name, &grids, unit));
    }
    Ok(ExitCode::from(u8::from(worst > BOUND)))
}

fn read(file: &str) -> anyhow::Result<Vec<Puzzle>> {
    let puzzles = load(&[Input::Path(file.into())], &ReadOptions::default())?;
    Ok(puzzles.into_iter().map(|named| named.puzzle).collect())
}

/// The best of three runs, since one interruption would otherwise decide a worst case.
fn least_seconds<T>(mut work: impl FnMut() -> T) -> f64 {
    let runs = (0..3).map(|_| {
        let start = ThreadTime::now();
        black_box(work());
        start.elapsed().as_secs_f64()
    });
    runs.fold(f64::INFINITY, f64::min)
}

/// Prints a row of the table and returns its worst cost.
fn report(name: &str, grids: &[Puzzle], unit: f64) -> f64 {
    let smallest = |grid| exact::smallest(grid, &mut Meter::unlimited());
    let unsolvable = grids
        .iter()
        .filter(|grid| smallest(grid) == Ok(None))
        .count();
    let mut costs: Vec<_> = grids
        .iter()
        .map(|grid| (least_seconds(|| smallest(grid)) / unit, grid.givens()))
        .collect();
    costs.sort_by(|one, other| one.0.total_cmp(&other.0));
    let (median, (worst, grid)) = (costs[costs.len() / 2].0, costs[costs.len() - 1]);
    println!(
        "| {name} | {} | {unsolvable} | {median:.2} | {worst:.1} | {grid} |",
        grids.len()
    );
    worst
}

/// Up to `givens` digits that do not clash, with no regard to whether they can be completed.
fn sparse(givens: usize, scatter: Scatter, rng: &mut Rng) -> Puzzle {
    let (mut cells, mut used) = ([0; 81], [[false; 9]; 27]);
    let mut place = |&(cell, digit): &(usize, usize)| {
        let units = BoxShape::CLASSIC.units_of(cell);
        let fits = cells[cell] == 0 && units.iter().all(|&unit| !used[unit][digit]);
        if fits {
            cells[cell] = digit as u8 + 1;
            units.iter().for_each(|&unit| used[unit][digit] = true);
        }
        fits
    };
    (0..1000)
        .map(|_| scatter(rng))
        .filter(&mut place)
        .take(givens)
        .for_each(drop);
    Sudoku::new(BoxShape::CLASSIC, &cells)
        .expect("these are 81 digits")
        .into()
}
