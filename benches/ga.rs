//! The cost of an evaluation in the genetic algorithms, on easy 9×9 puzzles.
//!
//! `cargo bench --bench ga -- PROGRAM` also races another build of `sudoku-bench`, such as a
//! release, and checks that both give the same rows.

use std::collections::BTreeMap;
use std::process::Command;

use anyhow::{Context, ensure};

const OURS: &str = env!("CARGO_BIN_EXE_sudoku-bench");
const PUZZLES: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/experiments/puzzles/easy-34.txt"
);
const ROUNDS: usize = 9;

/// `ga` with the choices that `cga` makes.
const GA_LIKE_CGA: &str = r#"name = "ga"
representation = "box"
candidates = false
population = 100
selection = "tournament"
tournament = 3
crossover = "one-point"
crossover_rate = 1
mutation = "swap"
mutation_rate = 1
mutations_per_fitness = 0.5
replacement = "truncation"
restart = 500"#;

fn main() -> anyhow::Result<()> {
    let named = |solver| format!("name = {solver:?}");
    let [cga, ga] = race([(OURS, &named("cga")), (OURS, GA_LIKE_CGA)])?.map(|run| run.0);
    println!("cga        {cga:6.1} ns an evaluation");
    println!("ga, alike  {ga:6.1} ns, {:.2} times as long", ga / cga);

    let Some(other) = std::env::args().skip(1).find(|word| word != "--bench") else {
        return Ok(());
    };
    println!("\nbeside {other}");
    for solver in ["cga", "cga-vector", "hgasa"] {
        let [(ours, our_rows), (theirs, their_rows)] =
            race([(OURS, &named(solver)), (&other, &named(solver))])?;
        ensure!(our_rows == their_rows, "the rows of {solver} differ");
        println!(
            "{solver:10} {ours:6.1} ns against {theirs:6.1}, {:.2} times as fast, with the same rows",
            theirs / ours
        );
    }
    Ok(())
}

/// The evaluations, iterations and grid of each trial.
type Rows = Vec<[String; 3]>;

/// Runs each program on its `[[solver]]` table in turn, so that both meet the same machine, and
/// gives the fastest round of each.
fn race(rivals: [(&str, &str); 2]) -> anyhow::Result<[(f64, Rows); 2]> {
    let mut fastest = [(); 2].map(|()| (f64::INFINITY, Rows::new()));
    for _ in 0..ROUNDS {
        for ((program, solver), fastest) in rivals.into_iter().zip(&mut fastest) {
            let round = run(program, solver)?;
            if round.0 < fastest.0 {
                *fastest = round;
            }
        }
    }
    Ok(fastest)
}

/// Gives the CPU nanoseconds of whole trials over their evaluations, so set-up is paid for.
fn run(program: &str, solver: &str) -> anyhow::Result<(f64, Rows)> {
    let experiment = format!(
        "trials = 4\npuzzles = [{PUZZLES:?}]\n[budget]\nevaluations = 100_000\n[[solver]]\n{solver}\n"
    );
    let folder = tempfile::tempdir()?;
    let (file, out) = (folder.path().join("race.toml"), folder.path().join("out"));
    std::fs::write(&file, experiment)?;
    let output = Command::new(program)
        .arg("run")
        .arg(&file)
        .args(["--threads", "1", "--no-report", "--out"])
        .arg(&out)
        .output()
        .with_context(|| format!("cannot start {program}"))?;
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );

    let (mut seconds, mut evaluations, mut rows) = (0.0, 0.0, Rows::new());
    for row in csv::Reader::from_path(out.join("trials.csv"))?.deserialize() {
        let row: BTreeMap<String, String> = row?;
        seconds += row["cpu_seconds"].parse::<f64>()?;
        evaluations += row["evaluations"].parse::<f64>()?;
        rows.push(["evaluations", "iterations", "grid"].map(|column| row[column].clone()));
    }
    rows.sort();
    Ok((1e9 * seconds / evaluations, rows))
}
