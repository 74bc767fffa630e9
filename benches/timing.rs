//! Whether a trial's time depends on what runs beside it. It races two copies of one setting, and
//! then times a solver alone, beside its twin and among the paper's methods.
//!
//!     cargo bench --bench timing -- [SOLVER]...

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use sudoku_bench::experiment::{Experiment, RunOptions, Specification};
use sudoku_bench::report::{Choices, Report};
use sudoku_bench::results::{Results, TrialRecord};
use sudoku_bench::solvers::Registry;

const PUZZLES: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/experiments/puzzles/easy-34.txt"
);
const SOLVERS: [&str; 4] = ["sa", "hgasa", "bp", "exact"];
const PAPER: [&str; 5] = ["cga", "cga-vector", "rpso-vector", "qsa", "hgasa"];
const SEEDS: u64 = 40;
/// The speed of a shared machine wanders from one moment to the next, so it takes many rounds.
const ROUNDS: u64 = 150;
const MAX_WINS: usize = 5;
const MAX_TWIN_GAP: f64 = 0.02;
const MAX_COMPANY_GAP: f64 = 0.05;

fn main() -> Result<ExitCode> {
    let named: Vec<_> = std::env::args().skip(1).collect();
    let is_named = |solver: &&str| named.iter().any(|name| name == solver);
    let chosen: Vec<_> = SOLVERS.into_iter().filter(is_named).collect();
    let mut is_met = true;
    for solver in if chosen.is_empty() {
        &SOLVERS
    } else {
        &chosen[..]
    } {
        is_met &= twins(solver)? & company(solver)?;
    }
    println!("{}", if is_met { "met" } else { "MISSED" });
    Ok(ExitCode::from(u8::from(!is_met)))
}

fn twins(solver: &str) -> Result<bool> {
    let (mut wins, mut totals) = (0, [0.0; 2]);
    for seed in 1..=SEEDS {
        let folder = run(&[solver, solver], seed, 20, 200_000)?;
        let report = Report::write(&folder, &Choices::default())?;
        wins += usize::from(report.headline().contains(" wins "));
        for trial in Results::open(&folder)?.trials() {
            totals[trial.setting()] += trial.cpu_seconds;
        }
    }
    let ratio = totals[1] / totals[0];
    println!(
        "{solver:6} twins: a win in {wins} of {SEEDS} runs; the second takes {ratio:.3} of the first's time"
    );
    Ok(wins <= MAX_WINS && (ratio - 1.0).abs() <= MAX_TWIN_GAP)
}

/// The three take turns, and each round has its own ratios, so that a drifting machine cancels.
fn company(solver: &str) -> Result<bool> {
    let among = [&[solver], &PAPER[..]].concat();
    let (mut ratios, mut times) = ([Vec::new(), Vec::new()], Vec::new());
    for seed in 1..=ROUNDS {
        let alone = ert(&[solver], seed)?;
        ratios[0].push(ert(&[solver, solver], seed)? / alone);
        ratios[1].push(ert(&among, seed)? / alone);
        times.push(alone);
    }
    let [twin, paper] = ratios.map(median);
    println!(
        "{solver:6} ERT: {:.1} µs alone, {twin:.3} of that beside its twin, {paper:.3} among the paper's methods",
        1e6 * median(times)
    );
    Ok([twin, paper]
        .iter()
        .all(|ratio| (ratio - 1.0).abs() <= MAX_COMPANY_GAP))
}

/// The ERT in seconds of the first solver.
fn ert(solvers: &[&str], seed: u64) -> Result<f64> {
    let folder = run(solvers, seed, 3, 30_000)?;
    let results = Results::open(&folder)?;
    let own = || results.trials().iter().filter(|trial| trial.setting() == 0);
    let solved = own().copied().filter(TrialRecord::solved).count();
    Ok(own().map(|trial| trial.cpu_seconds).sum::<f64>() / solved as f64)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn run(solvers: &[&str], seed: u64, trials: u32, evaluations: u64) -> Result<tempfile::TempDir> {
    let mut text = format!(
        "seed = {seed}\ntrials = {trials}\npuzzles = {PUZZLES:?}\nrank_by = 'seconds'\nbudget.evaluations = {evaluations}\n"
    );
    for (index, solver) in solvers.iter().enumerate() {
        text += &format!("[[solver]]\nname = '{solver}'\nlabel = '{solver}-{index}'\n");
    }
    let specification = Specification::from_toml(&text, Path::new("timing.toml"))?;
    let folder = tempfile::tempdir()?;
    let experiment = Experiment::new(&specification, &Registry::standard())?;
    experiment.run(folder.path(), &RunOptions::default(), |_| ())?;
    Ok(folder)
}
