//! Races the solvers for large grids, and says which of their targets are met.
//!
//! `cargo bench --bench frontier -- --help` tells how. Everything runs on one thread. The rivals of
//! `auto` are the solvers of the first release, whose trials have not changed since.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use clap::{Parser, ValueEnum};
use sudoku_bench::budget::Budget;
use sudoku_bench::exact::generate::{Clues, Request};
use sudoku_bench::formats::{Input, ReadOptions, load};
use sudoku_bench::model::{Format, export};
use sudoku_bench::puzzle::{BoxShape, Puzzle};
use sudoku_bench::search::{Logging, Stop};
use sudoku_bench::solvers::Registry;

/// The first release's solvers that are the fastest on some class.
const RIVALS: [&str; 7] = ["bp", "tabu", "exact", "aco", "sat", "backtrack", "sa"];
/// A rival that is out of time on this many instances, and in time on none, runs no more of them.
const HOPELESS: usize = 4;
/// A shorter trial is repeated until it has filled this time, and its best time is kept. Otherwise
/// what the processor remembers of the previous solver would decide the race.
const BRIEF_SECONDS: f64 = 0.002;
const TURNS: usize = 3;

#[derive(Clone, Copy, ValueEnum)]
enum Race {
    /// `auto` against `tabu`, at sides 25 to 81 with up to 30% given
    Sparse,
    /// `auto` against the best other solver, at sides 9 to 81 and every 5% given
    Classes,
    /// `auto` and `bp` on the hardest densities of sides 49 to 81
    Band,
    /// `auto` and `bp` on the Latin squares in DATA/latin
    Latin,
    /// `auto`, `bp` and `aco` on the instances in DATA/large and DATA/literature/hard
    Published,
    /// This program's whole process against CaDiCaL's, on DATA/large/25x25_45
    Processes,
}

/// Measures the solvers for large grids against their targets; exits with 1 if one is missed.
#[derive(Parser)]
#[command(after_help = "Example:\n  cargo bench --bench frontier -- band --side 49 --solver auto")]
struct Args {
    /// What to measure
    races: Vec<Race>,
    /// The folder of published instances
    #[arg(long, value_name = "DATA")]
    data: Option<PathBuf>,
    /// Only this side; may be repeated
    #[arg(long)]
    side: Vec<usize>,
    /// Only this percentage given; may be repeated
    #[arg(long)]
    percent: Vec<u32>,
    /// Only this solver, in band, latin and published; may be repeated
    #[arg(long)]
    solver: Vec<String>,
    /// Generated instances in a class
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u64).range(1..))]
    instances: u64,
    /// CPU seconds for a trial, in place of the race's own limit
    #[arg(long)]
    seconds: Option<f64>,
    /// On a busy machine, how many times its CPU limit a trial may take by the clock
    #[arg(long, default_value_t = 1.0)]
    load: f64,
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
    fn solved(&self) -> usize {
        self.0.iter().filter(|seconds| seconds.is_finite()).count()
    }

    fn median(&self) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
    }

    /// Whether the median of `all` trials is already sure to be a failure, or as good as sure.
    fn is_lost(&self, all: usize) -> bool {
        let failed = self.0.len() - self.solved();
        2 * failed >= all || (failed == HOPELESS && self.solved() == 0)
    }
}

impl std::fmt::Display for Times {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:>3} of {:<3}", self.solved(), self.0.len())?;
        match self.median() {
            median if median.is_finite() => write!(f, " median {:10.4} ms", 1e3 * median),
            _ => write!(f, " median over the limit"),
        }
    }
}

fn main() -> Result<ExitCode> {
    let args = Args::parse();
    if args.races.is_empty() {
        eprintln!("frontier: skipped, as no race was named; see --help");
    }
    let mut verdicts = Vec::new();
    for race in &args.races {
        verdicts.extend(match race {
            Race::Sparse => args.sparse()?,
            Race::Classes => args.classes()?,
            Race::Band => args.band()?,
            Race::Latin => args.latin()?,
            Race::Published => args.published()?,
            Race::Processes => args.processes()?,
        });
    }
    for (is_met, text) in &verdicts {
        println!("{}: {text}", if *is_met { "met" } else { "MISSED" });
    }
    Ok(ExitCode::from(u8::from(
        verdicts.iter().any(|(is_met, _)| !is_met),
    )))
}

/// Whether each target is met, and its figures.
type Verdicts = Vec<(bool, String)>;

impl Args {
    fn sparse(&self) -> Result<Verdicts> {
        let mut gains = Vec::new();
        for (side, percent) in self.select(&[25, 36, 49, 64, 81], &[5, 10, 20, 30]) {
            let puzzles = self.generate(side, percent)?;
            let auto = self.trials("auto", &puzzles, self.limit(20.0))?;
            let tabu = self.trials("tabu", &puzzles, self.limit(20.0))?;
            let gain = tabu.median().min(self.limit(20.0)) / auto.median();
            println!(
                "side {side}, {percent:>2}%: auto {auto} | tabu {tabu} | {gain:.1} times as fast"
            );
            gains.push(gain);
        }
        let least = gains
            .into_iter()
            .reduce(f64::min)
            .context("no class is selected")?;
        let text =
            format!("on sparse grids auto is at least {least:.1} times as fast as tabu (target 3)");
        Ok(vec![(least >= 3.0, text)])
    }

    /// A rival matters only if it beats `auto`, so its trials stop at twice `auto`'s median. The
    /// best rival then races `auto` again, in turns.
    fn classes(&self) -> Result<Verdicts> {
        let percents: Vec<_> = (0..100).step_by(5).collect();
        let (limit, mut ratios) = (self.limit(3.0), Vec::new());
        for (side, percent) in self.select(&[9, 16, 25, 36, 49, 64, 81], &percents) {
            let puzzles = self.generate(side, percent)?;
            let auto = self.trials_until_lost("auto", &puzzles, limit)?;
            let mut best = (f64::INFINITY, "");
            for rival in RIVALS {
                let enough = (2.0 * auto.median().min(best.0)).min(limit);
                let median = self.trials_until_lost(rival, &puzzles, enough)?.median();
                if median < best.0 {
                    best = (median, rival);
                }
            }
            print!("side {side:>2}, {percent:>2}%: auto {auto} | ");
            match best {
                (median, rival) if median.is_finite() => {
                    let enough = (4.0 * auto.median().max(median)).min(limit);
                    let [auto, other] = self.in_turns(["auto", rival], &puzzles, enough)?;
                    let ratio = auto.median() / other.median();
                    println!("{ratio:.2} of the time of {rival}");
                    ratios.push((ratio, format!("side {side}, {percent}%")));
                }
                _ => println!("no rival is close"),
            }
        }
        let worst = ratios.into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
        let verdict = |(ratio, class): (f64, String)| {
            let text = format!(
                "auto takes at worst {ratio:.2} of the best rival's time, at {class} (target 1.25)"
            );
            (ratio <= 1.25, text)
        };
        Ok(worst.map(verdict).into_iter().collect())
    }

    fn band(&self) -> Result<Verdicts> {
        let mut classes = self.select(&[49], &[53, 54, 55, 56]);
        classes.extend([self.select(&[64], &[55]), self.select(&[81], &[55, 60])].concat());
        ensure!(!classes.is_empty(), "no class is selected");
        let mut shares = Vec::new();
        for (side, percent) in classes {
            let puzzles = self.generate(side, percent)?;
            for solver in self.entrants(&["auto", "bp"]) {
                let times = self.trials(solver, &puzzles, self.limit(40.0))?;
                println!("side {side}, {percent}%: {solver:4} {times}");
                if (solver, side) == ("auto", 49) {
                    shares.push((percent, times.solved() as f64 / puzzles.len() as f64));
                }
            }
        }
        let judge = |(percents, least): (&[u32], f64)| {
            let share_at = |percent| Some(shares.iter().find(|share| share.0 == percent)?.1);
            let sum: f64 = percents.iter().copied().map(share_at).sum::<Option<_>>()?;
            let share = 100.0 * sum / percents.len() as f64;
            let text = format!(
                "at side 49 with {percents:?}% given, auto solves {share:.0}% (target {least}%)"
            );
            Some((share >= least, text))
        };
        let targets: [(&[u32], f64); 3] = [(&[53], 90.0), (&[54, 55], 50.0), (&[56], 90.0)];
        Ok(targets.into_iter().filter_map(judge).collect())
    }

    fn latin(&self) -> Result<Verdicts> {
        let (limit, mut by_auto) = (self.limit(60.0), Times(Vec::new()));
        for file in self.files("latin")? {
            let text = std::fs::read_to_string(&file)?;
            let side = text.lines().next().unwrap_or("").split_whitespace().count();
            let puzzles = read(&file, Some(BoxShape::new(1, side)?))?;
            print!(
                "{:40}",
                file.file_name().unwrap_or_default().to_string_lossy()
            );
            for solver in self.entrants(&["auto", "bp"]) {
                let times = self.trials(solver, &puzzles, limit)?;
                print!(" | {solver} {times}");
                if solver == "auto" {
                    by_auto.0.extend(times.0);
                }
            }
            println!();
        }
        let (solved, all) = (by_auto.solved(), by_auto.0.len());
        let text =
            format!("auto solves {solved} of {all} Latin squares within {limit} s (target: all)");
        Ok(Vec::from_iter((all > 0).then_some((solved == all, text))))
    }

    fn published(&self) -> Result<Verdicts> {
        let large = self
            .files("large")?
            .into_iter()
            .map(|folder| (folder, &["auto", "bp"][..]));
        let hard = (self.folder("literature/hard")?, &["auto", "bp", "aco"][..]);
        for (folder, solvers) in large.chain([hard]) {
            let puzzles = read(&folder, None)?;
            for solver in self.entrants(solvers) {
                let times = self.trials(solver, &puzzles, self.limit(40.0))?;
                println!("{}: {solver:4} {times}", folder.display());
            }
        }
        Ok(Vec::new())
    }

    /// Both programs read a file that was written beforehand. These times are by the clock.
    fn processes(&self) -> Result<Verdicts> {
        let (mut ours, mut theirs) = (Times(Vec::new()), Times(Vec::new()));
        for file in self.files("large/25x25_45")? {
            let clauses = tempfile::NamedTempFile::new()?;
            let mut writer = BufWriter::new(clauses.as_file());
            export(&read(&file, None)?[0], Format::Dimacs, &mut writer)?;
            writer.flush()?;
            let mut auto = Command::new(env!("CARGO_BIN_EXE_sudoku-bench"));
            auto.args(["solve", "--solver", "auto", "--quiet", "--threads", "1"]);
            ours.0.push(time_process(auto.arg(&file), 0)?);
            // A SAT solver exits with 10 when it has a solution.
            theirs.0.push(time_process(
                Command::new("cadical")
                    .args(["-q", "-n"])
                    .arg(clauses.path()),
                10,
            )?);
        }
        let gain = theirs.median() / ours.median();
        println!("whole processes: auto {ours} | cadical {theirs} | {gain:.1} times as fast");
        Ok(Vec::new())
    }

    fn limit(&self, usual: f64) -> f64 {
        self.seconds.unwrap_or(usual)
    }

    fn entrants<'a>(&self, solvers: &[&'a str]) -> Vec<&'a str> {
        let runs =
            |solver: &&str| self.solver.is_empty() || self.solver.iter().any(|name| name == solver);
        solvers.iter().copied().filter(runs).collect()
    }

    /// The pairs of these sides and percentages that the arguments ask for.
    fn select(&self, sides: &[usize], percents: &[u32]) -> Vec<(usize, u32)> {
        let pairs = sides
            .iter()
            .flat_map(|&side| percents.iter().map(move |&percent| (side, percent)));
        pairs
            .filter(|(side, _)| self.side.is_empty() || self.side.contains(side))
            .filter(|(_, percent)| self.percent.is_empty() || self.percent.contains(percent))
            .collect()
    }

    fn generate(&self, side: usize, percent: u32) -> Result<Vec<Puzzle>> {
        let request = Request::new(BoxShape::for_side(side)?, Clues::Percent(percent.into()));
        (0..self.instances)
            .map(|index| Ok(request.puzzle(self.seed, index)?.into()))
            .collect()
    }

    fn folder(&self, name: &str) -> Result<PathBuf> {
        Ok(self
            .data
            .as_ref()
            .context("this race needs --data")?
            .join(name))
    }

    fn files(&self, folder: &str) -> Result<Vec<PathBuf>> {
        let folder = self.folder(folder)?;
        let entries = folder
            .read_dir()
            .with_context(|| format!("cannot list {}", folder.display()))?;
        let mut files = entries
            .map(|entry| Ok(entry?.path()))
            .collect::<Result<Vec<_>>>()?;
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

    /// Each puzzle's best time over a few turns, so that a change in the machine's speed hits both.
    fn in_turns(&self, solvers: [&str; 2], puzzles: &[Puzzle], limit: f64) -> Result<[Times; 2]> {
        let mut times = solvers.map(|_| Times(vec![f64::INFINITY; puzzles.len()]));
        for _ in 0..TURNS {
            for (index, puzzle) in puzzles.iter().enumerate() {
                for (solver, Times(best)) in solvers.iter().zip(&mut times) {
                    best[index] = best[index].min(self.trial(solver, puzzle, limit)?);
                }
            }
        }
        Ok(times)
    }

    fn trials_until_lost(&self, solver: &str, puzzles: &[Puzzle], limit: f64) -> Result<Times> {
        let mut times = Times(Vec::new());
        for puzzle in puzzles {
            times.0.push(self.trial(solver, puzzle, limit)?);
            if times.is_lost(puzzles.len()) {
                break;
            }
        }
        Ok(times)
    }

    /// The CPU seconds to a solution, which the bench has checked; infinite if over the limit.
    fn trial(&self, solver: &str, puzzle: &Puzzle, limit: f64) -> Result<f64> {
        let solver = Registry::standard().configure(solver, &[])?;
        if solver.check(puzzle).is_err() {
            return Ok(f64::INFINITY);
        }
        let budget = Budget::UNLIMITED.with_seconds(limit.max(BRIEF_SECONDS) * self.load);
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

/// The best of three runs, each of which must exit with `success`.
fn time_process(command: &mut Command, success: i32) -> Result<f64> {
    let mut best = f64::INFINITY;
    for _ in 0..3 {
        let started = Instant::now();
        let status = command.stdout(Stdio::null()).status();
        best = best.min(started.elapsed().as_secs_f64());
        let status = status.with_context(|| format!("cannot run {command:?}; is it installed?"))?;
        ensure!(
            status.code() == Some(success),
            "{command:?} ended with {status}"
        );
    }
    Ok(best)
}
