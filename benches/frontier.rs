//! Races `bp` against `tabu` and CaDiCaL on large grids, and runs `aco` on hard 9×9s.
//!
//! `cargo bench --bench frontier -- --help` tells how. Everything runs on one thread, the rivals
//! taking turns on each instance. Times are wall times, and a trial that fails counts as its limit.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use clap::Parser;
use sudoku_bench::budget::Budget;
use sudoku_bench::formats::{Input, ReadOptions, load};
use sudoku_bench::model::{Format, export};
use sudoku_bench::puzzle::Puzzle;
use sudoku_bench::search::{Logging, Stop};
use sudoku_bench::solvers::Registry;

/// A folder of instances, who runs on it, and what they should achieve.
struct Class {
    folder: &'static str,
    seconds: f64,
    /// Each solver, and its trials on each instance.
    entrants: &'static [(&'static str, u64)],
    targets: &'static [Target],
}

enum Target {
    /// The solver succeeds in at least this share of its trials.
    Solves(&'static str, f64),
    /// The first solver's median time is at most this multiple of the second's.
    Within(&'static str, &'static str, f64),
}

use Target::{Solves, Within};

const fn against_tabu(folder: &'static str) -> Class {
    Class {
        folder,
        seconds: 20.0,
        entrants: &[("bp", 5), ("tabu", 1)],
        targets: &[Solves("bp", 1.0), Within("bp", "tabu", 0.1)],
    }
}

const CLASSES: &[Class] = &[
    Class {
        folder: "literature/hard",
        seconds: 5.0,
        entrants: &[("aco", 100), ("bp", 20)],
        targets: &[Solves("aco", 1.0)],
    },
    Class {
        folder: "large/25x25_45",
        seconds: 20.0,
        entrants: &[("bp", 5), ("tabu", 5), ("cadical", 1)],
        targets: &[
            Within("bp", "cadical", 0.1),
            Solves("tabu", 1.0),
            Within("tabu", "cadical", 1.5),
        ],
    },
    against_tabu("large/36x36_50"),
    against_tabu("large/49x49_50"),
    Class {
        folder: "large/64x64_50",
        seconds: 60.0,
        entrants: &[("bp", 5)],
        targets: &[Solves("bp", 0.8)],
    },
    Class {
        folder: "large/81x81_50",
        seconds: 60.0,
        entrants: &[("bp", 5)],
        targets: &[],
    },
    Class {
        folder: "large/49x49_55",
        seconds: 60.0,
        entrants: &[("bp", 3)],
        targets: &[],
    },
];

/// Measures the solvers for large grids against their targets; exits with 1 if one is missed.
#[derive(Parser)]
#[command(after_help = "Example:\n  cargo bench --bench frontier -- DATA --class 25x25")]
struct Args {
    /// The folder that holds literature/hard and large/SIDExSIDE_PERCENT
    data: Option<PathBuf>,
    /// Run only the classes whose folder contains this text; may be repeated
    #[arg(long)]
    class: Vec<String>,
    /// Run only this solver; may be repeated
    #[arg(long)]
    solver: Vec<String>,
    /// The first seed
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

/// One solver's trials on one class.
struct Tally {
    solver: &'static str,
    trials_each: u64,
    solved: usize,
    seconds: Vec<f64>,
}

impl Tally {
    fn median(&self) -> f64 {
        let mut sorted = self.seconds.clone();
        sorted.sort_by(f64::total_cmp);
        sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
    }
}

fn main() -> Result<ExitCode> {
    let args = Args::parse();
    let Some(data) = &args.data else {
        eprintln!("frontier: skipped, as it needs a folder of instances; see --help");
        return Ok(ExitCode::SUCCESS);
    };
    let wanted = |class: &&Class| {
        let named = args.class.iter().any(|text| class.folder.contains(text));
        let entered = class.entrants.iter().any(|(name, _)| args.runs(name));
        (args.class.is_empty() || named) && entered
    };
    let classes: Vec<_> = CLASSES.iter().filter(wanted).collect();
    if classes.is_empty() {
        let folders: Vec<_> = CLASSES.iter().map(|class| class.folder).collect();
        bail!(
            "nothing is selected; the classes are {}",
            folders.join(", ")
        );
    }
    let mut all_met = true;
    for class in classes {
        println!("{}, {} s a trial", class.folder, class.seconds);
        let tallies = race(class, data, &args)?;
        for tally in &tallies {
            println!(
                "  {:8} solved {:>3} of {:<3}  median {:9.5} s  slowest {:9.5} s",
                tally.solver,
                tally.solved,
                tally.seconds.len(),
                tally.median(),
                tally.seconds.iter().copied().fold(0.0, f64::max),
            );
        }
        for (met, text) in class.targets.iter().filter_map(|t| judge(t, &tallies)) {
            println!("  {}: {text}", if met { "met" } else { "MISSED" });
            all_met &= met;
        }
    }
    Ok(ExitCode::from(u8::from(!all_met)))
}

impl Args {
    fn runs(&self, solver: &str) -> bool {
        self.solver.is_empty() || self.solver.iter().any(|name| name == solver)
    }
}

fn race(class: &Class, data: &Path, args: &Args) -> Result<Vec<Tally>> {
    let folder = Input::Path(data.join(class.folder));
    let entrants = class.entrants.iter().filter(|(name, _)| args.runs(name));
    let mut tallies: Vec<_> = entrants
        .map(|&(solver, trials_each)| Tally {
            solver,
            trials_each,
            solved: 0,
            seconds: Vec::new(),
        })
        .collect();
    let instances = load(&[folder], &ReadOptions::default())?;
    if instances.is_empty() {
        bail!("{} holds no instance", class.folder);
    }
    for instance in instances {
        for tally in &mut tallies {
            for seed in (args.seed.into()..).take(tally.trials_each as usize) {
                let seconds = match tally.solver {
                    "cadical" => run_cadical(&instance.puzzle, class.seconds)?,
                    solver => run_ours(solver, &instance.puzzle, seed, class.seconds)?,
                };
                tally.solved += usize::from(seconds.is_some());
                tally.seconds.push(seconds.unwrap_or(class.seconds));
            }
        }
    }
    Ok(tallies)
}

/// The time to a solution, if there was one. The bench has checked it.
fn run_ours(solver: &str, puzzle: &Puzzle, seed: u64, limit: f64) -> Result<Option<f64>> {
    let budget = Budget::UNLIMITED.with_seconds(limit);
    let solver = Registry::standard().configure(solver, &[])?;
    let outcome = solver.run(puzzle, seed, budget, Logging::NONE);
    match outcome.stop {
        Stop::Solved => Ok(Some(outcome.seconds)),
        Stop::Seconds => Ok(None),
        stop => bail!("a trial ended with {stop:?}: {:?}", outcome.fault),
    }
}

/// The time of the whole process, which reads a file written beforehand and prints nothing.
fn run_cadical(puzzle: &Puzzle, limit: f64) -> Result<Option<f64>> {
    let file = tempfile::NamedTempFile::new()?;
    let mut writer = BufWriter::new(file.as_file());
    export(puzzle, Format::Dimacs, &mut writer)?;
    writer.flush()?;
    let started = Instant::now();
    let status = Command::new("cadical")
        .args(["-q", "-n", "-t", &limit.to_string()])
        .arg(file.path())
        .stdout(Stdio::null())
        .status()
        .context("cannot run cadical; install it, or leave it out with --solver")?;
    match status.code() {
        Some(10) => Ok(Some(started.elapsed().as_secs_f64())),
        Some(0) => Ok(None),
        _ => bail!("cadical ended with {status} on a solvable instance"),
    }
}

/// Whether a target is met, and the figures; `None` if one of its solvers was left out.
fn judge(target: &Target, tallies: &[Tally]) -> Option<(bool, String)> {
    let find = |solver| tallies.iter().find(|tally| tally.solver == solver);
    Some(match *target {
        Solves(solver, least) => {
            let tally = find(solver)?;
            let share = tally.solved as f64 / tally.seconds.len() as f64;
            let (percent, goal) = (100.0 * share, 100.0 * least);
            let text = format!("{solver} solves {percent:.1}% (at least {goal}%)");
            (share >= least, text)
        }
        Within(solver, rival, most) => {
            let ratio = find(solver)?.median() / find(rival)?.median();
            let text = format!("{solver} takes {ratio:.4} of {rival}'s time (at most {most})");
            (ratio <= most, text)
        }
    })
}
