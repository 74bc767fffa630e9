//! What `tune` gains on puzzles that it never saw, beside random search and, if `Rscript` and
//! irace are installed and `--irace` is given, beside irace. All get the same number of trials.
//!
//!     cargo bench --bench tuning -- [--irace] [SOLVER]...

use std::path::Path;
use std::process::Command;

use rayon::prelude::*;
use sudoku_bench::budget::Budget;
use sudoku_bench::exact::generate::{Clues, Request};
use sudoku_bench::experiment::{RunOptions, Specification, Tuning, Value};
use sudoku_bench::formats::Input;
use sudoku_bench::puzzle::{BoxShape, Puzzle};
use sudoku_bench::rng::Rng;
use sudoku_bench::search::{Domain, Logging, Stop};
use sudoku_bench::solvers::Registry;

const TRIALS: u32 = 2000;
const EVALUATIONS: u64 = 500_000;
const SEEDS: u64 = 5;
const RANDOM_SETTINGS: u32 = 40;
const TEST_TRIALS: u32 = 1000;

type Setting = Vec<(String, String)>;

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let mut solvers: Vec<_> = arguments
        .iter()
        .map(String::as_str)
        .filter(|word| !word.starts_with('-'))
        .collect();
    if solvers.is_empty() {
        solvers = vec!["qsa", "cga", "sa"];
    }
    let (training, tests) = (easy_puzzles(101, 40), easy_puzzles(202, 100));
    let registry = Registry::standard();
    for solver in solvers {
        let bench = Bench {
            registry: &registry,
            solver,
        };
        let text = format!(
            "budget.evaluations = {EVALUATIONS}\ngenerate.givens = 34\nsolver.name = '{solver}'"
        );
        let specification =
            Specification::from_toml(&text, Path::new("tuning.toml")).expect("it is valid");
        let lines = training
            .iter()
            .map(|puzzle| format!("{}\n", puzzle.givens()).replace('/', ""));
        let input = Input::Text {
            name: "training".to_owned(),
            text: lines.collect(),
        };
        let mut tuning =
            Tuning::new(&specification, &[input], &registry).expect("the solver can be tuned");
        tuning.trials = TRIALS;

        let by_default = bench.ert(&Vec::new(), &tests, TEST_TRIALS, 0);
        println!("{solver}: ERT {by_default:.0} with its defaults");
        let mut report = |name: &str, choose: &dyn Fn(&Tuning) -> Setting| {
            let ert = |seed| {
                tuning.seed = seed;
                bench.ert(&choose(&tuning), &tests, TEST_TRIALS, 0)
            };
            let erts: Vec<_> = (1..=SEEDS).map(ert).collect();
            let mean = (erts.iter().map(|ert| ert.ln()).sum::<f64>() / SEEDS as f64).exp();
            println!(
                "  {name}: {mean:.0}, {:.2} times lower; by seed {erts:.0?}",
                by_default / mean
            );
        };
        report("tune", &tuned);
        report("random search", &|tuning| {
            bench.random_search(&training, tuning.seed)
        });
        if arguments.iter().any(|word| word == "--irace") {
            report("irace", &by_irace);
        }
    }
}

fn easy_puzzles(seed: u64, count: u64) -> Vec<Puzzle> {
    let request = Request::new(BoxShape::CLASSIC, Clues::Givens(34)).with_singles(true);
    (0..count)
        .map(|index| request.puzzle(seed, index).expect("it can be made").into())
        .collect()
}

struct Bench<'a> {
    registry: &'a Registry,
    solver: &'a str,
}

impl Bench<'_> {
    fn ert(&self, setting: &Setting, puzzles: &[Puzzle], trials: u32, seed: u64) -> f64 {
        let values: Vec<_> = setting
            .iter()
            .map(|(key, value)| (key.as_str(), value.as_str()))
            .collect();
        let Ok(solver) = self.registry.configure(self.solver, &values) else {
            return f64::INFINITY;
        };
        let trial = |index: u32| {
            let (puzzle, seed) = (
                &puzzles[index as usize % puzzles.len()],
                seed << 32 | u64::from(index),
            );
            let outcome = solver.run(
                puzzle,
                seed,
                Budget::UNLIMITED.with_evaluations(EVALUATIONS),
                Logging::NONE,
            );
            (outcome.evaluations, u64::from(outcome.stop == Stop::Solved))
        };
        let (spent, solved) = (0..trials)
            .into_par_iter()
            .map(trial)
            .reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
        spent as f64 / solved as f64
    }

    /// The best of the defaults and some random settings, over the ranges and scales of `tune`.
    fn random_search(&self, training: &[Puzzle], seed: u64) -> Setting {
        let parameters = self
            .registry
            .find(self.solver)
            .expect("it was tuned")
            .parameters();
        let mut rng = Rng::new(seed);
        let mut draw = |domain: &Domain| {
            let mut between = |low: f64, high: f64| match low > 0.0 && high >= 10.0 * low {
                true => low * (high / low).powf(rng.unit()),
                false => low + (high - low) * rng.unit(),
            };
            match domain {
                Domain::Real(range) => between(*range.start(), *range.end()).to_string(),
                Domain::Whole(range) => between(*range.start() as f64, *range.end() as f64)
                    .round()
                    .to_string(),
                Domain::Options(options) => options[rng.below(options.len())].clone(),
                other => panic!("cannot draw from {other}"),
            }
        };
        let settings = (1..RANDOM_SETTINGS).map(|_| {
            let tuned = parameters
                .iter()
                .filter_map(|parameter| Some((parameter.name, parameter.tuned.as_ref()?)));
            tuned
                .map(|(name, domain)| (name.to_owned(), draw(domain)))
                .collect()
        });
        let scored = settings.chain([Vec::new()]).map(|setting| {
            (
                self.ert(&setting, training, TRIALS / RANDOM_SETTINGS, seed),
                setting,
            )
        });
        scored
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .expect("there are settings")
            .1
    }
}

fn tuned(tuning: &Tuning) -> Setting {
    let mut tuned = tuning
        .run(&RunOptions::default(), |_| ())
        .expect("the tuning runs");
    let text = |value| match value {
        Value::Text(text) => text,
        other => serde_json::to_string(&other).expect("it is a number or a switch"),
    };
    let keys = tuned.specification.solvers.remove(0).keys.into_iter();
    keys.map(|(key, value)| (key, text(value))).collect()
}

fn by_irace(tuning: &Tuning) -> Setting {
    let scratch = tempfile::tempdir().expect("a temporary folder");
    let scenarios = tuning
        .write_irace_scenarios(scratch.path())
        .expect("the folder is writable");
    let mut irace = Command::new("Rscript");
    irace
        .args(["-e", "irace::irace.cmdline(character())"])
        .current_dir(&scenarios[0]);
    let output = irace
        .env("SUDOKU_BENCH", env!("CARGO_BIN_EXE_sudoku-bench"))
        .output()
        .expect("R is installed");
    let log = String::from_utf8_lossy(&output.stdout);
    let mut after_heading = log
        .lines()
        .skip_while(|line| !line.starts_with("# Best configurations as commandlines"));
    let best = after_heading
        .nth(1)
        .unwrap_or_else(|| panic!("irace failed: {}", String::from_utf8_lossy(&output.stderr)));
    let pairs = best
        .split_whitespace()
        .filter_map(|word| word.split_once('='));
    pairs
        .map(|(key, value)| (key.to_owned(), value.to_owned()))
        .collect()
}
