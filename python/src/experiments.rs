//! Describing and running experiments.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sudoku_bench::experiment::{self, Experiment, Progress, Reproduction, Tuning};
use sudoku_bench::formats::ReadOptions;
use sudoku_bench::solvers::Registry;

use crate::errors::exception;
use crate::puzzles::{Puzzle, input_of};
use crate::solvers::Solvers;
use crate::waiting::{Caller, POLL, Waiter, locked};

/// An experiment that has been read, but not yet checked.
#[pyclass]
pub struct Specification(pub experiment::Specification);

#[pymethods]
impl Specification {
    #[staticmethod]
    fn read(path: PathBuf) -> PyResult<Self> {
        experiment::Specification::read(path)
            .map(Self)
            .map_err(exception)
    }

    #[staticmethod]
    fn from_keys(toml: &str, puzzles: Vec<Bound<Puzzle>>) -> PyResult<Self> {
        let mut specification = experiment::Specification::from_keys(toml).map_err(exception)?;
        specification.add_puzzles(puzzles.iter().map(|puzzle| puzzle.get().0.clone()));
        Ok(Self(specification))
    }

    #[staticmethod]
    fn of_study(
        name: Option<&str>,
        seed: Option<u64>,
        trials: Option<u32>,
        puzzles: Option<Vec<Bound<Puzzle>>>,
    ) -> PyResult<Self> {
        let study = name.map_or(Ok(Reproduction::DEFAULT), Reproduction::named);
        let mut specification = study.map_err(exception)?.specification();
        specification.seed = seed.or(specification.seed);
        specification.trials = trials.or(specification.trials);
        if let Some(puzzles) = puzzles {
            specification.replace_puzzles(Vec::new(), ReadOptions::default());
            specification.generate.clear();
            specification.add_puzzles(puzzles.iter().map(|puzzle| puzzle.get().0.clone()));
        }
        Ok(Self(specification))
    }

    #[getter]
    fn name(&self) -> String {
        self.0.name()
    }
}

/// The name and title of each published study.
#[pyfunction]
pub fn studies() -> Vec<(&'static str, Option<String>)> {
    Reproduction::ALL
        .iter()
        .map(|study| (study.name(), study.specification().title))
        .collect()
}

/// A `Watcher` of `_watching.py`, which background work reaches through errands.
pub struct Watcher {
    watcher: Arc<Py<PyAny>>,
    caller: Caller,
    shown: Mutex<Option<Instant>>,
}

impl Watcher {
    pub fn new(watcher: Py<PyAny>, waiter: &Waiter) -> Self {
        Self {
            watcher: Arc::new(watcher),
            caller: waiter.caller(),
            shown: Mutex::default(),
        }
    }

    /// Shows the first and the last, and the others a few times a second.
    pub fn show(&self, Progress { done, planned, .. }: Progress) {
        let mut shown = locked(&self.shown);
        if done == planned || shown.is_none_or(|shown| shown.elapsed() >= POLL) {
            *shown = Some(Instant::now());
            let watcher = self.watcher.clone();
            self.caller
                .send(move |py| watcher.call_method1(py, "show", (done, planned)).map(drop));
        }
    }

    pub fn warn(&self, warnings: &[String]) {
        let (watcher, warnings) = (self.watcher.clone(), warnings.to_vec());
        self.caller
            .send(move |py| watcher.call_method1(py, "warn", (warnings,)).map(drop));
    }
}

/// The keywords of `run`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    out: PathBuf,
    threads: Option<NonZeroUsize>,
    shard: Option<String>,
    fresh: bool,
}

/// Runs the trials that the folder lacks, and returns a warning for each setting with errors.
#[pyfunction]
pub fn run(
    py: Python<'_>,
    specification: &Specification,
    solvers: &Solvers,
    options: Options,
    watcher: Py<PyAny>,
) -> PyResult<Vec<String>> {
    let Options {
        out,
        threads,
        shard,
        fresh,
    } = options;
    let (specification, mut waiter) = (specification.0.clone(), Waiter::new(threads));
    let shard = shard.as_deref().map(str::parse).transpose();
    waiter.options.shard =
        shard.map_err(|advice| PyValueError::new_err(format!("for shard, {advice}")))?;
    waiter.options.fresh = fresh;
    let (options, watcher) = (waiter.options.clone(), Watcher::new(watcher, &waiter));
    solvers.with_registry(&waiter.caller(), |registry| {
        let experiment = waiter.compute(py, move || {
            Experiment::new(&specification, &registry).map_err(exception)
        })?;
        watcher.warn(experiment.warnings());
        waiter.complete(py, move || {
            experiment
                .run(&out, &options, |progress| watcher.show(progress))
                .map_err(exception)
        })
    })
}

/// The keywords of `tune`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct TuneOptions {
    train: Vec<PathBuf>,
    trials: u32,
    seed: u64,
    out: PathBuf,
    threads: Option<NonZeroUsize>,
}

/// Writes the tuned experiment, and returns what was chosen and the warnings.
#[pyfunction]
pub fn tune(
    py: Python<'_>,
    specification: &Specification,
    solvers: &Solvers,
    options: TuneOptions,
    watcher: Py<PyAny>,
) -> PyResult<(Vec<String>, Vec<String>)> {
    let (specification, mut waiter) = (specification.0.clone(), Waiter::new(options.threads));
    let training = options
        .train
        .into_iter()
        .map(input_of)
        .collect::<PyResult<Vec<_>>>()?;
    let (running, watcher) = (waiter.options.clone(), Watcher::new(watcher, &waiter));
    solvers.with_registry(&waiter.caller(), |registry| {
        waiter.complete(py, move || {
            let mut tuning =
                Tuning::new(&specification, &training, &registry).map_err(exception)?;
            (tuning.trials, tuning.seed) = (options.trials, options.seed);
            watcher.warn(tuning.warnings());
            specification.prepare_to_write(&options.out)?;
            let tuned = tuning
                .run(&running, |progress| watcher.show(progress))
                .map_err(exception)?;
            tuned.specification.write(&options.out)?;
            Ok((tuned.summary, tuned.warnings))
        })
    })
}

/// The `sudoku-bench` command. It takes over the process, and returns the exit status.
#[pyfunction]
pub fn command_line(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| sudoku_bench::cli::main_with(arguments, &Registry::standard()))
}
