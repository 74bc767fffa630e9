//! Describing and running experiments.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::panic::resume_unwind;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sudoku_bench::experiment::{self, Experiment, Progress, Reproduction, Tuning, VerifyOptions};

use crate::errors::exception;
use crate::puzzles::{Puzzle, input_of};
use crate::solvers::Solvers;
use crate::waiting::{Caller, POLL, Waiter, locked};

/// As much as a main thread usually has.
const STACK_BYTES: usize = 8 << 20;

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
        let no_files = puzzles.as_ref().map(|_| Default::default());
        let mut specification = study.map_err(exception)?.with(seed, trials, no_files);
        let puzzles = puzzles.iter().flatten();
        specification.add_puzzles(puzzles.map(|puzzle| puzzle.get().0.clone()));
        Ok(Self(specification))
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

/// A `Watcher` of `_watching.py`, which background work reaches through callbacks.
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
    out: Option<PathBuf>,
    threads: Option<NonZeroUsize>,
    shard: Option<String>,
    fresh: bool,
    retry_errors: bool,
}

/// Runs the trials that the folder lacks, and returns that folder and the warnings.
#[pyfunction]
pub fn run(
    py: Python<'_>,
    specification: &Specification,
    solvers: &Solvers,
    keywords: Options,
    watcher: Py<PyAny>,
) -> PyResult<(PathBuf, Vec<String>)> {
    let (specification, mut waiter) = (specification.0.clone(), Waiter::new(keywords.threads));
    let shard = keywords.shard.as_deref().map(str::parse).transpose();
    let options = &mut waiter.options;
    options.shard =
        shard.map_err(|advice| PyValueError::new_err(format!("for shard, {advice}")))?;
    (options.fresh, options.retry_errors) = (keywords.fresh, keywords.retry_errors);
    let (options, watcher) = (options.clone(), Watcher::new(watcher, &waiter));
    // A solver in this process may change the working folder.
    let out = keywords
        .out
        .unwrap_or(options.default_folder(&specification));
    let out = std::path::absolute(out)?;
    let registry = solvers.registry(&waiter.caller());
    let experiment = waiter.compute(py, move || {
        Experiment::new(&specification, &registry).map_err(exception)
    })?;
    watcher.warn(experiment.warnings());
    waiter.complete(py, move || {
        let warnings = experiment.run(&out, &options, |progress| watcher.show(progress));
        Ok((out, warnings.map_err(exception)?))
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
    let registry = solvers.registry(&waiter.caller());
    waiter.complete(py, move || {
        let mut tuning = Tuning::new(&specification, &training, &registry).map_err(exception)?;
        (tuning.trials, tuning.seed) = (options.trials, options.seed);
        tuning.out = Some(options.out);
        watcher.warn(tuning.warnings());
        let tuned = tuning.run(&running, |progress| watcher.show(progress));
        let tuned = tuned.map_err(exception)?;
        Ok((tuned.summary, tuned.warnings))
    })
}

/// The keywords of `verify`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Depth {
    all: bool,
    run_code: bool,
    threads: Option<NonZeroUsize>,
}

/// The fields of a `Verification` in `_verifying.py`.
type Verified = (u64, u64, Vec<String>, Vec<String>, String);

#[pyfunction]
pub fn verify(
    py: Python<'_>,
    folder: PathBuf,
    solvers: &Solvers,
    depth: Depth,
    watcher: Py<PyAny>,
) -> PyResult<Verified> {
    let (mut waiter, mut how) = (Waiter::new(depth.threads), VerifyOptions::default());
    (how.all, how.run_code) = (depth.all, depth.run_code);
    let (options, watcher) = (waiter.options.clone(), Watcher::new(watcher, &waiter));
    let registry = solvers.registry(&waiter.caller());
    waiter.complete(py, move || {
        let found = experiment::verify(&folder, &registry, how, &options, |progress| {
            watcher.show(progress)
        });
        let found = found.map_err(exception)?;
        let text = found.to_string();
        Ok((
            found.checked,
            found.rerun,
            found.differences,
            found.unchecked,
            text,
        ))
    })
}

/// The `sudoku-bench` command. It takes over the process, and returns the exit status.
#[pyfunction]
pub fn command_line(py: Python<'_>, arguments: Vec<OsString>, solvers: &Solvers) -> PyResult<u8> {
    let mut waiter = Waiter::new(Some(NonZeroUsize::MIN));
    let registry = solvers.registry(&waiter.caller());
    // The command sizes rayon's global pool, so it must not run in the waiter's.
    let command = std::thread::Builder::new().stack_size(STACK_BYTES);
    let command = command.spawn(move || sudoku_bench::cli::main_with(arguments, &registry))?;
    waiter.complete(py, || {
        Ok(command.join().unwrap_or_else(|panic| resume_unwind(panic)))
    })
}
