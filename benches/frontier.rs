//! Times the solvers for large grids, on one thread. `races.py` races them against peers.
//!
//! `cargo bench --bench frontier -- --help` tells how.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use clap::{Parser, ValueEnum};
use itertools::{Itertools, iproduct};
use sudoku_bench::budget::Budget;
use sudoku_bench::exact::generate::{Clues, Request};
use sudoku_bench::formats::{Input, ReadOptions, load};
use sudoku_bench::puzzle::{BoxShape, Puzzle};
use sudoku_bench::search::{Logging, Stop};
use sudoku_bench::solvers::Registry;

/// The methods that `auto` chooses among.
const METHODS: [&str; 4] = ["exact", "repair", "bp", "ensemble"];
/// A shorter trial is repeated until it has filled this time, and its best time is kept. Otherwise
/// what the processor remembers of the previous solver would decide the race.
const BRIEF_SECONDS: f64 = 0.002;

#[derive(Clone, Copy, ValueEnum)]
enum Measure {
    /// `auto` against the best of its own methods, at sides 16 to 81 and every 5% given
    Choice,
    /// The hardest densities of side 49
    Band,
    /// The Latin squares in DATA/latin
    Latin,
    /// The instances in DATA/large and DATA/literature/hard
    Published,
}

/// Times the solvers for large grids.
#[derive(Parser)]
#[command(after_help = "Example:\n  cargo bench --bench frontier -- band --side 64 --percent 55")]
struct Args {
    /// What to measure
    measures: Vec<Measure>,
    /// The folder of published instances
    #[arg(long, value_name = "DATA")]
    data: Option<PathBuf>,
    /// A side in place of the usual ones; may be repeated
    #[arg(long)]
    side: Vec<usize>,
    /// A percentage given in place of the usual ones; may be repeated
    #[arg(long)]
    percent: Vec<u32>,
    /// The solver, in band, latin and published; may be repeated
    #[arg(long, default_value = "auto")]
    solver: Vec<String>,
    /// Generated instances in a class
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u64).range(1..))]
    instances: u64,
    /// CPU seconds for a trial
    #[arg(long, default_value_t = 4.0)]
    seconds: f64,
    /// The seed of the generated instances and of the trials
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

/// The seconds of each trial; infinite for one that failed.
struct Times(Vec<f64>);

impl Times {
    fn median(&self) -> f64 {
        let sorted = self.0.iter().sorted_by(|a, b| a.total_cmp(b)).collect_vec();
        sorted[(sorted.len() - 1) / 2].midpoint(*sorted[sorted.len() / 2])
    }
}

impl std::fmt::Display for Times {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let solved = self.0.iter().filter(|seconds| seconds.is_finite()).count();
        write!(f, "{solved:>3} of {:<3}", self.0.len())?;
        match self.median() {
            median if median.is_finite() => write!(f, " median {:10.4} ms", 1e3 * median),
            _ => write!(f, " median over the limit"),
        }
    }
}

fn main() -> Result<()> {
    let args = Args::parse();
    if args.measures.is_empty() {
        eprintln!("frontier: skipped, as nothing was named; see --help");
    }
    args.measures.iter().try_for_each(|measure| match measure {
        Measure::Choice => args.choice(),
        Measure::Band => args.band(),
        Measure::Latin => args.latin(),
        Measure::Published => args.published(),
    })
}

impl Args {
    /// A method matters only if it beats `auto`, so its trials stop at twice `auto`'s median.
    fn choice(&self) -> Result<()> {
        let percents = (0..100).step_by(5).collect_vec();
        for (side, percent) in self.classes(&[16, 25, 36, 49, 64, 81], &percents) {
            let puzzles = self.generate(side, percent)?;
            let auto = self.trials("auto", &puzzles, self.seconds)?;
            let (mut least, mut best) = (f64::INFINITY, "no method");
            for method in METHODS {
                let enough = (2.0 * auto.median().min(least)).min(self.seconds);
                let median = self.trials(method, &puzzles, enough)?.median();
                if median < least {
                    (least, best) = (median, method);
                }
            }
            let ratio = auto.median() / least;
            println!("side {side}, {percent:>2}%: auto {auto}, {ratio:.2} of the time of {best}");
        }
        Ok(())
    }

    fn band(&self) -> Result<()> {
        for (side, percent) in self.classes(&[49], &[53, 54, 55, 56]) {
            let puzzles = self.generate(side, percent)?;
            self.print(&format!("side {side}, {percent}%"), &puzzles)?;
        }
        Ok(())
    }

    fn latin(&self) -> Result<()> {
        for file in self.files("latin")? {
            let text = std::fs::read_to_string(&file)?;
            let side = text.lines().next().unwrap_or("").split_whitespace().count();
            let puzzles = read(&file, Some(BoxShape::new(1, side)?))?;
            self.print(&file.display().to_string(), &puzzles)?;
        }
        Ok(())
    }

    fn published(&self) -> Result<()> {
        let hard = self.folder("literature/hard")?;
        for folder in self.files("large")?.into_iter().chain([hard]) {
            self.print(&folder.display().to_string(), &read(&folder, None)?)?;
        }
        Ok(())
    }

    fn print(&self, name: &str, puzzles: &[Puzzle]) -> Result<()> {
        for solver in &self.solver {
            let times = self.trials(solver, puzzles, self.seconds)?;
            println!("{name}: {solver:4} {times}");
        }
        Ok(())
    }

    /// Each side with each percentage: these, unless the arguments name others.
    fn classes(&self, sides: &[usize], percents: &[u32]) -> Vec<(usize, u32)> {
        fn or_usual<T: Copy>(named: &[T], usual: &[T]) -> Vec<T> {
            if named.is_empty() { usual } else { named }.to_vec()
        }
        let sides = or_usual(&self.side, sides);
        iproduct!(sides, or_usual(&self.percent, percents)).collect()
    }

    fn generate(&self, side: usize, percent: u32) -> Result<Vec<Puzzle>> {
        let request = Request::new(BoxShape::for_side(side)?, Clues::Percent(percent.into()));
        (0..self.instances)
            .map(|index| Ok(request.puzzle(self.seed, index)?.into()))
            .collect()
    }

    fn folder(&self, name: &str) -> Result<PathBuf> {
        Ok(self.data.as_ref().context("this needs --data")?.join(name))
    }

    fn files(&self, folder: &str) -> Result<Vec<PathBuf>> {
        let folder = self.folder(folder)?;
        let entries = folder
            .read_dir()
            .with_context(|| format!("cannot list {}", folder.display()))?;
        let mut files: Vec<_> = entries.map_ok(|entry| entry.path()).try_collect()?;
        ensure!(!files.is_empty(), "{} is empty", folder.display());
        files.sort();
        Ok(files)
    }

    fn trials(&self, solver: &str, puzzles: &[Puzzle], limit: f64) -> Result<Times> {
        let times = puzzles
            .iter()
            .map(|puzzle| self.trial(solver, puzzle, limit));
        Ok(Times(times.collect::<Result<_>>()?))
    }

    /// The CPU seconds to a solution, which the bench has checked; infinite if over the limit.
    fn trial(&self, solver: &str, puzzle: &Puzzle, limit: f64) -> Result<f64> {
        let solver = Registry::standard().configure(solver, &[])?;
        let budget = Budget::UNLIMITED.with_seconds(limit.max(BRIEF_SECONDS));
        let (mut best, started) = (f64::INFINITY, Instant::now());
        while started.elapsed().as_secs_f64() < BRIEF_SECONDS {
            let outcome = solver.run(puzzle, self.seed, budget, Logging::NONE);
            match outcome.stop {
                Stop::Solved => best = best.min(outcome.cpu_seconds),
                Stop::Seconds => {}
                stop => bail!("a trial ended with {stop:?}: {:?}", outcome.fault),
            }
        }
        Ok(if best <= limit { best } else { f64::INFINITY })
    }
}

fn read(path: &Path, box_shape: Option<BoxShape>) -> Result<Vec<Puzzle>> {
    let mut options = ReadOptions::default();
    options.box_shape = box_shape;
    let puzzles = load(&[Input::Path(path.to_owned())], &options)?;
    ensure!(!puzzles.is_empty(), "{} holds no instance", path.display());
    Ok(puzzles.into_iter().map(|named| named.puzzle).collect())
}
