//! Experiments from a program, through the public API alone.

use std::path::Path;
use std::sync::Mutex;

use sudoku_bench::experiment::{Experiment, RunError, RunOptions, Specification, Sweep, Value};
use sudoku_bench::results::Results;
use sudoku_bench::search::{Shape, Stop, Trial};
use sudoku_bench::solvers::{Description, Registry, Search};

use crate::lab::Lab;

const EXPERIMENT: &str = "trials = 20
puzzles = 'p.txt'
budget.evaluations = 2e3
solver = [{ name = 'sa', temperature = [0.3, 0.4], cooling = 1 }]";

fn one_thread() -> RunOptions {
    let mut options = RunOptions::default();
    options.threads = 1.try_into().ok();
    options
}

#[test]
fn a_cancelled_run_resumes_to_the_rows_of_the_command() {
    let lab = Lab::new(EXPERIMENT);
    lab.run("plain").succeeded();
    let experiment = Experiment::load(lab.path("e.toml"), &Registry::standard()).unwrap();
    let (out, options) = (lab.path("out"), one_thread());
    let cancelled = experiment.run(Path::new(&out), &options, |progress| {
        if progress.done == 50 {
            options.cancel.request();
        }
    });
    assert!(matches!(cancelled, Err(RunError::Cancelled)));
    assert_eq!(Results::open(&out).unwrap().trials().len(), 50);

    let seen = Mutex::new(Vec::new());
    experiment
        .run(Path::new(&out), &one_thread(), |progress| {
            seen.lock().unwrap().push(progress.done)
        })
        .unwrap();
    assert!(seen.into_inner().unwrap().into_iter().eq(50..=120));
    assert_eq!(lab.timeless("out"), lab.timeless("plain"));
}

#[test]
fn neither_of_two_rivals_always_runs_first() {
    struct Note(&'static Mutex<Vec<(u64, usize)>>, usize);
    impl Search for Note {
        fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
            self.0.lock().unwrap().push((trial.seed(), self.1));
            Ok(())
        }
    }
    static ORDER: Mutex<Vec<(u64, usize)>> = Mutex::new(Vec::new());
    let registry = Registry::standard().with_search(
        Description::of("note", "").with_fingerprint("1"),
        |parameters| Note(&ORDER, parameters.whole("twin", 0, 0..=1, "")),
    );
    let lab = Lab::new(
        "trials = 100\npuzzles = 'p.txt'\nbudget.evaluations = 1\nsolver = { name = 'note', twin = [0, 1] }",
    );
    let experiment = Experiment::load(lab.path("e.toml"), &registry).unwrap();
    experiment
        .run(Path::new(&lab.path("out")), &one_thread(), |_| ())
        .unwrap();
    let mut order = ORDER.lock().unwrap().clone();
    // The last few are run a second time, to see whether they repeat.
    order.truncate(600);
    order.sort_by_key(|&(seed, _)| seed);
    let led_by_the_first = order.chunks(2).filter(|pair| pair[0].1 == 0).count();
    assert!(
        order.len() == 600 && (110..190).contains(&led_by_the_first),
        "{led_by_the_first}"
    );
}

#[test]
fn a_false_claim_that_there_is_no_solution_is_an_error() {
    struct Pessimist;
    impl Search for Pessimist {
        fn search<S: Shape>(&self, _: &mut Trial<S>) -> Result<(), Stop> {
            Err(Stop::Infeasible)
        }
    }
    let registry = Registry::standard().with_search(Description::of("sa", ""), |_| Pessimist);
    let lab = Lab::new(&EXPERIMENT.replace(", temperature = [0.3, 0.4], cooling = 1", ""));
    let experiment = Experiment::load(lab.path("e.toml"), &registry).unwrap();
    let warnings = experiment
        .run(Path::new(&lab.path("out")), &one_thread(), |_| ())
        .unwrap();
    assert!(warnings[0].starts_with("60 trials of sa ended in an error"));
    // The first release stored the claim itself.
    lab.edit("out/trials.csv", ",error,", ",infeasible,");
    assert!(
        Results::open(lab.path("out"))
            .unwrap()
            .trials()
            .iter()
            .all(|trial| trial.stop == Stop::Error)
    );
}

#[test]
fn a_specification_passes_through_any_format_and_names_its_faults_by_key() {
    let lab = Lab::new(EXPERIMENT);
    let json = serde_json::to_string(&Specification::read(lab.path("e.toml")).unwrap()).unwrap();
    let mut specification: Specification = serde_json::from_str(&json).unwrap();
    specification.folder = Some(lab.path("").into());
    let registry = Registry::standard();
    let experiment = Experiment::new(&specification, &registry).unwrap();
    assert_eq!(
        experiment
            .preview(Path::new(&lab.path("out")), &one_thread())
            .unwrap()
            .to_run,
        120
    );

    specification
        .solvers
        .push(Sweep::of("qsa").with("cooling", Value::Real(7.0)));
    let error = Experiment::new(&specification, &registry)
        .err()
        .unwrap()
        .to_string();
    assert!(error.starts_with("solver[1].cooling"), "{error}");
}

#[test]
fn what_is_pasted_from_a_page_or_quoted_by_habit_is_named() {
    for (from, to, phrases) in [
        (
            "trials = 20",
            "trials\u{a0}= 20",
            ["line 1", "no-break space"],
        ),
        ("2e3", "\u{a0}2000", ["line 3", "no-break space"]),
        ("2e3", "2e3\nlog = [true, 5]", ["line 4", "must be a table"]),
        (
            "trials = 20",
            "trials = '20'",
            ["line 1", "remove the quotes"],
        ),
        (
            "2e3",
            "2e3\nbudget.seconds = \"1.5\"",
            ["line 4", "remove the quotes"],
        ),
        (
            "2e3",
            "2e3\nbaseline = 'sa'",
            ["line 4", "sa[temperature=0.3]"],
        ),
        (
            "2e3",
            "2e3\ngroup_by = 'given'",
            ["line 4", "nearest is \"givens\""],
        ),
        ("2e3", "2e3\nlog.sample_every = 0", ["line 4", "1 or more"]),
    ] {
        Lab::new(&EXPERIMENT.replace(from, to))
            .run("out")
            .refused(&phrases);
    }
}
